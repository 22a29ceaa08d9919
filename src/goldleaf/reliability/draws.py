"""What the statistics could have been with other gold rows.

Every statistic here is a function of a few weighted sums over rows. A draw gives each row, or cluster, a random
weight, so one set of draws serves all statistics, and two models on the same rows are paired.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy.special import ndtri, stdtrit

from goldleaf.arrays import BoolArray, FloatArray, IntArray

DRAWS = 3000
INTERVALS = ("dirichlet", "bootstrap")
_MOST_UNITS, _MOST_CELLS = 20_000, 10_000_000
"""Past these, units are pooled in random groups, which changes a standard error by about 1%."""
_Z = float(ndtri(0.975))

Terms: TypeAlias = dict[str, FloatArray]
"""For each term: its estimate, DRAWS draws that add a right row, and the same draws with a wrong row instead."""


class Sum(NamedTuple):
    """A sum over rows; or, with `codes`, one for each of `size` labels."""

    values: FloatArray | IntArray | BoolArray | float = 1.0
    codes: IntArray | None = None
    size: int = 1
    rows: IntArray | None = None
    """The row of each value, where a row may have several or none."""

    def by_group(self, groups: IntArray, count: int, weights: FloatArray) -> FloatArray:
        if self.rows is not None:
            groups, weights = groups[self.rows], weights[self.rows]
        cells = groups if self.codes is None else self.codes * count + groups
        return np.bincount(cells, weights * self.values, self.size * count).reshape(self.size, count).astype(float)


@dataclass(frozen=True)
class Drawn:
    """Sums by name, with a last axis as in `Terms`."""

    plain: dict[str, FloatArray]
    padded: dict[str, FloatArray]
    """With one pseudo-row."""
    right: FloatArray
    wrong: FloatArray
    """The pseudo-row's random weight, for statistics that place it themselves. One of the two is zero."""


@dataclass(frozen=True)
class Tally:
    """The sums of some gold rows, followed by pseudo-rows: rows that might have been seen and were not."""

    rows: IntArray
    """Positions in the sample."""
    sums: dict[str, Sum]
    statistics: Callable[[Drawn], Terms]
    errors: BoolArray
    pseudo_weights: FloatArray = field(default_factory=lambda: np.zeros(0))
    pseudo_right: int = 0
    """How many of the pseudo-rows, the first ones, are right."""
    ranges: dict[str, tuple[float, float]] = field(default_factory=dict)
    """What the terms can be, if they are of amounts, where a single outlier can move them far."""


@dataclass(frozen=True)
class Sample:
    """The gold rows' weights, 1/π, and their clusters."""

    weights: FloatArray
    clusters: IntArray | None

    def take(self, places: IntArray) -> "Sample":
        clusters = None if self.clusters is None else np.unique(self.clusters[places], return_inverse=True)[1]
        return Sample(self.weights[places], clusters)


def share(drawn: Drawn, part: FloatArray, whole: FloatArray, row: FloatArray | float) -> FloatArray:
    """Draws of a share, from plain sums. `row` is the pseudo-row's weight."""
    return (part + drawn.right * row) / (whole + (drawn.right + drawn.wrong) * row)


def typical(weights: FloatArray) -> float:
    """The weight of the sampled row that stands for a typical row of the corpus."""
    return float(weights @ weights / weights.sum()) if len(weights) else 1.0


def draw(sample: Sample, tallies: Sequence[Tally], interval: str = "dirichlet", seed: int = 0) -> Iterator[Terms]:
    """Each tally's statistics, under the same random weights."""
    rng = np.random.default_rng(seed)
    units, count = _units(sample, tallies, rng)
    mass = np.bincount(units, sample.weights, count).astype(float)
    effective = mass.sum() / typical(mass)
    stream = None if interval == "bootstrap" else _weights(rng, count, effective)
    for tally in tallies:
        pseudo = len(tally.pseudo_weights)
        groups = np.concatenate([units[tally.rows], count + np.arange(pseudo)])
        weights = np.concatenate([sample.weights[tally.rows], tally.pseudo_weights])
        matrix = np.vstack([each.by_group(groups, count + pseudo, weights) for each in tally.sums.values()])
        seen, unseen = matrix[:, :count], matrix[:, count:]
        drawn = _resampled(seen, seed) if stream is None else _slid(seen, stream)
        plain = np.hstack([seen.sum(axis=1, keepdims=True), drawn, drawn])
        if stream is None:
            yield _evaluated(tally, plain)
            continue
        # Half the draws with one more right row and half with one more wrong row give a share its mid-p interval.
        size = np.concatenate([[0], rng.standard_exponential(2 * DRAWS) * _lumpiness(sample, tally)])
        right, padded = size * (np.arange(len(size)) <= DRAWS), plain
        if pseudo:
            which = [
                np.zeros(1, int),
                rng.integers(tally.pseudo_right, size=DRAWS),
                rng.integers(tally.pseudo_right, pseudo, DRAWS),
            ]
            padded = unseen.take(np.concatenate(which), axis=1)
            padded *= size
            padded += plain
        terms = _evaluated(tally, plain, padded, right, size - right)
        lumpy = tally.ranges or (count <= 1000 and (sample.clusters is not None or np.ptp(sample.weights) > 0))
        yield _stretched(tally, seen, terms, effective) if lumpy else terms


def _evaluated(tally: Tally, plain: FloatArray, *pseudo: FloatArray) -> Terms:
    def named(matrix: FloatArray) -> dict[str, FloatArray]:
        found, at = {}, 0
        for name, each in tally.sums.items():
            found[name], at = matrix[at] if each.codes is None else matrix[at : at + each.size], at + each.size
        return found

    padded, right, wrong = pseudo or (plain, *np.zeros((2, plain.shape[1])))
    with np.errstate(invalid="ignore", divide="ignore"):
        return tally.statistics(Drawn(named(plain), named(padded), right, wrong))


def _units(sample: Sample, tallies: Sequence[Tally], rng: np.random.Generator) -> tuple[IntArray, int]:
    """Number the clusters, or rows, in a random order that depends on what they hold and not on where they stand."""
    content: np.ndarray = np.zeros(len(sample.weights))
    for tally in tallies:
        for each in tally.sums.values():
            salt = rng.random(each.size)
            values = each.values * (salt[0] if each.codes is None else salt[each.codes])
            if each.rows is not None:
                values = np.bincount(each.rows, np.broadcast_to(values, each.rows.shape), len(tally.rows))
            content[tally.rows] += values[: len(tally.rows)] if np.ndim(values) else values
    content *= sample.weights
    if sample.clusters is not None:
        content = np.bincount(sample.clusters, content)
    widest = max(sum(each.size for each in tally.sums.values()) for tally in tallies)
    count = min(len(content), _MOST_UNITS, _MOST_CELLS // widest)
    places = np.empty(len(content), dtype=np.intp)
    places[np.argsort(content)] = rng.permutation(len(content)) % count
    return places if sample.clusters is None else places[sample.clusters], count


def _weights(rng: np.random.Generator, count: int, effective: float) -> FloatArray:
    """Gamma weights that make a mean of `effective` units vary as much as Student's t says that it does."""
    freedom = max(effective - 1, 1)
    shape = max((freedom * (_Z / stdtrit(freedom, 0.975)) ** 2 - 1) / effective, 0.05)
    return np.asarray(rng.standard_gamma(shape, count + DRAWS - 1) / shape)


def _slid(sums: FloatArray, stream: FloatArray) -> FloatArray:
    """Draw d gives unit u the weight stream[u + d]. Each draw's weights are independent, and few numbers are needed."""
    count = sums.shape[1]
    if count <= 128:
        windows = sliding_window_view(stream, DRAWS)  # copied in parts, since fresh memory costs more than the product
        return np.hstack([sums @ np.ascontiguousarray(windows[:, at : at + 200]) for at in range(0, DRAWS, 200)])
    length = -(-len(stream) // 1024) * 1024
    slid = np.fft.irfft(np.fft.rfft(sums[:, ::-1], length) * np.fft.rfft(stream, length), length)
    return slid[:, count - 1 : len(stream)]


def _resampled(sums: FloatArray, seed: int) -> FloatArray:
    rng, count = np.random.default_rng([seed, 1]), sums.shape[1]
    picks = (rng.integers(count, size=(100, count)) + count * np.arange(100)[:, None] for _ in range(DRAWS // 100))
    return np.hstack([sums @ np.bincount(each.ravel(), minlength=each.size).reshape(each.shape).T for each in picks])


def _lumpiness(sample: Sample, tally: Tally) -> float:
    """How many errors come at once: as many as in those seen, and a whole cluster's where none has been."""
    if sample.clusters is None:
        return 1.0
    clusters, errors = sample.clusters[tally.rows], tally.errors - tally.errors.mean()
    sums = np.bincount(clusters, errors)
    return max(float((sums @ sums + typical(np.bincount(clusters).astype(float))) / (errors @ errors + 1)), 1.0)


def _stretched(tally: Tally, seen: FloatArray, terms: Terms, effective: float) -> Terms:
    """Widen draws to the jackknife's spread, with fewer degrees of freedom where a few units make up most of it."""
    seen = seen[:, seen.any(axis=0)]
    total = seen.sum(axis=1, keepdims=True)
    without = _evaluated(tally, np.hstack([total, total - seen]))
    for name in (name for name in terms if "[" not in name):  # one label's pseudo-row already allows for its rarity
        estimate, moves = terms[name][0], without[name][1:] - without[name][0]
        squares, draws = moves[np.isfinite(moves)] ** 2, terms[name][np.isfinite(terms[name])]
        if (squares @ squares) > 0 and len(draws) and draws.std() > 0:
            reach = stdtrit(max(2 * squares.sum() ** 2 / (squares @ squares), 4), 0.975)
            factor = reach * max(squares.sum() ** 0.5 / draws.std() / _Z, 1 / stdtrit(max(effective - 1, 1), 0.975))
            ends = tally.ranges.get(name, (draws.min(), draws.max()))
            terms[name] = np.clip(estimate + max(factor, 1) * (terms[name] - estimate), *ends)
    return terms
