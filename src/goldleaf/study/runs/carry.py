"""Carrying runs along when a field or a label is renamed, and continuing them afterwards.

A run is copied under the new names and stays as it was under the old, so that going back loses nothing.
"""

import hashlib
import json
from dataclasses import replace
from functools import lru_cache
from typing import Any

from goldleaf.codebook import Change, Codebook, Rename
from goldleaf.codebook.renaming import carried_along
from goldleaf.labeling import Job
from goldleaf.labeling.job import PASSAGES
from goldleaf.study.runs import outputs
from goldleaf.study.runs.run import Run, State, versions
from goldleaf.study.store import Store


def carry_runs(store: Store, rename: Rename) -> list[Run]:
    """Returns the runs that had such labels."""
    carried = []
    for run in versions(store, dropped_too=True):
        if not rename.touches(run.codebook) or (book := carried_along(run.codebook, [rename])) is None:
            continue
        copy = _copy(store, run, book, rename)
        _copy_labels(store, run, copy, book, rename)
        _reopen_follow_ups(store, copy, book, rename)
        carried.append(run)
    return [run for run in carried if (rename.field or rename.old) in run.made]


def _copy(store: Store, run: Run, book: Codebook, rename: Rename) -> int:
    settings = dict(run.settings)
    if "field" in settings:
        settings["field"] = list(map(rename.of_field, settings["field"]))
    fingerprint = hashlib.sha256(f"{run.fingerprint} {len(store.renames())}".encode()).hexdigest()
    copy: int = store.value(
        "INSERT INTO runs "
        "(name, fingerprint, current, model, codebook, prompt, settings, started, state, origin, trial) "
        "SELECT name, ?, current, model, ?, prompt, ?, started, state, ?, trial FROM runs WHERE id = ? RETURNING id",
        fingerprint,
        store.record_version(book),
        json.dumps(settings),
        run.origin,
        run.id,
    )
    store.db.execute("UPDATE runs SET current = 0, state = ? WHERE id = ?", (State.CARRIED, run.id))
    store.db.execute("INSERT INTO outcomes SELECT ?, unit, status, detail FROM outcomes WHERE run = ?", (copy, run.id))
    store.db.execute("INSERT INTO uses SELECT unit, use, ?, detail, created FROM uses WHERE run = ?", (copy, run.id))
    return copy


def _copy_labels(store: Store, run: Run, copy: int, book: Codebook, rename: Rename) -> None:
    for field in run.made:
        source = "FROM labels WHERE run = ? AND field = ?"
        if field != rename.field:
            insert = f"INSERT INTO labels SELECT ?, ?, unit, value, confidence, probabilities, extra {source}"
            store.db.execute(insert, (copy, rename.of_field(field), run.id, field))
            continue
        relabel = _Relabelling(Change(run.codebook.fields[field], book.fields[field], [(rename.old, rename.new)]))
        last = -1
        while rows := store.db.execute(
            f"SELECT unit, value, confidence, probabilities, extra {source} AND unit > ? ORDER BY unit LIMIT 50000",
            (run.id, field, last),
        ).fetchall():
            changed = [(copy, field, unit, *relabel.row(*stored)) for unit, *stored in rows]
            store.db.executemany("INSERT INTO labels VALUES (?, ?, ?, ?, ?, ?, ?)", changed)
            last = rows[-1][0]


def _reopen_follow_ups(store: Store, copy: int, book: Codebook, rename: Rename) -> None:
    """A merge can widen a filter. The rows that it now takes in were never asked its follow-up, and become pending."""
    for field in (field for field in book.conditions if rename.field in book.with_filters([field])[:-1]):
        run = next(version for version in versions(store, dropped_too=True) if version.id == copy)
        names = book.with_filters([field])
        if not set(names) <= set(run.made):
            continue
        labels = {name: outputs.stored_labels(store, run, name)[0] for name in names}
        skipped = (unit for unit, value in enumerate(labels[field]) if book.fields[field].is_skipped(value))
        opened = [unit for unit in skipped if book.applies(field, {name: labels[name][unit] for name in names})]
        outputs.forget(store, run, opened)


class _Relabelling:
    def __init__(self, change: Change) -> None:
        self._change = change
        self.row = lru_cache(4096)(self._row)

    def _row(
        self, stored: str, confidence: float | None, probabilities: str | None, extra: str | None
    ) -> tuple[str, float | None, str | None, str | None]:
        earlier = json.loads(stored)
        value = self._value(earlier)
        if probabilities is not None:
            before = json.loads(probabilities)
            chances = self._chances(before)
            probabilities = json.dumps(chances)
            if self._change.present.widget == "one" and confidence and earlier is not None:
                # A merged label is as likely as its parts together.
                was = before.get(self._change.earlier.typed(earlier))
                confidence = (
                    min(confidence * chances[self._change.present.typed(value)] / was, 1.0) if was else confidence
                )
        if extra is not None and "votes" in (details := json.loads(extra)):
            extra = json.dumps(details | {"votes": list(map(self._value, details["votes"]))})
        return json.dumps(value), confidence, probabilities, extra

    def _value(self, value: Any) -> Any:
        return value if value is None or self._change.earlier.is_skipped(value) else self._change.translated(value)

    def _chances(self, before: dict[str, float]) -> dict[str, float]:
        """Exclusive labels' chances add up. Either of two tags is at least as likely as the likelier one."""
        chances: dict[str, float] = {}
        for label, chance in before.items():
            name = self._change.names.get(label, label)
            other = chances.get(name, 0.0)
            chances[name] = other + chance if self._change.present.widget == "one" else max(other, chance)
        return chances


def continued(store: Store, job: Job, book: Codebook) -> Run | None:
    """The carried run that a job continues: the one that this very job made, before its codebook got these names."""
    for run in versions(store, dropped_too=True):
        if run.stem != job.name or run.origin == run.id or run.codebook.as_dict() != book.as_dict():
            continue
        fingerprint, version = store.db.execute(
            "SELECT fingerprint, codebook FROM runs WHERE id = ?", (run.origin,)
        ).fetchone()
        asked = store.version(version)
        if job.retrieve is not None:
            asked = replace(asked, context=(*asked.context, PASSAGES))
        if replace(job, codebook=asked).fingerprint == fingerprint:
            return run
    return None
