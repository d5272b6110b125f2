"""Bounded queues of requests, each answered in batches by a worker of its own."""

import asyncio
import threading
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import Executor, ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any, NamedTuple

from ..model.answers import Answer
from ..model.text.passage import Passage
from .stopping import stopped_by

Row = tuple[str, Passage | None]  # a question, and what it is asked of: None for the server's documents
# From rows and their parameters to each row's answers.
Answering = Callable[[Sequence[Row], Mapping[str, Any]], list[list[Answer]]]

# A batch takes no further request beyond this many questions or this much work, which bounds the wait of its first.
_BATCH_QUESTIONS = 64
_BATCH_WORK = 150_000
# A request of more work than this, about ten pages, is a large one.
SMALL_WORK = 32_000
# A queue holds the work of this many of the largest requests.
_LARGEST_WAITING = 4
# Clients that were answered together ask again together. A batch starts once none has come for this long.
_LULL_SECONDS = 0.005


class QueueFull(Exception):
    """The request may succeed later."""


class TooLarge(Exception):
    """The request can never succeed."""


class Limits(NamedTuple):
    """The server's flags of these names. Work is counted in the characters that the model would read."""

    max_request_bytes: int
    max_queue: int
    max_work: int


def check_question_count(count: int, most: int) -> None:
    if count > most:
        raise TooLarge(f"The request has {count:,} questions, and the server's --max_queue is {most:,}. Split it.")


def check_work(work: int, most: int) -> None:
    if work > most:
        raise TooLarge(
            f"The request would have the model read {work:,} characters, as each question reads its passage anew "
            f"and windows overlap. The server's --max_work is {most:,}. Send fewer questions or a shorter passage."
        )


@dataclass(eq=False)
class _Job:
    rows: Sequence[Row]
    parameters: Mapping[str, Any]
    work: int
    result: "asyncio.Future[list[list[Answer]]]"


class Batcher:
    """`run` must be running in the event loop for `submit` to return.

    The model works in `worker`'s one thread, so that the loop can still accept and refuse. Without a `worker`, each
    batch has a thread that ends with it: while a second thread that has used OpenMP lives, the first is slower.
    """

    def __init__(self, answer: Answering, limits: Limits, worker: Executor | None = None) -> None:
        self._answer, self._limits, self._worker = answer, limits, worker
        self._jobs: list[_Job] = []
        self._arrival = asyncio.Event()

    @property
    def waiting(self) -> int:
        return sum(len(job.rows) for job in self._jobs)

    async def submit(self, rows: Sequence[Row], parameters: Mapping[str, Any], work: int) -> list[list[Answer]]:
        """The rows' results, or the error that they alone cause. Cancelling gives up their place, or stops them."""
        if not rows:
            return []
        has_room = self.waiting + len(rows) <= self._limits.max_queue
        has_time = sum(job.work for job in self._jobs) + work <= _LARGEST_WAITING * self._limits.max_work
        if not (has_room and has_time):
            raise QueueFull(f"The server is busy: {self.waiting:,} questions are waiting. Try again soon.")
        job = _Job(rows, parameters, work, asyncio.get_running_loop().create_future())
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
        work_left = _BATCH_WORK - sum(job.work for job in batch)
        for job in self._jobs[1:]:
            if job.parameters == batch[0].parameters and len(job.rows) <= room and job.work <= work_left:
                batch.append(job)
                room -= len(job.rows)
                work_left -= job.work
        self._jobs = [job for job in self._jobs if job not in batch]
        return batch

    async def _settle(self, batch: list[_Job]) -> None:
        """A batch that fails is halved until each job that causes a failure is alone."""
        batch = [job for job in batch if not job.result.cancelled()]
        if not batch:
            return
        try:
            results = await self._results(batch)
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

    async def _results(self, batch: list[_Job]) -> list[list[Answer]]:
        abandoned = threading.Event()

        def note_leaving(_: object) -> None:
            if all(job.result.cancelled() for job in batch):
                abandoned.set()

        def answer() -> list[list[Answer]]:
            with stopped_by(abandoned):
                return self._answer([row for job in batch for row in job.rows], batch[0].parameters)

        for job in batch:
            job.result.add_done_callback(note_leaving)
        worker = self._worker or ThreadPoolExecutor(max_workers=1)
        try:
            return await asyncio.wrap_future(worker.submit(answer))
        finally:
            if worker is not self._worker:
                worker.shutdown(wait=False)
