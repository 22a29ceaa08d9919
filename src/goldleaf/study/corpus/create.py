"""Making a study from a table, a part at a time."""

import json
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path

import numpy as np
import pandas as pd

from goldleaf.codebook import Codebook, parse_codebook
from goldleaf.errors import TableError
from goldleaf.study.corpus import add
from goldleaf.study.corpus import columns as stored
from goldleaf.study.corpus.ids import IdError, keys_of, repeated
from goldleaf.study.store import Store, create_store
from goldleaf.tables import column, find_column, fold, free_name
from goldleaf.tables.splitting import Layout, given_layout, split_layout, split_rows


@dataclass(frozen=True)
class Roles:
    """What the user said of the table's columns."""

    text: str
    id: str | None = None
    cluster: str | None = None
    document: str | None = None
    split: str | None = None


def create(
    folder: Path,
    parts: Callable[[], Iterable[pd.DataFrame]],
    source: str,
    codebook: str,
    roles: Roles,
    *,
    untyped: bool,
) -> None:
    """Without an id, a column named id is tried first, and then row numbers."""
    guess, late = roles.id is None, list[str]()
    while True:
        first = next(rest := iter(parts()))
        whole = chain([first.assign(**dict.fromkeys(late)) if late else first], rest)
        try:
            return _create(folder, whole, source, codebook, roles, untyped, guess=guess)
        except _LateColumnError as error:
            late += error.args
        except IdError:
            if not guess:
                raise
            guess = False


class _LateColumnError(Exception):
    """A later part has a column whose name goldleaf has taken for one of its own."""


def _create(
    folder: Path, parts: Iterator[pd.DataFrame], source: str, codebook: str, roles: Roles, untyped: bool, *, guess: bool
) -> None:
    first, book = next(parts), parse_codebook(codebook, "The codebook")
    shape = Shape.of(first, source, roles, guess=guess, neighbours=bool(book.neighbours))
    shape.check(book)
    with create_store(folder, codebook) as store, store.change():
        store.db.execute("UPDATE study SET layout = ?", (shape.layout and json.dumps(vars(shape.layout)),))
        rows, read, filled = list[pd.Index](), 0, False
        for part in chain([first], parts):
            frame, read = shape.units(part, read, source), read + len(part)
            keys, filled = keys_of(frame[shape.id], source), filled or bool(frame[shape.text].notna().any())
            rows.append(frame.index)
            _refuse_known(store, keys, rows, shape.own_id or shape.id, source)
            add.check_clusters(frame, shape.cluster, source)
            _declare(store, frame, shape, untyped)
            add.append(store, frame, keys, source)
        if not filled:
            raise TableError(f'Column "{shape.text}" of {source} is empty; name the column that holds the texts.')
        if roles.cluster is None and shape.cluster and store.value("SELECT min(cluster) = max(cluster) FROM units"):
            store.db.execute("UPDATE units SET cluster = NULL")  # one document is no sample of documents
            store.db.execute("UPDATE columns SET is_cluster = 0")


@dataclass(frozen=True)
class Shape:
    """The columns' roles, by the names that the study will have."""

    text: str
    id: str
    own_id: str | None
    numbered: str | None
    """The column in which goldleaf numbers the table's rows, if they have no ids."""
    cluster: str | None = None
    layout: Layout | None = None

    @classmethod
    def of(cls, first: pd.DataFrame, source: str, roles: Roles, *, guess: bool, neighbours: bool) -> "Shape":
        known, frame = first.attrs, first.rename(columns=str)

        def named(name: str | None) -> str | None:
            return None if name is None else str(column(frame, name, source).name)

        text, found = str(named(roles.text)), find_column(frame.columns, "id")
        own = named(roles.id) or (found if guess else None)
        key = own or free_name("document" if roles.split else "row" if found else "id", frame.columns)
        shape, document = cls(text, key, own, None if own else key), named(roles.document)
        if roles.split is not None:
            if document is not None:
                raise TableError("--document is for rows that are split already; with --split, each row is a document.")
            if "corrections" in known:
                raise TableError(f"The corrections in {source} are of its rows as they are; leave out --split.")
            layout = split_layout([*frame.columns, key], key, roles.split)
            shape, document = replace(shape, id=str(layout.id), layout=layout), key
        elif (
            document := document
            or find_column(frame.columns, known.get("document", ""))
            or (neighbours and named(roles.cluster))
            or None
        ):
            shape = replace(shape, layout=given_layout(frame, document))
        elif neighbours:
            raise TableError(
                "The codebook asks for each text's neighbours; give --split sentences, or --document COL if the rows "
                "are sentences already."
            )
        cluster = named(roles.cluster) or find_column(frame.columns, known.get("cluster", "")) or document
        if text in (key, cluster):
            raise TableError(f'"{text}" holds the texts and cannot also be the id or the cluster; name another column.')
        return replace(shape, cluster=cluster)

    def check(self, book: Codebook) -> None:
        for field in book.fields:
            if fold(field) in (fold(self.text), fold(self.id)):
                raise TableError(f'"{field}" is both a field of the codebook and the id or text column; rename one.')

    def units(self, part: pd.DataFrame, before: int, source: str) -> pd.DataFrame:
        """A part of the table as the study's rows. A part of a JSON Lines file may lack a column altogether."""
        frame = part.rename(columns=str)
        cut = self.layout and self.layout.unit and (self.id, self.layout.position, self.layout.start, self.layout.end)
        for name in (name for name in (self.numbered, *(cut or ())) if name in frame):
            raise _LateColumnError(name)
        frame = frame.assign(**{name: None for name in (self.text, self.own_id) if name and name not in frame})
        if self.numbered is not None:
            frame.insert(0, self.numbered, np.arange(before + 1, before + len(frame) + 1))
        if self.layout is None or self.layout.unit is None:
            return frame
        keys_of(frame[self.layout.document], source)
        return split_rows(frame, self.text, self.layout)


def _refuse_known(store: Store, keys: list[str], rows: list[pd.Index], name: str, source: str) -> None:
    query = "SELECT units.id, json_each.key FROM json_each(?) CROSS JOIN units ON units.key = value"
    if found := len(rows) > 1 and store.db.execute(query, (json.dumps(keys),)).fetchone():
        unit, at = found
        raise repeated(np.concatenate(rows)[unit], rows[-1][at], source, name, keys[at])


def _declare(store: Store, frame: pd.DataFrame, shape: Shape, untyped: bool) -> None:
    known = {each.name: each for each in stored.columns(store)}
    for name, cells in ((str(name), cells) for name, cells in frame.items()):
        if name in known:
            add.widened(store, known[name], cells)
        elif name == shape.text:
            stored.declare(store, name, "text", text_name="text")
        else:
            origin = 0 if name != shape.id else stored.ROW_NUMBERS if name == shape.numbered else stored.OWN_IDS
            kind, levels = stored.kind_of(cells, untyped), stored.levels_of(cells)
            stored.declare(store, name, kind, is_id=origin, is_cluster=name == shape.cluster, levels=levels)
