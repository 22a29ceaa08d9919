"""Matching a file's rows to a study's, by id."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from goldleaf.arrays import IntArray
from goldleaf.errors import TableError
from goldleaf.study.store import Store
from goldleaf.tables import spelling


class IdError(TableError):
    """A column does not give every row an id of its own."""


def repeated(first: object, second: object, source: str, name: object, key: str) -> IdError:
    return IdError(f'Rows {first} and {second} of {source} have the same {name}, "{key}"; give every row its own.')


def keys_of(ids: pd.Series, source: str) -> list[str]:
    """Ids as text. Each row must have its own."""
    keys = [spelling(value) for value in ids.tolist()]
    if "" in keys:
        raise IdError(f"Row {ids.index[keys.index('')]} of {source} has no {ids.name}; give every row one.")
    if (again := pd.Index(keys).duplicated()).any():
        key = keys[at := int(again.argmax())]
        raise repeated(ids.index[keys.index(key)], ids.index[at], source, ids.name, key)
    return keys


def find_units(store: Store, keys: Iterable[str]) -> IntArray:
    """Each id's unit, or −1. An id that a spreadsheet has altered is found if only one unit can be meant."""
    keys = list(keys)
    units = np.array([store.value("SELECT coalesce((SELECT id FROM units WHERE key = ?), -1)", key) for key in keys])
    if lost := np.flatnonzero(units < 0).tolist():
        loose: dict[str, int] = {}
        for unit, key in store.db.execute("SELECT id, key FROM units"):
            loose[_loosely(key)] = -1 if _loosely(key) in loose else unit
        units[lost] = [loose.get(_loosely(keys[at]), -1) for at in lost]
    return units.astype(np.intp)


def _loosely(key: str) -> str:
    """Without what spreadsheets add or drop: a guarding apostrophe, leading zeros, a trailing ".0"."""
    bare = key.removeprefix("'")
    whole = bare.removesuffix(".0")
    return whole.lstrip("0") or "0" if whole.isdigit() else bare
