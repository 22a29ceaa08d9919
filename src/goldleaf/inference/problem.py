"""A question and a table, checked and turned into arrays."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
import pandas as pd

from goldleaf.arrays import BoolArray, FloatArray, IntArray
from goldleaf.errors import AnalysisError
from goldleaf.inference.language import Expression, Target
from goldleaf.inference.mixture import Mixture, across, certain
from goldleaf.inference.question import Question
from goldleaf.inference.ties import among, with_ties
from goldleaf.inference.variables import Variable
from goldleaf.sampling import Design
from goldleaf.tables import NOT_APPLICABLE


@dataclass(frozen=True)
class Problem:
    """Only the rows that the question is about, numbered from 0."""

    question: Question
    target: Target
    by: list[str]
    condition: Expression | None
    """A `where` that involves a label, and so cannot be applied beforehand."""
    variables: dict[str, Variable]
    columns: dict[str, pd.Series]
    """The other columns that the question uses."""
    signals: list[pd.Series]
    weights: FloatArray | None
    design: Design
    ties: Mixture | None = None
    """The gold rows that have several labellings. A variable's own `gold` has one of them."""
    confining: Sequence[str] = ()
    """The follow-ups that `condition` requires to apply."""
    _fixed: dict[str, FloatArray] = field(default_factory=dict, init=False)

    def take(self, rows: BoolArray) -> "Problem":
        """The problem on some of its rows, without the factor levels that none of them has."""
        everything = rows.all()

        def part(cells: pd.Series) -> pd.Series:
            return cells if everything else cells[rows].reset_index(drop=True)

        columns = {name: part(cells) for name, cells in self.columns.items()}
        for name, cells in columns.items():
            if isinstance(cells.dtype, pd.CategoricalDtype):
                columns[name] = cells.cat.remove_unused_categories()
        if everything:
            return replace(self, columns=columns)
        return replace(
            self,
            variables={name: each.take(rows) for name, each in self.variables.items()},
            columns=columns,
            signals=list(map(part, self.signals)),
            weights=None if self.weights is None else self.weights[rows],
            design=self.design.take(rows),
            ties=self.ties and among(self.ties, rows),
        )

    @property
    def size(self) -> int:
        return len(self.design.read)

    @property
    def finite(self) -> bool:
        return self.question.population == "finite"

    @cached_property
    def decided(self) -> BoolArray:
        """The rows that were read and given a label for every variable."""
        return np.asarray(self.design.read & ~np.any([each.undecided for each in self.variables.values()], axis=0))

    @cached_property
    def gold(self) -> Mixture:
        """The rows that were read, with their labels. A row that nobody could decide weighs nothing."""
        rows = self.design.rows
        values = {name: each.gold[rows] for name, each in self.variables.items()}
        filled = {name: np.where(np.isnan(each), np.nanmin(each), each) for name, each in values.items()}
        gold = certain(rows, filled).times(self.decided[rows].astype(float))
        return gold if self.ties is None else with_ties(gold, self.ties)

    @property
    def decided_share(self) -> float:
        """Of the rows that were read."""
        return float(across(self.gold.weights).mean())

    def mean_gold(self, variable: Variable, function: Callable[[FloatArray], np.ndarray]) -> FloatArray:
        """A function of each row's gold value. On a tied row, its mean over the labellings."""
        found = np.array(function(variable.gold), dtype=float)
        if self.ties is not None:
            total = np.maximum(across(self.ties.weights), 1e-12)
            found[self.ties.rows] = across(self.ties.weights * function(self.ties.values[variable.name])) / total
        return found

    def labelled(self, expression: Expression) -> bool:
        return any(name in self.variables for name in expression.columns.values())

    def stacked(self, name: str, rows: Mixture) -> pd.Series:
        """A column for each row and labelling of the mixture: (n, K), flattened."""
        if name not in self.variables:
            return self.columns[name].take(np.repeat(rows.rows, rows.weights.shape[1])).reset_index(drop=True)
        variable = self.variables[name]
        cells = variable.series(np.broadcast_to(rows.values[name], rows.weights.shape).ravel())
        if variable.applies is None:
            return cells
        skipped = np.broadcast_to(rows.values[variable.applies], rows.weights.shape).ravel() < 0.5
        if variable.labels is None or variable.ordered:
            return cells.mask(skipped)
        return cells.cat.add_categories([NOT_APPLICABLE]).mask(skipped, NOT_APPLICABLE)

    def evaluate(self, expression: Expression, rows: Mixture) -> FloatArray:
        """The expression's value for each row and labelling, in a shape that broadcasts to (n, K)."""
        if not self.labelled(expression):
            if expression.text not in self._fixed:
                self._fixed[expression.text] = as_floats(expression, expression.evaluate(self.columns))
            return self._fixed[expression.text][rows.index, None]
        if expression.bare is not None and self.variables[expression.bare].labels is None:
            return rows.values[expression.bare]
        if all(name in rows.values and len(rows.values[name]) == 1 for name in expression.columns.values()):
            rows = rows.take(slice(1))
        value = expression.evaluate({name: self.stacked(name, rows) for name in expression.columns.values()})
        return as_floats(expression, value).reshape(rows.weights.shape)

    def check(self, expression: Expression) -> None:
        """Refuse an expression that has no finite value on real labels, or that looks at other rows' labels."""
        rows = self.gold if self.labelled(expression) else certain(np.arange(self.size), {})
        values = self.evaluate(expression, rows)
        if broken := int((~np.isfinite(values) & (rows.weights > 0)).sum()):
            raise AnalysisError(
                f"`{expression.text}` is infinite or undefined in {broken:,} of the rows; change it, or leave them "
                "out with where=."
            )
        if self.labelled(expression) and expression.bare is None:
            for part in probes(len(rows.rows)):
                if not np.allclose(self.evaluate(expression, rows.take(part)), values[part], equal_nan=True):
                    raise AnalysisError(not_rowwise(expression.text))


def probes(count: int) -> list[IntArray]:
    """A few rows on their own. What is computed row by row comes out the same for them."""
    return [np.array([0, count - 1]), np.arange(1, count, 3)]


def not_rowwise(text: str) -> str:
    return (
        f"`{text}` depends on other rows, whose labels are unknown; use fixed numbers in it, or "
        "group_mean(column, group) for a group's mean label."
    )


_YES_NO = {"yes": 1.0, "no": 0.0, "true": 1.0, "false": 0.0}


def as_floats(expression: Expression, value: pd.Series) -> FloatArray:
    if value.dtype.kind in "biuf":
        return value.to_numpy(dtype=float, na_value=np.nan)
    labels = value.astype("category").cat
    numbers = [
        label if isinstance(label, int | float) else _YES_NO.get(str(label).lower()) for label in labels.categories
    ]
    if None in numbers:
        raise AnalysisError(
            f"`{expression.text}` holds labels, not numbers; pick one, as in "
            f'({expression.text} == "{labels.categories[0]}"). Multinomial and ordinal models are not offered.'
        )
    return np.asarray(np.array([*numbers, np.nan], dtype=float)[labels.codes])
