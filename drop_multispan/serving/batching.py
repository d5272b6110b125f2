"""A bounded queue of requests, which one worker answers in batches."""

import asyncio
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import Executor, ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any

from ..model.answers import Answer
from ..model.text.passage import Passage

Row = tuple[str, Passage]  # a question, and what it is asked of
# From rows and their parameters to each row's answers.
Answering = Callable[[Sequence[Row], Mapping[str, Any]], list[list[Answer]]]

# A batch takes no further request beyond this many questions, which bounds the wait of its first.
_BATCH_QUESTIONS = 64
# Clients that were answered together ask again together. A batch starts once none has come for this long.
_LULL_SECONDS = 0.005


class QueueFull(Exception):
    """The request may succeed later."""


class TooLarge(Exception):
    """The request can never succeed."""


def check_question_count(count: int, most: int) -> None:
    if count > most:
        raise TooLarge(f"The request has {count:,} questions, and the server's --max_queue is {most:,}. Split it.")


@dataclass(eq=False)
class _Job:
    rows: Sequence[Row]
    parameters: Mapping[str, Any]
    result: "asyncio.Future[list[list[Answer]]]"


class Batcher:
    """`run` must be running in the event loop for `submit` to return. `capacity` counts waiting questions.

    The model works in `worker`'s one thread, so that the loop can still accept and refuse.
    """

    def __init__(self, answer: Answering, capacity: int, worker: Executor | None = None) -> None:
        self.capacity = capacity
        self._worker = worker or ThreadPoolExecutor(max_workers=1)
        self._answer = answer
        self._jobs: list[_Job] = []
        self._arrival = asyncio.Event()

    @property
    def waiting(self) -> int:
        return sum(len(job.rows) for job in self._jobs)

    async def submit(self, rows: Sequence[Row], parameters: Mapping[str, Any]) -> list[list[Answer]]:
        """The rows' results, or the error that they alone cause. Cancelling gives up their place."""
        check_question_count(len(rows), self.capacity)
        if not rows:
            return []
        if self.waiting + len(rows) > self.capacity:
            raise QueueFull(f"The server is busy: {self.waiting:,} questions are waiting. Try again soon.")
        job = _Job(rows, parameters, asyncio.get_running_loop().create_future())
        self._jobs.append(job)
        self._arrival.set()
        try:
            return await job.result
        finally:
            if job in self._jobs:
                self._jobs.remove(job)

    async def run(self) -> None:
        """Answer until cancelled."""
        while True:
            await self._gather()
            if batch := self._take():
                await self._settle(batch)

    async def _gather(self) -> None:
        if not self._jobs:
            self._arrival.clear()
            await self._arrival.wait()
        seen = 0
        while seen < self.waiting < _BATCH_QUESTIONS:
            seen = self.waiting
            await asyncio.sleep(_LULL_SECONDS)

    def _take(self) -> list[_Job]:
        """The oldest job, and those with the same parameters that fit beside it."""
        batch = self._jobs[:1]
        room = _BATCH_QUESTIONS - sum(len(job.rows) for job in batch)
        for job in self._jobs[1:]:
            if job.parameters == batch[0].parameters and len(job.rows) <= room:
                batch.append(job)
                room -= len(job.rows)
        self._jobs = [job for job in self._jobs if job not in batch]
        return batch

    async def _settle(self, batch: list[_Job]) -> None:
        """A batch that fails is halved until each job that causes a failure is alone."""
        rows = [row for job in batch for row in job.rows]
        try:
            results = await asyncio.wrap_future(self._worker.submit(self._answer, rows, batch[0].parameters))
        except Exception as error:
            if len(batch) == 1:
                if not batch[0].result.cancelled():
                    batch[0].result.set_exception(error)
                return
        else:
            for job in batch:
                own, results = results[: len(job.rows)], results[len(job.rows) :]
                if not job.result.cancelled():
                    job.result.set_result(own)
            return
        # Outside the handler, so that the failed batch's tensors are freed first.
        middle = len(batch) // 2
        await self._settle(batch[:middle])
        await self._settle(batch[middle:])
