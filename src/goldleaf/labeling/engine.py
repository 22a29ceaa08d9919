"""Give every text an outcome."""

import asyncio
import sqlite3
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import closing, suppress
from dataclasses import replace
from functools import partial
from itertools import islice, takewhile
from typing import Any

from goldleaf.errors import ModelError
from goldleaf.labeling.budget import Budget
from goldleaf.labeling.classifying import check_fit, classify
from goldleaf.labeling.cluster import spread
from goldleaf.labeling.embedded import Scoring
from goldleaf.labeling.interview import Interviewer
from goldleaf.labeling.job import Job
from goldleaf.labeling.live import Session
from goldleaf.labeling.outcome import Item, Outcome, Sink
from goldleaf.labeling.relay import Relay
from goldleaf.labeling.replies import ReplyStore
from goldleaf.models import Embedded, Function, Served

_PART, _TRAINED_PART = 64, 2048
"""Texts in one task for a worker: a few seconds' work."""


def label_texts(job: Job, texts: Iterable[tuple[int, Item]], store: ReplyStore, sink: Sink) -> list[str]:
    """Label numbered texts, and return notes for the user. A reply that `store` holds is not asked for again.

    A row gets no outcome if it is past the limit, or waits for a batch or for more budget.
    """

    def filled() -> Iterator[tuple[int, Item]]:
        for row, item in islice(texts, job.limit):
            if item.text and not item.text.isspace():
                yield row, job.completed(item)
            else:
                sink(row, Outcome("empty"))

    if not isinstance(job.model, Embedded):
        return _Run(job, job.model, store).in_thread(filled(), sink)
    if job.scheduler is not None:
        _on_workers(job, job.model, filled(), store, sink)
    elif job.model.trained:
        classifier = job.model.load_classifier()
        check_fit(job.codebook, classifier, job.model.spec)
        classify(classifier, filled(), sink, job.codebook)
    else:
        Scoring(job, job.model, store).run(filled(), sink)
    asked = job.codebook.evidence or job.codebook.stated_confidence
    return ["An embedded model gives no evidence and states no confidence; those were not asked."] if asked else []


def _on_workers(job: Job, model: Embedded, texts: Iterator[tuple[int, Item]], store: ReplyStore, sink: Sink) -> None:
    scoring = None if model.trained else Scoring(job, model, store)

    def unknown() -> Iterator[tuple[int, Item]]:
        for row, item in texts:
            if scoring is None or (outcome := scoring.stored(item)) is None:
                yield row, item
            else:
                sink(row, outcome)

    todo, own = unknown(), replace(job, scheduler=None, limit=None, retrieve=None)
    parts = iter(lambda: list(islice(todo, _TRAINED_PART if model.trained else _PART)), [])
    for _, (outcomes, replies) in spread(job.scheduler, partial(_label_part, own, model.identity), parts):
        store.take(replies)
        for row, outcome in outcomes.items():
            sink(row, outcome)


def _label_part(job: Job, identity: str, texts: list[tuple[int, Item]]) -> tuple[dict[int, Outcome], list[Any]]:
    """On a worker, which keeps nothing: the outcomes, and the replies behind them."""
    if job.model.identity != identity:
        raise ModelError(
            f"A worker does not see the client's {job.model.spec}; put it on a shared disk, by its full path."
        )
    done: dict[int, Outcome] = {}
    with closing(sqlite3.connect(":memory:", isolation_level=None)) as memory:
        label_texts(job, texts, store := ReplyStore(memory), done.__setitem__)
        return done, store.rows()


class _Run:
    """Requests run on a loop in a thread of their own: a notebook's loop is busy, and Ctrl-C lands in the caller's."""

    def __init__(self, job: Job, model: Served | Function, store: ReplyStore) -> None:
        self._job, self._model, self._store = job, model, store
        self._live: tuple[asyncio.AbstractEventLoop, Session] | None = None
        self._interrupts = 0

    def in_thread(self, texts: Iterator[tuple[int, Item]], sink: Sink) -> list[str]:
        with ThreadPoolExecutor(1) as thread:
            future = thread.submit(asyncio.run, self._main(takewhile(lambda _: not self._interrupts, texts), sink))
            while not future.done():
                try:
                    if self._interrupts and self._live:
                        loop, session = self._live
                        with suppress(RuntimeError):  # the loop has just closed
                            loop.call_soon_threadsafe(partial(session.stop, wait=self._interrupts == 1))
                    wait([future], timeout=0.1)
                except KeyboardInterrupt:
                    self._interrupts += 1
        notes = future.result()
        if self._interrupts:
            raise KeyboardInterrupt
        return notes

    async def _main(self, texts: Iterator[tuple[int, Item]], sink: Sink) -> list[str]:
        job, notes, interviewer = self._job, list[str](), Interviewer(self._job, self._store)
        relay = Relay(self._model, job.scheduler) if job.scheduler and isinstance(self._model, Served) else None
        chat, batches = relay or self._model.connect(), None
        try:
            places = await relay.start(lambda: bool(self._interrupts)) if relay else 1
            if isinstance(self._model, Served) and relay is None:
                from goldleaf.labeling.batches import Batches  # it imports aiohttp

                batches = Batches(job, chat, self._store, interviewer, notes)  # type: ignore[arg-type]
            waiting = await batches.collect() if batches else {}
            budget = Budget(job, self._store)
            for tokens in waiting.values():
                budget.take([each / 2 for each in tokens], committed=True)
            if batches and job.batch:
                await batches.submit(texts, sink, set(waiting), budget)
            else:
                self._live = asyncio.get_running_loop(), Session(job, chat, interviewer, budget, waiting, places)
                await self._live[1].run(texts, sink)
        finally:
            try:
                self._store.commit()
            finally:
                await chat.close()
        if budget.exhausted:
            notes.append(f"The budget of ${job.budget:g} has no room for more requests; raise --budget to go on.")
        if job.billed is not None:
            spent = job.billed.of(*self._store.billed_tokens(job.asking))
            notes.append(f"This model and prompt have cost about ${spent:.4f}.")
        return notes
