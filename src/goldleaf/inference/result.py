"""Estimates by one method or by several, side by side."""

import math
import re
from dataclasses import dataclass, field
from statistics import median
from typing import Any

from goldleaf.errors import counted
from goldleaf.results import Result
from goldleaf.results.text import Grid, interval, p_value, places

HEADINGS = {"gold": "gold alone", "llm": "llm (raw)"}


@dataclass(frozen=True, repr=False, eq=False)
class Estimate(Result):
    gold_rows: int
    facts: dict[str, str] = field(default_factory=dict)
    """Of a regression: what a paper's table says under the coefficients."""

    @property
    def subject(self) -> str:
        """The title without its counts, but with the rows that it is about."""
        return re.sub(r" \([\d,]+ rows?, [\d,]+ with gold(.*); 95% intervals.*", r"\1", self.title)

    def _by_method(self) -> dict[str, dict[str, dict[str, Any]]]:
        found: dict[str, dict[str, dict[str, Any]]] = {}
        for row in self.rows:
            found.setdefault(row["method"], {})[row["term"]] = row
        return found

    def grids(self) -> list[Grid]:
        methods = self._by_method()
        first = next(iter(methods.values()))
        digits = {term: places(row["ci_high"] - row["ci_low"]) for term, row in first.items()}

        def point(row: dict[str, Any], key: str = "estimate") -> str:
            return "undefined" if math.isnan(row[key]) else f"{row[key]:z.{digits[row['term']]}f}"

        def ends(row: dict[str, Any]) -> str:
            return "" if math.isnan(row["estimate"]) else f"[{point(row, 'ci_low')}, {point(row, 'ci_high')}]"

        if len(methods) == 1:
            tested = "p_value" in self.rows[0]
            header = ["", HEADINGS.get(self.rows[0]["method"], self.rows[0]["method"]), "std. error", "95% interval"]
            body = [
                [term, point(row), point(row, "std_error"), ends(row), *([p_value(row["p_value"])] if tested else [])]
                for term, row in first.items()
            ]
            return [[header + ["p"] * tested, *body]]

        grid = [["", *(HEADINGS.get(method, method) for method in methods)]]
        for term in first:
            grid.append([term, *(point(rows[term]) for rows in methods.values())])
            grid.append(["", *(ends(rows[term]) for rows in methods.values())])
        sizes = [_typical_size(rows) for rows in methods.values()]
        if any(sizes):
            grid.append(["effective n", *("" if size is None else f"{size:,}" for size in sizes)])
        return [grid]

    def brief(self) -> Grid:
        """The first method beside the model's raw labels."""
        methods = self._by_method()
        shown = {name: methods[name] for name in (next(iter(methods)), "llm") if name in methods}
        header = ["", *("the model's labels alone" if name == "llm" else f"corrected ({name})" for name in shown)]
        cells = [
            [term, *(interval(rows[term]["estimate"], *_ends(rows[term], name)) for name, rows in shown.items())]
            for term in next(iter(shown.values()))
        ]
        return [header, *cells]

    def labels_saved(self) -> int:
        """How many more gold labels it would take to match the first method without the model."""
        return max((_typical_size(next(iter(self._by_method().values()))) or 0) - self.gold_rows, 0)

    def summary(self) -> list[str]:
        method, rows = next(iter(self._by_method().items()))
        size = _typical_size(rows)
        if size is None or method == "gold":
            return []
        term = " for the median term" if len(rows) > 1 else ""
        if size <= self.gold_rows:
            return [f"With {method}, the model's labels added nothing to the {self.gold_rows:,} gold labels{term}."]
        return [
            f"With {method}, the model's labels were worth {counted(size - self.gold_rows, 'more human label')}: "
            f"{self.gold_rows:,} did the work of {size:,}{term}."
        ]


def _ends(row: dict[str, Any], method: str) -> tuple[float, float]:
    return (math.nan, math.nan) if method == "llm" else (row["ci_low"], row["ci_high"])


def _typical_size(rows: dict[str, dict[str, Any]]) -> int | None:
    sizes = [row["effective_n"] for row in rows.values() if math.isfinite(row["effective_n"])]
    return round(median(sizes)) if sizes else None
