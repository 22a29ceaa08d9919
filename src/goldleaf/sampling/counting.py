"""Which gold counts, and with what inclusion probability."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np

from goldleaf.arrays import BoolArray, FloatArray, IntArray
from goldleaf.sampling.queue import inclusion_probabilities, reviewed_prefix
from goldleaf.sampling.strata import NO_ROUND, PILOT, Stratum, asked_of, rounds_of

SEVERAL_ROUNDS = "all rounds"
"""The one stratum of a sample whose rounds had different strata, since no group's number of rows was then fixed."""


@dataclass(frozen=True)
class Sample:
    """Which gold counts, for one field or for several together."""

    counts: BoolArray
    prob: FloatArray
    """0 for a row in no queue, or only in queues that nobody has begun."""
    stratum: list[str | None]
    pilot: BoolArray
    gap: int | None
    """The first unread unit that holds back a label behind it."""
    waiting: int
    """How many labelled units do not count yet."""
    rounds: dict[int, int]
    """For each round that counts, how many rows it added."""


def counted_sample(
    drawn: Sequence[Stratum], size: int, labelled: Collection[int], aside: Collection[int] = ()
) -> Sample:
    """Only the unbroken head of each queue counts: a reviewer who skips the hard rows would bias the rest.

    The rounds are independent, so a row's chance of being read is π = 1 − Π(1 − πᵣ). The units set `aside` join the
    pilot.
    """
    read, pilot, counts = np.zeros((3, size), dtype=bool)
    read[list(labelled)] = True
    pilot[list(aside)] = True
    prob, names, added = np.zeros(size), np.full(size, None), {}
    # A round that was given up comes last. It counts only if a sheet of it came back with rows of its own.
    rounds = sorted(rounds_of(drawn).items(), key=lambda entry: not any(stratum.target for stratum in entry[1]))
    for _, queues in reversed(rounds):
        for stratum in queues:
            names[stratum.queue.units] = stratum.name
    for number, queues in rounds:
        elsewhere = asked_of(stratum for stratum in drawn if stratum.round != number)
        heads = [_head(stratum, read, counts, elsewhere) for stratum in queues]
        if not (new := sum(int((~counts[head]).sum()) for head in heads)):
            continue
        added[number] = new
        for stratum, head in zip(queues, heads, strict=True):
            units = stratum.queue.units
            counts[head] = True
            prob[units] += (1 - prob[units]) * _chances(stratum, len(head), pilot)
            names[units] = stratum.name
    added.pop(NO_ROUND, None)
    in_rounds = np.ones(size, dtype=bool)
    for stratum in drawn:
        in_rounds[stratum.queue.units] &= stratum.round != NO_ROUND
        pilot[stratum.queue.units] |= stratum.role == "pilot"
    if len(added) > 1:
        names[in_rounds & (prob > 0)] = SEVERAL_ROUNDS
    names[in_rounds & pilot & counts] = PILOT
    waiting = read & ~counts
    return Sample(counts, prob, names.tolist(), pilot, _gap(drawn, read, waiting), int(waiting.sum()), added)


def _head(stratum: Stratum, read: BoolArray, counted: BoolArray, elsewhere: IntArray) -> IntArray:
    """The rows that count for a queue. They end with one that was read for this queue, unless it is read to its end.

    Rows behind that one, which happen to have been read for another round, would raise every chance and add no row.
    """
    queue = stratum.queue
    head = queue.units[: reviewed_prefix(queue, read)]
    if len(head) == len(queue):
        return head
    borrowed = counted[head]
    borrowed[stratum.target :] |= np.isin(head[stratum.target :], elsewhere)
    own = np.flatnonzero(~borrowed)
    return head[: queue.whole(int(own[-1]) + 1 if len(own) else 0)]


def _chances(stratum: Stratum, reviewed: int, aside: BoolArray) -> FloatArray:
    """Rows that are set aside count with a probability of 1, and the others with theirs given that."""
    queue = stratum.queue
    if stratum.round == NO_ROUND:
        return inclusion_probabilities(queue, reviewed)
    head = reviewed_prefix(queue, aside)
    scattered = np.zeros(len(queue), dtype=bool)
    scattered[head:reviewed] = aside[queue.units[head:reviewed]]
    if not scattered.any():
        return inclusion_probabilities(queue, reviewed, head)
    chances = np.ones(len(queue))
    if not scattered.all():
        chances[~scattered] = inclusion_probabilities(queue.without(scattered), reviewed - int(scattered.sum()), head)
    return chances


def _gap(drawn: Sequence[Stratum], read: BoolArray, waiting: BoolArray) -> int | None:
    if not waiting.any():
        return None
    holding = [stratum for stratum in drawn if waiting[stratum.asked].any()]
    holding = holding or [stratum for stratum in drawn if stratum.target and waiting[stratum.queue.units].any()]
    return int(holding[0].queue.units[read[holding[0].queue.units].argmin()]) if holding else None
