"""Runs: one model's labels for the study's rows, under one codebook.

Labelling with another model, codebook or setting under the same name makes a new version of that run. The name means
one version at a time, and the others go by NAME@1, NAME@2 and so on.
"""

import json
import sqlite3
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from goldleaf.codebook import Change, Codebook
from goldleaf.models import DEFAULT_ENCODER, DEFAULT_MODEL, DEFAULT_NLI
from goldleaf.study.store import Store

NO_MODEL = "no model"
DEFAULT_NAME = "llm"
_UNKNOWN = {"own_server": ["--base-url", "URL"], "own_codebook": ["--codebook", "FILE"]}


class State(StrEnum):
    KEPT = "kept"
    DROPPED = "dropped"
    CARRIED = "carried"
    """A copy has its labels under new names."""


@dataclass(frozen=True, eq=False)
class Run:
    id: int
    origin: int
    """The run that asked the model: itself, unless a rename has carried it along."""
    stem: str
    """The name that it was made under."""
    number: int
    """Its place among the versions with that name."""
    current: bool
    """Whether that name now means this version."""
    state: State
    trial: bool
    """Whether it was never asked to label every row."""
    fingerprint: str
    model: str
    prompt: str
    settings: dict[str, Any]
    started: str
    codebook: Codebook
    made: list[str]
    """The fields that it labelled."""
    changes: dict[str, Change]
    """For those of them that the study's codebook has, with the same type: how they differ there."""
    outdated: bool
    """Whether the codebook has been edited since."""
    dollars: float | None
    """What its replies cost, if that is known."""
    tokens: tuple[float | None, float | None]
    served_as: list[str]
    """The names under which the server answered."""

    @property
    def name(self) -> str:
        return self.stem if self.current else self.version_name

    @property
    def version_name(self) -> str:
        return f"{self.stem}@{self.number}"

    @property
    def fields(self) -> list[str]:
        return list(self.changes)

    @property
    def unclaimed(self) -> list[str]:
        return [field for field in self.made if field not in self.changes]

    @property
    def trained(self) -> bool:
        """Whether `train` made it."""
        return "method" in self.settings

    @property
    def checks(self) -> bool:
        """Whether `check` made it."""
        return "detector" in self.settings

    def fits(self, field: str, variable: str | None = None) -> bool:
        """Whether it was given the field's present choices. Each tag is a question of its own."""
        change = self.changes[field]
        if change.present.widget != "many":
            return change.same_choices
        return not change.added or variable in self._untouched_tags(field)

    def _untouched_tags(self, field: str) -> list[str]:
        change = self.changes[field]
        touched = {*change.added, *(change.split or ())}
        return [f"{field}_{tag}" for tag in change.present.definitions() if tag not in touched]

    def command(self, store: Store) -> str:
        """The command that continues this run."""
        step = "check" if self.checks else "train" if self.trained else "label"
        return store.command(step, *self.arguments())

    def arguments(self) -> list[str]:
        """The options that continue this run. The study does not know a server's address."""
        words = ["--name", self.stem] if self.stem != DEFAULT_NAME else []
        if self.model not in (DEFAULT_MODEL, DEFAULT_NLI, DEFAULT_ENCODER, NO_MODEL):
            words += ["--model", self.model]
        for option, value in self.settings.items():
            words += _option_words(option, value)
        return words


def _option_words(option: str, value: Any) -> list[str]:
    if option == "parameters":
        return [word for name, given in value.items() for word in ("--param", f"{name}={json.dumps(given)}")]
    if option == "factual_nucleus":
        return ["--factual-nucleus", *map(str, value)]
    if isinstance(value, list):
        return [word for item in value for word in (f"--{option}", item)]
    if value is False:
        return []
    return _UNKNOWN.get(option) or [f"--{option.replace('_', '-')}", *([] if value is True else [str(value)])]


def runs(store: Store) -> list[Run]:
    """The version that each name means, in the order in which the names were first used."""
    return [run for run in versions(store) if run.current]


def holder_of(store: Store, name: str) -> Run | None:
    """The version that a run's name now means."""
    return next((run for run in runs(store) if run.name == name), None)


def versions(store: Store, *, dropped_too: bool = False) -> list[Run]:
    """Every version of every run, by name and then by age."""
    found = store.remembered(versions, lambda: _read(store))
    return [run for run in found if dropped_too or run.state == State.KEPT]


def _read(store: Store) -> list[Run]:
    cursor = store.db.cursor()
    cursor.row_factory = sqlite3.Row
    rows = cursor.execute(
        "SELECT runs.*, coalesce(origin, runs.id) AS asker, meaning FROM runs "
        "JOIN codebooks ON codebook = codebooks.id WHERE state != 'carried' "
        "ORDER BY (SELECT min(id) FROM runs AS earlier WHERE earlier.name = runs.name), asker"
    )
    found: list[Run] = []
    for row in rows.fetchall():
        found.append(_run(store, row, number=1 + sum(run.stem == row["name"] for run in found)))
    return found


def _run(store: Store, row: sqlite3.Row, number: int) -> Run:
    settings, book, present = json.loads(row["settings"]), store.version(row["codebook"]), store.codebook.fields
    made = ["faithful"] if "detector" in settings else settings.get("field", book.fields)
    fields = {name: field for name, field in book.fields.items() if name in made}
    claimed = [name for name, field in fields.items() if name in present and present[name].type == field.type]
    dollars, read, written, served_as = store.db.execute(
        "SELECT sum(dollars), sum(input_tokens), sum(output_tokens), max(versions) FROM spending "
        "JOIN runs ON run = id WHERE coalesce(origin, id) = ?",
        (row["asker"],),
    ).fetchone()
    return Run(
        id=row["id"],
        origin=row["asker"],
        stem=row["name"],
        number=number,
        current=bool(row["current"]),
        state=State(row["state"]),
        trial=bool(row["trial"]),
        fingerprint=row["fingerprint"],
        model=row["model"],
        prompt=row["prompt"],
        settings=settings,
        started=row["started"],
        codebook=book,
        made=list(fields),
        changes={name: Change(fields[name], present[name]) for name in claimed},
        outdated=row["meaning"] != store.meaning and not settings["own_codebook"],
        dollars=dollars,
        tokens=(read, written),
        served_as=json.loads(served_as or "[]"),
    )


def first_command(store: Store) -> str:
    return store.command("check" if list(store.codebook.fields) == ["faithful"] else "label")
