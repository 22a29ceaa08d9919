"""A field that marks stretches of the text with a type, such as named entities.

A value is a list of {"start", "end", "text", "type"}, in the order of the text, with text[start:end] exact.
"""

from collections.abc import Sequence
from typing import Any, ClassVar

import pandas as pd

from goldleaf.codebook.field import Probe, Vote, numeric
from goldleaf.codebook.labelled import Labelled
from goldleaf.codebook.tags import majority
from goldleaf.errors import CodebookError
from goldleaf.tables import as_list, fold
from goldleaf.text import place_mentions

MAX_SPANS = 2000


class Spans(Labelled):
    fewest_labels: ClassVar[int] = 1
    reply_tokens: ClassVar[int] = 768
    level: ClassVar[str] = "spans"
    variable_level: ClassVar[str] = "interval"
    widget = "spans"

    def guidance(self) -> str:
        return (
            'List every mention as {"text": ..., "type": ...}, copied exactly, in the order of the text, '
            f"once for each time that it occurs. The types:\n{super().guidance()}"
        )

    def form(self) -> str:
        return f'a list, which may be empty, of {{"text": ..., "type": ...}} with types from: {", ".join(self.labels)}'

    def typed_form(self) -> str:
        return f'"words: type; words: type" with types from {", ".join(self.labels)}, or "none"'

    def typed(self, value: Any) -> str:
        if not isinstance(value, list):
            return str(value)
        return "; ".join(f"{span['text']}: {span['type']}" for span in value) or "none"

    def json_schema(self) -> dict[str, Any]:
        parts = {"text": {"type": "string"}, "type": self.label_schema()}
        span = {"type": "object", "properties": parts, "required": list(parts), "additionalProperties": False}
        return {"type": "array", "items": span}

    def parse(self, answer: object, text: str = "") -> Any:
        """As `read`, but a person's mention that is not in the text is an error."""
        spans, lost = self._placed(answer, text)
        if lost:
            raise CodebookError(f'names "{lost[0]}" more often than the text has it')
        return spans

    def read(self, answer: object, text: str) -> tuple[Any, dict[str, Any]]:
        spans, lost = self._placed(answer, text)
        return spans, {"rejected": len(lost)}

    def _placed(self, answer: object, text: str) -> tuple[list[dict[str, Any]], list[str]]:
        items = as_list(answer)
        if items is None and isinstance(answer, str):  # as people type it: "Ada Lovelace: person; London: place"
            typed = [] if fold(answer) == "none" else [part.rpartition(":") for part in answer.strip(" ;").split(";")]
            items = [{"text": mention, "type": kind} for mention, _, kind in typed]
        if (
            items is None
            or len(items) > MAX_SPANS
            or not all(isinstance(x, dict) and isinstance(x.get("text"), str) for x in items)
        ):
            raise CodebookError(f"is not {self.form()}")
        kinds = [self.label(item.get("type", item.get("label"))) for item in items]
        mentions = [item["text"].strip() for item in items]
        places = [
            _given(item, text) or place for item, place in zip(items, place_mentions(text, mentions), strict=True)
        ]
        found = sorted({(*place, kind) for place, kind in zip(places, kinds, strict=True) if place})
        spans = [{"start": start, "end": end, "text": text[start:end], "type": kind} for start, end, kind in found]
        return spans, [mention for mention, place in zip(mentions, places, strict=True) if not place]

    def labels_in(self, value: Any) -> list[str]:
        return [span["type"] for span in value]

    def with_labels(self, value: Any, labels: Sequence[str]) -> Any:
        retyped = [span | {"type": self.label(label)} for span, label in zip(value, labels, strict=True)]
        distinct = {(span["start"], span["end"], span["type"]): span for span in retyped}
        return [distinct[place] for place in sorted(distinct)]

    def answer(self, value: Any) -> Any:
        return [{"text": span["text"], "type": span["type"]} for span in value]

    def probes(self, name: str) -> list[Probe]:
        rule = "in the text, separated by semicolons. If there is none, answer none."
        return [
            Probe(f"{self.asking(name)}\nList each {self.described(label)} {rule}", tokens=96) for label in self.labels
        ]

    def from_probes(self, answers: Sequence[str]) -> object:
        listed = (answer.strip().removesuffix(".").replace("\n", ";").split(";") for answer in answers)
        pairs = ((label, mention) for label, each in zip(self.labels, listed, strict=True) for mention in each)
        return [{"text": mention, "type": label} for label, mention in pairs if fold(mention) not in ("none", "")]

    def probe_answers(self, value: Any) -> list[str]:
        return ["; ".join(span["text"] for span in value if span["type"] == label) or "none" for label in self.labels]

    def vote(self, values: Sequence[Any]) -> Vote:
        chosen, agreement = majority([[tuple(span.items()) for span in value] for value in values])
        return Vote(None if chosen is None else list(map(dict, sorted(chosen))), agreement)

    def column(self, values: Sequence[Any]) -> pd.Series:
        return pd.Series(list(values), dtype=object)

    def variables(self, name: str, values: Sequence[Any]) -> dict[str, pd.Series]:
        """FIELD_TYPE, a count, for each type."""

        def count(value: Any, label: str) -> Any:
            return sum(span["type"] == label for span in value) if isinstance(value, list) else value

        return {f"{name}_{label}": numeric([count(value, label) for value in values]) for label in self.labels}


def _given(item: dict[str, Any], text: str) -> tuple[int, int] | None:
    """The item's own offsets, if they are right."""
    start, end = item.get("start"), item.get("end")
    exact = isinstance(start, int) and isinstance(end, int) and 0 <= start < end <= len(text)
    return (int(item["start"]), int(item["end"])) if exact and text[start:end] == item["text"] else None
