"""A field whose labels are in order: 1 to 5, or low, medium and high."""

import re
from collections.abc import Sequence
from functools import cached_property
from typing import Any, ClassVar

import pandas as pd
from pydantic import model_validator

from goldleaf.codebook.category import Category
from goldleaf.codebook.field import Vote, numeric, shares_of
from goldleaf.tables import MAX_LABELS, fold

_WHOLE = re.compile(r"0|-?[1-9]\d{0,8}")


class Scale(Category):
    level: ClassVar[str] = "ordinal"

    min: int | None = None
    max: int | None = None
    """With these, every whole number between is a label, and `labels` may define some."""

    @model_validator(mode="before")
    @classmethod
    def _from_range(cls, given: dict[str, Any]) -> dict[str, Any]:
        if "min" not in given and "max" not in given:
            return given
        ends, meanings = [str(given.get(end, "")) for end in ("min", "max")], given.get("labels") or {}
        if not all(map(_WHOLE.fullmatch, ends)) or not 0 < int(ends[1]) - int(ends[0]) < MAX_LABELS:
            raise ValueError("needs `min` and `max` to be whole numbers, the smaller first")
        steps = dict.fromkeys(map(str, range(int(ends[0]), int(ends[1]) + 1)), "")
        if not isinstance(meanings, dict) or not set(map(str, meanings)) <= steps.keys():
            raise ValueError("has `labels` that are not numbers between `min` and `max`")
        return {**given, "labels": steps | {str(step): meaning for step, meaning in meanings.items()}}

    @cached_property
    def numbered(self) -> bool:
        return all(map(_WHOLE.fullmatch, self.labels))

    def json_schema(self) -> dict[str, Any]:
        return {"type": "integer", "enum": list(map(int, self.labels))} if self.numbered else self.label_schema()

    def parse(self, answer: object, text: str = "") -> Any:
        if not self.numbered:
            return self.label(answer)
        meant = [step for step, meaning in self.labels.items() if meaning and fold(meaning) == fold(answer)]
        return int(meant[0] if len(meant) == 1 and fold(answer) not in self._by_fold else self.label(answer))

    def ranks(self) -> dict[str, int]:
        return {label: int(label) for label in self.labels} if self.numbered else super().ranks()

    def vote(self, values: Sequence[Any]) -> Vote:
        """The median. Two different middle values are a tie."""
        ordered = sorted(values, key=lambda value: self.ranks()[str(value)])
        low, high = ordered[(len(values) - 1) // 2], ordered[len(values) // 2]
        return Vote(low if low == high else None, ordered.count(low) / len(values), shares_of(values))

    def column(self, values: Sequence[Any]) -> pd.Series:
        return numeric(values, "Int64") if self.numbered else super().column(values).cat.as_ordered()
