"""A field whose labels lie within broader ones, as a step does within its move."""

from collections import Counter
from collections.abc import Sequence
from typing import Any, ClassVar

import pandas as pd
from pydantic import Field, model_validator

from goldleaf.codebook.category import Category
from goldleaf.tables import NOT_APPLICABLE, UNDECIDED, fold, spelling


class Nested(Category):
    variable_level: ClassVar[str] = "nominal"

    within: str = ""
    """The name of the upper level."""
    parents: dict[str, str] = Field(default_factory=dict)
    """Each label's broader one."""

    @model_validator(mode="before")
    @classmethod
    def _flattened(cls, given: dict[str, Any]) -> dict[str, Any]:
        groups = given.get("labels")
        if given.get("parents") and isinstance(groups, dict) and groups.keys() == given["parents"].keys():
            return given
        if not isinstance(groups, dict) or len(set(map(fold, groups))) < max(len(groups), 2):
            raise ValueError("needs `labels` to be two or more different broad labels, with narrow ones under each")
        narrow = [(spelling(parent), *each) for parent, inner in groups.items() for each in _listed(parent, inner)]
        # Schemes often number the steps of each move from one.
        owners = Counter(label for _, label in {(parent, fold(label)) for parent, label, _ in narrow})
        names = [f"{parent} {label}" if owners[fold(label)] > 1 else spelling(label) for parent, label, _ in narrow]
        labels = [{name: meaning} for name, (_, _, meaning) in zip(names, narrow, strict=True)]
        return {**given, "labels": labels, "parents": {name: each[0] for name, each in zip(names, narrow, strict=True)}}

    def definitions(self) -> dict[str, str]:
        return {
            label: meaning if self.parents[label] == label else f"({self.parents[label]}) {meaning}".strip()
            for label, meaning in self.labels.items()
        }

    def variables(self, name: str, values: Sequence[Any]) -> dict[str, pd.Series]:
        return super().variables(name, values) | self.derived(name, values)

    def derived(self, name: str, values: Sequence[Any]) -> dict[str, pd.Series]:
        parents = {UNDECIDED: UNDECIDED, NOT_APPLICABLE: NOT_APPLICABLE} | self.parents
        broad = [parents.get(value) for value in values]
        marks = [mark for mark in (UNDECIDED, NOT_APPLICABLE) if mark in broad]
        names = list(dict.fromkeys([*self.parents.values(), *marks]))
        upper = self.within if self.within and fold(self.within) != fold(name) else f"{name}_group"
        return {upper: pd.Series(pd.Categorical(broad, categories=names))}

    def audited(self, name: str) -> list[str]:
        return list(self.variables(name, []))


def _listed(parent: object, inner: object) -> list[tuple[Any, Any]]:
    """A broad label's narrow ones, with their definitions. With none, it is its own."""
    items = inner if isinstance(inner, list) else [inner if isinstance(inner, dict) else {parent: inner}]
    return [pair for item in items for pair in (item.items() if isinstance(item, dict) else [(item, "")])]
