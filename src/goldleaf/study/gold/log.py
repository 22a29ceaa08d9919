"""People's answers as they were given. Nothing here is ever changed or deleted: a correction is a later row."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

from pydantic import JsonValue

from goldleaf.codebook import Change, Codebook, Rename
from goldleaf.codebook.renaming import carried_along
from goldleaf.errors import StudyError
from goldleaf.study.store import Store, now
from goldleaf.tables import UNDECIDED, fold

MAX_NOTE = 10_000


class Asked(NamedTuple):
    """What a reviewer was shown."""

    codebook: int
    renames: int
    """How many had been made by then."""


def present_asked(store: Store) -> Asked:
    return Asked(store.record_version(), len(store.renames()))


def append(
    store: Store,
    labels: Iterable[tuple[int, str, JsonValue]],
    reviewer: str,
    source: str,
    *,
    asked: Asked | None = None,
    settles: bool = False,
    notes: dict[int, str] | None = None,
    seconds: float | None = None,
) -> None:
    """Record (unit, field, value) for one reviewer. None withdraws that reviewer's label, or the settlement."""
    notes = notes or {}
    if any(len(note) > MAX_NOTE for note in notes.values()):
        raise StudyError(f"A note may be up to {MAX_NOTE:,} characters long; shorten it.")
    shared = (reviewer, *(asked or present_asked(store)), settles, seconds, source, now())
    store.db.executemany(
        "INSERT INTO gold (unit, field, kind, value, note, reviewer, codebook, renames, settles, seconds, source, "
        "created) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        [(unit, field, *_stored(value), _encodable(notes.get(unit)), *shared) for unit, field, value in labels],
    )


def _stored(value: JsonValue) -> tuple[str, str | None]:
    if value is None:
        return "withdrawn", None
    return ("undecided", None) if value == UNDECIDED else ("label", json.dumps(value))


def _encodable(note: str | None) -> str | None:
    return (note or "").strip().encode(errors="replace").decode() or None


def reviewer_named(store: Store, name: str) -> str:
    """The name as it was first written, whatever its case now."""
    name = name.strip()
    if not 0 < len(name) <= 100 or not name.isprintable():
        raise StudyError("A reviewer's name must be from 1 to 100 characters on one line.")
    known = store.db.execute("SELECT DISTINCT reviewer FROM gold UNION SELECT DISTINCT reviewer FROM assignments")
    return str(next((written for (written,) in known if fold(written) == fold(name)), name))


@dataclass(frozen=True, eq=False)
class Question:
    """One field of one codebook, and what has become of it."""

    asked: Asked
    asked_as: str
    field: str
    """Its name now. The present codebook may have no such field."""
    change: Change
    book: Codebook
    renames: list[Rename]
    label_renames: list[tuple[str, str]]
    """Those of them that are of this field's labels."""
    present: Codebook

    @cached_property
    def is_present(self) -> bool:
        """Whether its whole codebook is the present one, but for names."""
        book = carried_along(self.book, self.renames)
        return book is not None and book.as_dict() == self.present.as_dict()


class Answer(NamedTuple):
    id: int
    unit: int
    reviewer: str
    settles: bool
    question: Question
    given: JsonValue
    """As it was given: a value, UNDECIDED, or None for a withdrawal."""
    value: JsonValue
    """In the present codebook's terms; None if it must be given again."""
    note: str | None
    source: str
    created: str

    @property
    def withdraws(self) -> bool:
        return self.given is None

    @property
    def stale(self) -> bool:
        return self.value is None and not self.withdraws

    @property
    def fresh(self) -> bool:
        """Whether it counts, and was chosen from just the present choices."""
        return self.value is not None and self.question.change.same_choices

    def replaces(self, stale: "Answer") -> bool:
        """Whether this is a new reading for that one: it was given under choices that had voided it already."""
        return self.id > stale.id and _between(stale.question, self.question).carried(stale.given) is None

    @property
    def written(self) -> str:
        """As a person would type it, under the present names if it has them."""
        change = self.question.change
        value = self.given if self.given == UNDECIDED else change.translated(self.given)
        return change.earlier.typed(self.given) if value is None else change.present.typed(value)


@lru_cache(256)
def _between(earlier: Question, later: Question) -> Change:
    renames = earlier.label_renames[: max(len(earlier.label_renames) - len(later.label_renames), 0)]
    return Change(earlier.change.earlier, later.change.earlier, renames)


class Log:
    """Reads the answers in the terms of one codebook."""

    def __init__(self, store: Store, book: Codebook) -> None:
        self._store = store
        self._book = book
        self._renames = store.renames()
        self._recalled = set(store.db.execute("SELECT unit, field, codebook FROM recalls"))
        self._questions: dict[tuple[int, int, str], Question] = {}
        self._values: dict[tuple[Question, str, str | None], tuple[JsonValue, JsonValue]] = {}

    def answers(self, after: int = 0) -> Iterator[Answer]:
        """Those past an id, in order."""
        rows = self._store.db.execute(
            "SELECT id, unit, reviewer, settles, codebook, renames, field, kind, value, note, source, created "
            "FROM gold WHERE id > ? ORDER BY id",
            (after,),
        ).fetchall()
        for id, unit, reviewer, settles, codebook, renames, field, kind, stored, *recorded in rows:
            question = self.question(codebook, renames, field)
            given, value = self._value(question, kind, stored)
            if (unit, field, codebook) in self._recalled and not question.is_present:
                value = None
            yield Answer(id, unit, reviewer, bool(settles), question, given, value, *recorded)

    def question(self, codebook: int, renames: int, field: str) -> Question:
        key = codebook, renames, field
        if key not in self._questions:
            self._questions[key] = self._traced(Asked(codebook, renames), field)
        return self._questions[key]

    def _traced(self, asked: Asked, asked_as: str) -> Question:
        book, since = self._store.version(asked.codebook), self._renames[asked.renames :]
        name, of_labels = asked_as, []
        for rename in since:
            name = rename.of_field(name)
            if rename.field == name:
                of_labels.append((rename.old, rename.new))
        earlier = book.fields[asked_as]
        change = Change(earlier, self._book.fields.get(name, earlier), of_labels)
        # If the codebook has been put back as it was before a merge, the answers are those from before it too.
        undone = (Change(earlier, change.present, of_labels[:kept]) for kept in reversed(range(len(of_labels))))
        if not change.same_choices:
            change = next((other for other in undone if other.same_choices), change)
        return Question(asked, asked_as, name, change, book, since, of_labels, self._book)

    def _value(self, question: Question, kind: str, stored: str | None) -> tuple[JsonValue, JsonValue]:
        key = question, kind, stored
        if key not in self._values:
            given = UNDECIDED if kind == "undecided" else json.loads(stored or "null")
            self._values[key] = given, None if given is None else question.change.carried(given)
        return self._values[key]
