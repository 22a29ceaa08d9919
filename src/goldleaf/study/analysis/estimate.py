"""Estimates of a study, with the design filled in."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import pandas as pd

from goldleaf import inference
from goldleaf.errors import StudyError, counted, listing
from goldleaf.inference.language.expressions import resolve
from goldleaf.study.analysis import frame as gathering
from goldleaf.study.analysis.view import View
from goldleaf.study.runs import run as runs
from goldleaf.study.sample import leakage as head
from goldleaf.study.store import Store, now
from goldleaf.tables import find_column
from goldleaf.tables.remembered import is_remembered, remember

_RECORDED = ("title", "rows", "notes", "gold_rows")
"""Part of the study format."""


def estimate(
    store: Store, asked: inference.Question, method: str | Sequence[str], run: str | None
) -> inference.Estimate:
    frame, question, notes = as_table(store, asked, run)
    result = inference.estimate(frame, question, method)
    return replace(result, notes=[*result.notes, *notes])


def as_table(
    store: Store, asked: inference.Question, run: str | None
) -> tuple[pd.DataFrame, inference.Question, list[str]]:
    """The columns that a question needs, and the question with every run, confidence and the design filled in."""
    view = View(store)
    labelled, own = used_by(view, asked)
    usable = {name: head.unspoilt(store, runs.runs_of(store, name, run)) for name in labelled}
    chosen = {name: kept for name, (kept, _) in usable.items()}
    every_run = list({each.id: each for pairs in chosen.values() for each in pairs}.values())
    found, notes = gathering.put_gold(view, labelled, every_run)
    notes += dict.fromkeys(note for _, own in usable.values() for note in own)
    if unsampled := int((found.prob == 0).sum()):
        where, cure = gathering.unsampled(view, found)
        raise StudyError(
            f"None of the {counted(unsampled, 'row')} {where} has been read, so nothing corrects their labels; {cure}."
        )
    added = {name: [gathering.put_run(view, each, name) for each in chosen[name]] for name in labelled}
    signals = [signal for pairs in added.values() for _, each in pairs for signal in each]
    design = gathering.put_design(view, found)
    design["cluster"] = asked.cluster or design["cluster"]
    known = [*store.codebook.variables, *_own_names(view)]
    own |= {resolve(name, known) for name in [*asked.signals, asked.weights, design["cluster"]] if name}
    predicted = {name: [source for source, _ in pairs] for name, pairs in added.items()}
    question = replace(asked, predicted=predicted, signals=[*signals, *asked.signals], **design)
    own &= set(_own_names(view))
    frame = view.frame(lambda each: each.name in own).set_axis(pd.RangeIndex(1, store.size + 1))
    return frame, question, [*notes, *gathering.outdated(store, every_run)]


def used_by(view: View, asked: inference.Question) -> tuple[list[str], set[str]]:
    """The labelled variables that a question mentions, and the user's own columns."""
    variables = view.store.codebook.variables
    if (field := find_column(view.store.codebook.fields, asked.target)) and field not in variables:
        parts = [name for name in variables if variables[name] == field]
        raise StudyError(
            f'"{field}" is not one number or label; '
            + (f"use one of {listing(parts)}." if parts else "it has no estimate.")
        )
    used = inference.mentioned(asked, [*variables, *_own_names(view)])
    labelled = [name for name in used if name in variables]
    if not labelled:
        raise StudyError(f'"{asked.target}" uses no field ({listing(variables)}), so nothing needs correcting.')
    return labelled, set(used) - set(labelled)


def _own_names(view: View) -> list[str]:
    variables = view.store.codebook.variables
    return [each.name for each in view.own if not find_column(variables, each.name)]


def record(store: Store, asked: inference.Question, run: str | None, result: inference.Estimate) -> None:
    """Keep an estimate for the report, unless one by more methods is there."""
    blank = vars(inference.Question(target="", predicted={}))
    key = json.dumps(
        {name: value for name, value in {**vars(asked), "run": run}.items() if value and value != blank.get(name)}
    )
    remember("asked", key.encode())
    kept = store.value("SELECT result FROM estimates WHERE question = ? AND state = ?", key, _state(store))
    if kept is None or len(json.loads(kept)["rows"]) <= len(result.rows):
        row = (key, _state(store), json.dumps({name: getattr(result, name) for name in _RECORDED}), now())
        store.db.execute("INSERT OR REPLACE INTO estimates VALUES (?, ?, ?, ?)", row)


@dataclass(frozen=True)
class Record:
    key: str
    target: str
    options: dict[str, Any]
    result: inference.Estimate | None
    """None if the study has changed since."""


def recorded(store: Store) -> list[Record]:
    """Each estimate that was asked for."""
    found = []
    for key, state, result in store.db.execute(
        "SELECT question, state, result FROM estimates WHERE state != 'rates' ORDER BY created"
    ).fetchall():
        options, kept = json.loads(key), inference.Estimate(**json.loads(result)) if state == _state(store) else None
        found.append(Record(key, options.pop("target"), options, kept))
    return found


def again(store: Store, record: Record) -> inference.Estimate:
    """A recorded estimate as it now stands, by all methods.

    A formula is code, and a study may come from anyone. So it is run only if this user has asked for it before.
    """
    whole = record.result is not None and {"auto", "gold", "llm", "dsl"} <= {
        row["method"] for row in record.result.rows
    }
    if not whole and is_remembered("asked", record.key.encode()):
        options = {name: value for name, value in record.options.items() if name != "run"}
        question = inference.Question(target=record.target, predicted={}, **options)
        return estimate(store, question, "all", record.options.get("run"))
    if record.result is None:
        words = "".join(f", {name} {value}" for name, value in record.options.items())
        raise StudyError(
            f"{record.target}{words} was estimated elsewhere, before the study last changed; estimate it again."
        )
    return record.result


def _state(store: Store) -> str:
    version = store.value("SELECT id FROM codebooks WHERE meaning = ?", store.meaning)
    return f"{store.value('SELECT revision FROM study')} {version}"
