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
from goldleaf.codebook import Codebook
from goldleaf.errors import ModelError, StudyError
from goldleaf.labeling import Job, Outcome, ReplyStore
from goldleaf.study.runs import outputs
from goldleaf.study.runs.listing import make_current
from goldleaf.study.runs.run import Run, holder_of, versions
from goldleaf.study.store import Store, now

WRITE_SECONDS, FLUSH_SECONDS = 0.2, 5


@dataclass(frozen=True, kw_only=True)
class RunSpec:
    """What a run is, whether a model labels or a detector checks."""

    name: str
    fingerprint: str
    model: str
    prompt: str
    settings: dict[str, Any]
    fields: Sequence[str]
    codebook: tuple[Codebook, str] | None = None
    """Its own, with that one's text."""
    shaped_by: Sequence[int] = ()
    """The units whose gold the model was trained on."""
    trial: bool = False


@contextmanager
def only_labeller(store: Store) -> Iterator[None]:
    store.require_writable()
    try:
        with FileLock(store.folder / ".label.lock", blocking=False):
            yield
    except Timeout:
        raise StudyError(
            f"Another process is labelling {store.folder}; wait, so that no reply is bought twice."
        ) from None


def settled(store: Store, spec: RunSpec, retried: Sequence[str]) -> BoolArray:
    """The units that have an outcome in this run, other than those with a status that is retried."""
    query = "SELECT unit FROM outcomes WHERE run = ? AND status NOT IN (SELECT value FROM json_each(?))"
    rows = store.db.execute(query, (_id_of(store, spec), json.dumps(retried)))
    found = np.zeros(store.size, dtype=bool)
    found[np.fromiter((unit for (unit,) in rows), dtype=np.intp)] = True
    return found


def _id_of(store: Store, spec: RunSpec) -> Any:
    return store.value("SELECT id FROM runs WHERE name = ? AND fingerprint = ?", spec.name, spec.fingerprint)


def record_spending(store: Store, spec: RunSpec, jobs: Iterable[Job]) -> None:
    replies, used, served_as = ReplyStore(store.db), np.zeros(3), set[str]()
    for job in jobs:
        tokens = replies.billed_tokens(job.asking, job.votes)
        used += *tokens, np.nan if job.billed is None else job.billed.of(*tokens)  # SQLite stores NaN as NULL
        served_as.update(replies.versions(job.asking))
    query = "INSERT OR REPLACE INTO spending SELECT id, ?, ?, ?, ? FROM runs WHERE id = ?"
    store.db.execute(query, (*used.tolist(), json.dumps(sorted(served_as)), _id_of(store, spec)))


class Recorder:
    """Writes outcomes in batches. Those lost to a kill are made again from the stored replies, at no cost.

    An earlier version keeps the run's name until this one is as full, so a trial or a failure displaces nothing.
    """

    def __init__(
        self, store: Store, spec: RunSpec, done: int, total: int, progress: Callable[[int, int], None]
    ) -> None:
        self._store = store
        self._spec = spec
        self._progress = progress
        self._done = done
        self._total = total
        self._outcomes: list[tuple[int, Outcome]] = []
        self._write_due = 0.0
        self._flush_due = time.monotonic() + FLUSH_SECONDS
        self._run: int | None = None
        self._holder = holder_of(store, spec.name)
        if self._holder is not None and self._holder.fingerprint == spec.fingerprint:
            self._holder = None
        self._held = {} if self._holder is None else outputs.status_counts(store, self._holder)
        self._reached = 0 if self._holder is None else outputs.reached(store, self._holder)
        # A mistyped address must not leave a version that holds nothing but failures.
        self._may_write = self._holder is None
        progress(done, total)

    def add(self, unit: int, outcome: Outcome) -> None:
        self._outcomes.append((unit, outcome))
        self._may_write |= outcome.status not in ("empty", "no_source", "error")
        self._done += 1
        if time.monotonic() > self._write_due:
            self.write()

    def write(self) -> None:
        self._write_due = time.monotonic() + WRITE_SECONDS
        self._progress(self._done, self._total)
        if not (self._may_write and self._outcomes):
            return
        outcomes, self._outcomes = self._outcomes, []
        if flush := time.monotonic() > self._flush_due:
            self._flush_due = time.monotonic() + FLUSH_SECONDS
        with self._store.change(flush=flush):
            self._run = self._run or self._begin()
            _insert(self._store, self._run, self._spec.fields, outcomes)
            if self._holder is not None and (self._holder.trial or self._done >= self._reached):
                self._take_name_if_as_full(self._run)

    def finish(self) -> Run:
        if reason := next((outcome.detail for _, outcome in self._outcomes if outcome.status == "error"), None):
            raise ModelError(f"No row could be labelled ({reason}), so the earlier run {self._spec.name} is kept.")
        self._may_write = True
        self.write()
        with self._store.change():
            self._run = self._run or self._begin()
            self._take_name_if_as_full(self._run)
        return next(run for run in versions(self._store) if run.id == self._run)

    def _take_name_if_as_full(self, run: int) -> None:
        """It must have reached as many rows, unless the holder is a trial, and have labelled half as large a share."""
        if self._holder is None:
            return
        query = "SELECT count(*), total(status = 'ok') FROM outcomes WHERE run = ?"
        reached, labelled = self._store.db.execute(query, (run,)).fetchone()
        as_far = reached >= self._reached or (self._holder.trial and reached > 0)
        if as_far and 2 * labelled * self._reached >= self._held["ok"] * reached:
            make_current(self._store, run)
            self._holder = None

    def _begin(self) -> int:
        store, spec = self._store, self._spec
        settings = json.dumps(spec.settings, default=str)
        version = store.record_version(*spec.codebook or ())
        store.db.execute(
            "INSERT OR IGNORE INTO runs "
            "(name, fingerprint, current, model, codebook, prompt, settings, started, trial) "
            "VALUES (?, ?, 0, ?, ?, ?, ?, ?, ?)",
            (spec.name, spec.fingerprint, spec.model, version, spec.prompt, settings, now(), spec.trial),
        )
        run = int(_id_of(store, spec))
        # An edit that changes no prompt, such as an example that this run does not show, leaves the run as good as new.
        store.db.execute(
            "UPDATE runs SET codebook = ?1, settings = ?2, trial = trial AND ?3, state = 'kept' "
            "WHERE id = ?4 AND (codebook, settings, trial, state) != (?1, ?2, trial AND ?3, 'kept')",
            (version, settings, spec.trial, run),
        )
        # The names are back as they were, so the copies that a rename made give way.
        store.db.execute("UPDATE runs SET state = 'carried', current = 0 WHERE origin = ?", (run,))
        if not store.value("SELECT 1 FROM runs WHERE name = ? AND current", spec.name):
            make_current(store, run)
        store.db.execute(
            "INSERT INTO uses SELECT value, 'training', ?1, NULL, ?2 FROM json_each(?3) "
            "WHERE value NOT IN (SELECT unit FROM uses WHERE run = ?1)",
            (run, now(), json.dumps(list(spec.shaped_by))),
        )
        return run


def _insert(store: Store, run: int, fields: Sequence[str], outcomes: list[tuple[int, Outcome]]) -> None:
    statuses = [(run, unit, outcome.status, outcome.detail) for unit, outcome in outcomes]
    store.db.executemany("INSERT OR REPLACE INTO outcomes VALUES (?, ?, ?, ?)", statuses)
    failed = [(run, field, unit) for unit, outcome in outcomes if not outcome.answers for field in fields]
    store.db.executemany("DELETE FROM labels WHERE run = ? AND field = ? AND unit = ?", failed)
    labels = [
        (
            run,
            field,
            unit,
            json.dumps(answer.value),
            answer.confidence,
            *map(_json, (answer.probabilities, answer.extra)),
        )
        for unit, outcome in outcomes
        for field, answer in outcome.answers.items()
    ]
    store.db.executemany("INSERT OR REPLACE INTO labels VALUES (?, ?, ?, ?, ?, ?, ?)", labels)


def _json(value: object) -> str | None:
    return json.dumps(value) if value else None
