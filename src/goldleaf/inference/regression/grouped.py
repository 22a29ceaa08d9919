"""Linear models in which a row's label meets other rows': absorbed fixed effects, and a group's mean as a covariate.

Both need Z'MZ, where Z holds the covariates and the outcome and M takes out group means. Write the corrected Z as its
prediction G plus the gold rows' weighted errors E. Then Z'MZ is unbiased except where an error meets itself: there it
carries 1/π² in place of 1/π, and in small groups that is enough to turn a coefficient's sign.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from goldleaf.arrays import FloatArray, IntArray
from goldleaf.errors import AnalysisError
from goldleaf.inference.language.targets import GROUP_MEAN
from goldleaf.inference.mixture import Fit, Mixture, Term, across
from goldleaf.inference.problem import Problem
from goldleaf.inference.regression.absorbing import Absorber
from goldleaf.inference.regression.matrix import Matrix, first_dependent
from goldleaf.inference.regression.newton import inverse


@dataclass(frozen=True)
class Split:
    """Z as G + E."""

    absorber: Absorber
    rows: IntArray
    prob: FloatArray
    predicted: FloatArray
    """G, for every row."""
    errors: FloatArray
    """E, for the gold `rows`."""
    centred_errors: FloatArray
    """ME on those rows, with each unit's own part cut from 1/π² to 1/π."""
    plain_spread: FloatArray | float = 0.0
    within_spread: FloatArray | float = 0.0
    """The variance among tied labels; and the predictions' own, weighted to have mean zero, for steadiness."""


class GroupedRegression:
    def __init__(self, problem: Problem) -> None:
        target = problem.target
        if problem.condition is not None:
            raise AnalysisError(
                "With fixed effects or group means, where= cannot depend on a labelled variable, and a follow-up "
                "question can only be tested; use C(group) for the groups."
            )
        self._problem, (self._outcome,) = problem, target.outcomes
        problem.check(self._outcome)
        self._matrix = Matrix(problem)
        self._columns = [at for at, name in enumerate(self._matrix.names) if name != "Intercept" or not target.absorbed]
        self._names = [self._matrix.names[at] for at in self._columns]
        if not self._names:
            raise AnalysisError("The formula has no covariate before the |; add one.")
        self._means = np.array([*(name.startswith(f"{GROUP_MEAN}(") for name in self._names), False])
        self._factors = [pd.factorize(problem.columns[name])[0] for name in target.groups]
        self._survey = np.ones(problem.size) if problem.weights is None else problem.weights
        self.title = f"Linear regression: {target.text}"
        self.terms = [Term(name, tested=True) for name in self._names]

    def _values(self, rows: Mixture) -> tuple[FloatArray, FloatArray]:
        """Z (n, K, p + 1), and each labelling's share of its row."""
        x, y = self._matrix.at(rows)[..., self._columns], self._problem.evaluate(self._outcome, rows)
        shape = rows.weights.shape
        z = np.concatenate([np.broadcast_to(x, (*shape, x.shape[2])), np.broadcast_to(y, shape)[..., None]], axis=2)
        defined = np.isfinite(z).all(axis=2)
        weights = rows.weights * defined
        total = across(weights)[:, None]
        shares = np.divide(weights, total, out=np.zeros_like(weights), where=total != 0)
        return np.where(np.expand_dims(defined, 2), z, 0), shares

    def fit(self, parts: Sequence[Mixture]) -> Fit:
        split = self._observed(parts[0]) if len(parts) == 1 else self._corrected(*parts)
        absorber, rows = split.absorber, split.rows
        centred = absorber.residuals(split.predicted)
        weighted_errors = split.errors * absorber.weights[rows, None]

        def products(g: FloatArray, e: FloatArray) -> FloatArray:
            cross = weighted_errors.T @ (g[rows] + e / 2)
            return np.asarray((g.T * absorber.weights) @ g + cross + cross.T, dtype=float)

        plain = products(split.predicted, split.prob * split.errors) + split.plain_spread
        within = products(centred, split.centred_errors) + split.within_spread
        # A group mean's products are what is left of the plain ones when the within-group ones are taken away.
        moments = plain - within * (self._means | self._means[:, None]) if self._means.any() else within
        if (at := first_dependent(moments[:-1, :-1], np.abs(np.diag(plain))[:-1])) is not None:
            raise AnalysisError(
                f"{self._names[at]} cannot be told apart from the groups and the terms before it; take it out if it "
                "is collinear with them, or else label more rows, or whole groups."
            )
        bread = inverse(moments[:-1, :-1])
        beta = bread @ moments[:-1, -1]
        residual, nested = np.append(-beta, 1), self._nested(absorber.groups)

        def score(left: FloatArray, right: FloatArray) -> FloatArray:
            """From a row's part of Z'MZ to its part of the estimating function."""
            whole = left * (right @ residual)[..., None]
            if not self._means.any():
                return np.asarray(whole)
            of_means = left * (right @ (residual * self._means))[..., None]
            return np.asarray(-np.where(self._means, whole, of_means))

        def influence(mixture: Mixture) -> FloatArray:
            z, shares = self._values(mixture)
            own, freedom = centred[mixture.index][:, None], absorber.freedom[mixture.index][:, None, None]
            change = z - split.predicted[mixture.index][:, None]
            each = score(change, own) + score(own, change) + freedom * score(change, change)
            # Summed over its group a row's part is exact. On its own it is too small by what the mean took.
            each += score(own, own) / (1 if nested else np.sqrt(np.maximum(freedom, 1e-9)))
            if self._means.any():
                each += z * (z @ residual)[..., None]
            weights = shares * self._survey[mixture.index, None]
            return np.asarray(np.einsum("nk,nkq->nq", weights, each)[:, :-1] @ bread)

        others = split.centred_errors - absorber.freedom[rows, None] * split.prob * split.errors
        pairs = (score(weighted_errors, others) + score(others, weighted_errors))[:, :-1] @ bread / 2
        # Each row of a pair holds half. Unless both are in one cluster, the halves' squares make half the variance.
        return Fit(beta, influence, pairs=pairs if nested else pairs * np.sqrt(2))

    def _observed(self, known: Mixture) -> Split:
        """Labelled rows alone, taken as they are."""
        weights, z = np.zeros(self._problem.size), np.zeros((self._problem.size, len(self._means)))
        labellings, shares = self._values(known)
        weights[known.rows], z[known.rows] = across(known.weights), np.einsum("nk,nkq->nq", shares, labellings)
        count = np.bincount(self._factors[0], weights > 0)
        whole_groups = ((count == 0) | (count == np.bincount(self._factors[0]))).all()
        if self._means.any() and weights.max() > 1 and not whole_groups:
            raise AnalysisError("Gold alone cannot give a group's mean label unless whole groups were read.")
        none = np.zeros((len(known.rows), len(self._means)))
        absorber = Absorber(self._factors, weights * self._survey)
        spreads = self._spreads(labellings, z[known.rows], known.weights, known.rows, absorber)
        return Split(absorber, known.rows, none[:, :1] + 1, z, none, none, *spreads)

    def _corrected(self, known: Mixture, imputed: Mixture) -> Split:
        design, absorber = self._problem.design, self._absorber
        rows, prob = known.rows, design.prob[known.rows][:, None]
        labellings, gold_shares = self._values(known)
        truth = np.einsum("nk,nkq->nq", gold_shares, labellings)
        z, shares = self._values(imputed)
        predicted = np.einsum("nk,nkq->nq", shares, z)
        sure = ~shares[rows].any(axis=1)  # read with certainty, so nothing about them is predicted
        predicted[rows[sure]] = np.where(across(gold_shares)[:, None] > 0, truth, labellings[:, 0])[sure]
        errors, scattered = (truth - predicted[rows]) * across(known.weights)[:, None], np.zeros_like(predicted)
        scattered[rows] = errors
        centred = absorber.residuals(scattered)[rows] - (1 - prob) * absorber.own_residuals(rows, design.units, errors)
        spreads = self._spreads(z, predicted, shares * (1 - design.read / design.prob)[:, None], slice(None), absorber)
        spreads += self._spreads(labellings, truth, known.weights, rows, absorber)
        return Split(absorber, rows, prob, predicted, errors, centred, *spreads)

    def _spreads(
        self, z: FloatArray, means: FloatArray, weights: FloatArray, rows: IntArray | slice, absorber: Absorber
    ) -> FloatArray:
        """The variance of rows' labellings around their means: plain, and within groups."""
        flat = (z - means[:, None]).reshape(-1, z.shape[2])
        weights = weights * self._survey[rows, None]
        return np.array([(flat.T * (weights * scale).ravel()) @ flat for scale in (1, absorber.freedom[rows, None])])

    @cached_property
    def _absorber(self) -> Absorber:
        return Absorber(self._factors, self._survey)

    def _nested(self, groups: IntArray) -> bool:
        """Whether every group lies within one cluster."""
        clusters = self._problem.design.clusters
        if clusters is None:
            return False
        home = np.zeros(groups.max() + 1, dtype=np.intp)
        home[groups] = clusters
        return bool((home[groups] == clusters).all())
