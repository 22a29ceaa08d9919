"""Linear, logistic and Poisson regression."""

from collections.abc import Sequence

import numpy as np

from goldleaf.arrays import FloatArray, group_sums
from goldleaf.errors import AnalysisError
from goldleaf.inference.estimands.groups import weighted
from goldleaf.inference.estimands.means import finite
from goldleaf.inference.mixture import Fit, Mixture, Term, across
from goldleaf.inference.problem import Problem
from goldleaf.inference.regression.families import FAMILIES, Family
from goldleaf.inference.regression.matrix import Matrix, collinear, first_dependent
from goldleaf.inference.regression.newton import Block, derivatives, inverse, newton

GOLD_PER_COEFFICIENT = 5
"""A nonlinear model with a labelled covariate is biased with fewer gold rows than this for each coefficient."""


class Regression:
    def __init__(self, problem: Problem, family: Family) -> None:
        self._problem, self.family, (self._outcome,) = problem, family, problem.target.outcomes
        problem.check(self._outcome)
        self.matrix = Matrix(problem)
        self.title = f"{family.title} regression: {problem.target.text}"
        self.terms = [Term(name, tested=True) for name in self.matrix.names]
        if not self.terms:
            raise AnalysisError("The formula has no terms; add a covariate.")
        self._check()

    def fit(self, parts: Sequence[Mixture]) -> Fit:
        blocks = [self.block(part) for part in parts]
        if self.family.name == "gaussian" and 0 < len(self.matrix.labelled) < len(self.terms) and len(parts) > 1:
            blocks.append(self._own_errors(parts, blocks))
        if len(parts) == 1 and (at := first_dependent(_gram(blocks))) is not None:
            raise collinear(self.matrix.names, at)
        return self._fitted(*newton(self.family, blocks, self.matrix.names))

    def fit_at(self, theta: FloatArray, curvature: Mixture) -> Fit:
        """The fit that has these coefficients, with its Hessian taken from other rows."""
        return self._fitted(theta, derivatives(self.family, [self.block(curvature)], theta)[1])

    def _fitted(self, theta: FloatArray, hessian: FloatArray) -> Fit:
        bread = inverse(hessian)

        def influence(rows: Mixture) -> FloatArray:
            block = self.block(rows)
            scores = block.x * (block.b - block.a * self.family.mean(block.x @ theta))[:, None]
            if len(scores) > len(rows.rows):
                scores = np.einsum("nkp->np", scores.reshape(len(rows.rows), -1, len(theta)))
            return np.asarray((bread @ scores.T).T)

        return Fit(theta, influence)

    def block(self, rows: Mixture) -> Block:
        weights, (outcome,) = finite(self._problem, weighted(self._problem, rows), self._outcome)
        x = self.matrix.at(rows)
        if not self.matrix.labelled:  # the labellings share their covariates, so they add up to one row
            return Block(x[:, 0], across(weights), across(weights * outcome))
        if not (defined := np.isfinite(x[..., self.matrix.labelled]).all(axis=2)).all():
            weights, x = weights * defined, np.where(np.expand_dims(defined, 2), x, 0)
        return Block(x.reshape(weights.size, -1), weights.ravel(), (weights * outcome).ravel())

    def _own_errors(self, parts: Sequence[Mixture], blocks: Sequence[Block]) -> Block:
        """Rows that undo the other covariates' fitting of each gold row's own correction.

        With many covariates, such as a dummy for each state, that fit takes a share of the labelled covariate's
        variance and biases its coefficient.
        """
        design, labelled = self._problem.design, self.matrix.labelled
        others = [at for at in range(len(self.terms)) if at not in labelled]
        gold, guess, count = blocks[0], self.block(parts[1].take(design.rows)), len(design.rows)
        known, guessed = (np.column_stack([each.a[:, None] * each.x[:, labelled], each.b]) for each in (gold, guess))
        totals = across(guess.a.reshape(count, -1))
        share = np.divide(across(gold.a.reshape(count, -1)), totals, out=np.zeros(count), where=totals != 0)
        known, guessed = (sums.reshape(count, -1, len(labelled) + 1).sum(axis=1) for sums in (known, guessed))
        errors = known - share[:, None] * guessed
        errors *= np.sqrt(1 - design.prob[design.rows])[:, None]

        spread, axes = np.linalg.eigh(inverse(_gram(blocks)[np.ix_(others, others)]))
        covariates = gold.x[:: len(gold.x) // count, others]  # the same under each of a row's labellings
        whitened = covariates @ axes * np.sqrt(np.maximum(spread, 0))
        units = int(design.units.max()) + 1
        fitted = np.column_stack(
            [group_sums(design.units, whitened * each[:, None], units).ravel() for each in errors.T]
        )
        root = np.asarray(np.linalg.qr(fitted, mode="r"))
        x = np.zeros((len(root), len(self.terms)))
        x[:, labelled] = root[:, :-1]
        return Block(x, np.ones(len(x)), root[:, -1])

    def _check(self) -> None:
        problem, family, names = self._problem, self.family, self.matrix.names
        values = problem.evaluate(self._outcome, problem.gold)
        if not problem.labelled(self._outcome):
            values = problem.evaluate(self._outcome, Mixture(np.arange(problem.size), {}, np.ones((1, 1))))
        if values.min() < family.lowest or values.max() > family.highest:
            allowed = "from 0 to 1" if family.highest == 1 else "of 0 or more"
            raise AnalysisError(
                f"{self._outcome.text} runs from {values.min():g} to {values.max():g}, but a {family.name} model needs "
                f"values {allowed}; use a linear model, or a test such as ({self._outcome.text} >= {values.max():g})."
            )
        gold = self.block(problem.gold)
        count = int((across(gold.a.reshape(len(problem.gold.rows), -1)) > 0).sum())
        needed = len(names) * (GOLD_PER_COEFFICIENT if self.matrix.labelled and family.name != "gaussian" else 1) + 2
        at = first_dependent(_gram([gold]))
        if at is not None and not (self.matrix.labelled and at in self.matrix.labelled):
            unlabelled = [column for column in range(len(names)) if column not in self.matrix.labelled]
            x = self.matrix.base[:, unlabelled]
            if (everywhere := first_dependent(x.T @ x)) is not None:
                raise collinear(names, unlabelled[everywhere])
        if count < needed:
            raise AnalysisError(
                f"{len(names)} coefficients are too many for {count} gold rows; label more, drop terms, or absorb a "
                "factor as in y ~ x | group."
            )
        if at is not None:
            raise AnalysisError(
                f"The gold rows say nothing about {names[at]}: none is in that group, or it is collinear with other "
                "terms there; label more, merge small groups, or absorb the factor as in y ~ x | group."
            )


def _gram(blocks: Sequence[Block]) -> FloatArray:
    return derivatives(FAMILIES["gaussian"], blocks, np.zeros(blocks[0].x.shape[1]))[1]
