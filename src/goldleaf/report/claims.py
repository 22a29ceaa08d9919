"""Claims with their unsupported sentences marked."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from goldleaf.faithfulness import FIELD
from goldleaf.faithfulness.verdicts import SUPPORTED
from goldleaf.study.corpus import columns
from goldleaf.study.gold import gold_of
from goldleaf.study.runs import choice, outputs
from goldleaf.study.sample import leakage, queues
from goldleaf.study.store import Store

MOST = 8


@dataclass(frozen=True)
class Claim:
    name: str
    parts: list[tuple[str, dict[str, Any] | None]]
    """The text in order, each part with what was found of it if that is not that it is supported."""
    remark: str


def marked(name: str, text: str, sentences: Sequence[dict[str, Any]], remark: str) -> Claim:
    parts: list[tuple[str, dict[str, Any] | None]] = []
    done = 0
    for sentence in (each for each in sentences if each["verdict"] != SUPPORTED):
        parts += [(text[done : sentence["start"]], None), (text[sentence["start"] : sentence["end"]], sentence)]
        done = sentence["end"]
    return Claim(name, [*parts, (text[done:], None)], remark)


def examples(store: Store) -> Iterable[tuple[str, list[Claim]]]:
    """For each run of `check`, some claims that it flagged, from the rows that an audit may show."""
    made = [run for run in choice.all_in_use(store) if run.checks and FIELD in run.fields]
    if not made:
        return
    labels = gold_of(store).labels(FIELD)
    shown = [unit for unit in queues.pilot_units(store) or leakage.head(store) if unit in labels]
    for run in made:
        claims = []
        for unit, (key, text) in zip(shown, columns.keys_and_texts(store, shown), strict=True):
            sentences = outputs.extra(store, run.id, FIELD, unit).get("sentences", [])
            if any(each["verdict"] != SUPPORTED for each in sentences):
                said = {True: "faithful", False: "not faithful"}.get(labels[unit], "cannot decide")  # type: ignore[arg-type]
                claims.append(marked(key, text or "", sentences, f"gold: {said}"))
        yield run.name, claims[:MOST]
