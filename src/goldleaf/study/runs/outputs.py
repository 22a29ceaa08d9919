"""What a run gave: each unit's status and labels, and whatever was kept with them."""

import json
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache, partial
from sys import intern
from typing import Any, Literal

import numpy as np
import pandas as pd

from goldleaf.arrays import FloatArray
from goldleaf.codebook import Change
from goldleaf.errors import counted
from goldleaf.labeling import PENDING, RETRIED_ON_REQUEST
from goldleaf.study.runs.run import Run
from goldleaf.study.store import Store


def status_counts(store: Store, run: Run) -> dict[str, int]:
    def count() -> dict[str, int]:
        query = "SELECT status, count(*) FROM outcomes WHERE run = ? AND status != 'ok' GROUP BY 1"
        failed = dict(store.db.execute(query, (run.id,)))
        pending = store.size - reached(store, run)
        counts = {"ok": reached(store, run) - sum(failed.values()), **failed}
        return counts | ({PENDING: pending} if pending else {})

    return store.remembered((status_counts, run.id), count)


def reached(store: Store, run: Run) -> int:
    """How many rows have an outcome."""
    query = "SELECT count(*) FROM outcomes WHERE run = ?"
    return store.remembered((reached, run.id), lambda: int(store.value(query, run.id)))


def statuses_of(store: Store, run: Run, units: Sequence[int]) -> list[str]:
    query = "SELECT unit, status FROM outcomes WHERE run = ? AND unit IN (SELECT value FROM json_each(?))"
    found = dict(store.db.execute(query, (run.id, json.dumps(list(units)))))
    return [found.get(unit, PENDING) for unit in units]


def forget(store: Store, run: Run, units: Sequence[int]) -> int:
    """Make these units pending again, and say how many were not. Their replies stay."""
    some, given = "run = ? AND unit IN (SELECT value FROM json_each(?))", (run.id, json.dumps(list(units)))
    for field in run.made:
        store.db.execute(f"DELETE FROM labels WHERE {some} AND field = ?", (*given, field))
    return store.db.execute(f"DELETE FROM outcomes WHERE {some}", given).rowcount


def _within(store: Store, units: range | None) -> tuple[int, int]:
    return (0, store.size) if units is None else (units.start, units.stop)


def statuses(store: Store, run: Run, units: range | None = None) -> list[str]:
    start, stop = _within(store, units)
    found, query = (
        [PENDING] * (stop - start),
        "SELECT unit, status FROM outcomes WHERE run = ? AND unit >= ? AND unit < ?",
    )
    for unit, status in store.db.execute(query, (run.id, start, stop)):
        found[unit - start] = intern(status)
    return found


_LABELS = "FROM labels WHERE run = ? AND field = ? AND unit >= ? AND unit < ?"


def labels(store: Store, run: Run, field: str, units: range | None = None) -> tuple[list[Any], FloatArray]:
    """Each unit's value in the present codebook's terms, or None, and its confidence."""
    values, confidence = stored_labels(store, run, field, units)
    change = run.changes[field]
    if change.earlier.model_dump() != change.present.model_dump():
        values = _mapped(values, partial(_in_present_terms, change))
    filters = store.codebook.with_filters([field])[:-1]
    if not filters or not set(filters) <= set(run.fields):
        return values, confidence
    # The filter may have been added or edited since, so it is applied to the run's own answers again.
    names = [*filters, field]
    rows = zip(*(labels(store, run, name, units)[0] for name in filters), values, strict=True)
    return _mapped(rows, lambda row: store.codebook.with_skips(dict(zip(names, row, strict=True)))[field]), confidence


def _in_present_terms(change: Change, value: Any) -> Any:
    if change.earlier.is_skipped(value):
        return value if change.present.when else None
    return None if value is None else change.translated(value)


def _mapped(values: Iterable[Any], function: Callable[[Any], Any]) -> list[Any]:
    """A corpus has few different labels, so each is worked out once."""
    known: dict[str, Any] = {}
    return [known[key] if (key := repr(value)) in known else known.setdefault(key, function(value)) for value in values]


def stored_labels(store: Store, run: Run, field: str, units: range | None = None) -> tuple[list[Any], FloatArray]:
    """The same, as the run gave them."""
    start, stop = _within(store, units)
    values, sure, parse = [None] * (stop - start), [None] * (stop - start), lru_cache(4096)(json.loads)
    for unit, value, confidence in store.db.execute(
        f"SELECT unit, value, confidence {_LABELS}", (run.id, field, start, stop)
    ):
        values[unit - start], sure[unit - start] = parse(value), confidence
    return values, np.array(sure, dtype=float)


def confidences(store: Store, run: Run, field: str) -> FloatArray:
    rows = store.db.execute(
        f"SELECT unit, confidence {_LABELS} AND confidence NOT NULL", (run.id, field, 0, store.size)
    )
    known, found = np.fromiter(rows, dtype=[("unit", np.intp), ("value", float)]), np.full(store.size, np.nan)
    found[known["unit"]] = known["value"]
    return found


Detail = Literal["probabilities", "extra"]


def details(store: Store, run: Run, field: str, kind: Detail, units: range | None = None) -> pd.DataFrame:
    """A column for each label's probability; or for each other thing that was kept with the labels."""
    ends, query = _within(store, units), f"SELECT unit, {kind} {_LABELS} AND {kind} NOT NULL"
    found = {unit: json.loads(each) for unit, each in store.db.execute(query, (run.id, field, *ends))}
    return pd.DataFrame(list(found.values()), index=list(found)).reindex(range(*ends))


def detail_names(store: Store, run: Run, field: str, kind: Detail) -> list[str]:
    query = f"SELECT DISTINCT each.key FROM labels, json_each(labels.{kind}) AS each WHERE run = ? AND field = ?"
    return [name for (name,) in store.db.execute(f"{query} AND {kind} NOT NULL", (run.id, field))]


def stated(store: Store, run: Run, field: str, name: str) -> FloatArray:
    """One number that was kept with each label, such as the model's stated confidence."""
    query = f"SELECT unit, json_extract(extra, '$.' || ?) {_LABELS} AND extra NOT NULL"
    found = np.full(store.size, np.nan)
    for unit, value in store.db.execute(query, (name, run.id, field, 0, store.size)):
        found[unit] = np.nan if value is None else value
    return found


def extra(store: Store, run: int, field: str, unit: int) -> dict[str, Any]:
    """Whatever was kept with one label."""
    query = "SELECT extra FROM labels WHERE run = ? AND field = ? AND unit = ?"
    return dict(json.loads(store.value(query, run, field, unit) or "{}"))


def first_labels(store: Store, run: Run, most: int = 20) -> list[str]:
    """A line for each of the first rows: its id, the start of its text, and its labels."""
    query = (
        "SELECT key, substr(text, 1, 60), group_concat(field || ' ' || value, ', ') FROM labels "
        "JOIN units ON id = labels.unit JOIN texts ON texts.unit = id AND name = 'text' "
        "WHERE run = ? GROUP BY id ORDER BY id LIMIT ?"
    )
    return [
        f"{key}  {' '.join(text.split()):60}  {said[:200]}"
        for key, text, said in store.db.execute(query, (run.id, most))
    ]


_CURES = {
    **dict.fromkeys(RETRIED_ON_REQUEST, "--retry-failed asks again"),
    "cut_off": "--max-tokens gives the replies more room",
    "too_long": "--truncate labels the start of each",
    "no_source": "fill in the cells with `goldleaf add`, and check again",
    "tie": "more --votes break most ties, and only the new ones are bought",
    "unreadable": "use a multilingual model",
    "error": "run this again to retry them",
}


def failure_notes(store: Store, run: Run, counts: dict[str, int]) -> list[str]:
    """For each way in which rows failed: an example, and what to do."""
    checks = {"unreadable": "use --detector judge with a multilingual model", "error": _CURES["error"]}
    usual = dict.fromkeys(RETRIED_ON_REQUEST, "another model may do better") | checks
    notes, cures = [], _CURES | (usual if run.checks else {})
    query = "SELECT key, detail FROM outcomes JOIN units ON unit = id WHERE run = ? AND status = ?"
    for status in (status for status in counts if status in _CURES):
        key, detail = store.db.execute(query, (run.id, status)).fetchone()
        example = f"id {key}: {' '.join((detail or 'an empty reply').split())[:200]}"
        notes.append(f"{status} in {counted(counts[status], 'row')} ({example}); {cures[status]}.")
    if cut := store.value("SELECT count(detail) FROM outcomes WHERE run = ? AND status = 'ok'", run.id):
        notes.append(f"{counted(cut, 'text')} had to be cut to fit the model.")
    return notes
