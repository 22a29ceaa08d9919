"""Labels that were collected before the study, made into the head of a queue by saying how they were sampled."""

import secrets
from collections.abc import Collection, Sequence
from dataclasses import replace

import numpy as np

from goldleaf.arrays import BoolArray
from goldleaf.errors import AnalysisError, StudyError, choices, counted
from goldleaf.sampling import (
    PILOT,
    Design,
    Plan,
    Stratum,
    check_probabilities,
    check_random,
    counted_sample,
    in_full,
    review_order,
)
from goldleaf.sampling.strata import Role
from goldleaf.study.analysis import audit as auditing
from goldleaf.study.analysis import frame as gathering
from goldleaf.study.corpus import columns
from goldleaf.study.runs import outputs
from goldleaf.study.runs import run as runs
from goldleaf.study.sample import leakage as head
from goldleaf.study.sample import queues
from goldleaf.study.sample import rounds as drawing
from goldleaf.study.sample import spec as planning
from goldleaf.study.sample.spec import Wish
from goldleaf.study.store import Store
from goldleaf.tables import match_labels, numbers

WAYS = ("random", "clusters", "chosen", "pilot")


def bring(store: Store, units: Collection[int], way: str, strata: Sequence[str], prob: str | None) -> list[str]:
    """Redraw the design so that these labelled units count as what they are. Returns notes."""
    if way not in WAYS:
        raise StudyError(f'Rows cannot have been sampled as "{way}"; {choices(way, WAYS)}')
    if way in ("chosen", "pilot") and (strata or prob):
        raise StudyError("--strata and --prob describe a random sample; use them with --sampled random.")
    before, first = queues.strata(store), np.zeros(store.size, dtype=bool)
    first[list(units)] = True
    seed = before[0].design["seed"] if before else secrets.randbelow(1_000_000)
    if way in ("chosen", "pilot"):
        drawn = _lifted(store, before, first, way, seed)
        notes = ["These rows stand for themselves alone; a random sample stands for the rest."]
    else:
        wish, notes = Wish("given" if prob else "equal", tuple(strata), way == "clusters"), []
        if _is_known(store, before, first, wish):
            return ["These rows are in the study's sample, whose design stands; --sampled changes nothing."]
        plan = replace(planning.plan(store, replace(wish, weights="equal"), notes), first=first)
        plan = plan if prob is None else _weighted(store, plan, prob)
        _check(store, plan, first, stated=prob is not None)
        kept = [each for each in before if each.role != "certain" or not first[each.queue.units].all()]
        drawn = drawing.set_aside(store, kept, (), seed)
        fresh = drawing.queue_rest(store, drawn, plan, wish, seed, added=False)
        drawn += [replace(each, target=each.queue.given) for each in fresh]
    drawn = [each if each.role in ("random", "flagged") else replace(each, target=len(each.queue)) for each in drawn]
    head.renew(store, queues.save(store, drawn))
    return notes


def _is_known(store: Store, before: Sequence[Stratum], first: BoolArray, wish: Wish) -> bool:
    """Whether the present design holds these rows already. A new one may not throw away what has been read."""
    random = [each for each in before if each.role in ("random", "flagged")]
    brought = {unit for each in random for unit in each.queue.units[: each.queue.given].tolist()}
    units = set(np.flatnonzero(first).tolist())
    if brought == units and Wish.of(random[0].design) == wish:
        return True
    asked = set(review_order(before).tolist()) if random else set()
    if not (brought and brought <= units) and len(units & asked) >= 0.9 * len(units):
        return True
    query = (
        "SELECT unit FROM draws JOIN queues ON queue = id WHERE NOT active AND position < target "
        "AND json_extract(design, '$.given') IS NULL AND json_extract(design, '$.role') = 'random'"
    )
    retired = {unit for (unit,) in store.db.execute(query)}
    if len(units & retired) >= 0.9 * len(units):
        raise StudyError("These rows come from a queue that a later design replaced; use --sampled chosen.")
    counting = counted_sample(random, store.size, drawing.already_read(store)).counts & ~first
    if counting.any():
        raise StudyError(
            f"The study's own sample has {counted(int(counting.sum()), 'row')} read, which would lose their worth; "
            "use --sampled chosen to keep that sample, and have these rows count for themselves."
        )
    return False


def _lifted(store: Store, before: Sequence[Stratum], first: BoolArray, way: str, seed: int) -> list[Stratum]:
    """The design with these rows taken out of its queues, whose order stands, and put in one that is read in full."""
    role: Role = "pilot" if way == "pilot" else "certain"
    drawn, units = [], first.copy()
    for each in before:
        queue, inside = each.queue, first[each.queue.units]
        if each.role == role:
            units[queue.units] = True
            continue
        if each.role == "pilot":  # a row that shaped the prompt stays in the pilot
            units[queue.units] = False
            drawn.append(each)
            continue
        undone = queue.given > 0 and inside[: queue.given].all()  # an earlier description is being corrected
        overlap, chance = int(inside[: each.target].sum()), inside.mean() * each.target
        if each.role == "random" and not undone and overlap > 3 + chance + 4 * chance**0.5:
            raise StudyError(
                f"{overlap:,} of these rows are in the study's own sample, and picking rows out of it would bias it; "
                "import them without --sampled."
            )
        if not inside.any():
            drawn.append(each)
        elif not inside.all():
            target = each.target - overlap
            drawn.append(replace(each, queue=queue.without(inside), target=target, id=None))
    name = PILOT if way == "pilot" else drawing.READ_BEFORE
    made = in_full(name, role, np.flatnonzero(units), [seed])
    return [*drawn, *(replace(each, design=Wish().stored() | {"seed": seed}) for each in made)]


def _weighted(store: Store, plan: Plan, prob: str) -> Plan:
    chances = numbers(columns.read_column(store, columns.named(store, prob)))
    if not ((chances > 0) & (chances <= 1)).all():
        raise StudyError(f'"{prob}" must give every row, read or not, a chance of being sampled above 0 and at most 1.')
    return replace(plan, weights=chances)


def _check(store: Store, plan: Plan, first: BoolArray, *, stated: bool) -> None:
    """Refuse a description that the data contradict."""
    strata = np.zeros(store.size, dtype=np.intp) if plan.strata is None else plan.strata
    sampled = np.bincount(strata, first)
    if not sampled.all():
        raise StudyError(
            f"No labelled row has {plan.names[int(sampled.argmin())]}, so that was no stratum of the sample."
        )
    if plan.clusters is not None and (first != (np.bincount(plan.clusters, first) > 0)[plan.clusters]).any():
        raise StudyError("Some clusters are labelled only in part, so they were not sampled whole.")
    if stated:
        check_probabilities(Design(first, plan.weights, strata, plan.clusters))
    elif plan.strata is None:
        classes = {}
        for name in (name for name, level in auditing.levels(store).items() if level in ("nominal", "ordinal")):
            for run in (run for run in runs.runs(store) if name in run.variables):
                values = outputs.labels(store, run, gathering.field_of(store, name))[0]
                labels = match_labels(gathering.cells_of(store, name, values))
                classes[f"{name}_{run.name}"] = labels.codes[0], labels.names
        try:
            check_random(Design(first, np.full(store.size, first.mean()), strata, plan.clusters, stated=False), classes)
        except AnalysisError as error:
            raise StudyError(f"{str(error).partition(';')[0]}; use --strata, --prob or --sampled chosen.") from None
