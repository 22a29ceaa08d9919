"""Learn from the gold rows what the stand-ins and signals say about each label."""

from collections.abc import Sequence
from itertools import pairwise, product

import numpy as np
from scipy.special import expit, softmax

from goldleaf.arrays import FloatArray
from goldleaf.inference.calibration.features import feature_blocks
from goldleaf.inference.calibration.ridge import ridge
from goldleaf.inference.mixture import Mixture, joint
from goldleaf.inference.problem import Problem
from goldleaf.inference.variables import Variable

PENALTIES = (1e6, 100, 20, 4)
_MOST_WORK = 5e6
"""Gold rows times features times fits. Past it, the blocks share one penalty."""
_NODES = 5
"""Values that stand for a number's spread around its prediction."""


def calibrate(problem: Problem) -> Mixture:
    return joint([_calibrated(problem, variable) for variable in problem.variables.values()])


def _calibrated(problem: Problem, variable: Variable) -> Mixture:
    blocks, rows = [block for block in feature_blocks(problem, variable) if len(block)], np.arange(problem.size)
    if variable.levels is not None:
        return Mixture(
            rows, {variable.name: variable.levels[None]}, _chances(problem, variable, variable.levels, blocks)
        )
    values = _number(problem, variable, blocks)[:, None]
    if not variable.linear:
        known = variable.gold[problem.decided]
        spread = np.quantile(known - values[problem.decided, 0], (np.arange(_NODES) + 0.5) / _NODES)
        values = np.maximum(values + spread, known.min() if known.min() >= 0 else -np.inf)
    return Mixture(rows, {variable.name: values}, np.broadcast_to(1 / values.shape[1], values.shape))


def _chances(problem: Problem, variable: Variable, levels: FloatArray, blocks: Sequence[FloatArray]) -> FloatArray:
    def chance(level: float) -> FloatArray:
        """Of this label; on a scale, of this value or more."""
        test = np.equal if variable.labels else np.greater_equal
        lead = np.zeros(problem.size)
        for values in variable.stand_ins.values():
            said = np.clip(values, 0, 1) if variable.binary else test(values, level)
            lead += np.where(np.isnan(values), 0, 2.0 * said - 1) / len(variable.stand_ins)
        y = problem.mean_gold(variable, lambda values: test(values, level))
        return _predict(problem, y, lead, blocks, logistic=True)

    if variable.labels is None or len(levels) == 2:
        reached = [np.ones(problem.size), *map(chance, levels[1:]), np.zeros(problem.size)]
        return np.array([low - high for low, high in pairwise(reached)]).T
    chances = np.array([chance(level) for level in levels])
    return np.asarray(chances / chances.sum(axis=0)).T


def _number(problem: Problem, variable: Variable, blocks: Sequence[FloatArray]) -> FloatArray:
    scores = [np.nan_to_num((v - np.nanmean(v)) / (np.nanstd(v) or 1)) for v in variable.stand_ins.values()]
    gold = problem.mean_gold(variable, np.asarray)
    known = gold[problem.decided]
    centre, spread = known.mean(), known.std() or 1
    fitted = _predict(problem, (gold - centre) / spread, np.mean(scores, axis=0), blocks, logistic=False)
    return np.asarray(centre + spread * fitted)


def _predict(
    problem: Problem, y: FloatArray, lead: FloatArray, blocks: Sequence[FloatArray], *, logistic: bool
) -> FloatArray:
    """Regress `y` on the mean stand-in, `lead`, which is believed beforehand, and on `blocks`, which are doubted.

    Each block is tried at several penalties, and the fits are averaged by how well they predict rows left out.
    """
    train, sizes = np.flatnonzero(problem.decided), [len(block) for block in blocks]
    units = problem.design.units[problem.decided[problem.design.rows]]
    prior = np.zeros(2 + sum(sizes))
    prior[1] = 2 if logistic else 0.5
    grid = np.array(list(product(PENALTIES, repeat=len(blocks))), dtype=float)
    if len(grid) * len(train) * len(prior) > _MOST_WORK:
        grid = grid[(grid == grid[:, :1]).all(axis=1)]
    grid /= 4 if logistic else 1  # a logistic model's rows weigh a quarter at most
    believed = np.tile((0.1, 0.25) if logistic else (1e-6, 2), (len(grid), 1))
    precisions = np.hstack([believed, np.repeat(grid, sizes, axis=1) if sizes else grid])
    z = np.vstack([np.ones(len(train)), lead[train], *(block[:, train] for block in blocks)]).T
    fits = ridge(z, y[train], prior, precisions, units, logistic=logistic)

    errors = ((expit(fits.held_out) if logistic else fits.held_out) - y[train]) ** 2
    errors /= 2 * max(errors.mean(axis=1).min(), 1e-12)
    # A row's own error plays no part in choosing the fit that predicts it.
    others = errors.sum(axis=1, keepdims=True) - np.array([np.bincount(units, each)[units] for each in errors])
    beta = softmax(-errors.sum(axis=1)) @ fits.coefficients
    eta = beta[0] + beta[1] * lead
    for block, slopes in zip(blocks, np.split(beta[2:], np.cumsum(sizes)), strict=False):
        eta += slopes @ block
    eta[train] = (softmax(-others, axis=0) * fits.held_out).sum(axis=0)
    return np.asarray(expit(eta) if logistic else eta)
