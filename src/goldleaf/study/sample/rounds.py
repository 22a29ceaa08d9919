"""Drawing a sample, extending it, and changing its design."""

import secrets
from collections.abc import Collection, Sequence
from dataclasses import replace

import numpy as np

from goldleaf.errors import StudyError, counted
from goldleaf.sampling import PILOT, Plan, Stratum, draw_strata, in_full, with_targets
from goldleaf.study.gold import log as gold
from goldleaf.study.sample import leakage as head
from goldleaf.study.sample import queues
from goldleaf.study.sample import spec as planning
from goldleaf.study.sample.spec import Wish
from goldleaf.study.store import Store

READ_BEFORE = "read before"
FEWEST_AT_RANDOM = 20


def sample(
    store: Store, size: int | None, seed: int | None, wish: Wish | None, pilot: int | None, double: float | None
) -> tuple[list[Stratum], list[str]]:
    """Queue the rows that are in no queue, and share a target of `size` rows among the queues. Returns notes too."""
    if min(1 if size is None else size, 1 if pilot is None else pilot) < 1 or (seed is not None and seed < 0):
        raise StudyError("The sample size must be 1 or more, and the seed 0 or more.")
    if double is not None and not 0 <= double <= 1:
        raise StudyError("--double is the share of the sample that two people read, such as 0.2.")
    notes: list[str] = []
    with store.change():
        before = queues.strata(store)
        drawn, present = list(before), next((Wish.of(each.design) for each in before if each.role == "random"), None)
        chosen = seed if seed is not None else before[0].design["seed"] if before else secrets.randbelow(1_000_000)
        if size is None and not (pilot or (double is not None and before)):
            raise StudyError("Say how many rows people will read in all, as in -n 200.")
        earlier_pilot = sum(len(each.queue) for each in before if each.role == "pilot")
        if pilot and earlier_pilot and pilot != earlier_pilot:
            raise StudyError(f"The pilot of {counted(earlier_pilot, 'row')} is drawn and stays; leave out --pilot.")
        new_pilot = pilot if pilot and not earlier_pilot else 0
        if size is None and present is not None:
            size = sum(each.target for each in before) + new_pilot
        anew = present is None or bool(new_pilot) or wish not in (None, present)
        if anew:
            # Labels that were waiting for a first sample count where it happens to reach them.
            drawn = set_aside(store, before, already_read(store) if present else (), chosen)
            notes += _changed(drawn, before)
        if new_pilot:
            rest = unqueued(store, drawn)
            picked = np.random.default_rng([chosen, 2**32]).choice(rest, min(new_pilot, len(rest)), replace=False)
            drawn += _marked(in_full(PILOT, "pilot", np.sort(picked), [chosen, 2**32 + 1]), Wish(), chosen)
        if size is not None and len(unqueued(store, drawn)):
            meant = wish or _carried(present, notes)
            drawn += queue_rest(store, drawn, planning.plan(store, meant, notes), meant, chosen, added=not anew)
        elif seed is not None and all(each.design["seed"] != seed for each in drawn):
            notes.append("The order was drawn earlier and stays as it is, so the new seed has no effect.")
        twice = double if double is not None else before[0].design.get("double", 0) if before else 0
        drawn = [replace(each, design=each.design | {"double": twice}) for each in with_targets(drawn, size or 0)]
        if size is not None:
            _check_room(drawn, size)
        drawn = queues.save(store, drawn)
        if anew:
            head.renew(store, drawn)
    return drawn, notes


def already_read(store: Store) -> set[int]:
    return gold.complete(store, of_begun=True) | set(head.labelled(store))


def unqueued(store: Store, drawn: Sequence[Stratum]) -> np.ndarray:
    free = np.ones(store.size, dtype=bool)
    for each in drawn:
        free[each.queue.units] = False
    return np.flatnonzero(free)


def set_aside(store: Store, before: Sequence[Stratum], read: Collection[int], seed: int) -> list[Stratum]:
    """What outlasts a design: the pilot, and the rows already read, which then stand for themselves alone."""
    kept = [each for each in before if each.role == "pilot"]
    certain = [unit for each in before if each.role == "certain" for unit in each.queue.units.tolist()]
    units = np.intersect1d(np.array([*read, *certain], dtype=np.intp), unqueued(store, kept))
    return kept + _marked(in_full(READ_BEFORE, "certain", units, [seed, 2**32 + 2]), Wish(), seed)


def queue_rest(
    store: Store, drawn: Sequence[Stratum], plan: Plan, wish: Wish, seed: int, *, added: bool
) -> list[Stratum]:
    earlier = store.value("SELECT count(*) FROM queues")
    batches = {each.name.partition(":")[0] for each in drawn if each.name.startswith("added ")}
    batch = f"added {len(batches) + 1}" if added else ""
    return _marked(draw_strata(plan, unqueued(store, drawn), seed, earlier, batch), wish, seed)


def _marked(drawn: Sequence[Stratum], wish: Wish, seed: int) -> list[Stratum]:
    return [replace(each, design=wish.stored() | {"seed": seed}) for each in drawn]


def _carried(present: Wish | None, notes: list[str]) -> Wish:
    """The present design, for rows that have no queue. An expression is never run from a study's file."""
    if present is not None and (present.flag or present.aim):
        notes.append("The new rows are sampled without --flag or --aim, which are not run again unless they are given.")
    given = present is None or present.weights not in planning.WEIGHTS
    return Wish() if given or present is None else replace(present, flag=None, aim=None, family=None)


def _changed(drawn: Sequence[Stratum], before: Sequence[Stratum]) -> list[str]:
    if not any(each.role == "random" for each in before):
        return []
    note = "The design has changed, so a queue that was exported earlier no longer holds."
    if count := sum(len(each.queue) for each in drawn if each.role == "certain"):
        note += (
            f" The {counted(count, 'row')} already read now stand for themselves alone, and results rest on the rows "
            "read from here on."
        )
    return [note]


def _check_room(drawn: Sequence[Stratum], size: int) -> None:
    """Rows that must all be read say nothing of the others, so they may not crowd out the random ones."""
    fixed = sum(len(each.queue) for each in drawn if each.role != "random")
    rest = min(sum(len(each.queue) for each in drawn) - fixed, FEWEST_AT_RANDOM)
    if fixed and size < fixed + rest:
        raise StudyError(
            f"-n counts every row to be read, and {fixed:,} are flagged, in the pilot or read before, which leaves too "
            f"few for a random sample of the rest; raise it, say to {fixed + 200}."
        )
