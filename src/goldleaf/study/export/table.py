"""The whole study as a table: the input's columns, each run's labels, the gold, the design, and each row's best label.

Labels and the design are held for all rows. Whatever is as large as the texts is read for a part of the rows at a time.
"""

from collections.abc import Callable, Iterator
from functools import lru_cache, partial
from typing import Any

import numpy as np
import pandas as pd

from goldleaf.sampling import counted_sample
from goldleaf.study.analysis.view import View, on_rows
from goldleaf.study.corpus import columns
from goldleaf.study.corpus.columns import Column
from goldleaf.study.gold import log as gold
from goldleaf.study.runs import outputs
from goldleaf.study.runs import run as runs
from goldleaf.study.sample import leakage as head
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
        for run in self._view.runs:
            for field in run.fields:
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

    def _put_values(self, field: str, values: Callable[[range], list[Any]], name: str, ending: str | None) -> None:
        """A column of a field's values; and, with an `ending` for their names, the columns that follow from it."""
        kind = self._store.codebook.fields[field]
        values = lru_cache(1)(values)
        if kind.widget in ("one", "number"):  # small, and of a type that depends on all of it
            self._put(name, kind.column(values(range(self._store.size))))
            values.cache_clear()
        else:
            self._put_lazily(name, lambda units: kind.column(values(units)))
        for part in kind.derived(field, []) if ending is not None else ():
            self._put_lazily(f"{part}{ending}", lambda units, part=part: kind.derived(field, values(units))[part])  # type: ignore[misc]

    def _put_run(self, run: runs.Run, field: str, probabilities: bool) -> None:
        store, name = self._store, f"{field}_{run.name}"
        self._put_values(field, lambda units: outputs.labels(store, run, field, units)[0], name, f"_{run.name}")
        self._put(f"{name}_confidence", outputs.confidences(store, run, field))
        kinds: dict[Any, str] = {"extra": name, **({"probabilities": f"{name}_p"} if probabilities else {})}
        for kind, start in kinds.items():
            details = lru_cache(1)(partial(outputs.details, store, run, field, kind))
            for key in outputs.detail_names(store, run, field, kind):
                self._put_lazily(f"{start}_{key}", partial(_detail, details, key))

    def _put_gold(self) -> None:
        store, view = self._store, self._view
        samples, given, aside = {}, {}, head.shaping(store, view.runs)
        for field in store.codebook.fields:
            labels = gold.standing(store, field)
            samples[field] = found = counted_sample(view.strata, store.size, labels, aside)
            labels = given[field] = gold.standing(store, field, needed=()) | labels
            self._put_values(field, partial(on_rows, labels, found.counts), field, "")
            self._put_values(field, partial(on_rows, labels, ~found.counts), f"{field}_extra", None)
        first, *others = samples.values()
        shared = all(np.array_equal(first.prob, other.prob) for other in others)
        for name, found in (
            {"prob": first} if shared else {f"{each}_prob": own for each, own in samples.items()}
        ).items():
            self._put(name, found.prob)
        self._put("stratum", pd.Series(first.stratum, dtype="str"))
        pilot = first.pilot.copy()
        pilot[runs.examples(store, view.runs)] = True
        self._put("pilot", pilot)
        for run in view.runs:  # one that was made before an edit, or shows fewer examples, is audited on more rows
            shaped, read = head.shaping(store, [run]), gold.standing(store, next(iter(samples)))
            own = first if shaped == aside else counted_sample(view.strata, store.size, read, shaped)
            left_out = own.pilot.copy()
            left_out[runs.examples(store, [run])] = True
            if not np.array_equal(own.prob, first.prob):
                self._put(f"{run.name}_prob", own.prob)
            if not np.array_equal(left_out, pilot):
                self._put(f"{run.name}_pilot", left_out)
        for field, labels in given.items():
            best = lru_cache(1)(partial(best_labels, store, field, labels))
            self._put_values(field, lambda units, best=best: best(units)[0], f"{field}_best", None)  # type: ignore[misc]
            self._put_lazily(f"{field}_source", lambda units, best=best: pd.Series(best(units)[1], dtype="str"))  # type: ignore[misc]


def _sliced(whole: pd.Series) -> Cells:
    return lambda units: whole.iloc[units.start : units.stop]


def _detail(details: Callable[[range], pd.DataFrame], key: str, units: range) -> Any:
    """A part in which no row has it must not settle the column's type."""
    found = details(units)
    return found[key] if key in found and found[key].notna().any() else pd.Series([None] * len(units), dtype=object)


def best_labels(store: Store, field: str, labels: gold.Gold, units: range) -> tuple[list[object], list[str | None]]:
    """A person's label where there is one, and else the main run's; and whose each is."""
    best: list[object] = [None] * len(units)
    sources: list[str | None] = [None] * len(units)
    if made := [run for run in runs.runs(store) if field in run.fields]:
        run = runs.default([run for run in made if not run.outdated] or made)
        best = outputs.labels(store, run, field, units)[0]
        sources = [None if value is None else run.name for value in best]
    for at, value in enumerate(on_rows(labels, np.ones(store.size, dtype=bool), units)):
        if value is not None:
            best[at], sources[at] = None if value == UNDECIDED else value, "human"
    return best, sources
