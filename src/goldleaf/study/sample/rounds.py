"""Drawing a sample, extending it, and going on under another design in a new round."""

import secrets
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from goldleaf.arrays import BoolArray, IntArray
from goldleaf.errors import StudyError, counted
from goldleaf.sampling import (
    NO_ROUND,
    PILOT,
    Plan,
    Stratum,
    asked_of,
    closed,
    draw_strata,
    in_full,
    rounds_of,
    with_targets,
)
from goldleaf.study.gold import gold_of
from goldleaf.study.sample import leakage, queues
from goldleaf.study.sample.spec import WEIGHTS, SampleSpec, plan_of
from goldleaf.study.store import Store

FEWEST_AT_RANDOM = 20
_PILOT_DRAWS = 2**32
"""Part of a seed, which keeps the pilot's draws apart from the queues'."""


def sample(
    store: Store, size: int | None, seed: int | None, spec: SampleSpec | None, pilot: int | None, double: float | None
) -> tuple[list[Stratum], list[str]]:
    """Ask for `size` rows in all, with any further ones from the round that has this design. Returns notes too."""
    if min(1 if size is None else size, 1 if pilot is None else pilot) < 1 or (seed is not None and seed < 0):
        raise StudyError("The sample size must be 1 or more, and the seed 0 or more.")
    if double is not None and not 0 <= double <= 1:
        raise StudyError("--double is the share of the sample that two people read, such as 0.2.")
    notes: list[str] = []
    with store.change():
        before, was_open = queues.strata(store), queues.open_round(store)
        if size is None and not (pilot or (double is not None and before)):
            raise StudyError("Say how many rows people will read in all, as in -n 200.")
        chosen_seed = seed if seed is not None else seed_of(before)
        new_pilot = _new_pilot(before, pilot)
        specs = specs_of(before)
        if size is None and specs:
            size = len(asked_of(before)) + new_pilot
        number = was_open if spec is None else _round_with(spec, specs, was_open)

        drawn = _with_pilot(store, before, new_pilot, chosen_seed) if new_pilot else before
        if number != was_open:
            drawn = closed(drawn, was_open, gold_of(store).answered())
        if size is not None and len(unqueued(store, drawn, number)):
            meant = spec or _carried(specs.get(number), notes)
            drawn = drawn + queue_rest(store, drawn, plan_of(store, meant, notes), meant, chosen_seed, number)
        elif seed is not None and all(stratum.design["seed"] != seed for stratum in drawn):
            notes.append("The order was drawn earlier and stays as it is, so the new seed has no effect.")
        twice = double if double is not None else before[0].design.get("double", 0) if before else 0
        drawn = [replace(stratum, design=stratum.design | {"double": twice}) for stratum in drawn]
        drawn = with_targets(drawn, size or 0, number)
        if size is not None:
            _check_room(drawn, size, number)
        notes += _round_notes(before, drawn, number, was_open)
        drawn = queues.save(store, drawn, number)
        if new_pilot or number != was_open or not specs:
            leakage.renew_head(store, drawn)
    return drawn, notes


def seed_of(drawn: Sequence[Stratum]) -> int:
    return int(drawn[0].design["seed"]) if drawn else secrets.randbelow(1_000_000)


def specs_of(drawn: Sequence[Stratum]) -> dict[int, SampleSpec]:
    """Each round's design."""
    rounds = rounds_of(drawn)
    return {number: SampleSpec.of(rounds[number][0].design) for number in rounds if number != NO_ROUND}


def _round_with(spec: SampleSpec, specs: dict[int, SampleSpec], was_open: int) -> int:
    """The round that has this design, or else a new one."""
    alike = [number for number, own in specs.items() if own == spec]
    return was_open if was_open in alike else max(alike, default=max(specs, default=0) + 1)


def _new_pilot(before: Sequence[Stratum], wanted: int | None) -> int:
    drawn = sum(len(stratum.queue) for stratum in before if stratum.role == "pilot")
    if wanted and drawn and wanted != drawn:
        raise StudyError(f"The pilot of {counted(drawn, 'row')} is drawn and stays; leave out --pilot.")
    return 0 if drawn else wanted or 0


def _with_pilot(store: Store, before: list[Stratum], size: int, seed: int) -> list[Stratum]:
    """The pilot is drawn from the rows that the sample has not had read, and leaves the queues."""
    free = unqueued(store, before, NO_ROUND)
    if specs_of(before):
        free = np.setdiff1d(free, list(gold_of(store).answered()))
    if not len(free):
        raise StudyError("Every row has been read, so none is left for a pilot.")
    picked = np.sort(np.random.default_rng([seed, _PILOT_DRAWS]).choice(free, min(size, len(free)), replace=False))
    pilot = in_full(PILOT, "pilot", picked, [seed, _PILOT_DRAWS + 1])
    lifted = np.zeros(store.size, dtype=bool)
    lifted[picked] = True
    return [*(rest for stratum in before for rest in without(stratum, lifted)), *marked(pilot, SampleSpec(), seed)]


def without(stratum: Stratum, units: BoolArray) -> list[Stratum]:
    """A queue in the same order, less some units, unless none is left."""
    inside = units[stratum.queue.units]
    if not inside.any():
        return [stratum]
    if inside.all():
        return []
    target = stratum.target - int(inside[: stratum.target].sum())
    return [replace(stratum, queue=stratum.queue.without(inside), target=target, id=None)]


def unqueued(store: Store, drawn: Sequence[Stratum], number: int) -> IntArray:
    """The units that this round has no queue for, other than the pilot and chosen rows."""
    free = np.ones(store.size, dtype=bool)
    for stratum in drawn:
        free[stratum.queue.units] &= stratum.round not in (NO_ROUND, number)
    return np.flatnonzero(free)


def queue_rest(
    store: Store, drawn: Sequence[Stratum], plan: Plan, spec: SampleSpec, seed: int, number: int
) -> list[Stratum]:
    """A round's first queues; or further ones, for rows that were added after it was drawn."""
    earlier = store.value("SELECT count(*) FROM queues")
    batches = {stratum.name.partition(":")[0] for stratum in drawn if stratum.name.startswith("added ")}
    batch = f"added {len(batches) + 1}" if number in specs_of(drawn) else ""
    fresh = draw_strata(plan, unqueued(store, drawn, number), seed, earlier, batch)
    return [replace(stratum, round=number) for stratum in marked(fresh, spec, seed)]


def marked(drawn: Sequence[Stratum], spec: SampleSpec, seed: int) -> list[Stratum]:
    return [replace(stratum, design=spec.stored() | {"seed": seed}) for stratum in drawn]


def _carried(present: SampleSpec | None, notes: list[str]) -> SampleSpec:
    """The present design, for rows that have no queue. An expression is never run from a study's file."""
    if present is None or present.weights not in WEIGHTS:
        return SampleSpec()
    if present.flag or present.aim:
        notes.append("The new rows are sampled without --flag or --aim, which are not run again unless they are given.")
    return replace(present, flag=None, aim=None, family=None)


def _round_notes(before: Sequence[Stratum], drawn: Sequence[Stratum], number: int, was_open: int) -> list[str]:
    elsewhere = asked_of(stratum for stratum in drawn if stratum.round not in (NO_ROUND, number))
    own = np.setdiff1d(asked_of(stratum for stratum in drawn if stratum.round == number), elsewhere)
    notes = []
    if len(elsewhere) and number != was_open:
        notes.append(
            f"The {counted(len(elsewhere), 'row')} of other rounds keep their worth: a row counts by its chance of "
            "being drawn in any round."
        )
    if len(elsewhere) and not len(own):
        notes.append(f"The other rounds fill -n, so this design adds no row; raise it above {len(asked_of(drawn)):,}.")
    if number != was_open and (left := len(np.setdiff1d(asked_of(before), asked_of(drawn)))):
        notes.append(
            f"{counted(left, 'unread row')} of the earlier design left the queue. They count if a sheet with them "
            "still comes back."
        )
    return notes


def _check_room(drawn: Sequence[Stratum], size: int, number: int) -> None:
    """Rows that must all be read say nothing of the others, so they may not crowd out the random ones."""
    own = rounds_of(drawn).get(number, [])
    fixed = len(asked_of(stratum for stratum in drawn if stratum.round != number or stratum.role != "random"))
    needed = fixed + min(sum(len(stratum.queue) for stratum in own if stratum.role == "random"), FEWEST_AT_RANDOM)
    if any(stratum.target for stratum in drawn if stratum.round not in (NO_ROUND, number)):
        # Another round stands for the rest already.
        needed = fixed if any(stratum.role == "flagged" for stratum in own) else 0
    if fixed and size < needed:
        rows = sum(len(stratum.queue) for stratum in drawn if stratum.round in (NO_ROUND, number))
        raise StudyError(
            f"-n counts every row to be read, and {fixed:,} are flagged, in the pilot or read before, which leaves too "
            f"few for a random sample of the rest; raise it, say to {min(fixed + 200, rows)}."
        )
