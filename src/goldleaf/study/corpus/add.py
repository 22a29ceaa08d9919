"""Bringing rows and columns into a study. Nothing that is stored is ever overwritten."""

import math
from dataclasses import replace

import numpy as np
import pandas as pd

from goldleaf.arrays import IntArray
from goldleaf.errors import TableError, counted, listing
from goldleaf.study.corpus import columns as stored
from goldleaf.study.corpus import documents
from goldleaf.study.corpus.columns import Column
from goldleaf.study.corpus.ids import find_units, keys_of
from goldleaf.study.corpus.repeats import last_number, refuse_repeats
from goldleaf.study.runs.context import forget_labels
from goldleaf.study.store import Store
from goldleaf.tables import column, find_column, fold, spelling
from goldleaf.tables.splitting import Layout, split_rows


def add(store: Store, frame: pd.DataFrame, source: str, untyped: bool) -> tuple[str, list[str]]:
    """Add the rows with new ids and the columns with new names. Returns what was added, and notes."""
    with store.change():
        known = stored.columns(store)
        frame = frame.rename(columns=str)
        frame = frame.rename(columns={find_column(frame.columns, each.name): each.name for each in known})
        ids, text = stored.id_column(store), stored.text_column(store)
        if (layout := documents.layout(store)) is not None and layout.unit and ids.name not in frame:
            frame = _as_parts(store, frame, layout, source)
        if ids.is_id == stored.ROW_NUMBERS and ids.name not in frame:
            refuse_repeats(store, frame, str(column(frame, text.name, source).name), source)
            frame = frame.assign(**{ids.name: last_number(store) + 1 + np.arange(len(frame))})
        keys = keys_of(column(frame, ids.name, source), source)
        units = find_units(store, keys)
        fresh = units < 0
        if fresh.any():
            if text.name not in frame:
                raise TableError(
                    f'Row {frame.index[int(fresh.argmax())]} of {source} has the new {ids.name} "'
                    f'{keys[int(fresh.argmax())]}" but no column "{text.name}"; correct the id, or add its text.'
                )
            check_clusters(frame[fresh], stored.cluster_name(store), source)

        added = [str(name) for name in frame.columns if name not in {each.name for each in known}]
        for name in added:
            stored.declare(store, name, stored.kind_of(frame[name], untyped), levels=stored.levels_of(frame[name]))
        filled: dict[str, list[int]] = {}
        for each in stored.columns(store):
            if each.name in frame:
                each = widened(store, each, frame[each.name])
                if not each.is_id and not fresh.all():
                    filled[each.name] = _fill(store, each, frame[each.name][~fresh], units[~fresh], source)
        size = store.size
        append(store, frame[fresh], [key for key, new in zip(keys, fresh, strict=True) if new], source)
        notes = forget_labels(store, filled, range(size, store.size))

    cells = sum(len(own) for name, own in filled.items() if name not in added)
    changes = [counted(int(fresh.sum()), "row")] if fresh.any() else []
    changes += [f"{counted(len(added), 'column')} ({listing(added)})"] if added else []
    changes += [f"values for {counted(cells, 'empty cell')}"] if cells else []
    line = f"Added {' and '.join(changes)}." if changes else f"The study already holds everything in {source}."
    return line, notes


def _as_parts(store: Store, frame: pd.DataFrame, layout: Layout, source: str) -> pd.DataFrame:
    """A table of documents, split as the study was; or, without their texts, repeated for each part in the study."""
    keys, text = keys_of(column(frame, layout.document, source), source), stored.text_column(store).name
    if text in frame:
        rows = split_rows(frame, text, layout)
        _refuse_changed(store, rows, layout, text, source)
        return rows
    parts = [store.db.execute("SELECT key FROM units WHERE document = ?", (key,)).fetchall() for key in keys]
    if [] in parts:
        at = parts.index([])
        raise TableError(
            f'Row {frame.index[at]} of {source} has the new {layout.document} "{keys[at]}" but no "{text}".'
        )
    rows = frame.iloc[np.repeat(np.arange(len(frame)), list(map(len, parts)))]
    return rows.assign(**{str(layout.id): [key for own in parts for (key,) in own]})


def _refuse_changed(store: Store, rows: pd.DataFrame, layout: Layout, text: str, source: str) -> None:
    """A document that was edited, or that comes again under another name."""
    query = (
        "SELECT text FROM units CROSS JOIN texts ON unit = id AND name = 'text' WHERE document = ? ORDER BY position"
    )
    new: list[str] = []
    for key, parts in rows[text].fillna("").groupby(rows[layout.document].map(spelling).to_numpy()):
        known = [each or "" for (each,) in store.db.execute(query, (key,))]
        if known and known != parts.tolist():
            raise TableError(
                f'"{key}" in {source} is not the text that the study has under that id. Nothing was added.'
            )
        new += [] if known else parts.tolist()
    if new and len(set(new).intersection(stored.texts(store))) > 0.9 * len(set(new)):
        raise TableError(f"The study has the new documents of {source} already, under other ids. Nothing was added.")


def check_clusters(frame: pd.DataFrame, cluster: str | None, source: str) -> None:
    if cluster is not None and (missing := column(frame, cluster, source).map(spelling) == "").any():
        raise TableError(
            f'Row {frame.index[int(missing.argmax())]} of {source} has no "{cluster}"; give every row a cluster.'
        )


def widened(store: Store, column: Column, cells: pd.Series) -> Column:
    """The column with a kind that holds both its old values and these."""
    kinds = {column.kind, stored.kind_of(cells, True)}
    unused = f"SELECT NOT EXISTS (SELECT 1 FROM cells WHERE c{column.id} IS NOT NULL)"
    if column.kind == "text" and not column.text_name and cells.dtype.kind in "biuf" and store.value(unused):
        store.db.execute("UPDATE columns SET kind = ? WHERE id = ?", (kind := stored.kind_of(cells, False), column.id))
        return replace(column, kind=kind)
    if len(kinds) == 1 or cells.isna().all() or column.kind in stored.AS_TEXT:
        return column
    kind = "number" if kinds == {"integer", "number"} else "written"
    if kind == "written":
        old = stored.plain(stored.read_column(store, column), "text")
        store.db.executemany(
            f"UPDATE cells SET c{column.id} = ? WHERE unit = ?", zip(old, range(len(old)), strict=True)
        )
    store.db.execute("UPDATE columns SET kind = ? WHERE id = ?", (kind, column.id))
    return replace(column, kind=kind)


def _fill(store: Store, column: Column, cells: pd.Series, units: IntArray, source: str) -> list[int]:
    """Write cells of known rows where the study has none, and return those units."""
    old = stored.plain(stored.read_column(store, column).iloc[units], column.kind)
    new = stored.plain(cells, column.kind)
    changes = []
    for row, unit, was, value in zip(cells.index, units.tolist(), old, new, strict=True):
        if value is None or was == value or (was is not None and _same(was, value)):
            continue
        if was is not None or column.text_name:
            raise TableError(
                f'Row {row} of {source} has {column.name} "{str(value)[:60]}" where the study has '
                f'"{spelling(was)[:60]}"; give the row a new id or the column a new name. Nothing was added.'
            )
        changes.append((value, unit))
    if changes:
        store.db.executemany(f"UPDATE cells SET c{column.id} = ? WHERE unit = ?", changes)
    return [unit for _, unit in changes]


def _same(stored: object, given: object) -> bool:
    """Equal but for what a trip through a spreadsheet changes."""
    try:
        return math.isclose(float(str(stored)), float(str(given)), rel_tol=1e-14)
    except ValueError:
        return fold(stored) == fold(str(given).removeprefix("'"))


def append(store: Store, frame: pd.DataFrame, keys: list[str], source: str) -> None:
    if frame.empty:
        return
    units = range(store.size, store.size + len(frame))
    cluster = stored.cluster_name(store)
    clusters = [None] * len(frame) if cluster is None else map(spelling, frame[cluster])
    placed = zip(units, keys, documents.of_new_rows(store, frame, source), clusters, strict=True)
    rows = ((unit, key, *place, cluster) for unit, key, place, cluster in placed)
    store.db.executemany("INSERT INTO units VALUES (?, ?, ?, ?, ?, ?, ?)", rows)
    given = [each for each in stored.columns(store) if each.name in frame]
    others = [each for each in given if each.text_name is None]
    insert = f"INSERT INTO cells (unit{''.join(f', c{each.id}' for each in others)}) VALUES (?{', ?' * len(others)})"
    for start in range(0, len(frame), 50_000):
        part, numbers = frame.iloc[start : start + 50_000], units[start : start + 50_000]
        values = {each.name: stored.plain(part[each.name], each.kind) for each in given}
        store.db.executemany(insert, zip(numbers, *(values[each.name] for each in others), strict=True))
        for each in (each for each in given if each.text_name):
            texts = ((unit, each.text_name, text) for unit, text in zip(numbers, values[each.name], strict=True))
            store.db.executemany("INSERT INTO texts VALUES (?, ?, ?)", texts)
