"""Label through a server or a function, many requests at a time."""

import asyncio
import random
import time
from collections.abc import Collection, Iterator
from typing import Any

from goldleaf.errors import ModelError
from goldleaf.labeling.budget import Budget
from goldleaf.labeling.interview import Ask, Interviewer
from goldleaf.labeling.job import Job
from goldleaf.labeling.outcome import Item, Outcome, Sink
from goldleaf.labeling.pacing import Latency, Pacer
from goldleaf.labeling.waste import Waste
from goldleaf.models import Chat, Rejected, Reply, Served, Unavailable

TRIES = 6
"""Failed connections for a request before its row is left for the next run."""
PATIENCE = 600.0
"""Seconds of nothing but failures before the run stops."""
FAILURES_IN_A_ROW = 20
_FIRST_CONCURRENCY = 16


class Session:
    def __init__(
        self, job: Job, chat: Chat, interviewer: Interviewer, budget: Budget, batched: Collection[str], places: int
    ) -> None:
        """`places` is how many machines send the requests."""
        self._job, self._chat, self._interviewer, self._budget, self._batched = job, chat, interviewer, budget, batched
        provider = job.model.provider if isinstance(job.model, Served) else None
        most = job.concurrency or (min(provider.concurrency * places, 1000) if provider else 1)
        self._latency = Latency(job.concurrency or min(_FIRST_CONCURRENCY * places, most), most)
        self._pacer = Pacer(job.rpm or (provider.rpm if provider else None), job.tpm)
        self._watched = provider is not None or job.timeout is not None
        self._waiting: dict[Item, list[int]] = {}
        self._workers: set[asyncio.Task[None]] = set()
        self._paying: dict[Any, tuple[asyncio.Timeout, float, int, int]] = {}
        self._stopped = self._drained = False
        self._error: Exception | None = None
        self._failures = 0
        self._waste = Waste()
        self._last_reply = time.monotonic()

    async def run(self, texts: Iterator[tuple[int, Item]], sink: Sink) -> None:
        while self._workers or not (self._stopped or self._drained):
            while len(self._workers) < self._latency.concurrency and not (self._stopped or self._drained):
                self._workers.add(asyncio.create_task(self._work(texts, sink)))
            self._workers -= (await asyncio.wait(self._workers, timeout=0.1))[0]
            self._end_stalls()
        if self._error is not None:
            raise self._error

    def stop(self, *, wait: bool = True) -> None:
        """Start no more requests. Those under way are paid for, so by default their replies are awaited."""
        self._stopped = True
        for worker in self._workers:
            if not (wait and worker in self._paying) and worker is not asyncio.current_task():
                worker.cancel()

    def _end_stalls(self) -> None:
        for deadline, began, size, stalls in self._paying.values() if self._watched else ():
            patience = self._job.timeout or self._latency.patience(size, stalls)
            if time.monotonic() > began + patience and not deadline.expired():
                deadline.reschedule(0)

    async def _work(self, texts: Iterator[tuple[int, Item]], sink: Sink) -> None:
        try:
            for row, item in texts:
                if item in self._waiting:  # the same text is being asked right now
                    self._waiting[item].append(row)
                    continue
                self._waste.check()
                self._waiting[item] = [row]
                outcome = await self._label(item)
                for each in self._waiting.pop(item):
                    if outcome is not None:
                        sink(each, outcome)
                self._failures = self._failures + 1 if outcome and outcome.status == "error" else 0
                if outcome and self._failures >= FAILURES_IN_A_ROW:
                    raise ModelError(
                        f"The model fails on every request ({outcome.detail}); nothing is lost by trying again."
                    )
                if self._stopped or len(self._waiting) >= self._latency.concurrency:
                    return
            self._drained = True
        except Exception as error:
            self._error = self._error or error
            self.stop()

    async def _label(self, item: Item) -> Outcome | None:
        """None if the row must wait: for a batch that holds it, or for more budget."""
        first_try = False
        while not isinstance(step := self._interviewer.step(item), Outcome):
            first_try |= step[0].slot.attempt == 0
            try:
                if (self._batched and step[0].slot.name in self._batched) or not await self._ask(step[0]):
                    return None
            except Rejected as rejection:
                return Outcome("error", detail=str(rejection))
        if first_try:
            self._waste.record(step)
        return step

    async def _ask(self, ask: Ask) -> bool:
        """Get one reply and store it, unless the budget has no room."""
        tries = waits = stalls = 0
        while True:
            if self._stopped or not await self._budget.reserve(ask.most_tokens):
                return False
            used = (0, 0)
            try:
                await self._pacer.turn(ask.most_tokens[0] // 4 + ask.most_tokens[1], self._chat.limits)
                used = self._interviewer.keep(ask.slot, await self._reply(ask, stalls), ask.most_tokens)
                # Replies that arrived together are committed together, before any of their workers asks again.
                await asyncio.sleep(0)
                self._interviewer.store.commit()
                return True
            except TimeoutError:
                failure, stalls, used = Unavailable("the reply stalled"), stalls + 1, ask.most_tokens
            except Unavailable as error:
                failure, used = error, ask.most_tokens if error.billed else used
            finally:
                self._budget.settle(ask.most_tokens, used)
            if self._job.budget and any(used):
                self._interviewer.waste(used)
            tries, waits = tries + (not failure.throttled), waits + 1
            if failure.throttled or failure.wait:
                self._pacer.throttled(failure.wait)
            if time.monotonic() - self._last_reply > PATIENCE:
                raise ModelError(f"The server has not answered for {PATIENCE:.0f} s ({failure}); run this again later.")
            if tries == TRIES:
                raise Rejected(str(failure))
            if not (failure.wait or self._stopped):
                first = 0.02 if failure.throttled else 0.2  # the pacer does most of a throttled request's waiting
                await asyncio.sleep(min(first * 2 ** min(waits, 12), 20) * random.uniform(0.25, 0.75))

    async def _reply(self, ask: Ask, stalls: int) -> Reply:
        worker, began = asyncio.current_task(), time.monotonic()
        try:
            async with asyncio.timeout(None) as deadline:
                self._paying[worker] = (deadline, began, sum(ask.most_tokens), stalls)
                reply = await self._chat.complete(ask.request)
        finally:
            del self._paying[worker]
        self._last_reply = time.monotonic()
        self._latency.record(self._last_reply - began, sum(ask.most_tokens))
        self._pacer.replied()
        return reply
