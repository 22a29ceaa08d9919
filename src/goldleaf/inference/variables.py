"""A labelled variable: its gold column and the model's stand-ins for it, on one scale."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from goldleaf.arrays import BoolArray, FloatArray, IntArray
from goldleaf.errors import AnalysisError, counted, listing
from goldleaf.tables import UNDECIDED, as_numbers, fold, match_labels

_UNSEEN_LABELS = 3
"""Labels that only the model uses are classes that gold has not met yet; many more than this are junk replies."""
_MOST_STEPS = 12
"""A number with at most this many values is a scale, and each value gets a probability."""


@dataclass(frozen=True)
class Variable:
    """Values are numbers, or positions in `labels`. NaN is a row that nobody read, or that the model failed on."""

    name: str
    gold: FloatArray
    undecided: BoolArray
    stand_ins: dict[str, FloatArray]
    labels: list[str] | None
    levels: FloatArray | None
    """Every possible value, if the variable is a category, 0/1 or a scale."""
    linear: bool = True
    """Whether the estimand needs only each row's expected value."""
    ordered: bool = False
    exact: bool = False
    """Whether the estimand tests it for particular values, so that an expected value cannot stand in for it."""
    applies: str | None = None
    """For a follow-up that is only tested: the variable that is 0 where it has no value."""

    @cached_property
    def read(self) -> BoolArray:
        return ~np.isnan(self.gold) | self.undecided

    @property
    def binary(self) -> bool:
        return self.labels is None and self.levels is not None and self.levels.tolist() == [0, 1]

    def take(self, rows: BoolArray) -> Variable:
        stand_ins = {source: values[rows] for source, values in self.stand_ins.items()}
        return replace(self, gold=self.gold[rows], undecided=self.undecided[rows], stand_ins=stand_ins)

    def series(self, values: FloatArray) -> pd.Series:
        """Values as an expression sees them."""
        if self.labels is None:
            return pd.Series(values)
        return pd.Series(pd.Categorical.from_codes(values.astype(np.intp), pd.Index(self.labels), ordered=self.ordered))


def codes(values: FloatArray) -> IntArray:
    """A category's values as positions in its labels, with −1 for none."""
    return np.where(np.isnan(values), -1, values).astype(np.intp)


def variable(gold: pd.Series, stand_ins: Sequence[pd.Series], notes: list[str], *, as_labels: bool) -> Variable:
    """Put gold and its stand-ins on one scale, adding to `notes` what a reader should know."""
    if isinstance(gold.dtype, pd.CategoricalDtype) and not as_labels and _all_numbers(gold.cat.categories):
        gold = gold.astype("str")
    numbers = None if as_labels or isinstance(gold.dtype, pd.CategoricalDtype) else as_numbers(gold)
    if gold.isna().all() if numbers is None else np.isnan(numbers).all():
        raise AnalysisError(f'Column "{gold.name}" has no gold labels; fill it in for a random sample of rows.')
    made = _category(gold, stand_ins, notes) if numbers is None else _number(gold, numbers, stand_ins)
    if np.isnan(made.gold).all():
        raise AnalysisError(f'Every gold label in "{gold.name}" is "{UNDECIDED}"; label more rows.')
    return made


def seen_in_gold(made: Variable, tested: Sequence[object]) -> Variable:
    """The variable without the labels that no gold row has and no expression names. They count as failures."""
    if made.labels is None:
        return made
    kept = np.isin(np.arange(len(made.labels)), made.gold) | [label in tested for label in made.labels]
    recode = np.append(np.where(kept, np.cumsum(kept) - 1.0, np.nan), np.nan)
    gold, *given = (recode[codes(each)] for each in [made.gold, *made.stand_ins.values()])
    labels = [label for label, keep in zip(made.labels, kept, strict=True) if keep]
    stand_ins = dict(zip(made.stand_ins, given, strict=True))
    return replace(made, gold=gold, stand_ins=stand_ins, labels=labels, levels=np.arange(float(len(labels))))


def note_failures(made: Variable, notes: list[str]) -> None:
    for source, values in made.stand_ins.items():
        if failed := int(np.isnan(values).sum()):
            if failed == len(values):
                raise AnalysisError(f'"{source}" holds no label of "{made.name}"; recode it, or pass it as a signal.')
            notes.append(f'"{source}" has no usable label in {counted(failed, "row")}; only `llm` leaves them out.')


def used_as(made: Variable, *, linear: bool, exact: bool, scale: Sequence[float] = ()) -> Variable:
    """The variable with what the estimand needs of it. A short scale gets its levels if its distribution matters.

    They are those that gold has, and those of `scale`.
    """
    made = replace(made, linear=linear, exact=exact)
    if linear or (made.levels is not None and (made.labels is not None or len(scale) <= len(made.levels))):
        return made
    steps = np.union1d(made.gold[~np.isnan(made.gold)], scale if len(scale) <= _MOST_STEPS else [])
    if not 1 < len(steps) <= _MOST_STEPS:
        return made
    nearest = {
        source: np.where(np.isnan(values), np.nan, steps[np.searchsorted((steps[1:] + steps[:-1]) / 2, values)])
        for source, values in made.stand_ins.items()
    }
    return replace(made, levels=steps, stand_ins=nearest if exact else made.stand_ins)


def _all_numbers(labels: pd.Index) -> bool:
    return bool(pd.to_numeric(pd.Series([fold(x) for x in labels if fold(x) != UNDECIDED]), "coerce").notna().all())


def _number(gold: pd.Series, numbers: FloatArray, stand_ins: Sequence[pd.Series]) -> Variable:
    given = {}
    for series in stand_ins:
        plain = series.astype("str") if isinstance(series.dtype, pd.CategoricalDtype) else series
        values = as_numbers(plain, lenient=True)
        if values is None and np.isin(numbers[~np.isnan(numbers)], (0, 1)).all():
            values = np.asarray(plain.astype("str").str.strip(" .").str.lower().map({"yes": 1.0, "no": 0.0}), float)
        given[str(series.name)] = np.full(len(gold), np.nan) if values is None else values
    undecided = np.zeros(len(gold), dtype=bool)
    if not pd.api.types.is_numeric_dtype(gold.dtype):
        undecided = gold.isin([cell for cell in gold.dropna().unique() if fold(cell) == UNDECIDED]).to_numpy()
    known = numbers[~np.isnan(numbers)]
    binary = ((known == 0) | (known == 1)).all() and not any(map(_counts_past_one, given.values()))
    return Variable(str(gold.name), numbers, undecided, given, None, np.array([0.0, 1.0]) if binary else None)


def _counts_past_one(values: FloatArray) -> bool:
    above = values[values > 1]
    return len(above) > 0 and bool((above % 1 == 0).all())


def _category(gold: pd.Series, stand_ins: Sequence[pd.Series], notes: list[str]) -> Variable:
    matched = match_labels(gold, stand_ins)
    notes += matched.notes
    known, *said = matched.codes
    in_gold = np.bincount(known + 1, minlength=len(matched.names) + 1)[1:] > 0
    if isinstance(gold.dtype, pd.CategoricalDtype):
        in_gold |= np.isin([fold(label) for label in matched.names], [fold(label) for label in gold.cat.categories])
    for series, code in zip(stand_ins, said, strict=True):
        if in_gold.sum() > 1 and code.max() >= 0 and not in_gold[code[code >= 0]].any():
            raise AnalysisError(
                f'"{gold.name}" ({listing(np.array(matched.names)[in_gold], 5)}) and "{series.name}" share no label; '
                "recode one to match the other, or pass the model's column as a signal."
            )
    truth, *given = (np.where(code < 0, np.nan, code) for code in matched.codes)
    sources = {str(series.name): values for series, values in zip(stand_ins, given, strict=True)}
    ordered = isinstance(gold.dtype, pd.CategoricalDtype) and bool(gold.cat.ordered)
    levels = np.arange(float(len(matched.names)))
    made = Variable(str(gold.name), truth, matched.undecided, sources, matched.names, levels, ordered=ordered)
    junk = (~in_gold).sum() > max(_UNSEEN_LABELS, int(in_gold.sum()))
    return seen_in_gold(made, list(np.array(matched.names)[in_gold])) if junk else made
