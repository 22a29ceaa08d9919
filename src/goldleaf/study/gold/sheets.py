"""Reading the labels of a sheet that a reviewer has filled in."""

import re
import unicodedata
from collections import Counter
from dataclasses import dataclass, field
from functools import partial

import pandas as pd
from pydantic import JsonValue

from goldleaf.codebook import Codebook, Field
from goldleaf.errors import CodebookError, TableError, counted, listing
from goldleaf.study.corpus import columns
from goldleaf.study.corpus.ids import find_units
from goldleaf.study.store import Store
from goldleaf.tables import NO_VALUE, NOT_APPLICABLE, UNDECIDED, as_fits, column, find_column, fold, spelling
from goldleaf.tables.write import FORMULA_START

NOTE_COLUMNS = ("note", "notes", "comment", "comments")
SHORTEST_CUT = 200
"""Characters. A program that shortens long cells leaves at least so many."""


@dataclass
class Filled:
    """What a sheet says, under one codebook."""

    labels: dict[tuple[int, str], JsonValue] = field(default_factory=dict)
    skipped: dict[tuple[int, str], object] = field(default_factory=dict)
    """The follow-ups that are marked as not applicable, each with its row of the sheet."""
    notes: list[str] = field(default_factory=list)


class Sheet:
    """A table whose rows have been matched to the study's."""

    def __init__(self, store: Store, frame: pd.DataFrame, source: str) -> None:
        self.frame = frame
        self.source = source
        self._store = store
        self._ids = column(frame, columns.id_column(store).name, source)
        self.units: list[int] = find_units(store, map(spelling, self._ids)).tolist()
        """−1 where a row has no id of the study's."""
        known = sorted({unit for unit in self.units if unit >= 0})
        self._texts = {
            unit: text or "" for unit, (_, text) in zip(known, columns.keys_and_texts(store, known), strict=True)
        }
        self.text_column = find_column(frame.columns, columns.text_column(store).name)
        if self.text_column is not None:
            self._check_texts(frame[self.text_column])

    @property
    def note_column(self) -> str | None:
        """One that the reviewer added, and not one of the study's own."""
        taken = [*self._store.codebook.fields, *(own.name for own in columns.columns(self._store))]
        found = (find_column(self.frame.columns, name) for name in NOTE_COLUMNS if not find_column(taken, name))
        return next(filter(None, found), None)

    def notes(self) -> dict[int, str]:
        if self.note_column is None:
            return {}
        cells = zip(self.units, map(spelling, self.frame[self.note_column]), strict=True)
        return {unit: note for unit, note in cells if note and unit >= 0 and fold(note) not in NO_VALUE}

    def columns_of(self, book: Codebook) -> dict[str, str]:
        return {name: own for name in book.fields if (own := find_column(self.frame.columns, name))}

    def read(self, book: Codebook, *, lenient: bool = False) -> Filled:
        """If `lenient`, a cell that is no possible answer is passed over."""
        if not self.columns_of(book) and not lenient:
            raise TableError(f"{self.source} has no column named for a field; it needs {listing(book.fields)}.")
        filled = Filled()
        for name, own in self.columns_of(book).items():
            wrong = self._read_column(filled, name, book.fields[name], own)
            if wrong and not lenient:
                raise TableError(wrong[0] + f" Also wrong: row {listing(wrong[1:])}." * (len(wrong) > 1))
        return filled

    def _read_column(self, filled: Filled, name: str, kind: Field, own: str) -> list[str]:
        """Returns what is wrong with the first cell that is no possible answer, and then the other such cells."""
        marks, wrong = Counter[str](), list[str]()
        labels = set(map(fold, kind.definitions()))
        cells = as_fits(self.frame, own, partial(_allowed, kind), amounts=False)
        for row, key, unit, cell in zip(self.frame.index, self._ids, self.units, cells, strict=True):
            if isinstance(cell, str) and self.frame.attrs.get("corrections") == own:
                cell = {"text": cell}
            if not spelling(cell) or (unit < 0 and fold(cell) in NO_VALUE):
                continue
            place = f"Row {row} of {self.source}"
            if unit < 0:
                raise TableError(f'{place} has {self._ids.name} "{spelling(key)}", which {_unknown(key)}.')
            if kind.when and fold(cell) == NOT_APPLICABLE:
                filled.skipped[unit, name] = row
                continue
            if fold(cell) in NO_VALUE and kind.type != "correction":
                taken = "a label" if fold(cell) in labels else "empty"
                marks[taken] += 1
                if taken == "empty":
                    continue
            try:
                value = UNDECIDED if fold(cell) == UNDECIDED else kind.parse(_unguarded(cell), self._texts[unit])
            except CodebookError as error:
                if fold(cell) in NO_VALUE:
                    marks["empty"] += 1
                else:
                    first = f'{place} has {name} "{spelling(cell)}", which {error}.'
                    wrong.append(f'{row} ("{spelling(cell)}")' if wrong else first)
                continue
            if filled.labels.setdefault((unit, name), value) != value:
                raise TableError(
                    f'{place} has {name} "{spelling(cell)}" for {self._ids.name} "{spelling(key)}", which an earlier '
                    f'row labels "{filled.labels[unit, name]}"; import each reviewer\'s labels separately.'
                )
        filled.notes += [
            f'NA in {counted(count, "cell")} of "{own}" is read as {taken}.' for taken, count in marks.items()
        ]
        return wrong

    def _check_texts(self, shown: pd.Series) -> None:
        """A label counts only for the text that its reviewer saw."""
        rows = zip(shown.index, self._ids, self.units, map(spelling, shown), strict=True)
        other = [
            (row, key, unit, text)
            for row, key, unit, text in rows
            if unit >= 0 and not _is_same(text, self._texts[unit])
        ]
        if not other:
            return
        row, key, unit, text = other[0]
        ours = set(map(fold, self._texts.values()))
        if 2 * sum(fold(text) in ours for *_, text in other) > len(other):
            raise TableError(
                f"Row {row} of {self.source} has the text of another id, as if one column had been sorted without the "
                "others; put ids and texts back together."
            )
        raise TableError(
            f'Row {row} of {self.source} has the text "{text[:60]}" where the study has "{self._texts[unit][:60]}" for '
            f'{self._ids.name} "{spelling(key)}" ({counted(len(other), "text")} in all differ). The file may belong to '
            "another study, or to one whose rows were numbered otherwise; if its ids are right, delete its texts."
        )


def _is_same(shown: str, own: str) -> bool:
    """Equal but for what a trip through a spreadsheet changes: spacing, marks, length, encoding, numbers and dates."""
    if not shown or shown == own:
        return True
    theirs, ours = _letters(shown), _letters(own)
    if theirs == ours or (len(shown) >= SHORTEST_CUT and ours.startswith(theirs)):
        return True
    failed_formula = own.lstrip().startswith(FORMULA_START) and shown.startswith(("#", "Err:"))
    if failed_formula or fold(shown) == fold(own) or re.fullmatch(r"[\d\s.,:/%$€£+-]+", own):
        return True
    if own.isascii() or _ascii_letters(shown) != _ascii_letters(own):
        return False
    # Another encoding turns the other letters into question marks, or into letters of another script.
    replaced = shown.count("?") + shown.count("\ufffd") > own.count("?") + own.count("\ufffd")
    foreign = [letter for letter in own if not letter.isascii()]
    garbled = own.encode(errors="replace").decode("cp1252", "ignore")
    return replaced or _letters(garbled) == theirs or not any(letter in shown for letter in foreign)


def _ascii_letters(text: str) -> str:
    return _letters(text.encode("ascii", "ignore").decode())


def _letters(text: str) -> str:
    text = text.replace("_x000D_", "")  # a carriage return, as xlsx escapes it
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", text).casefold())


def _unguarded(cell: object) -> object:
    guarded = isinstance(cell, str) and cell.startswith("'") and cell[1:].startswith(FORMULA_START)
    return str(cell)[1:] if guarded else cell


def _allowed(kind: Field, cell: object) -> bool:
    try:
        kind.parse(cell)
    except CodebookError:
        return False
    return True


def _unknown(key: object) -> str:
    rounded = re.fullmatch(r"\d\.\d+e\+\d+|\d{15}0+", spelling(key), re.I)
    return "is not in the study" + "; a spreadsheet rounds long ids so, unless the queue is an .xlsx" * bool(rounded)
