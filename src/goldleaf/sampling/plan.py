"""From rows with weights, strata, clusters and flags to queues."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from goldleaf.arrays import BoolArray, FloatArray, IntArray
from goldleaf.sampling.queue import draw_queue
from goldleaf.sampling.strata import NO_ROUND, Role, Stratum


@dataclass(frozen=True)
class Plan:
    """Arrays with a cell for every row of the table."""

    weights: FloatArray
    strata: IntArray | None = None
    names: Sequence[str] = ()
    clusters: IntArray | None = None
    """Given if they are to be sampled whole."""
    flagged: BoolArray | None = None
    first: BoolArray | None = None
    """The rows that were sampled elsewhere."""


def in_full(name: str, role: Role, units: IntArray, seed: Sequence[int]) -> list[Stratum]:
    """A queue, unless there are no rows, that is to be read to its end."""
    if not len(units):
        return []
    queue = draw_queue(units, np.ones(len(units)), seed)
    return [Stratum(name, queue, len(units), role, round=1 if role == "flagged" else NO_ROUND)]


def draw_strata(plan: Plan, units: IntArray, seed: int, earlier: int, batch: str = "") -> list[Stratum]:
    """Queues over `units`. `earlier` counts the queues drawn before, so that no two share their draws."""
    drawn = []
    if plan.flagged is not None:
        name = f"{batch}: flagged" if batch else "flagged"
        drawn = in_full(name, "flagged", units[plan.flagged[units]], [seed, earlier])
        units = units[~plan.flagged[units]]
    groups = np.zeros(len(units), dtype=np.intp) if plan.strata is None else plan.strata[units]
    roots = np.sqrt(np.bincount(groups))
    for code in np.flatnonzero(roots).tolist():
        own = units[groups == code]
        clusters = None if plan.clusters is None else plan.clusters[own]
        first = None if plan.first is None else plan.first[own]
        queue = draw_queue(own, plan.weights[own], [seed, earlier + len(drawn)], clusters, first)
        name = ": ".join(filter(None, [batch, *plan.names[code : code + 1]])) or "initial"
        # Rows go by the square root of a stratum's size: a small one gets more than its share, at little cost overall.
        drawn.append(Stratum(name, queue, float(len(units) * roots[code] / roots.sum())))
    return drawn
