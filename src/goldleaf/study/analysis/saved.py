"""The estimates that were asked for, kept for the report."""

import json
import re
from dataclasses import dataclass
from functools import partial
from typing import Any

from goldleaf import inference
from goldleaf.codebook import Codebook, Rename
from goldleaf.errors import StudyError
from goldleaf.inference.language.expressions import outside_quotes
from goldleaf.study.analysis.estimate import estimate
from goldleaf.study.store import Store, now
from goldleaf.tables.remembered import is_remembered, remember

_RECORDED = ("title", "rows", "notes", "gold_rows")
"""Part of the study format."""


def record(store: Store, asked: inference.Question, run: str | None, result: inference.Estimate) -> None:
    """Keep an estimate, unless one by more methods is there."""
    blank = vars(inference.Question(target="", predicted={}))
    options = {name: value for name, value in {**vars(asked), "run": run}.items() if value and value != blank.get(name)}
    key = json.dumps(options)
    remember("asked", key.encode())
    kept = store.value("SELECT result FROM estimates WHERE question = ? AND state = ?", key, _state(store))
    if not store.read_only and (kept is None or len(json.loads(kept)["rows"]) <= len(result.rows)):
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
        options = json.loads(key)
        kept = inference.Estimate(**json.loads(result)) if state == _state(store) else None
        found.append(Record(key, options.pop("target"), options, kept))
    return found


def again(store: Store, record: Record) -> inference.Estimate:
    """A recorded estimate as it now stands, by all methods.

    A formula is code, and a study may come from anyone. So it is run only if this user has asked for it before.
    """
    methods = set() if record.result is None else {row["method"] for row in record.result.rows}
    if not methods >= {"auto", "gold", "llm", "dsl"} and is_remembered("asked", record.key.encode()):
        options = {name: value for name, value in record.options.items() if name != "run"}
        question = inference.Question(target=record.target, predicted={}, **options)
        return estimate(store, question, "all", record.options.get("run"))
    if record.result is None:
        words = "".join(f", {name} {value}" for name, value in record.options.items())
        raise StudyError(
            f"{record.target}{words} was estimated elsewhere, before the study last changed; estimate it again."
        )
    return record.result


def carry_questions(store: Store, rename: Rename, book: Codebook) -> None:
    """Let the report go on asking the same questions under the names that `book` has."""
    for (key,) in store.db.execute("SELECT question FROM estimates").fetchall():
        options = json.loads(key)
        for option in options.keys() & {"target", "where", "field"}:
            options[option] = options[option] and renamed_expression(options[option], rename, book)
        if isinstance(options.get("by"), list):
            options["by"] = [renamed_expression(name, rename, book) for name in options["by"]]
        if is_remembered("asked", key.encode()):
            remember("asked", json.dumps(options).encode())
        store.db.execute("UPDATE OR REPLACE estimates SET question = ? WHERE question = ?", (json.dumps(options), key))


def renamed_expression(expression: str, rename: Rename, book: Codebook) -> str:
    if rename.field is not None:
        test = rf"""((?<!\w)`?{re.escape(rename.field)}`?\s*[=!]=\s*)(["']){re.escape(rename.old)}\2"""
        expression = re.sub(test, lambda found: found[1] + json.dumps(rename.new, ensure_ascii=False), expression)
        names = {f"{rename.field}_{rename.old}": f"{rename.field}_{rename.new}"}
    else:
        own = [name for name, field in book.variables.items() if field == rename.new and name.startswith(field)]
        names = {rename.old + name.removeprefix(rename.new): name for name in [*own, rename.new]}
    for old, new in names.items():
        expression = expression.replace(f"`{old}`", f"`{new}`")
        word = re.compile(rf"(?<![\w.]){re.escape(old)}(?!\w)", re.I)
        expression = outside_quotes(expression, partial(word.sub, new.replace("\\", "\\\\")))
    return expression


def _state(store: Store) -> str:
    return f"{store.value('SELECT revision FROM study')} {store.present_version()}"
