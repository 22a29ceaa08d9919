"""Label with a model in this process: by scoring every possible answer where they can be listed, else by writing."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import islice
from typing import TYPE_CHECKING, Any, NamedTuple

from goldleaf.codebook import Codebook, Probe
from goldleaf.errors import CodebookError, ModelError
from goldleaf.labeling import prompts
from goldleaf.labeling.answers import is_skipped
from goldleaf.labeling.job import Job
from goldleaf.labeling.outcome import CUT, UNREADABLE, Answer, Item, Outcome, Sink
from goldleaf.labeling.replies import ReplyStore, Slot
from goldleaf.models import Embedded
from goldleaf.tables import NOT_APPLICABLE

if TYPE_CHECKING:
    from goldleaf.models.local import LocalModel

WINDOW = 2048
"""Texts sorted by length at a time, so that a batch holds little padding."""
BATCH_TOKENS = 1024
_LONGEST_TOKEN = 32
_MOST_WRITTEN = 192


class Ready(NamedTuple):
    item: Item
    shown: Item
    """The item, or as much of it as fits."""
    prompts: list[list[int]]


class Scoring:
    def __init__(self, job: Job, model: Embedded, store: ReplyStore) -> None:
        self._job, self._source, self._store = job, model, store
        self._questions = prompts.questions(job.shown)

    @cached_property
    def _model(self) -> "LocalModel":
        return self._source.load()

    @cached_property
    def _options(self) -> list[list[list[int]]]:
        each = [self._model.encode_answers(q.probe.options) if q.probe.options else [] for q in self._questions]
        for question, options in zip(self._questions, each, strict=True):
            if len(set(map(tuple, options))) < len(options):
                raise ModelError(f"{self._source.spec} cannot spell the labels of {question.field}; use another.")
        return each

    @cached_property
    def _room(self) -> int:
        """The longest that a prompt may be."""
        written = max(0 if q.probe.options else self._most_written(q) for q in self._questions)
        room = self._model.limit - (0 if self._model.network.config.is_encoder_decoder else written + 32)
        fixed = max(map(len, self._encode(Item("", ("",) * len(self._job.codebook.beside)))))
        if fixed + 16 > room:
            raise ModelError(
                f"The codebook alone takes {fixed:,} of the {room:,} tokens that {self._source.spec} reads; "
                "shorten it, or use a larger model."
            )
        return room

    def _most_written(self, question: prompts.Question) -> int:
        return self._job.max_tokens or min(question.probe.tokens, _MOST_WRITTEN)

    def _encode(self, item: Item) -> list[list[int]]:
        return [
            self._model.encode(q.head, q.examples, [q.about(item)], scoring=bool(q.probe.options))[0]
            for q in self._questions
        ]

    def run(self, texts: Iterator[tuple[int, Item]], sink: Sink) -> None:
        while window := list(islice(texts, WINDOW)):
            rows: dict[Item, list[int]] = {}
            for row, item in window:
                rows.setdefault(item, []).append(row)
            for item, outcome in self._outcomes(list(rows)):
                for row in rows[item]:
                    sink(row, outcome)

    def _outcomes(self, items: list[Item]) -> Iterator[tuple[Item, Outcome]]:
        todo = []
        for item in items:
            found = self._stored(item, item) or self._fitted(item)
            if isinstance(found, Outcome):
                yield item, found
            else:
                todo.append(found)
        todo.sort(key=lambda ready: len(ready.prompts[0]))
        while todo:
            longest = max(
                len(prompt) + sum(map(len, options))
                for prompt, options in zip(todo[-1].prompts, self._options, strict=True)
            )
            count = max(BATCH_TOKENS * (1 if self._model.network.device.type == "cpu" else 8) // longest, 1)
            batch, todo = todo[-count:], todo[:-count]
            replies = zip(
                *(self._ask(at, batch) for at in range(len(self._questions))),
                strict=True,
            )
            for ready, reply in zip(batch, replies, strict=True):
                slot = Slot(key := self._job.key(ready.shown), attempt=len(self._store.get(key)))
                self._store.put(slot, self._job.asking, reply)
                self._store.commit()
                yield ready.item, self._outcome(ready.item, ready.shown, reply)

    def stored(self, item: Item) -> Outcome | None:
        """What is known without loading the model."""
        return self._stored(item, item)

    def _stored(self, item: Item, shown: Item) -> Outcome | None:
        stored = self._store.get(self._job.key(shown))
        outcome = self._outcome(item, shown, stored[-1]) if stored else None
        again = self._job.retry_failed or self._job.max_tokens
        return None if outcome is None or (again and outcome.status != "ok") else outcome

    def _fitted(self, item: Item) -> Outcome | Ready:
        shown = item._replace(text=item.text[: self._room * _LONGEST_TOKEN])
        while (excess := max(map(len, encoded := self._encode(shown))) - self._room) > 0 or shown != item:
            length = len(self._model.encode_answers([shown.text])[0])
            if not self._job.truncate or excess >= length - 2:
                return Outcome("too_long", detail=f"the model reads {self._room:,} tokens, codebook included")
            if excess <= 0:
                break
            shown = shown._replace(text=self._model.cut(shown.text, length - excess - 2)[: len(shown.text) - 1])
        if not self._model.readable(shown.text):
            return UNREADABLE
        return (shown != item and self._stored(item, shown)) or Ready(item, shown, encoded)

    def _ask(self, at: int, batch: list[Ready]) -> list[Any]:
        encoded, question, job = [ready.prompts[at] for ready in batch], self._questions[at], self._job
        if self._options[at]:
            return self._model.score(encoded, self._options[at])
        if not job.decoding or job.codebook.fields[question.field].type != "text":
            return self._model.generate(encoded, self._most_written(question), job.heat)
        # What the model must keep to is the context if there is any, and else the text itself.
        bare = [Item(shown.text if shown.context else "", ("",) * len(shown.context)) for _, shown, _ in batch]
        without = [self._encode(item)[at] for item in bare]
        contrast = None if job.context_aware is None else (job.context_aware, without)
        return self._model.generate(encoded, self._most_written(question), job.heat, contrast, job.factual_nucleus)

    def _outcome(self, item: Item, shown: Item, reply: Any) -> Outcome:
        probes = [(question.field, question.probe) for question in self._questions]
        found = read_probes(self._job.codebook, probes, reply, shown.text)
        return replace(found, detail=CUT) if found.status == "ok" and shown != item else found


def read_probes(codebook: Codebook, probes: Sequence[tuple[str, Probe]], reply: Any, text: str) -> Outcome:
    """`reply` has, for each field's probes, the options' scores or the text that was written."""
    answers: dict[str, Answer] = {}
    for name, field in codebook.fields.items():
        if is_skipped(codebook, name, answers):
            answers[name] = Answer(NOT_APPLICABLE)
            continue
        said, chances = [], []
        for (asked, probe), each in zip(probes, reply, strict=True):
            if asked != name:
                continue
            if each is None:
                return Outcome("cut_off", detail=f"the answer for {name} did not end")
            if probe.options:
                most = max(each)
                odds = [math.exp(score - most) for score in each]
                if not math.isfinite(total := sum(odds)):
                    return Outcome("invalid", detail="the model's scores are not numbers")
                chances.append({option: x / total for option, x in zip(probe.options, odds, strict=True)})
            said.append(max(chances[-1], key=chances[-1].__getitem__) if probe.options else each)
        try:
            value, extra = field.read(field.from_probes(said), text)
        except CodebookError as error:
            return Outcome("invalid", detail=f"the reply's {name} {error}: {'; '.join(said)}")
        confidence = min((max(each.values()) for each in chances), default=None)
        answers[name] = Answer(value, confidence, field.probabilities(chances), extra)
    return Outcome("ok", answers)
