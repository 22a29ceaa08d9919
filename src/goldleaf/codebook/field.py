"""What every type of field provides."""

from abc import abstractmethod
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar, Literal

import pandas as pd
from pydantic import BaseModel, ConfigDict, field_validator

from goldleaf.tables import NOT_APPLICABLE, UNDECIDED, spelling


@dataclass(frozen=True)
class Probe:
    """A single question for a small model, which answers by scoring `options` or, without any, by writing."""

    question: str
    options: list[str] = field(default_factory=list)
    tokens: int = 16


@dataclass(frozen=True)
class Vote:
    value: Any
    """None for a tie."""
    agreement: float
    shares: dict[str, float] | None = None


class Field(BaseModel):
    """One question asked of every text. Its values are JSON."""

    model_config = ConfigDict(frozen=True, extra="forbid", str_strip_whitespace=True, coerce_numbers_to_str=True)

    reply_tokens: ClassVar[int] = 32
    """Room for an answer in a reply."""
    level: ClassVar[str] = ""
    """How an audit reads its values, if it can."""
    variable_level: ClassVar[str] = ""
    """The same for its variables, where they are not the field itself."""
    widget: ClassVar[Literal["one", "many", "number", "text", "spans", "correction"]]
    """How a person answers it."""

    type: str
    question: str = ""
    edge_cases: list[str] = []
    when: str = ""
    """A test of earlier fields, without which the question is skipped."""

    @field_validator("edge_cases", mode="before")
    @classmethod
    def _listed(cls, given: object) -> object:
        cases = given if isinstance(given, list) else [given] if given else []
        # YAML reads "- Sarcasm: go by the meaning" as a mapping.
        return ["; ".join(f"{k}: {v}" for k, v in case.items()) if isinstance(case, dict) else case for case in cases]

    @abstractmethod
    def guidance(self) -> str:
        """What a valid answer is, for a prompt."""

    @abstractmethod
    def form(self) -> str:
        """A valid answer, in a few words."""

    def typed_form(self) -> str:
        """A valid answer as a person types it in a sheet."""
        return self.form()

    def typed(self, value: Any) -> str:
        """A value, or UNDECIDED, as a person would type it."""
        return spelling(value)

    def definitions(self) -> dict[str, str]:
        """Each label with its meaning."""
        return {}

    def is_skipped(self, value: object) -> bool:
        """Without a `when`, those words may be a label like any other."""
        return bool(self.when) and isinstance(value, str) and value == NOT_APPLICABLE

    def labels_in(self, value: Any) -> list[str]:
        """The labels that a value is made of."""
        return []

    def with_labels(self, value: Any, labels: Sequence[str]) -> Any:
        """An earlier version's value as one of this field, with `labels` in place of its own. Raises CodebookError."""
        return value

    @abstractmethod
    def json_schema(self) -> dict[str, Any]:
        """The JSON schema of an answer, in the subset that every provider accepts."""

    @abstractmethod
    def parse(self, answer: object, text: str = "") -> Any:
        """The value that a model's or a person's answer means. Raises CodebookError, worded to follow "which"."""

    def read(self, answer: object, text: str) -> tuple[Any, dict[str, Any]]:
        """A model's answer as a value, with anything else to keep about it."""
        return self.parse(answer, text), {}

    def answer(self, value: Any) -> Any:
        """A value as a model should write it."""
        return value

    def options(self) -> list[str]:
        """Every possible answer, if each can have a probability."""
        return []

    def probes(self, name: str) -> list[Probe]:
        return [Probe(f"{self.asking(name)}\n{self.guidance()}".strip(), self.options(), self.reply_tokens)]

    def from_probes(self, answers: Sequence[str]) -> object:
        """The answers to the probes, as one answer."""
        return answers[0]

    def probe_answers(self, value: Any) -> list[str]:
        """The answers to the probes that give this value."""
        return [self.typed(value)]

    def probabilities(self, chances: Sequence[dict[str, float]]) -> dict[str, float] | None:
        """Each label's probability, from those of the scored probes' options."""
        return chances[0] if chances else None

    def asking(self, name: str) -> str:
        return "\n".join([self.question or f"What is the {name} of the text?", *self.edge_cases])

    @abstractmethod
    def vote(self, values: Sequence[Any]) -> Vote:
        """One value from several draws."""

    @abstractmethod
    def column(self, values: Sequence[Any]) -> pd.Series:
        """Values as a column of a table. None is no value, and gold may be UNDECIDED."""

    def variables(self, name: str, values: Sequence[Any]) -> dict[str, pd.Series]:
        """The columns that an estimate can use, by name."""
        return {name: self.column(values)}

    def variable(self, name: str, wanted: str, values: Sequence[Any]) -> pd.Series:
        """One of those columns."""
        return self.variables(name, values)[wanted]

    def derived(self, name: str, values: Sequence[Any]) -> dict[str, pd.Series]:
        """The columns that a table has beside the field's own."""
        return {}

    def audited(self, name: str) -> list[str]:
        """What an audit of the field scores: itself, or some of its variables."""
        return [name] if self.level else []

    def reported(self, name: str) -> list[str]:
        """The variables that a report estimates without being asked."""
        return list(self.variables(name, []))


def shares_of(values: Sequence[Any]) -> dict[str, float]:
    return {str(value): count / len(values) for value, count in Counter(values).items()}


def numeric(values: Sequence[Any], dtype: str = "float64") -> pd.Series:
    """Numbers, unless a reviewer's "cannot decide" or another codebook's label is among them."""
    if all(isinstance(value, int | float | None) for value in values):
        return pd.Series(values, dtype="float64" if any(isinstance(value, float) for value in values) else dtype)
    return pd.Series([value if value in (None, UNDECIDED) else str(value) for value in values], dtype="str")
