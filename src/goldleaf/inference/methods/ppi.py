"""Prediction-powered inference (Angelopoulos, Bates et al. 2023) and PPI++ (Angelopoulos, Duchi and Zrnic 2023).

In the engine's terms, g is the model's label with weight λ/(1 − n/N).
"""

from typing import TYPE_CHECKING, cast

import numpy as np

from goldleaf.errors import AnalysisError
from goldleaf.inference.engine import equation, variance
from goldleaf.inference.intervals import Intervals, wald
from goldleaf.inference.mixture import Estimand, Fit, Mixture, joint
from goldleaf.inference.problem import Problem
from goldleaf.inference.variables import Variable

if TYPE_CHECKING:
    from goldleaf.inference.regression.glm import Regression


def ppi(problem: Problem, estimand: Estimand) -> Intervals:
    said = _said(problem)
    return _intervals(problem, _fit(problem, estimand, said, 1.0), said, 1.0)


def ppi_tuned(problem: Problem, estimand: Estimand) -> Intervals:
    said = _said(problem)
    try:
        fit = _fit(problem, estimand, said, 1.0)
    except AnalysisError:  # the untuned equation has no root, so start from the other end
        fit = _fit(problem, estimand, said, 0.0)
    for _ in range(2):
        power = _power(problem, fit, said)
        fit = _fit(problem, estimand, said, power)
    return _intervals(problem, fit, said, power)


def _said(problem: Problem) -> Mixture:
    if problem.target.groups:
        raise AnalysisError("PPI is not defined for absorbed fixed effects or group means; auto and dsl are.")
    return joint([_stand_ins(each) for each in problem.variables.values()])


def _stand_ins(variable: Variable) -> Mixture:
    """The average of the stand-ins. Where all failed, the average of the other rows."""
    values = np.column_stack(list(variable.stand_ins.values()))
    rows, given = np.arange(len(values)), ~np.isnan(values)
    count = given.sum(axis=1)

    def average(each: np.ndarray) -> np.ndarray:
        means = np.where(given, each, 0).sum(axis=1) / np.maximum(count, 1)
        return np.where(count > 0, means, means[count > 0].mean() if count.any() else 0)

    if variable.levels is not None and (variable.labels is not None or variable.exact):
        chances = [
            average(np.clip(1 - np.abs(values - level), 0, 1) if variable.binary else values == level)
            for level in variable.levels
        ]
        return Mixture(rows, {variable.name: variable.levels[None]}, np.column_stack(chances))
    return Mixture(rows, {variable.name: average(values)[:, None]}, np.ones((len(rows), 1)))


def _weighted(problem: Problem, said: Mixture, power: float) -> Mixture | None:
    unread = 1 - problem.design.read.mean()
    return said.times(power / unread) if power and unread else None


def _fit(problem: Problem, estimand: Estimand, said: Mixture, power: float) -> Fit:
    design, imputed = problem.design, _weighted(problem, said, power)
    model = cast("Regression", estimand)
    if imputed is None or not hasattr(estimand, "fit_at") or model.matrix.labelled:
        return estimand.fit(equation(design, problem.gold, imputed))
    if (
        model.family.name == "gaussian"
        and np.ptp(design.prob) == 0
        and problem.condition is None
        and problem.decided.sum() == len(design.rows)
    ):
        # For least squares the papers add separate fits, where the general method solves one equation.
        unread, read = (model.fit([said.take(np.flatnonzero(rows))]).estimates for rows in (~design.read, design.read))
        theta = model.fit([problem.gold]).estimates + power * (unread - read)
    else:
        theta = model.fit(equation(design, problem.gold, imputed)).estimates
    return model.fit_at(theta, said.times(problem.decided_share))


def _power(problem: Problem, fit: Fit, said: Mixture) -> float:
    """The λ in [0, 1] that makes the sum of the terms' variances least."""
    design = problem.design
    odds = 1 / design.prob - 1
    if not odds.any():
        return 0.0
    weights = (odds / design.prob)[design.rows]
    true, guessed = (fit.influence(rows) for rows in (problem.gold, said.take(design.rows)))
    covariance = weights @ ((true - weights @ true / max(weights.sum(), 1e-12)) * guessed)
    first, second = np.zeros((2, len(fit.estimates)))
    for piece in said.pieces(len(fit.estimates)):
        each = fit.influence(piece)
        first, second = first + odds[piece.index] @ each, second + odds[piece.index] @ each**2
    spread = float((second - first**2 / odds.sum()).sum())
    return (
        float(np.clip((1 - design.read.mean()) * covariance.sum() / spread, 0, 1))
        if spread > 1e-12 * second.sum()
        else 0.0
    )


def _intervals(problem: Problem, fit: Fit, said: Mixture, power: float) -> Intervals:
    spread = variance(fit, problem.design, problem.gold, _weighted(problem, said, power))
    return wald(fit, spread.total(problem.finite))
