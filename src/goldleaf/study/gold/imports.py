"""People's labels from a table."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import pandas as pd
from pydantic import JsonValue

from goldleaf.codebook import AROUND, Field
from goldleaf.errors import CodebookError, GoldleafError, TableError, counted, listing
from goldleaf.study.corpus import columns
from goldleaf.study.corpus.ids import find_units
from goldleaf.study.gold import adjudication as settling
from goldleaf.study.gold import log as gold
from goldleaf.study.sample import queues
from goldleaf.study.store import Store
from goldleaf.tables import NO_VALUE, UNDECIDED, as_fits, column, find_column, fold, spelling
from goldleaf.tables.write import FORMULA_START

Labels = dict[tuple[int, str], JsonValue]


@dataclass(frozen=True)
class Sampled:
    """How labels from outside the queue were sampled."""

    way: str
    strata: Sequence[str] = ()
    prob: str | None = None


def import_labels(
    store: Store, frames: Mapping[str, pd.DataFrame], source: str, sampled: Sampled | None = None
) -> tuple[str, list[str]]:
    """Store all the labels, given as a table for each reviewer, or none. Returns what was done, and notes."""
    notes: list[str] = []
    fresh, total, units = 0, 0, set[int]()
    with store.change():
        try:
            for reviewer, frame in frames.items():
                labels = _read_labels(store, frame, source, notes)
                total, units = total + len(labels), units | {unit for unit, _ in labels}
                fresh += _add(
                    store, _own(store, frame, labels, notes), gold.reviewer_named(store, reviewer), source, notes
                )
            if units and sampled is not None:
                from goldleaf.study.sample import external as bringing

                notes += bringing.bring(store, units, sampled.way, sampled.strata, sampled.prob)
        except GoldleafError as error:
            raise type(error)(f"{error} Nothing was imported.") from None
        if not total:
            raise TableError(f"{source} has no labels in it; fill in {listing(store.codebook.fields)} and save it.")
    for field in store.codebook.fields:
        notes += queues.waiting_note(store, field, queues.counted(store, gold.standing(store, field)))
    if differing := settling.disagreements(store):
        notes.append(
            f"Reviewers disagree on {counted(len(differing), 'row')}. The first one's label counts until it is settled "
            f"in `{store.command('review')}`."
        )
    same = f" ({total - fresh:,} more were there already)" if fresh < total else ""
    return f"Imported {counted(fresh, 'label')} from {source}{same}.", notes


def _own(store: Store, frame: pd.DataFrame, labels: Labels, notes: list[str]) -> Labels:
    """The labels, less those that a whole exported table had in it already and are not this reviewer's work."""
    fields = store.codebook.fields
    if not all(find_column(frame.columns, f"{field}_{part}") for field in fields for part in ("source", "extra")):
        return labels
    known = {field: gold.standing(store, field) for field in fields}
    new = {(unit, field): value for (unit, field), value in labels.items() if known[field].get(unit) != value}
    if new:
        notes.append("This file shows the model's labels, which sways a reviewer; give reviewers the queue instead.")
    return new


def _add(store: Store, labels: Labels, reviewer: str, source: str, notes: list[str]) -> int:
    """Record the labels that the reviewer has not given already, and say how many."""
    earlier = {
        (unit, field): entry
        for field in store.codebook.fields
        for unit, own in gold.entries(store, field).items()
        for entry in own
        if entry.reviewer == reviewer and not entry.settles
    }
    # The same label again is news only if the definition has changed since.
    fresh = {at: value for at, value in labels.items() if at not in earlier or earlier[at][-2:] != (value, True)}
    gold.append(store, [(unit, field, value) for (unit, field), value in fresh.items()], reviewer, source)
    if changed := sum(at in earlier and earlier[at].value != value for at, value in fresh.items()):
        notes.append(
            f"{counted(changed, 'earlier label')} by {reviewer} changed. If these are another person's, import "
            "the first file again, and then this one with its own --reviewer."
        )
    return len(fresh)


def only_labels(store: Store, frame: pd.DataFrame) -> bool:
    """Whether an imported sheet holds nothing but what its export did, and labels."""
    book = store.codebook
    known = [
        columns.id_column(store).name,
        columns.text_column(store).name,
        *columns.shown_names(store),
        columns.RETRIEVED,
        *AROUND,
        *book.fields,
    ]
    return all(find_column(dict.fromkeys(known), str(name)) or cells.isna().all() for name, cells in frame.items())


def _read_labels(store: Store, frame: pd.DataFrame, source: str, notes: list[str]) -> Labels:
    ids = column(frame, columns.id_column(store).name, source)
    found = {field: name for field in store.codebook.fields if (name := find_column(frame.columns, field))}
    if not found:
        raise TableError(f"{source} has no column named for a field; it needs {listing(store.codebook.fields)}.")
    units = find_units(store, map(spelling, ids)).tolist()
    _check_texts(store, frame, units, source)

    labels: Labels = {}
    for field, name in found.items():
        kind, marks, wrong = store.codebook.fields[field], Counter[str](), list[str]()
        known = set(map(fold, kind.definitions()))
        cells = as_fits(frame, name, partial(_allowed, kind), amounts=False)
        for row, key, unit, cell in zip(frame.index, ids, units, cells, strict=True):
            if isinstance(cell, str) and frame.attrs.get("corrections") == name:
                cell = {"text": cell}
            if not spelling(cell) or (unit < 0 and fold(cell) in NO_VALUE):
                continue
            if unit < 0:
                raise TableError(f'Row {row} of {source} has {ids.name} "{spelling(key)}", which {_unknown(key)}.')
            if fold(cell) in NO_VALUE and kind.type != "correction":
                marks[taken := "a label" if fold(cell) in known else "empty"] += 1
                if taken == "empty":
                    continue
            try:
                value = UNDECIDED if fold(cell) == UNDECIDED else _parse(store, field, cell, unit)
            except CodebookError as error:
                if fold(cell) in NO_VALUE:
                    marks["empty"] += 1
                elif wrong:
                    wrong.append(f'{row} ("{spelling(cell)}")')
                else:
                    wrong.append(f'Row {row} of {source} has {field} "{spelling(cell)}", which {error}.')
                continue
            if labels.setdefault((unit, field), value) != value:
                raise TableError(
                    f'Row {row} of {source} has {field} "{spelling(cell)}" for {ids.name} "{spelling(key)}", which an '
                    f'earlier row labels "{labels[unit, field]}"; import each reviewer\'s labels separately.'
                )
        if wrong:
            raise TableError(wrong[0] + f" Also wrong: row {listing(wrong[1:])}." * (len(wrong) > 1))
        notes += [f'NA in {counted(count, "cell")} of "{name}" is read as {taken}.' for taken, count in marks.items()]
    return labels


def _allowed(kind: Field, cell: object) -> bool:
    try:
        kind.parse(cell)
    except CodebookError:
        return False
    return True


def _unknown(key: object) -> str:
    rounded = re.fullmatch(r"\d\.\d+e\+\d+|\d{15}0+", spelling(key), re.I)
    return "is not in the study" + "; a spreadsheet rounds long ids so, unless the queue is an .xlsx" * bool(rounded)


def _parse(store: Store, field: str, cell: object, unit: int) -> Any:
    ((_, text),) = columns.keys_and_texts(store, [unit])
    guarded = isinstance(cell, str) and cell.startswith("'") and cell[1:].startswith(FORMULA_START)
    return store.codebook.fields[field].parse(str(cell)[1:] if guarded else cell, text or "")


def _check_texts(store: Store, frame: pd.DataFrame, units: list[int], source: str) -> None:
    """A sheet with one column sorted and the others not would put every label on the wrong text."""
    name = find_column(frame.columns, columns.text_column(store).name)
    if name is None:
        return
    known = [at for at, unit in enumerate(units) if unit >= 0]
    ours = [spelling(text) for _, text in columns.keys_and_texts(store, [units[at] for at in known])]
    folded = None
    for at, own, shown in zip(known, ours, map(spelling, frame[name].iloc[known]), strict=True):
        if shown and shown != own and fold(shown) != fold(own):
            folded = folded or {fold(text) for text in ours}
            if fold(shown) in folded:
                raise TableError(
                    f"Row {frame.index[at]} of {source} has the text of another id, as if one column had been sorted "
                    "without the others; put ids and texts back together."
                )
