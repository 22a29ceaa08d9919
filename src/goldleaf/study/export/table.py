"""The whole study as a table: the input's columns, each run's labels, the gold, the design, and each row's best label.

Labels and the design are held for all rows. Whatever is as large as the texts is read for a part of the rows at a time.
"""

from collections.abc import Callable, Iterator
from functools import lru_cache, partial
from typing import Any

import numpy as np
import pandas as pd

from goldleaf.arrays import BoolArray
from goldleaf.codebook import Field
from goldleaf.sampling import Sample
from goldleaf.study.analysis.view import View, on_rows
from goldleaf.study.corpus import columns
from goldleaf.study.corpus.columns import Column
from goldleaf.study.gold import Gold, Labels, gold_of
from goldleaf.study.gold.consensus import Readings
from goldleaf.study.runs import choice, outputs
from goldleaf.study.runs.run import Run, runs
from goldleaf.study.sample import leakage, progress
from goldleaf.study.store import Store
from goldleaf.tables import UNDECIDED, typed
from goldleaf.tables.request import PART

Cells = Callable[[range], Any]
"""A column, for these units."""


class Export:
    def __init__(
        self, store: Store, *, as_written: bool = True, probabilities: bool = False, with_gold: bool = True
    ) -> None:
        self._store, self._view = store, View(store)
        self.notes = self._view.notes
        self.columns: dict[str, Cells] = {each.name: self._own(each, as_written) for each in self._view.own}
        for run in runs(store):
            for field in run.made:
                self._put_run(run, field, probabilities)
            self._put_lazily(f"{run.name}_status", partial(outputs.statuses, store, run))
        if with_gold:
            self._put_gold()

    def frame(self, units: range | None = None) -> pd.DataFrame:
        units = range(self._store.size) if units is None else units
        return pd.DataFrame({name: pd.Series(cells(units)).array for name, cells in self.columns.items()})

    def parts(self) -> Iterator[pd.DataFrame]:
        size, store = self._store.size, self._store
        step = max(PART * 4 * size // (store.value("PRAGMA page_count") * store.value("PRAGMA page_size")), 1)
        return (self.frame(range(start, min(start + step, size))) for start in range(0, size, step))

    def _put_lazily(self, wanted: str, cells: Cells) -> None:
        self.columns[self._view.claim(wanted)] = cells

    def _put(self, wanted: str, whole: Any) -> None:
        self._put_lazily(wanted, _sliced(pd.Series(whole)))

    def _own(self, column: Column, as_written: bool) -> Cells:
        """Whether a column is of numbers depends on all of it."""
        convertible = column.kind == "written" and not as_written and columns.is_short(self._store, column)
        if convertible or column.kind not in columns.AS_TEXT or column.levels:
            whole = (
                typed(columns.read_column(self._store, column))
                if convertible
                else columns.read_column(self._store, column)
            )
            if not isinstance(whole.dtype, pd.StringDtype):
                return _sliced(whole)
        return partial(columns.read_column, self._store, column)

    def _put_values(
        self, field: str, values: Callable[[range], list[Any]], name: str, ending: str | None, kind: Field | None = None
    ) -> None:
        """A column of a field's values; and, with an `ending` for their names, the columns that follow from it."""
        kind = kind or self._store.codebook.fields[field]
        values = lru_cache(1)(values)
        if kind.widget in ("one", "number"):  # small, and of a type that depends on all of it
            self._put(name, kind.column(values(range(self._store.size))))
            values.cache_clear()
        else:
            self._put_lazily(name, lambda units: kind.column(values(units)))
        for part in kind.derived(field, []) if ending is not None else ():
            self._put_lazily(f"{part}{ending}", lambda units, part=part: kind.derived(field, values(units))[part])  # type: ignore[misc]

    def _put_run(self, run: Run, field: str, probabilities: bool) -> None:
        store, name = self._store, f"{field}_{run.name}"
        if field in run.fields and run.fits(field):
            read, kind = outputs.labels, store.codebook.fields[field]
        else:  # labels that count for nothing now are still the user's, as they were given
            read, kind = outputs.stored_labels, run.codebook.fields[field]
        self._put_values(field, lambda units: read(store, run, field, units)[0], name, f"_{run.name}", kind)
        self._put(f"{name}_confidence", outputs.confidences(store, run, field))
        kinds: dict[Any, str] = {"extra": name, **({"probabilities": f"{name}_p"} if probabilities else {})}
        for detail, start in kinds.items():
            details = lru_cache(1)(partial(outputs.details, store, run, field, detail))
            for key in outputs.detail_names(store, run, field, detail):
                self._put_lazily(f"{start}_{key}", partial(_detail, details, key))

    def _put_gold(self) -> None:
        store, gold = self._store, gold_of(self._store)
        aside = leakage.shaping(store, choice.all_in_use(store))
        samples = {field: progress.counting(store, gold, [field], aside) for field in store.codebook.fields}
        everywhere = np.ones(store.size, dtype=bool)
        for field, sample in samples.items():
            labels = gold.labels(field)
            self._put_values(field, partial(on_rows, labels, sample.counts), field, "")
            waiting = _stale_labels(gold, field) | labels
            self._put_values(field, partial(on_rows, waiting, ~sample.counts), f"{field}_extra", None)
            if tied := _tied_labels(gold, field):
                self._put_lazily(f"{field}_tied", partial(_texts, tied, everywhere))
        for field in gold.unclaimed():
            said: Labels = {unit: _written(readings) for unit, readings in gold.of_field(field) if readings.standing}
            self._put_lazily(f"{field}_unclaimed", partial(_texts, said, everywhere))
        self._put_design(gold, samples)
        for field in store.codebook.fields:
            best = lru_cache(1)(BestLabels(store, field).of)
            self._put_values(field, lambda units, best=best: best(units)[0], f"{field}_best", None)  # type: ignore[misc]
            self._put_lazily(f"{field}_source", lambda units, best=best: pd.Series(best(units)[1], dtype="str"))  # type: ignore[misc]

    def _put_design(self, gold: Gold, samples: dict[str, Sample]) -> None:
        store, used = self._store, choice.all_in_use(self._store)
        (first_field, first), *others = samples.items()
        if all(np.array_equal(first.prob, other.prob) for _, other in others):
            self._put("prob", first.prob)
        else:
            for field, sample in samples.items():
                self._put(f"{field}_prob", sample.prob)
        self._put("stratum", pd.Series(first.stratum, dtype="str"))
        pilot = first.pilot.copy()
        pilot[leakage.examples(store, used)] = True
        self._put("pilot", pilot)
        for run in runs(store):  # one that was made before an edit, or shows fewer examples, is audited on more rows
            own = progress.counting(store, gold, [first_field], leakage.shaping(store, [run]))
            left_out = own.pilot.copy()
            left_out[leakage.examples(store, [run])] = True
            if not np.array_equal(own.prob, first.prob):
                self._put(f"{run.name}_prob", own.prob)
            if not np.array_equal(left_out, pilot):
                self._put(f"{run.name}_pilot", left_out)


def _stale_labels(gold: Gold, field: str) -> Labels:
    """On the rows to be read again, one of the earlier answers as it was given, if the column can hold it."""
    found, owed, widget = {}, gold.owed([field]), gold.book.fields[field].widget
    for unit, readings in gold.of_field(field):
        alike = [answer.given for answer in readings.standing if answer.question.change.earlier.widget == widget]
        if unit in owed and alike:
            found[unit] = min(alike, key=repr)
    return found


def _tied_labels(gold: Gold, field: str) -> Labels:
    kind, ties = gold.book.fields[field], gold.ties([field])
    return {unit: " | ".join(sorted({kind.typed(own[field]) for own in ties[unit]})) for unit in ties}


def _written(readings: Readings) -> str:
    answers = readings.deciding() or readings.standing
    return " | ".join(sorted({answer.written for answer in answers}))


def _texts(labels: Labels, rows: BoolArray, units: range) -> pd.Series:
    return pd.Series(on_rows(labels, rows, units), dtype="str")


def _sliced(whole: pd.Series) -> Cells:
    return lambda units: whole.iloc[units.start : units.stop]


def _detail(details: Callable[[range], pd.DataFrame], key: str, units: range) -> Any:
    """A part in which no row has it must not settle the column's type."""
    found = details(units)
    return found[key] if key in found and found[key].notna().any() else pd.Series([None] * len(units), dtype=object)


class BestLabels:
    """People's label where there is one, and else the main run's."""

    def __init__(self, store: Store, field: str) -> None:
        fitting = [run for run in choice.candidates(store, field) if run.fits(field)]
        self._store = store
        self._field = field
        self._run = choice.main_run(store, fitting) if fitting else None
        self._people = gold_of(store).labels(field)

    def of(self, units: range) -> tuple[list[object], list[str | None]]:
        """The labels, and whose each is."""
        best: list[object] = [None] * len(units)
        sources: list[str | None] = [None] * len(units)
        if self._run is not None:
            best = outputs.labels(self._store, self._run, self._field, units)[0]
            name = self._run.name
            sources = [None if value is None else name for value in best]
        for unit in filter(units.__contains__, self._people):
            best[unit - units.start] = None if self._people[unit] == UNDECIDED else self._people[unit]
            sources[unit - units.start] = "human"
        return best, sources
