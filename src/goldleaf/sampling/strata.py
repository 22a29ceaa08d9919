"""A design is a series of rounds, each with a queue for every stratum. This says what is to be read, and in what order.

Each round is drawn from the whole corpus, independently of the others. A row that comes up twice is read once.
"""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal, TypeAlias

import numpy as np

from goldleaf.arrays import IntArray
from goldleaf.sampling.queue import Queue, allocate

Role: TypeAlias = Literal["random", "flagged", "certain", "pilot"]
"""All but the first are to be read in full. They too are in random order, so a reviewer may stop within them."""

PILOT = "pilot"
NO_ROUND = 0
FEWEST = 2
"""Rows or clusters to read from each queue, however small: a variance needs two."""
_TURNS = 2**33
"""Part of a seed, which keeps these draws apart from the queues' own."""


@dataclass(frozen=True)
class Stratum:
    name: str
    queue: Queue
    share: float
    """Its claim on the rows to be read."""
    role: Role = "random"
    target: int = 0
    design: dict[str, Any] = field(default_factory=dict)
    """How it was drawn."""
    id: int | None = None
    round: int = 1
    """`NO_ROUND` for the pilot and for rows that were chosen: they are in no other queue."""

    @property
    def asked(self) -> IntArray:
        return self.queue.units[: self.target]


def rounds_of(drawn: Sequence[Stratum]) -> dict[int, list[Stratum]]:
    """The queues of each round, in order."""
    numbers = sorted({stratum.round for stratum in drawn})
    return {number: [stratum for stratum in drawn if stratum.round == number] for number in numbers}


def asked_of(drawn: Iterable[Stratum]) -> IntArray:
    """The units that are to be read, sorted."""
    return np.unique(np.concatenate([np.zeros(0, dtype=np.intp), *(stratum.asked for stratum in drawn)]))


def with_targets(drawn: Sequence[Stratum], total: int, open_round: int = 1) -> list[Stratum]:
    """Make up `total` rows in all from the open round. Rows already asked for stay, unless the total is lowered."""
    moving = [at for at, stratum in enumerate(drawn) if stratum.round in (NO_ROUND, open_round)]
    elsewhere = asked_of(stratum for at, stratum in enumerate(drawn) if at not in moving)
    growing = total >= len(asked_of(drawn))
    new_rows = [np.flatnonzero(~np.isin(drawn[at].queue.units, elsewhere)) for at in moving]
    floors = []
    for at, places in zip(moving, new_rows, strict=True):
        stratum = drawn[at]
        kept = int(np.searchsorted(places, stratum.target)) if growing else 0
        fewest = int(np.searchsorted(stratum.queue.positions, FEWEST)) if len(moving) > 1 and not len(elsewhere) else 0
        floors.append(max(kept, fewest) if stratum.role == "random" else len(places))
    counts = allocate(total - len(elsewhere), list(map(len, new_rows)), floors, [drawn[at].share for at in moving])
    found = list(drawn)
    for at, places, count in zip(moving, new_rows, counts, strict=True):
        found[at] = replace(drawn[at], target=drawn[at].queue.whole(int(places[count - 1]) + 1 if count else 0))
    return found


def closed(drawn: Sequence[Stratum], number: int, read: Collection[int]) -> list[Stratum]:
    """The design with one round's targets cut back to the last row that was read for it."""
    own = np.setdiff1d(list(read), asked_of(stratum for stratum in drawn if stratum.round != number))

    def cut(stratum: Stratum) -> Stratum:
        places = np.flatnonzero(np.isin(stratum.asked, own))
        return replace(stratum, target=stratum.queue.whole(int(places[-1]) + 1 if len(places) else 0))

    return [cut(stratum) if stratum.round == number else stratum for stratum in drawn]


def review_order(drawn: Sequence[Stratum]) -> IntArray:
    """The pilot, and then each round's units up to the targets."""
    pilot = [stratum.asked for stratum in drawn if stratum.role == "pilot"]
    rounds = rounds_of([stratum for stratum in drawn if stratum.role != "pilot"])
    units = np.concatenate([np.zeros(0, dtype=np.intp), *pilot, *map(_shuffled_together, rounds.values())])
    return units[np.sort(np.unique(units, return_index=True)[1])]


def _shuffled_together(queues: Sequence[Stratum]) -> IntArray:
    """Each queue keeps its order, and they take turns at random, so a row's place says nothing of its stratum.

    The first `FEWEST` of every queue come before the rest, so that a reviewer may stop early.
    """
    times = []
    for at, stratum in enumerate(queues):
        steps = stratum.queue.positions[: stratum.target]
        rng = np.random.default_rng([stratum.design.get("seed", 0), stratum.round, at, _TURNS])
        first, later = rng.random(FEWEST) - 1, rng.random(max(steps.max(initial=0) + 1 - FEWEST, 0))
        times.append(np.concatenate([np.sort(first), np.sort(later)])[steps])
    return np.concatenate([stratum.asked for stratum in queues])[np.argsort(np.concatenate(times), kind="stable")]


def projected_margin(drawn: Sequence[Stratum]) -> float | None:
    """Half the width of the widest interval that a share from gold alone would have at the target.

    It needs only the queues' heads, takes the rows of a cluster to be all alike, and adds up the rounds' precisions.
    """
    rounds = rounds_of(drawn)
    fixed = rounds.pop(NO_ROUND, [])
    precision = sum(1 / _variance_of_a_share([*fixed, *queues]) for queues in rounds.values())
    return 0.98 / precision**0.5 if precision else None


def _variance_of_a_share(queues: Sequence[Stratum]) -> float:
    """In units of p(1 − p)."""
    variance, total = 0.0, sum(stratum.design["rows"] for stratum in queues)
    for stratum in queues:
        queue = stratum.queue
        mass = np.bincount(queue.positions[: stratum.target], 1 / queue.weights[: stratum.target])
        variance += (stratum.design["rows"] / total) ** 2 * (mass @ mass / mass.sum() ** 2 if len(mass) else np.inf)
    return float(variance)


def read_twice(drawn: Sequence[Stratum]) -> set[int]:
    """The sampled units that two people are to read: the asked share of each queue, spread evenly along it."""
    found: set[int] = set()
    for stratum in drawn:
        earlier = asked_of(other for other in drawn if other.round < stratum.round)
        units = stratum.asked[~np.isin(stratum.asked, earlier)]
        due = np.ceil(np.arange(len(units) + 1) * stratum.design.get("double", 0) - 1e-9)
        found.update(units[np.diff(due) > 0].tolist())
    return found
