"""The user's own columns, stored as they came."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from goldleaf.arrays import IntArray
from goldleaf.errors import TableError
from goldleaf.sampling import group_codes
from goldleaf.study.corpus import documents
from goldleaf.study.store import Store
from goldleaf.tables import column_choices, find_column, spelling

MAX_COLUMNS = 1900  # SQLite allows 2,000 to a table
RETRIEVED = "retrieved passages"
OWN_IDS, ROW_NUMBERS = 1, 2

AS_TEXT = ("text", "written")
"""A written column came from a file with no types, and may hold numbers as they were typed."""

_DTYPES = {"integer": "Int64", "number": "float64", "boolean": "boolean"}


@dataclass(frozen=True)
class Column:
    id: int
    name: str
    kind: str
    text_name: str | None
    is_id: int
    is_cluster: int
    levels: str | None


def columns(store: Store) -> list[Column]:
    return [Column(*row) for row in store.db.execute("SELECT * FROM columns ORDER BY id")]


def named(store: Store, wanted: str) -> Column:
    own = {each.name: each for each in columns(store)}
    if (name := find_column(own, wanted)) is None:
        raise TableError(f'The study has no column "{wanted}"; {column_choices(wanted, own)}')
    return own[name]


def id_column(store: Store) -> Column:
    return next(each for each in columns(store) if each.is_id)


def text_column(store: Store) -> Column:
    return next(each for each in columns(store) if each.text_name == "text")


def cluster_name(store: Store) -> str | None:
    return next((each.name for each in columns(store) if each.is_cluster), None)


def clusters(store: Store) -> IntArray | None:
    """A number for each unit's cluster."""
    name = cluster_name(store)
    return None if name is None else group_codes(read_column(store, named(store, name)), "cluster")


def kind_of(cells: pd.Series, untyped: bool) -> str:
    if untyped and isinstance(cells.dtype, pd.StringDtype):
        return "written"
    if cells.dtype.kind == "u" and cells.max() >= 2**63:
        return "text"
    return {"b": "boolean", "i": "integer", "u": "integer", "f": "number"}.get(cells.dtype.kind, "text")


def levels_of(cells: pd.Series) -> str | None:
    if not isinstance(cells.dtype, pd.CategoricalDtype):
        return None
    return json.dumps({"levels": list(map(spelling, cells.cat.categories)), "ordered": bool(cells.cat.ordered)})


def plain(cells: pd.Series, kind: str) -> list[Any]:
    """Cells as values that SQLite stores."""
    values = cells.astype(object).where(cells.notna(), None).tolist()
    if kind not in AS_TEXT or isinstance(cells.dtype, pd.StringDtype):
        return values
    return [value if value is None or isinstance(value, str) else _written(value) for value in values]


def _written(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, default=str) if isinstance(value, list | dict) else spelling(value)


def declare(
    store: Store,
    name: str,
    kind: str,
    *,
    text_name: str | None = None,
    is_id: int = 0,
    is_cluster: bool = False,
    levels: str | None = None,
) -> None:
    number = store.value("SELECT count(*) FROM columns")
    if number >= MAX_COLUMNS:
        raise TableError(f"A study holds up to {MAX_COLUMNS:,} columns; leave out those that you will not analyse.")
    store.db.execute(
        "INSERT INTO columns VALUES (?, ?, ?, ?, ?, ?, ?)", (number, name, kind, text_name, is_id, is_cluster, levels)
    )
    if text_name is None:
        store.db.execute(f"ALTER TABLE cells ADD COLUMN c{number}")


def read_column(store: Store, column: Column, units: Sequence[int] | None = None) -> pd.Series:
    """For all units or for these, in the study's order."""
    if units is None or isinstance(units, range):
        some, given = "unit >= ? AND unit < ?", list[object]((units.start, units.stop) if units else (0, store.size))
    else:
        some, given = "unit IN (SELECT value FROM json_each(?))", [json.dumps(list(units))]
    if column.text_name is None:
        rows = store.db.execute(f"SELECT c{column.id} FROM cells WHERE {some} ORDER BY unit", given)
    else:
        rows = store.db.execute(
            f"SELECT text FROM texts WHERE {some} AND name = ? ORDER BY unit", [*given, column.text_name]
        )
    values = [value for (value,) in rows]
    if column.levels is not None:
        factor = json.loads(column.levels)
        values = [None if value is None else spelling(value) for value in values]
        levels = dict.fromkeys([*factor["levels"], *sorted(filter(None, set(values)))])
        return pd.Series(pd.Categorical(values, list(levels), factor["ordered"]), name=column.name)
    if column.kind in AS_TEXT:
        return pd.Series(values, dtype="str", name=column.name)
    cells = pd.Series(values, dtype=_DTYPES[column.kind], name=column.name)
    return cells if cells.hasnans else pd.Series(np.asarray(cells), name=column.name)


def is_short(store: Store, column: Column) -> bool:
    """Whether no cell is too long to be a number."""
    return column.text_name is None and not store.value(f"SELECT 1 FROM cells WHERE length(c{column.id}) > 40")


def shown_names(store: Store) -> list[str]:
    """The columns that a reviewer sees beside the text: the codebook's context, and what a check compared it with."""
    query = "SELECT json_extract(settings, '$.instruction'), json_extract(settings, '$.source') FROM runs WHERE current"
    wanted = [*store.codebook.context, *(name for row in store.db.execute(query) for name in row if name)]
    own = [each.name for each in columns(store) if each.text_name is None] if wanted else []
    return list(dict.fromkeys(filter(None, (find_column(own, name) for name in wanted))))


def source_name(store: Store, instruction: str | None) -> str | None:
    """The column that the texts are checked against, if only one can be meant."""
    shown = [name for name in shown_names(store) if not find_column([name], instruction or "")]
    shown = [name for name in shown if find_column(store.codebook.context, name)] or shown
    return shown[0] if len(shown) == 1 else None


def context(store: Store, unit: int) -> dict[str, str]:
    """The unit's neighbours, its values in those columns, and any passages that were retrieved for it."""
    ids = {each.name: each.id for each in columns(store)}
    found = documents.neighbours(store, unit, store.codebook.neighbours) | {
        name: spelling(store.value(f"SELECT c{ids[name]:d} FROM cells WHERE unit = ?", unit))
        for name in shown_names(store)
    }
    query = (
        "SELECT json_extract(extra, '$.retrieved') FROM runs CROSS JOIN labels ON run = id AND field = 'faithful' "
        "AND unit = ? WHERE current AND json_extract(settings, '$.documents') IS NOT NULL"
    )
    return found | ({} if (retrieved := store.value(query, unit)) is None else {RETRIEVED: retrieved})


def texts(store: Store) -> Iterator[str]:
    """Every unit's, in order."""
    return (text or "" for (text,) in store.db.execute("SELECT text FROM texts WHERE name = 'text' ORDER BY unit"))


def keys_and_texts(store: Store, units: Sequence[int]) -> Iterator[tuple[str, str | None]]:
    """The id and the text of each unit."""
    query = "SELECT key, text FROM units JOIN texts ON unit = id AND name = 'text' WHERE id = ?"
    return (store.db.execute(query, (int(unit),)).fetchone() for unit in units)
