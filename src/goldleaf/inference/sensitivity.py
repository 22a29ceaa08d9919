"""How far one changed label could move each term. This measures what gold knows, whatever it happened to show."""

from collections.abc import Iterator

import numpy as np

from goldleaf.arrays import FloatArray, group_sums
from goldleaf.inference.mixture import Fit, Mixture, across, certain
from goldleaf.inference.problem import Problem
from goldleaf.inference.variables import Variable
from goldleaf.sampling import Design

_PROBE_ROWS = 20_000


def swings(problem: Problem, fit: Fit, rows: Mixture) -> tuple[FloatArray, FloatArray]:
    """For each row and term, the most that another label than its likeliest raises the term, and lowers it."""
    likeliest = rows.weights.argmax(axis=1)[:, None]
    values = {name: np.take_along_axis(value, likeliest, axis=1)[:, 0] for name, value in rows.values.items()}
    base = fit.influence(certain(rows.rows, values))
    up, down = np.zeros_like(base), np.zeros_like(base)
    for name, variable in problem.variables.items():
        for other in _other_values(variable, values[name]):
            change = fit.influence(certain(rows.rows, {**values, name: other})) - base
            up, down = np.maximum(up, change), np.maximum(down, -change)
    return up, down


def _other_values(variable: Variable, values: FloatArray) -> Iterator[FloatArray]:
    levels = variable.levels
    if levels is None:
        known = variable.gold[~np.isnan(variable.gold)]
        step = float(known.std()) or max(float(np.nanstd(each)) for each in variable.stand_ins.values()) or 1.0
        yield from (values - step, values + step)
    elif len(levels) == 2:
        yield levels.sum() - values
    elif variable.labels is None:
        place = np.searchsorted(levels, values)
        yield from (levels[np.clip(place + step, 0, len(levels) - 1)] for step in (-1, 1))
    else:
        yield from (np.full(len(values), level) for level in levels)


def unseen_errors(problem: Problem, fit: Fit, imputed: Mixture) -> FloatArray:
    """The variance of two more wrong labels among the gold rows, one that raises each term and one that lowers it.

    Without it, gold that happens to agree with the model everywhere gives an interval of no width.
    """
    step = -(-len(imputed.rows) // _PROBE_ROWS)
    probe = imputed.take(slice(None, None, step))
    prob = problem.design.prob[probe.rows]
    allowance = np.zeros(len(fit.estimates))
    for change in swings(problem, fit, probe):
        moved = change > 1e-6 * change.max(axis=0)
        expected_gold = step * (prob @ moved)
        typical = ((1 - prob) / prob**2) @ change**2 / np.maximum(moved.sum(axis=0), 1)
        allowance += typical * expected_gold / (expected_gold + 1)
    return allowance


def reach(problem: Problem, fit: Fit, design: Design, labelled: Mixture) -> tuple[FloatArray, FloatArray]:
    """For each term: the sum of the labelled rows' squared swings, and the degrees of freedom of its variance.

    The degrees of freedom count the rows or clusters that bear on the term, by Satterthwaite's rule.
    """
    step = -(-len(labelled.rows) // _PROBE_ROWS)
    probe = labelled.take(slice(None, None, step))
    weights = across(probe.weights) / design.prob[probe.rows]
    squares = (np.maximum(*swings(problem, fit, probe)) * weights[:, None]) ** 2
    total = squares.sum(axis=0)
    shares = np.divide(squares, total, out=np.zeros_like(squares), where=total > 0)
    if design.clusters is not None:
        shares = group_sums(design.clusters[probe.rows], shares, int(design.clusters.max()) + 1)
    count = step / np.maximum((shares**2).sum(axis=0), 1e-12)
    return step * total, np.clip(count - 1, 1, max(design.independent - 1, 1))
