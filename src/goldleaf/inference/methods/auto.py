"""The default: calibrated labels, corrected by gold, with an allowance for errors that gold has not yet shown."""

from dataclasses import dataclass, replace

import numpy as np

from goldleaf.arrays import FloatArray
from goldleaf.errors import AnalysisError
from goldleaf.inference.calibration import calibrate
from goldleaf.inference.engine import Variance, equation, variance
from goldleaf.inference.intervals import Intervals, wald
from goldleaf.inference.methods.plain import gold_alone
from goldleaf.inference.mixture import Estimand, Fit, Mixture
from goldleaf.inference.problem import Problem
from goldleaf.inference.sensitivity import reach, unseen_errors

_MANY_ROWS = 50_000


@dataclass(frozen=True)
class Corrected:
    fit: Fit
    variance: Variance
    allowance: FloatArray


def corrected(problem: Problem, estimand: Estimand) -> Corrected:
    imputed = calibrate(problem).times(problem.decided_share)
    imputed = imputed.times(_trust(problem, estimand, imputed))
    fit = estimand.fit(equation(problem.design, problem.gold, imputed))
    return Corrected(fit, variance(fit, problem.design, problem.gold, imputed), unseen_errors(problem, fit, imputed))


def auto(problem: Problem, estimand: Estimand) -> Intervals:
    if problem.design.prob.min() == 1:
        return gold_alone(problem, estimand)
    if _one_hard_label(problem):
        return _post_stratified(problem, estimand.fit(_by_label(problem)))
    found = corrected(problem, estimand)
    total = found.variance.total(problem.finite) + found.allowance
    # The variance is itself uncertain when few rows bear on a term, and when a few errors make up most of it.
    _, freedom = reach(problem, found.fit, problem.design, problem.gold)
    unsure = found.variance.sampling * found.variance.doubt
    steadiness = np.divide(total, unsure, out=np.full(len(total), 1e6), where=unsure > 0)
    return wald(found.fit, total, np.minimum(freedom, 2 * steadiness**2))


def _trust(problem: Problem, estimand: Estimand, imputed: Mixture) -> float:
    """The weight, up to 1, of the predicted labels in a regression. At 0 the fit is gold's alone.

    A fit to gold alone bends to a gold row with extreme covariates. The corrected fit multiplies that row's error by
    1/π instead, and is the worse of the two when the predictions explain little.
    """
    target, design = problem.target, problem.design
    if target.kind != "regression" or target.groups:
        return 1.0
    try:
        alone = estimand.fit(equation(design, problem.gold, None))
    except AnalysisError:
        return 1.0
    prob, per_term = design.prob[design.rows], len(design.rows) / len(estimand.terms)
    own = alone.influence(problem.gold)
    before, after = (
        ((1 - prob) / prob**2) @ each**2 for each in (own, own - alone.influence(imputed.take(design.rows)))
    )
    # Gold's own residuals are in sample and the predictions' are not, which the last factor evens out.
    gain = 1 - np.mean(after / np.maximum(before, 1e-12 * after + 1e-300)) * (1 - 1 / per_term) ** 2
    return float(np.clip(1 - max(0.6 - 1.25 * gain, 0) * min(np.sqrt(40 / per_term), 1), 0, 1))


def _one_hard_label(problem: Problem) -> bool:
    """Whether this is a plain share, from one model's label and a simple random sample."""
    variable, design = next(iter(problem.variables.values())), problem.design
    said, *more = variable.stand_ins.values()
    plain = problem.target.kind in ("mean", "shares") and problem.target.outcomes[0].bare == variable.name
    extras = more or problem.by or problem.signals or problem.condition or problem.question.quantile or problem.ties
    if not plain or extras or problem.weights is not None or variable.levels is None or variable.undecided.any():
        return False
    simple = design.clusters is None and not design.strata.any() and np.ptp(design.prob) == 0
    return bool(simple and (variable.labels is not None or ((said == 0) | (said == 1) | np.isnan(said)).all()))


def _by_label(problem: Problem) -> list[Mixture]:
    """The equation, in which one unread row stands for all with its label, since nothing else tells them apart."""
    design, (variable,) = problem.design, problem.variables.values()
    if problem.size < _MANY_ROWS:
        return equation(design, problem.gold, calibrate(problem))
    (said,), kept, unread, counts = variable.stand_ins.values(), design.read.copy(), ~design.read, {}
    for level in [*np.asarray(variable.levels), np.nan]:
        alike = (np.isnan(said) if np.isnan(level) else said == level) & unread
        if count := np.count_nonzero(alike):
            kept[first := int(alike.argmax())], counts[first] = True, count
    rows = np.flatnonzero(kept)
    weights = 1 - design.read[rows] / design.prob[rows]
    weights[np.searchsorted(rows, list(counts))] = list(counts.values())
    return [*equation(design, problem.gold, None), replace(calibrate(problem.take(kept)), rows=rows).times(weights)]


def _post_stratified(problem: Problem, fit: Fit) -> Intervals:
    """Intervals for shares with one success and one failure added where the model says the label and where not."""
    (variable,) = problem.variables.values()
    (said,) = variable.stand_ins.values()
    rows, total = problem.design.rows, len(said)
    levels = np.array([1.0]) if variable.labels is None else np.arange(len(variable.labels))
    says, right = said[rows] == levels[:, None], variable.gold[rows] == levels[:, None]
    sizes = np.array([np.count_nonzero(said == level) for level in levels])
    sizes = np.array([sizes, total - sizes])
    read = np.array([says.sum(axis=1), (~says).sum(axis=1)])
    found = np.array([(says & right).sum(axis=1), (~says & right).sum(axis=1)])

    rate = (found + 1) / (read + 2)
    centre = (found + (sizes - read) * rate).sum(axis=0) / total
    sampling = (sizes * (sizes - read) * rate * (1 - rate) / (read + 2)).sum(axis=0) / total**2
    process = 0 if problem.finite else centre * (1 - centre) / total
    return replace(wald(replace(fit, estimates=centre), sampling + process, len(rows) - 1), estimate=fit.estimates)
