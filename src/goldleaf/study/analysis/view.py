"""The columns of a study that an analysis needs."""

from collections.abc import Callable, Sequence

import numpy as np
import pandas as pd

from goldleaf.arrays import BoolArray, IntArray
from goldleaf.study.corpus import columns
from goldleaf.study.corpus.columns import Column
from goldleaf.study.gold import Labels
from goldleaf.study.store import Store
from goldleaf.tables import free_name, typed


class View:
    """The user's columns and those that goldleaf adds, under names that never collide."""

    def __init__(self, store: Store) -> None:
        self.store = store
        self.own = columns.columns(store)
        self.notes: list[str] = []
        self._taken = [each.name for each in self.own]
        self.added: dict[str, pd.Series] = {}
        self.copies: IntArray = np.zeros(0, dtype=np.intp)
        """After the study's own rows come these again, one for each further labelling of a tied row."""

    @property
    def units(self) -> IntArray:
        """Of each row of the frame."""
        return np.concatenate([np.arange(self.store.size), self.copies])

    def put(self, wanted: str, cells: Sequence[object] | np.ndarray | pd.Series) -> str:
        """Add a column, and return the name that it got."""
        name = self.claim(wanted)
        self.added[name] = pd.Series(cells)
        return name

    def claim(self, wanted: str) -> str:
        """A name that no other column has."""
        name = free_name(wanted, [*self._taken, *self.added])
        if name != wanted:
            self.notes.append(f'The data has its own column "{wanted}", so goldleaf\'s is named "{name}".')
        self._taken.append(name)
        return name

    def frame(self, wanted: Callable[[Column], bool] = lambda _: True, *, as_written: bool = True) -> pd.DataFrame:
        own = {}
        for each in filter(wanted, self.own):
            cells = columns.read_column(self.store, each)
            own[each.name] = typed(cells) if each.kind == "written" and not as_written else cells
        found = {**own, **self.added}
        if len(self.copies):
            units = self.units
            found = {name: cells if len(cells) == len(units) else cells.take(units) for name, cells in found.items()}
            found = {name: cells.reset_index(drop=True) for name, cells in found.items()}
        return pd.DataFrame(found)


def on_rows(labels: Labels, rows: BoolArray, units: range | None = None) -> list[object]:
    """For these units or all: people's labels on `rows`, and None on the others."""
    units = range(len(rows)) if units is None else units
    values: list[object] = [None] * len(units)
    for unit in filter(units.__contains__, labels) if len(labels) < len(units) else filter(labels.__contains__, units):
        values[unit - units.start] = labels[unit] if rows[unit] else None
    return values
