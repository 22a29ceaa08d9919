"""Handing rows to several reviewers at once, and taking their answers. Nothing here reads a model's labels."""

import hashlib
import time
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np
from pydantic import JsonValue

from goldleaf.codebook import AROUND
from goldleaf.codebook.condition import filters_of
from goldleaf.errors import CodebookError, StudyError
from goldleaf.sampling import projected_margin, read_twice, review_order
from goldleaf.study.corpus import columns
from goldleaf.study.gold.log import append
from goldleaf.study.gold.standard import Gold
from goldleaf.study.sample import queues
from goldleaf.study.store import CODEBOOK, Store, now
from goldleaf.tables import UNDECIDED
from goldleaf.text.changes import word_changes

SOURCE = "review page"
SEED = "original_summary"
"""A context column of this name is what the text is an edit of, and is shown as the differences."""
HOLD_SECONDS = 150
"""A row that no open page has shown for this long goes to someone else, so that it leaves no gap in the queue."""


@dataclass(frozen=True)
class Submission:
    unit: int
    values: Mapping[str, JsonValue]
    codebook: str
    """The `Desk.version` that the reviewer saw."""
    note: str = ""
    seconds: float | None = None


class Desk:
    """Keeps the sample and who has answered what in memory, and looks only at what changed on disk."""

    def __init__(self, store: Store) -> None:
        self.store = store
        self._held: dict[str, tuple[int, float]] = {}
        self._state: object = None
        self.refresh()

    def refresh(self) -> None:
        written, db = (self.store.folder / CODEBOOK).stat(), self.store.db
        design = db.execute("SELECT id, target, design FROM queues WHERE active").fetchall()
        edits = db.execute("SELECT (SELECT count(*) FROM renames), count(*), total(unit) FROM recalls").fetchone()
        if (state := (written.st_mtime_ns, written.st_size, design, edits)) != self._state:
            self._load()
            self._state = state
        for unit in self.gold.update() & self._place.keys():
            self._readers[self._place[unit]] = min(len(self.gold.readers(unit, field)) for field in self._fields)

    def _load(self) -> None:
        store = Store(self.store.folder, self.store.db)
        drawn = queues.sampled(store)
        self.gold = Gold(store, store.codebook)
        self.store = store
        self.version = hashlib.sha256(store.meaning.encode()).hexdigest()[:16]
        self._fields = store.codebook.fields
        self._order = review_order(drawn)
        self._margin = projected_margin(drawn)
        self._place = {unit: at for at, unit in enumerate(self._order.tolist())}
        self._needed = 1 + np.isin(self._order, list(read_twice(drawn)))
        self._readers = np.zeros(len(self._order), dtype=np.intp)

    def progress(self) -> dict[str, Any]:
        """The margin is that projected for the target, and depends on no answer."""
        return {
            "read": int((self._readers > 0).sum()),
            "target": len(self._order),
            "second_readings": int((self._readers > 1)[self._needed > 1].sum()),
            "second_target": int((self._needed > 1).sum()),
            "margin": self._margin,
        }

    def next_row(self, reviewer: str) -> dict[str, Any] | None:
        """The first row that needs this reviewer and that enough others do not have before them."""
        others = [unit for name, (unit, until) in self._held.items() if name != reviewer and until > time.monotonic()]
        own = self._held.pop(reviewer, (None, 0))[0]
        first = [self._place[own]] if own in self._place else []
        for at in (*first, *np.flatnonzero(self._readers < self._needed)):
            unit = int(self._order[at])
            room = self._needed[at] - others.count(unit)
            readers = {field: self.gold.readers(unit, field) for field in self._fields}
            if asked := [field for field, names in readers.items() if reviewer not in names and len(names) < room]:
                insert = "INSERT OR IGNORE INTO assignments VALUES (NULL, ?, ?, ?)"
                self.store.db.execute(insert, (unit, reviewer, now()))
                self.hold(reviewer, unit)
                return self.row(unit, asked, reviewer)
        return None

    def hold(self, reviewer: str, unit: int | None) -> None:
        """The reviewer has this row before them, or has left."""
        if unit is None:
            self._held.pop(reviewer, None)
        else:
            self._held[reviewer] = unit, time.monotonic() + HOLD_SECONDS

    def row(self, unit: int, fields: list[str], reviewer: str | None) -> dict[str, Any]:
        """What the page shows. `reviewer` is None for an adjudicator."""
        ((key, text),) = columns.keys_and_texts(self.store, [unit])
        context = columns.context(self.store, unit)
        found = {"unit": unit, "id": key, "text": text or "", "fields": fields} | self._filters(unit, fields, reviewer)
        if self.store.codebook.neighbours:
            found["around"] = [context.pop(name) for name in AROUND]
        if SEED in context:
            found["edit"] = word_changes(context.pop(SEED), text or "")
        return found | {"context": list(context.items())}

    def _filters(self, unit: int, fields: list[str], reviewer: str | None) -> dict[str, Any]:
        """The conditions that turn on an answer on this page, and the other answers that they need."""
        conditions = self.store.codebook.conditions
        live = {name: conditions[name] for name in fields if name in conditions}
        live = {name: condition for name, condition in live.items() if set(filters_of(condition)) & set(fields)}
        needed = {name for condition in live.values() for name in filters_of(condition)} - set(fields)
        seen = self.gold.as_seen_by(reviewer, unit)
        given = [
            name for name in needed if seen.get(name) is not None and not self._fields[name].is_skipped(seen[name])
        ]
        return {
            "conditions": {name: asdict(condition) for name, condition in live.items()},
            "known": {name: self.for_widget(name, seen[name]) for name in given},
        }

    def for_widget(self, field: str, value: JsonValue) -> JsonValue:
        kind = self._fields[field]
        return kind.typed(value) if kind.widget in ("one", "correction") else value

    def record(self, reviewer: str, submission: Submission, *, settles: bool = False) -> None:
        """All of it is on disk when this returns, or none."""
        unit = submission.unit
        if submission.codebook != self.version:
            raise StudyError("The codebook has been edited, so this answer was not saved; reload the page.")
        asked = unit in self._place or (unit < self.store.size and self._was_given(unit, reviewer, settles))
        if not asked or not submission.values or not submission.values.keys() <= self._fields.keys():
            raise StudyError("That is not a row and a question of the sample; reload the page.")
        values = self._parsed(submission)
        with self.store.change():
            self.refresh()
            readings = self.gold.readings.get(unit, {})
            if settles and any(readings[name].settled for name in values if name in readings):
                raise StudyError('Someone else has just settled this row; choose "Leave for later" to go on.')
            labels = [(unit, name, value) for name, value in values.items()]
            notes = {unit: submission.note}
            append(self.store, labels, reviewer, SOURCE, settles=settles, notes=notes, seconds=submission.seconds)
        self.hold(reviewer, None)
        self.refresh()

    def _parsed(self, submission: Submission) -> dict[str, JsonValue]:
        ((_, text),) = columns.keys_and_texts(self.store, [submission.unit])
        values = {}
        for name, value in submission.values.items():
            try:
                if value is None:
                    raise CodebookError("is missing")
                if not self._fields[name].is_skipped(value):
                    values[name] = value if value == UNDECIDED else self._fields[name].parse(value, text or "")
            except CodebookError as error:
                raise CodebookError(f"The answer for {name} {error}.") from None
        return values

    def _was_given(self, unit: int, reviewer: str, settles: bool) -> bool:
        """Whether a row outside the present sample was handed out under an earlier one, or has labels to settle."""
        if settles:
            return unit in self.gold.readings
        return bool(self.store.value("SELECT 1 FROM assignments WHERE unit = ? AND reviewer = ?", unit, reviewer))

    def undo(self, reviewer: str, *, settles: bool = False) -> dict[str, Any]:
        """Withdraw the reviewer's last answer on this page, and return its row with what was answered."""
        with self.store.change():
            self.refresh()
            own = [
                answer
                for field in self._fields
                for _, readings in self.gold.of_field(field)
                for answer in readings.standing
                if (answer.reviewer, answer.settles, answer.source, answer.stale) == (reviewer, settles, SOURCE, False)
            ]
            if not own:
                raise StudyError("There is nothing to undo.")
            last = max(own, key=lambda answer: answer.id)
            values = {answer.question.field: answer.value for answer in own if answer.unit == last.unit}
            append(self.store, [(last.unit, field, None) for field in values], reviewer, SOURCE, settles=settles)
        self.refresh()
        self.hold(reviewer, None if settles else last.unit)
        # A follow-up that was skipped is asked if the filter is now answered otherwise.
        book = self.store.codebook
        following = [name for name in book.conditions if not settles and values.keys() & book.with_filters([name])]
        fields = [name for name in self._fields if name in values or name in following]
        shown = {name: self.for_widget(name, value) for name, value in values.items()}
        return self.row(last.unit, fields, None if settles else reviewer) | {"values": shown, "note": last.note or ""}
