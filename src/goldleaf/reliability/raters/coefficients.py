"""Krippendorff's alpha, Fleiss' kappa and Gwet's AC1 and AC2, with gaps.

Each is one less the observed disagreement over that expected by chance. The latter is a mean over pairs of labels; in
a draw, one of each pair keeps its observed distribution, which makes it a plain sum and errs only in second order.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np

from goldleaf.arrays import FloatArray, IntArray
from goldleaf.errors import AnalysisError
from goldleaf.reliability.draws import Drawn, Sum, Tally, Terms, typical
from goldleaf.reliability.orders import MOST_STEPS
from goldleaf.reliability.pseudo import label_pairs, number_pairs

MAX_RATIO_PAIRS = 400_000_000

Distance: TypeAlias = Callable[[IntArray, FloatArray, FloatArray], FloatArray]
"""From the sorted group, value and mass of distinct cells, each cell's summed distance to its group's."""


def _nominal(group: IntArray, value: FloatArray, mass: FloatArray) -> FloatArray:
    return np.asarray(np.bincount(group, mass)[group] - mass)


def _squared(group: IntArray, value: FloatArray, mass: FloatArray) -> FloatArray:
    total = np.bincount(group, mass)[group]
    gap = value - np.bincount(group, mass * value)[group] / np.where(total > 0, total, 1)
    return np.asarray(total * gap**2 + np.bincount(group, mass * gap**2)[group])


def _ratio(group: IntArray, value: FloatArray, mass: FloatArray) -> FloatArray:
    sizes, found = np.bincount(group), np.zeros(len(group))
    if sizes @ sizes > MAX_RATIO_PAIRS:
        raise AnalysisError("The ratio level takes up to 20,000 different values; round them, or use interval.")
    for step in range(1, sizes.max()):
        low, high = value[:-step], value[step:]
        apart = (group[:-step] == group[step:]) * ((high - low) / np.maximum(high + low, 1e-300)) ** 2
        found[:-step] += apart * mass[step:]
        found[step:] += apart * mass[:-step]
    return found


@dataclass(frozen=True)
class _Cells:
    """How many raters gave each label to each item. Pseudo-items follow the real ones."""

    item: IntArray
    code: IntArray
    count: FloatArray

    def by_item(self, values: FloatArray) -> FloatArray:
        return np.bincount(self.item, self.count * values).astype(float)

    def within(self, distance: Distance, values: FloatArray) -> FloatArray:
        """For each item, the summed distance over its ordered pairs of labels."""
        return self.by_item(distance(self.item, values[self.code], self.count))

    def shares(self, weights: FloatArray, size: int) -> FloatArray:
        mass = np.bincount(self.code, self.count * weights[self.item], size)
        return np.asarray(mass / mass.sum())

    def against(self, distance: Distance, values: FloatArray, shares: FloatArray) -> FloatArray:
        """For each item, its labels' part in the disagreement expected by chance."""
        mean = distance(np.zeros(len(values), dtype=np.intp), values, shares)
        return self.by_item((2 * mean - shares @ mean)[self.code])


def tally(item: IntArray, code: IntArray, values: FloatArray, level: str, weights: FloatArray, kinds: int) -> Tally:
    """`item` is each label's place in the sample, of whose items each has two labels or more.

    `kinds` is how many labels a rater could choose from.
    """
    real = len(weights)
    counting = level in ("nominal", "ordinal") or (level == "interval" and len(values) <= MOST_STEPS)
    if counting:
        values = values if len(values) > 1 else np.append(values, values[0] + 1)
        unseen, agreeing = np.array(label_pairs(len(values), level != "nominal")), len(values)
    else:
        given = values[code]
        gaps = np.round(given - (np.bincount(item, given) / np.bincount(item))[item], 12)
        pairs = np.abs(number_pairs(given, 2 * gaps)) if level == "ratio" else np.array(number_pairs(given, 2 * gaps))
        values = np.union1d(values, pairs)
        code, unseen, agreeing = np.searchsorted(values, given), np.searchsorted(values, pairs), pairs.shape[1] // 3
    size, pseudo = len(values), unseen.shape[1]
    item, code = np.append(item, np.tile(real + np.arange(pseudo), 2)), np.append(code, unseen)
    distinct, count = np.unique(item * size + code, return_counts=True)
    cells = _Cells(distinct // size, distinct % size, count.astype(float))
    raters, padded = np.bincount(item), np.pad(weights, (0, pseudo))
    others = raters - 1

    shares = cells.shares(padded, size)
    scale = np.cumsum(shares) - shares / 2 if level == "ordinal" else values
    distance = {"nominal": _nominal, "ratio": _ratio}.get(level, _squared)
    unlike = cells.within(_nominal, values) / (raters * others)
    sums = {
        "values": Sum(raters),
        "observed": Sum(cells.within(distance, scale) / others),
        "expected": Sum(cells.against(distance, scale, shares)),
        "items": Sum(),
        "unlike": Sum(unlike),
        "chance": Sum(cells.against(_nominal, values, cells.shares(padded / raters, size)) / raters),
        "apart": Sum(cells.within(_squared, values / np.ptp(values)) / (raters * others)),
    }
    pairable, kinds = int(raters[:real].sum()), max(kinds, 2)
    closeness = kinds**2 * (1 - 2 * np.var(values / np.ptp(values)))

    def statistics(drawn: Drawn) -> Terms:
        total = drawn.padded
        unlike = total["unlike"] / total["items"]
        # A linearised draw can leave the range of a chance, and a coefficient's with it.
        chance = np.clip(total["chance"] / total["items"], 0, 1 - 1 / max(kinds, size))
        varied = np.where(shares.max() < 1, 1, np.nan)
        terms = {"alpha": 1 - varied * total["observed"] / total["expected"] * (1 - 1 / pairable)}
        if counting:
            terms["fleiss_kappa"] = 1 - unlike / np.where(chance > 1e-12, chance, np.nan)
            terms["ac1"] = 1 - unlike / (1 - chance / (kinds - 1))
            if level != "nominal":
                terms["ac2"] = 1 - total["apart"] / total["items"] / (1 - closeness * chance / kinds / (kinds - 1))
            terms["agreement"] = 1 - unlike
        return {name: np.clip(draws, np.fmin(draws[0], -1), 1) for name, draws in terms.items()}

    ranges = {} if level in ("nominal", "ordinal") else {"alpha": (-1.0, 1.0)}
    return Tally(
        np.arange(real), sums, statistics, unlike[:real] > 0, np.full(pseudo, typical(weights)), agreeing, ranges
    )
