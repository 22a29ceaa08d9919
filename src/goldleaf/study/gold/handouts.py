"""Sheets that go out to reviewers. One may come back after the codebook has changed, with answers to the old one."""

import json
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager

import pandas as pd

from goldleaf.study.gold.log import Asked, present_asked
from goldleaf.study.gold.sheets import Sheet
from goldleaf.study.store import Store
from goldleaf.tables import find_column, fold

VERSION = "codebook version"
"""In a frame's `attrs`; and a column of a file, once sheets under different codebooks are out."""


@contextmanager
def handing_out(store: Store, units: Sequence[int], *, as_file: bool) -> Iterator[int | None]:
    """Records that these rows went out under the present codebook. Gives its version, if the sheet must name that."""
    if store.read_only or not units:
        yield None
        return
    asked = present_asked(store)
    marked = as_file and bool(store.value("SELECT 1 FROM handouts WHERE codebook != ?", asked.codebook))
    yield asked.codebook if marked or not as_file else None
    row = (*asked, marked, json.dumps(list(units)))
    store.db.execute("DELETE FROM handouts WHERE (codebook, renames, marked, units) = (?, ?, ?, ?)", row)
    store.db.execute("INSERT INTO handouts VALUES (NULL, ?, ?, ?, ?)", row)


def as_frame(store: Store, sheet: pd.DataFrame, units: Sequence[int]) -> pd.DataFrame:
    with handing_out(store, units, as_file=False) as version:
        sheet.attrs[VERSION] = version
    return sheet


def asked_in(store: Store, sheet: Sheet) -> Asked | None:
    """The codebook that a sheet went out under: the one that it names, or else that of the last sheet with its rows.

    Of sheets that were pasted together, the oldest decides.
    """
    handouts = store.db.execute("SELECT codebook, renames, marked, units FROM handouts ORDER BY id DESC").fetchall()
    frame, by_name = sheet.frame, {str(codebook): Asked(codebook, renames) for codebook, renames, *_ in handouts[::-1]}
    column = find_column(frame.columns, VERSION)
    named = [fold(frame.attrs.get(VERSION))] * len(frame) if column is None else list(map(fold, frame[column]))
    found = [by_name[name] for name in set(named) if name in by_name]
    unnamed = {unit for unit, name in zip(sheet.units, named, strict=True) if unit >= 0 and name not in by_name}
    for codebook, renames, marked, listed in handouts if sheet.text_column is not None else ():
        if not marked and 2 * len(unnamed.intersection(json.loads(listed))) > len(unnamed):
            found.append(Asked(codebook, renames))
            break
    return min(found, default=None)


def went_out_since_the_edit(store: Store, units: Collection[int]) -> bool:
    rows = store.db.execute("SELECT units FROM handouts WHERE codebook = ?", (store.present_version(),))
    return any(not set(units).isdisjoint(json.loads(listed)) for (listed,) in rows)
