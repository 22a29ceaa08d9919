"""A field whose value is a number."""

import math
import re
from collections.abc import Sequence
from statistics import median
from typing import Any, ClassVar, Self

import pandas as pd
from pydantic import model_validator

from goldleaf.codebook.field import Field, Vote, numeric
from goldleaf.errors import CodebookError
from goldleaf.tables import spelling

_WORDS = ["zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"]
_NUMBER = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?|[+-]?\d+,(\d{1,2}|\d{4,})|[+-]?0,\d+", re.I)


class Number(Field):
    level: ClassVar[str] = "interval"
    widget = "number"

    min: float | None = None
    max: float | None = None
    integer: bool = False

    @model_validator(mode="after")
    def _ordered_bounds(self) -> Self:
        if self.min is not None and self.max is not None and self.min >= self.max:
            raise ValueError("needs `min` to be below `max`")
        return self

    def guidance(self) -> str:
        return f"Give {self.form()}."

    def form(self) -> str:
        bounds = [
            f"{words} {spelling(end)}"
            for words, end in (("at least", self.min), ("at most", self.max))
            if end is not None
        ]
        return ", ".join(["a whole number" if self.integer else "a number", *bounds])

    def json_schema(self) -> dict[str, Any]:
        return {"type": "integer" if self.integer else "number"}  # some providers refuse bounds

    def parse(self, answer: object, text: str = "") -> Any:
        written = str(answer).strip().removesuffix(".").replace("−", "-").lower()
        written = str(_WORDS.index(written)) if written in _WORDS else written
        value = float(written.replace(",", ".")) if _NUMBER.fullmatch(written) else math.nan
        low, high = -math.inf if self.min is None else self.min, math.inf if self.max is None else self.max
        if not (math.isfinite(value) and low <= value <= high) or (self.integer and value % 1):
            raise CodebookError(f"is not {self.form()}")
        return int(value) if self.integer else value

    def with_labels(self, value: Any, labels: Sequence[str]) -> Any:
        return self.parse(value)

    def vote(self, values: Sequence[Any]) -> Vote:
        """The median. Between two whole numbers, it is a tie."""
        middle = median(values)
        return Vote(None if self.integer and middle % 1 else middle, list(values).count(middle) / len(values))

    def column(self, values: Sequence[Any]) -> pd.Series:
        return numeric(values)
