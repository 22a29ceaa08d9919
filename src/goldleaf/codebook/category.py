"""A field whose value is one of a few named labels."""

from collections import Counter
from collections.abc import Sequence
from typing import Any, ClassVar

import numpy as np
import pandas as pd

from goldleaf.codebook.field import Vote, shares_of
from goldleaf.codebook.labelled import Labelled


class Category(Labelled):
    level: ClassVar[str] = "nominal"
    widget = "one"

    def form(self) -> str:
        return f"exactly one of: {', '.join(self.labels)}"

    def json_schema(self) -> dict[str, Any]:
        return self.label_schema()

    def parse(self, answer: object, text: str = "") -> Any:
        return self.label(answer)

    def options(self) -> list[str]:
        return list(self.labels)

    def ranks(self) -> dict[str, int]:
        """A number for each label, which rises along a scale."""
        return {label: rank for rank, label in enumerate(self.labels)}

    def labels_in(self, value: Any) -> list[str]:
        return [self.typed(value)]

    def with_labels(self, value: Any, labels: Sequence[str]) -> Any:
        return self.parse(self.label(labels[0]))

    def vote(self, values: Sequence[Any]) -> Vote:
        """The most common label."""
        (winner, most), *rest = Counter(values).most_common(2)
        return Vote(None if rest and rest[0][1] == most else winner, most / len(values), shares_of(values))

    def column(self, values: Sequence[Any]) -> pd.Series:
        # A run made under an earlier codebook may hold labels that this one lacks.
        codes, distinct = pd.factorize(np.fromiter(values, dtype=object, count=len(values)))
        names = [*self.labels, *sorted(set(map(str, distinct)) - set(self.labels))]
        places = np.array([*(names.index(str(each)) for each in distinct), -1])
        return pd.Series(pd.Categorical.from_codes(places[codes], pd.Index(names)))
