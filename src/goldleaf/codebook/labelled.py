"""What the fields with named labels share."""

from functools import cached_property
from typing import Any, ClassVar, Self

from pydantic import Field as Options
from pydantic import field_validator, model_validator

from goldleaf.codebook.field import Field
from goldleaf.errors import CodebookError, listing
from goldleaf.tables import MAX_LABELS, NOT_APPLICABLE, UNDECIDED, fold, spelling


class Labelled(Field):
    fewest_labels: ClassVar[int] = 2

    labels: dict[str, str]
    """Each label with its definition, which may be empty."""
    split_from: dict[str, list[str]] = Options(default_factory=dict, exclude=True)
    """For labels that were added, the earlier ones whose rows they can take. It is no part of what is asked."""

    @field_validator("split_from", mode="before")
    @classmethod
    def _listed_sources(cls, given: object) -> object:
        if not isinstance(given, dict):
            raise ValueError("must be a line `new label: old label` for each label that was added")
        return {label: sources if isinstance(sources, list) else [sources] for label, sources in given.items()}

    @model_validator(mode="after")
    def _no_label_for_skipping(self) -> Self:
        if self.when and NOT_APPLICABLE in self._by_fold:
            raise ValueError(f'has `when`, which records "{NOT_APPLICABLE}" itself; take out that label')
        return self

    @field_validator("labels", mode="before")
    @classmethod
    def _distinct_labels(cls, given: object) -> object:
        if isinstance(given, dict):
            pairs = list(given.items())
        elif isinstance(given, list | tuple):
            pairs = [pair for item in given for pair in (item.items() if isinstance(item, dict) else [(item, "")])]
        else:
            raise ValueError("must be a list of labels, or a line `label: definition` for each")
        if not cls.fewest_labels <= len(pairs) <= MAX_LABELS:
            raise ValueError(f"must hold from {cls.fewest_labels} to {MAX_LABELS:,} labels")
        seen: dict[str, object] = {}
        for label, meaning in pairs:
            if isinstance(meaning, dict | list):
                raise ValueError(f'has labels under "{label}"; for two levels, give the field `type: nested`')
            if isinstance(label, list | tuple | dict) or not fold(label):
                raise ValueError("holds an item that is not a label")
            if fold(label) == UNDECIDED:
                raise ValueError(f'cannot hold "{label}", which is kept for reviewers; use another word')
            if fold(label) in seen:
                raise ValueError(f'holds "{seen[fold(label)]}" and "{label}", which read as one label')
            seen[fold(label)] = label
        return {spelling(label): "" if definition is None else definition for label, definition in pairs}

    @cached_property
    def _by_fold(self) -> dict[str, str]:
        return {fold(label): label for label in self.labels}

    def guidance(self) -> str:
        meanings = self.definitions().items()
        return "\n".join(f"- {label}: {meaning}" if meaning else f"- {label}" for label, meaning in meanings)

    def definitions(self) -> dict[str, str]:
        return self.labels

    def described(self, label: str) -> str:
        return f"{label} ({self.labels[label]})" if self.labels[label] else label

    def label_schema(self) -> dict[str, Any]:
        return {"type": "string", "enum": list(self.labels)}

    def label(self, answer: object) -> str:
        if isinstance(answer, str) and answer in self.labels:
            return answer
        for form in (answer, answer.strip().removesuffix(".")) if isinstance(answer, str) else (answer,):
            if (label := self._by_fold.get(fold(form))) is not None:
                return label
        raise CodebookError(f"is not in the codebook ({listing(self.labels)})")
