"""A field that takes any number of labels."""

import re
from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from contextlib import suppress
from typing import Any, ClassVar

import pandas as pd

from goldleaf.codebook.field import Probe, Vote, numeric
from goldleaf.codebook.labelled import Labelled
from goldleaf.errors import CodebookError
from goldleaf.tables import as_list, fold


class Tags(Labelled):
    fewest_labels: ClassVar[int] = 1
    reply_tokens: ClassVar[int] = 128
    level: ClassVar[str] = "tags"
    variable_level: ClassVar[str] = "nominal"
    widget = "many"

    def guidance(self) -> str:
        return f"List all that apply, or none:\n{super().guidance()}"

    def form(self) -> str:
        return f"a list, which may be empty, from: {', '.join(self.labels)}"

    def typed_form(self) -> str:
        return f'any of {", ".join(self.labels)}, with semicolons between them, or "none"'

    def typed(self, value: Any) -> str:
        return "; ".join(value) or "none" if isinstance(value, list) else str(value)

    def json_schema(self) -> dict[str, Any]:
        return {"type": "array", "items": self.label_schema()}

    def parse(self, answer: object, text: str = "") -> Any:
        """A list; or, as people type it, labels with semicolons or commas between them, or "none"."""
        items = as_list(answer)
        if items is None:
            with suppress(CodebookError):
                return [self.label(answer)]
            items = re.split(";" if ";" in str(answer) else ",", str(answer).strip(" ;"))
        if len(items) == 1 and fold(items[0]) == "none" and "none" not in self._by_fold:
            return []
        chosen = set(map(self.label, items))
        return [label for label in self.labels if label in chosen]

    def labels_in(self, value: Any) -> list[str]:
        return list(value)

    def with_labels(self, value: Any, labels: Sequence[str]) -> Any:
        return [label for label in self.labels if label in labels]

    def probes(self, name: str) -> list[Probe]:
        asked = (f'{self.asking(name)}\nIs "{self.described(label)}" one of the answers?' for label in self.labels)
        return [Probe(f"{question}\n- yes\n- no", ["yes", "no"]) for question in asked]

    def from_probes(self, answers: Sequence[str]) -> object:
        return [label for label, answer in zip(self.labels, answers, strict=True) if answer == "yes"]

    def probe_answers(self, value: Any) -> list[str]:
        return ["yes" if label in value else "no" for label in self.labels]

    def probabilities(self, chances: Sequence[dict[str, float]]) -> dict[str, float] | None:
        return {label: each["yes"] for label, each in zip(self.labels, chances, strict=True)}

    def vote(self, values: Sequence[Any]) -> Vote:
        chosen, agreement = majority(values)
        shares = {label: sum(label in value for value in values) / len(values) for label in self.labels}
        return Vote(None if chosen is None else [label for label in self.labels if label in chosen], agreement, shares)

    def column(self, values: Sequence[Any]) -> pd.Series:
        return pd.Series(list(values), dtype=object)

    def variables(self, name: str, values: Sequence[Any]) -> dict[str, pd.Series]:
        """FIELD_LABEL, 0 or 1, for each label."""
        return {f"{name}_{label}": self.variable(name, f"{name}_{label}", values) for label in self.labels}

    def variable(self, name: str, wanted: str, values: Sequence[Any]) -> pd.Series:
        label = wanted.removeprefix(f"{name}_")
        return numeric([int(label in value) if isinstance(value, list) else value for value in values])


def majority(draws: Sequence[Iterable[Hashable]]) -> tuple[set[Any] | None, float]:
    """The items in more than half the draws, or None if one is in exactly half; and the agreement on the closest."""
    counts, total = Counter(item for draw in draws for item in set(draw)), len(draws)
    agreement = min((max(count, total - count) / total for count in counts.values()), default=1.0)
    return None if agreement == 0.5 else {item for item, count in counts.items() if 2 * count > total}, agreement
