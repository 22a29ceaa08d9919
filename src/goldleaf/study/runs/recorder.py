"""Writing a run's outcomes, so that it can be stopped and resumed at any moment."""

import json
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import numpy as np
from filelock import FileLock, Timeout

from goldleaf.arrays import BoolArray
from goldleaf.errors import ModelError, StudyError
from goldleaf.labeling import Job, Outcome, ReplyStore
from goldleaf.study.store import Store, now


@dataclass(frozen=True)
class Making:
    """What a run is, whether a model labels or a detector checks."""

    name: str
    fingerprint: str
    model: str
    prompt: str
    settings: dict[str, Any]
    fields: Sequence[str]
    codebook: str | None = None
    """Its own codebook's text."""
    examples: Sequence[str] = ()
    shaped_by: Sequence[int] = ()
    """The units whose gold the model was trained on."""


@contextmanager
def only_labeller(store: Store) -> Iterator[None]:
    try:
        with FileLock(store.folder / ".label.lock", blocking=False):
            yield
    except Timeout:
        raise StudyError(
            f"Another process is labelling {store.folder}; wait, so that no reply is bought twice."
        ) from None


def settled(store: Store, making: Making, retried: Sequence[str]) -> BoolArray:
    """The units that have an outcome in this run, other than those with a status that is retried."""
    known = store.value("SELECT id FROM runs WHERE name = ? AND fingerprint = ?", making.name, making.fingerprint)
    query = "SELECT unit FROM outcomes WHERE run = ? AND status NOT IN (SELECT value FROM json_each(?))"
    found = np.zeros(store.size, dtype=bool)
    found[np.fromiter((unit for (unit,) in store.db.execute(query, (known, json.dumps(retried)))), dtype=np.intp)] = (
        True
    )
    return found


def record_spending(store: Store, making: Making, jobs: Iterable[Job]) -> None:
    replies, used, versions = ReplyStore(store.db), np.zeros(3), set[str]()
    for job in jobs:
        tokens = replies.billed_tokens(job.asking, job.votes)
        used += *tokens, np.nan if job.billed is None else job.billed.of(*tokens)
        versions.update(replies.versions(job.asking))
    query = "INSERT OR REPLACE INTO spending SELECT id, ?, ?, ?, ? FROM runs WHERE name = ? AND fingerprint = ?"
    store.db.execute(
        query, (*used.tolist(), json.dumps(sorted(versions)), making.name, making.fingerprint)
    )  # NaN is NULL


class Recorder:
    """Writes outcomes in batches. Those lost to a kill are made again from the stored replies, at no cost."""

    def __init__(self, store: Store, making: Making, done: int, progress: Callable[[int, int], None]) -> None:
        self._store, self._making, self._progress = store, making, progress
        self._key = (making.name, making.fingerprint)
        self._done, self._total = done, store.size
        self._outcomes: list[tuple[int, Outcome]] = []
        self._due = 0.0
        self._run: int | None = None
        # A mistyped address must not put a run of failures in the place of a good one.
        self._may_write = not store.value(
            "SELECT 1 FROM runs WHERE name = ? AND current AND fingerprint != ?", *self._key
        )
        progress(done, self._total)

    def add(self, unit: int, outcome: Outcome) -> None:
        self._outcomes.append((unit, outcome))
        self._may_write |= outcome.status not in ("empty", "no_source", "error")
        self._done += 1
        if time.monotonic() > self._due:
            self.write()

    def write(self) -> None:
        self._due = time.monotonic() + 0.2
        self._progress(self._done, self._total)
        if not (self._may_write and self._outcomes):
            return
        outcomes, self._outcomes, db = self._outcomes, [], self._store.db
        with self._store.change():
            run = self._run = self._run or self._make_current()
            rows = [(run, unit, outcome.status, outcome.detail) for unit, outcome in outcomes]
            db.executemany("INSERT OR REPLACE INTO outcomes VALUES (?, ?, ?, ?)", rows)
            failed = [unit for unit, outcome in outcomes if not outcome.answers]
            stale = [(run, field, unit) for unit in failed for field in self._making.fields]
            db.executemany("DELETE FROM labels WHERE run = ? AND field = ? AND unit = ?", stale)
            db.executemany(
                "INSERT OR REPLACE INTO labels VALUES (?, ?, ?, ?, ?, ?, ?)",
                [
                    (
                        run,
                        field,
                        unit,
                        json.dumps(each.value),
                        each.confidence,
                        _json(each.probabilities),
                        _json(each.extra),
                    )
                    for unit, outcome in outcomes
                    for field, each in outcome.answers.items()
                ],
            )

    def finish(self) -> None:
        if reason := next((outcome.detail for _, outcome in self._outcomes if outcome.status == "error"), None):
            raise ModelError(f"No row could be labelled ({reason}), so the earlier run {self._making.name} is kept.")
        self._may_write = True
        self.write()
        with self._store.change():
            self._run = self._run or self._make_current()

    def _make_current(self) -> int:
        """Let the name mean this run. An earlier run of that name keeps its labels, out of sight."""
        store, making = self._store, self._making
        settings, version = json.dumps(making.settings, default=str), store.codebook_version(making.codebook)
        row = (*self._key, making.model, version, making.prompt, settings, now())
        new = store.db.execute("INSERT OR IGNORE INTO runs VALUES (NULL, ?, ?, 0, ?, ?, ?, ?, ?)", row).rowcount
        store.db.execute(
            "UPDATE runs SET current = NOT current WHERE name = ? AND current != (fingerprint = ?)", self._key
        )
        run = int(store.value("SELECT id FROM runs WHERE name = ? AND fingerprint = ?", *self._key))
        # An edit that changes no prompt, such as an example that this run does not show, leaves the run as good as new.
        update = "UPDATE runs SET codebook = ?1, settings = ?2 WHERE id = ?3 AND (codebook != ?1 OR settings != ?2)"
        store.db.execute(update, (version, settings, run))
        if new and making.examples:
            examples = json.dumps([text.strip() for text in making.examples])
            store.db.execute(
                "INSERT INTO uses SELECT unit, 'example', ?, NULL, ? FROM texts WHERE name = 'text' "
                "AND trim(text, ' ' || char(9, 10, 13)) IN (SELECT value FROM json_each(?))",
                (run, now(), examples),
            )
        store.db.execute(
            "INSERT INTO uses SELECT value, 'training', ?1, NULL, ?2 FROM json_each(?3) "
            "WHERE value NOT IN (SELECT unit FROM uses WHERE run = ?1)",
            (run, now(), json.dumps(list(making.shaped_by))),
        )
        return run


def _json(value: object) -> str | None:
    return json.dumps(value) if value else None
