"""Handing rows to several reviewers at once, and taking their answers. Nothing here reads a model's labels."""

import hashlib
import time
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from pydantic import JsonValue

from goldleaf.codebook import AROUND
from goldleaf.errors import CodebookError, StudyError
from goldleaf.sampling import projected_margin, read_twice, review_order
from goldleaf.study.corpus import columns
from goldleaf.study.export import queue as sheets
from goldleaf.study.gold import log as gold
from goldleaf.study.store import CODEBOOK, Store, now
from goldleaf.tables import UNDECIDED
from goldleaf.text.changes import word_changes

SOURCE = "review page"
SEED = "original_summary"
"""A context column of this name is what the text is an edit of, and is shown as the differences."""
HOLD_SECONDS = 150
"""A row that no open page has shown for this long goes to someone else, so that it leaves no gap in the queue."""
MAX_NOTE = 10_000


@dataclass(frozen=True)
class Answer:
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
        self._seen = 0
        self.refresh()

    def refresh(self) -> None:
        written = (self.store.folder / CODEBOOK).stat()
        queues = self.store.db.execute("SELECT id, target, design FROM queues WHERE active").fetchall()
        if (state := (written.st_mtime_ns, written.st_size, queues)) != self._state:
            self._load()
            self._state = state
        latest = self.store.value("SELECT coalesce(max(id), 0) FROM gold")
        for field, given in self._given.items():
            for unit, reviewer, settles, value, _ in gold.history(self.store, field, after=self._seen):
                if not settles and unit in self._place:
                    (set.discard if value is None else set.add)(given.setdefault(unit, set()), reviewer)
                    readers = min(len(each.get(unit, ())) for each in self._given.values())
                    self._readers[self._place[unit]] = readers
        self._seen = latest

    def _load(self) -> None:
        self.store = Store(self.store.folder, self.store.db)
        self.version = hashlib.sha256(self.store.meaning.encode()).hexdigest()[:16]
        drawn = sheets.sampled(self.store)
        self._order, self._margin = review_order(drawn), projected_margin(drawn)
        self._place = {unit: at for at, unit in enumerate(self._order.tolist())}
        self._needed = 1 + np.isin(self._order, list(read_twice(drawn)))
        self._readers = np.zeros(len(self._order), dtype=np.intp)
        self._given: dict[str, dict[int, set[str]]] = {field: {} for field in self.store.codebook.fields}
        self._seen = 0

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
            readers = {field: given.get(unit, ()) for field, given in self._given.items()}
            if asked := [field for field, names in readers.items() if reviewer not in names and len(names) < room]:
                self.store.db.execute(
                    "INSERT OR IGNORE INTO assignments VALUES (NULL, ?, ?, ?)", (unit, reviewer, now())
                )
                self.hold(reviewer, unit)
                return self.row(unit, asked)
        return None

    def hold(self, reviewer: str, unit: int | None) -> None:
        """The reviewer has this row before them, or has left."""
        if unit is None:
            self._held.pop(reviewer, None)
        else:
            self._held[reviewer] = unit, time.monotonic() + HOLD_SECONDS

    def row(self, unit: int, fields: list[str]) -> dict[str, Any]:
        ((key, text),) = columns.keys_and_texts(self.store, [unit])
        context = columns.context(self.store, unit)
        found = {"unit": unit, "id": key, "text": text or "", "fields": fields}
        if self.store.codebook.neighbours:
            found["around"] = [context.pop(name) for name in AROUND]
        if SEED in context:
            found["edit"] = word_changes(context.pop(SEED), text or "")
        return found | {"context": list(context.items())}

    def record(self, reviewer: str, answer: Answer, *, settles: bool = False) -> None:
        """All of the answer is on disk when this returns, or none."""
        if answer.codebook != self.version:
            raise StudyError("The codebook has been edited, so this answer was not saved; reload the page.")
        asked = answer.unit in self._place or (
            answer.unit < self.store.size and self._was_given(answer.unit, reviewer, settles)
        )
        if not asked or not answer.values or not answer.values.keys() <= self._given.keys():
            raise StudyError("That is not a row and a question of the sample; reload the page.")
        if len(answer.note) > MAX_NOTE:
            raise StudyError(f"A note may be up to {MAX_NOTE:,} characters long; shorten it.")
        ((_, text),), labels = columns.keys_and_texts(self.store, [answer.unit]), []
        for name, value in answer.values.items():
            try:
                if value is None:
                    raise CodebookError("is missing")
                parsed = value if value == UNDECIDED else self.store.codebook.fields[name].parse(value, text or "")
            except CodebookError as error:
                raise CodebookError(f"The answer for {name} {error}.") from None
            labels.append((answer.unit, name, parsed))
        with self.store.change():
            if settles and any(answer.unit in gold.settled(self.store, name) for name in answer.values):
                raise StudyError('Someone else has just settled this row; choose "Leave for later" to go on.')
            note = answer.note.strip().encode(errors="replace").decode() or None
            gold.append(self.store, labels, reviewer, SOURCE, settles=settles, note=note, seconds=answer.seconds)
        self.hold(reviewer, None)
        self.refresh()

    def _was_given(self, unit: int, reviewer: str, settles: bool) -> bool:
        """Whether a row outside the present sample was handed out under an earlier one, or has labels to settle."""
        if settles:
            return bool(self.store.value("SELECT 1 FROM gold WHERE unit = ?", unit))
        return bool(self.store.value("SELECT 1 FROM assignments WHERE unit = ? AND reviewer = ?", unit, reviewer))

    def undo(self, reviewer: str, *, settles: bool = False) -> dict[str, Any]:
        """Withdraw the reviewer's last answer on this page, and return its row with what was answered."""
        latest = (
            "SELECT unit, field, note FROM gold AS own WHERE reviewer = ?1 AND settles = ?2 AND source = ?3 "
            "AND kind != 'withdrawn' AND NOT EXISTS (SELECT 1 FROM gold WHERE field = own.field AND unit = own.unit "
            "AND settles = ?2 AND (?2 OR reviewer = ?1) AND id > own.id) ORDER BY id DESC LIMIT ?4"
        )
        with self.store.change():
            rows = self.store.db.execute(latest, (reviewer, settles, SOURCE, len(self._given))).fetchall()
            rows = [row for row in rows if row[0] == rows[0][0] and row[1] in self._given]
            if not rows:
                raise StudyError("There is nothing to undo.")
            unit, _, note = rows[0]
            fields = [field for field in self._given if field in [row[1] for row in rows]]
            before = {field: gold.latest(self.store, field, unit, reviewer, settles) for field in fields}
            kinds = self.store.codebook.fields
            before |= {
                name: kinds[name].typed(value)
                for name, value in before.items()
                if kinds[name].widget in ("one", "correction")
            }
            gold.append(self.store, [(unit, field, None) for field in fields], reviewer, SOURCE, settles=settles)
        self.refresh()
        self.hold(reviewer, None if settles else unit)
        return self.row(unit, fields) | {"values": before, "note": note or ""}
