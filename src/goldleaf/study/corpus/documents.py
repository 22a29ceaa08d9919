"""Where each unit stands in its document, and the units around it."""

import json
from collections.abc import Iterator
from itertools import repeat
from typing import Any

import pandas as pd

from goldleaf.codebook import AROUND
from goldleaf.errors import StudyError, TableError
from goldleaf.study.store import Store
from goldleaf.tables.splitting import Layout, around, places_of


def layout(store: Store) -> Layout | None:
    written = store.value("SELECT layout FROM study")
    return None if written is None else Layout(**json.loads(written))


def of_new_rows(store: Store, frame: pd.DataFrame, source: str) -> Iterator[tuple[Any, ...]]:
    """Each row's document, position and offsets."""
    if (known := layout(store)) is None:
        return repeat((None,) * 4, len(frame))
    if known.document not in frame:
        raise TableError(f'{source} has no column "{known.document}"; give each new row its document.')
    documents, positions = places_of(frame, known, source)
    query = "SELECT document, max(position) FROM units WHERE document IN (SELECT value FROM json_each(?)) GROUP BY 1"
    last = dict(store.db.execute(query, (json.dumps(list(set(documents))),)))
    if known.position is None:
        positions = positions + [last.get(each, 0) for each in documents]
    for row, document, position in zip(frame.index, documents, positions.tolist(), strict=True):
        if document in last and store.value(
            "SELECT 1 FROM units WHERE document = ? AND position = ?", document, position
        ):
            raise TableError(
                f'Row {row} of {source} is at a place in "{document}" that the study has a row for already.'
            )
    offsets = [frame[name].tolist() if name in frame else [None] * len(frame) for name in (known.start, known.end)]
    return zip(documents, positions.tolist(), *offsets, strict=True)


def neighbours(store: Store, unit: int, reach: int) -> dict[str, str]:
    """The texts of so many units before it and after it."""
    if not reach:
        return {}
    document, position = store.db.execute("SELECT document, position FROM units WHERE id = ?", (unit,)).fetchone()
    if document is None:
        raise StudyError(
            "The codebook asks for `neighbours`, and the study's rows are in no documents; take that line out, or make "
            "the study with --split or --document."
        )
    query = (
        "SELECT position, text FROM units CROSS JOIN texts ON unit = id AND name = 'text' "
        "WHERE document = ? AND position BETWEEN ? AND ?"
    )
    texts = dict(store.db.execute(query, (document, position - reach, position + reach)))
    return dict(zip(AROUND, around(texts.get, position, reach), strict=True))


def near(store: Store, new: range, reach: int) -> set[int]:
    """The earlier units that have one of these among their neighbours."""
    query = (
        "SELECT old.id FROM units AS new JOIN units AS old ON old.document = new.document "
        "AND old.position BETWEEN new.position - ?1 AND new.position + ?1 WHERE new.id >= ?2 AND old.id < ?2"
    )
    return {unit for (unit,) in store.db.execute(query, (reach, new.start))} if reach and new else set()
