"""Design-based supervised learning (Egami, Hinck, Stewart and Wei 2023), cross-fitted over repeated splits."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from goldleaf.arrays import FloatArray, IntArray
from goldleaf.inference.calibration.features import plain_features
from goldleaf.inference.engine import equation, variance
from goldleaf.inference.intervals import Intervals, wald
from goldleaf.inference.mixture import Estimand, Mixture, joint
from goldleaf.inference.problem import Problem
from goldleaf.inference.variables import Variable

FOLDS, SPLITS = 5, 10


def dsl(problem: Problem, estimand: Estimand) -> Intervals:
    """The median over splits, with the splits' disagreement added to the variance."""
    design, rng = problem.design, np.random.default_rng(problem.question.seed)
    features = [plain_features(problem, each) for each in problem.variables.values()]
    units = np.arange(problem.size) if design.clusters is None else design.clusters
    outcomes = [_outcomes(problem, variable) for variable in problem.variables.values()]
    estimates, variances = [], []
    for _ in range(SPLITS):
        folds = rng.permutation(units.max() + 1)[units] % FOLDS
        imputed = joint(
            [
                _cross_fitted(problem, variable, z, y, folds)
                for variable, z, y in zip(problem.variables.values(), features, outcomes, strict=True)
            ]
        )
        fit = estimand.fit(equation(design, problem.gold, imputed))
        estimates.append(fit.estimates)
        variances.append(variance(fit, design, problem.gold, imputed).total(problem.finite))
    middle = np.median(estimates, axis=0)
    return wald(replace(fit, estimates=middle), np.median(variances + (estimates - middle) ** 2, axis=0))


def _levels(variable: Variable) -> FloatArray | None:
    return variable.levels if variable.labels is not None or variable.exact else None


def _outcomes(problem: Problem, variable: Variable) -> FloatArray:
    """For each decided row: its value, or an indicator of each level."""
    levels = _levels(variable)
    targets: list[Any] = [np.asarray] if levels is None else [partial(np.equal, level) for level in levels]
    return np.column_stack([problem.mean_gold(variable, target)[problem.decided] for target in targets])


def _cross_fitted(problem: Problem, variable: Variable, z: FloatArray, y: FloatArray, folds: IntArray) -> Mixture:
    """Each fold's labels, predicted by a ridge regression on the gold of the other folds."""
    train = np.flatnonzero(problem.decided)
    levels = _levels(variable)
    fitted = np.empty((problem.size, y.shape[1]))
    for fold in range(FOLDS):
        others = folds[train] != fold
        x, outcome = (z[:, train[others]].T, y[others]) if others.any() else (z[:, train].T * 0, y)
        centre = x.mean(axis=0)
        slopes = np.linalg.solve((x - centre).T @ (x - centre) + len(z) * np.eye(len(z)), (x - centre).T @ outcome)
        own = np.flatnonzero(folds == fold)
        fitted[own] = outcome.mean(axis=0) - centre @ slopes + z[:, own].T @ slopes
    rows = np.arange(problem.size)
    if levels is None:
        return Mixture(rows, {variable.name: fitted}, np.ones_like(fitted))
    return Mixture(rows, {variable.name: levels[None]}, fitted)
