"""Labels that were collected before the study, made into a round of the sample by saying how they were sampled."""

from collections.abc import Collection, Sequence
from dataclasses import replace

import numpy as np

from goldleaf.arrays import BoolArray
from goldleaf.errors import AnalysisError, StudyError, choices, counted
from goldleaf.sampling import (
    NO_ROUND,
    PILOT,
    Design,
    Plan,
    Stratum,
    asked_of,
    check_probabilities,
    check_random,
    closed,
    counted_sample,
    in_full,
    rounds_of,
)
from goldleaf.sampling.strata import Role
from goldleaf.study.analysis.frame import cells_of, levels
from goldleaf.study.corpus import columns
from goldleaf.study.gold import gold_of
from goldleaf.study.runs import choice, outputs
from goldleaf.study.sample import leakage, queues, rounds
from goldleaf.study.sample.spec import SampleSpec, plan_of
from goldleaf.study.store import Store
from goldleaf.tables import match_labels, numbers

WAYS = ("random", "clusters", "chosen", "pilot")
READ_BEFORE = "read before"
NEARLY_ALL = 0.9


def bring(store: Store, units: Collection[int], way: str, strata: Sequence[str], prob: str | None) -> list[str]:
    """Change the design so that these labelled units count as what they are. Returns notes."""
    if way not in WAYS:
        raise StudyError(f'Rows cannot have been sampled as "{way}"; {choices(way, WAYS)}')
    if way in ("chosen", "pilot") and (strata or prob):
        raise StudyError("--strata and --prob describe a random sample; use them with --sampled random.")
    before, number = queues.strata(store), queues.open_round(store)
    first = np.zeros(store.size, dtype=bool)
    first[list(units)] = True
    notes: list[str] = []
    if way in ("chosen", "pilot"):
        drawn = _lifted(before, first, "pilot" if way == "pilot" else "certain")
        notes.append("These rows stand for themselves alone; a random sample stands for the rest.")
    else:
        spec = SampleSpec("given" if prob else "equal", tuple(strata), way == "clusters")
        if _is_known(store, before, first, spec):
            return ["These rows are in the study's sample, whose design stands; --sampled changes nothing."]
        plan = replace(plan_of(store, replace(spec, weights="equal"), notes), first=first)
        plan = plan if prob is None else _weighted(store, plan, prob)
        _check(store, plan, first, stated=prob is not None)
        drawn = closed(_not_superseded(store, before, first), number, gold_of(store).answered() - set(units))
        number = max(rounds.specs_of(drawn), default=0) + 1
        fresh = rounds.queue_rest(store, drawn, plan, spec, rounds.seed_of(before), number)
        drawn += [replace(stratum, target=stratum.queue.given) for stratum in fresh]
    drawn = [replace(own, target=len(own.queue)) if own.round == NO_ROUND else own for own in drawn]
    leakage.renew_head(store, queues.save(store, drawn, number))
    return notes


def _brought(round_queues: Sequence[Stratum]) -> set[int]:
    return {unit for stratum in round_queues for unit in stratum.queue.units[: stratum.queue.given].tolist()}


def _is_known(store: Store, before: Sequence[Stratum], first: BoolArray, spec: SampleSpec) -> bool:
    """Whether the design holds these rows already, as a sheet of its own or under this very description."""
    units, specs = set(np.flatnonzero(first).tolist()), rounds.specs_of(before)
    for number, round_queues in rounds_of(before).items():
        brought = _brought(round_queues)
        if brought and brought <= units:
            return brought == units and specs[number] == spec
    in_rounds = [stratum for stratum in before if stratum.round != NO_ROUND]
    held = counted_sample(in_rounds, store.size, gold_of(store).answered()).counts
    held[asked_of(before if in_rounds else [])] = True
    if (held & first).sum() >= NEARLY_ALL * len(units):
        return True
    query = (
        "SELECT unit FROM draws JOIN queues ON queue = id WHERE NOT active AND position < target "
        "AND json_extract(design, '$.given') IS NULL AND json_extract(design, '$.role') = 'random'"
    )
    retired = {unit for (unit,) in store.db.execute(query)}
    if len(units & retired) >= NEARLY_ALL * len(units):
        raise StudyError("These rows come from a queue that a later design replaced; use --sampled chosen.")
    return False


def _not_superseded(store: Store, before: Sequence[Stratum], first: BoolArray) -> list[Stratum]:
    """The design without any earlier description of these rows. That may not throw away rows read since."""
    kept = []
    for round_queues in rounds_of(before).values():
        brought = _brought(round_queues)
        if not (brought and first[list(brought)].all()):
            kept += [own for own in round_queues if own.role != "certain" or not first[own.queue.units].all()]
            continue
        since = counted_sample(round_queues, store.size, gold_of(store).answered()).counts & ~first
        if since.any():
            raise StudyError(
                f"The earlier description of these rows was extended by {counted(int(since.sum()), 'row')}, which "
                "would lose their worth; import only the new rows."
            )
    return kept


def _lifted(before: Sequence[Stratum], first: BoolArray, role: Role) -> list[Stratum]:
    """The design with these rows taken out of its queues, whose order stands, and put in one that is read in full."""
    drawn, units = [], first.copy()
    for stratum in before:
        if stratum.role == role:
            units[stratum.queue.units] = True
        elif stratum.role == "pilot":  # a row that shaped the prompt stays in the pilot
            units[stratum.queue.units] = False
            drawn.append(stratum)
        else:
            _refuse_picked(stratum, first)
            drawn += rounds.without(stratum, first)
    seed = rounds.seed_of(before)
    made = in_full(PILOT if role == "pilot" else READ_BEFORE, role, np.flatnonzero(units), [seed])
    return [*drawn, *rounds.marked(made, SampleSpec(), seed)]


def _refuse_picked(stratum: Stratum, first: BoolArray) -> None:
    queue, inside = stratum.queue, first[stratum.queue.units]
    undone = queue.given > 0 and inside[: queue.given].all()  # an earlier description is being corrected
    overlap, by_chance = int(inside[: stratum.target].sum()), inside.mean() * stratum.target
    if stratum.role == "random" and not undone and overlap > 3 + by_chance + 4 * by_chance**0.5:
        raise StudyError(
            f"{overlap:,} of these rows are in the study's own sample, and picking rows out of it would bias it; "
            "import them without --sampled."
        )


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
        for name in (name for name, level in levels(store).items() if level in ("nominal", "ordinal")):
            for run in choice.candidates(store, name):
                values = outputs.labels(store, run, choice.field_of(store, name))[0]
                labels = match_labels(cells_of(store, name, values))
                classes[f"{name}_{run.name}"] = labels.codes[0], labels.names
        try:
            check_random(Design(first, np.full(store.size, first.mean()), strata, plan.clusters, stated=False), classes)
        except AnalysisError as error:
            raise StudyError(f"{str(error).partition(';')[0]}; use --strata, --prob or --sampled chosen.") from None
