"""Runs: one model's labels for the study's rows, under one codebook."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from goldleaf.errors import StudyError, choices
from goldleaf.models import DEFAULT_ENCODER, DEFAULT_MODEL, DEFAULT_NLI
from goldleaf.study.store import Store, variables_in

NO_MODEL = "no model"
_UNKNOWN = {"own_server": ["--base-url", "URL"], "own_codebook": ["--codebook", "FILE"]}


@dataclass(frozen=True)
class Run:
    id: int
    name: str
    fingerprint: str
    model: str
    prompt: str
    settings: dict[str, Any]
    started: str
    fields: list[str]
    variables: dict[str, str]
    outdated: bool
    """Whether the codebook has been edited since."""
    dollars: float | None
    """What its replies cost, if that is known."""
    tokens: tuple[float | None, float | None]
    versions: list[str]
    """The names under which the server answered."""

    @property
    def trained(self) -> bool:
        """Whether `train` made it."""
        return "method" in self.settings

    def command(self, store: Store) -> str:
        """The command that continues this run."""
        step = "check" if "detector" in self.settings else "train" if self.trained else "label"
        return store.command(step, *self.arguments())

    def arguments(self) -> list[str]:
        """The options that continue this run. The study does not know a server's address."""
        words = ["--name", self.name] if self.name != "llm" else []
        words += (
            ["--model", self.model] if self.model not in (DEFAULT_MODEL, DEFAULT_NLI, DEFAULT_ENCODER, NO_MODEL) else []
        )
        for option, value in self.settings.items():
            if option == "parameters":
                words += [word for name, each in value.items() for word in ("--param", f"{name}={json.dumps(each)}")]
            elif option == "factual_nucleus":
                words += ["--factual-nucleus", *map(str, value)]
            elif isinstance(value, list):
                words += [word for each in value for word in (f"--{option}", each)]
            elif value is not False:
                words += _UNKNOWN.get(option) or [
                    f"--{option.replace('_', '-')}",
                    *([] if value is True else [str(value)]),
                ]
        return words


def runs(store: Store) -> list[Run]:
    rows = store.db.execute(
        "SELECT runs.id, name, fingerprint, model, prompt, settings, started, meaning, dollars, input_tokens, "
        "output_tokens, versions FROM runs JOIN codebooks ON codebook = codebooks.id "
        "LEFT JOIN spending ON run = runs.id WHERE current "
        "ORDER BY (SELECT min(id) FROM runs AS earlier WHERE earlier.name = runs.name)"
    )
    found = []
    for id, name, fingerprint, model, prompt, written, started, meaning, dollars, read, wrote, versions in rows:
        settings, types = json.loads(written), {name: field.type for name, field in store.codebook.fields.items()}
        fields = [name for name, field in json.loads(meaning)["fields"].items() if types.get(name) == field["type"]]
        variables = variables_in(meaning)
        made = ["faithful"] if "detector" in settings else settings.get("field", fields)
        fields = [name for name in fields if name in made]
        outdated = meaning != store.meaning and not settings["own_codebook"]
        spent = dollars, (read, wrote), json.loads(versions or "[]")
        found.append(Run(id, name, fingerprint, model, prompt, settings, started, fields, variables, outdated, *spent))
    return found


def runs_of(store: Store, variable: str, name: str | None = None) -> list[Run]:
    """The runs that were asked about a field or variable, or the one that is named."""
    found = [run for run in runs(store) if run.variables.get(variable, variable) in run.fields]
    if not found:
        raise StudyError(f'No model has labelled "{variable}" yet; run `{first_command(store)}`.')
    if name is not None and name not in [run.name for run in found]:
        raise StudyError(f'There is no run "{name}"; {choices(name, [run.name for run in found])}')
    return [run for run in found if name in (None, run.name)]


def first_command(store: Store) -> str:
    return store.command("check" if list(store.codebook.fields) == ["faithful"] else "label")


def default(among: Sequence[Run]) -> Run:
    return next((run for run in among if run.name == "llm"), among[0])


def examples(store: Store, used: Sequence[Run]) -> list[int]:
    """The units that these runs' prompts show as examples, or that their models were trained on."""
    query = "SELECT unit FROM uses WHERE run = ?"
    return sorted({*(unit for run in used for (unit,) in store.db.execute(query, (run.id,))), *exported(store, used)})


def exported(store: Store, used: Sequence[Run]) -> list[int]:
    """The gold that had gone out for training before any of these runs began. Nothing tells which model learnt it."""
    latest = max((run.started for run in used if not run.trained), default="")
    query = "SELECT DISTINCT unit FROM uses WHERE use = 'training' AND run IS NULL AND created < ?"
    return [unit for (unit,) in store.db.execute(query, (latest,))]
