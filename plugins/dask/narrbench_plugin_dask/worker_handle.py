"""The coordinator's side of one worker: its jobs, and its share of the caps and the cache."""

import asyncio
import itertools
import time
from collections.abc import Callable
from typing import Any

from narrbench_core import Finished, NarrbenchError, Output, Session, StopRun, Usage
from narrbench_plugin_dask.messages import (
    Admit,
    Answer,
    Answered,
    Done,
    Keep,
    Leave,
    Perform,
    Recall,
    Settle,
)
from narrbench_plugin_dask.queues import Outbox


class Link:
    def __init__(self, session: Session, address: str, outbox: Outbox) -> None:
        self.address, self.outbox = address, outbox
        self.ready = False
        #: None until its task has begun.
        self.heard: float | None = None
        #: It holds a job that may be what kills workers, and so takes no other.
        self.reserved = False
        self._session = session
        self._numbers = itertools.count()
        self._jobs: dict[int, tuple[asyncio.Future[Any], Callable[[Output], None]]] = {}
        self._admitting: dict[int, asyncio.Task[None]] = {}
        #: By call, the ticket and the most that it may take.
        self._tickets: dict[int, tuple[int, Usage]] = {}

    @property
    def load(self) -> int:
        return len(self._jobs)

    def silent_for(self, seconds: float) -> bool:
        return self.heard is not None and time.monotonic() - self.heard > seconds

    async def perform(self, packed: bytes, answered: Callable[[Output], None]) -> Finished | None:
        """None if the worker is lost first."""
        number, future = next(self._numbers), asyncio.get_running_loop().create_future()
        self._jobs[number] = future, answered
        self.outbox.send(Perform(number, packed))
        try:
            outcome: Finished | NarrbenchError | None = await future
        finally:
            del self._jobs[number]
        if isinstance(outcome, NarrbenchError):
            raise outcome
        return outcome

    async def handle(self, message: object) -> None:
        calls = self._session.calls
        match message:
            case Admit(call, most):
                self._admitting[call] = asyncio.create_task(self._admit(call, most))
            case Settle(call, taken, stop) if call in self._tickets:
                await calls.admission.settle(self._tickets.pop(call)[0], taken, stop)
            case Settle(call) if call in self._admitting:
                self._admitting.pop(call).cancel()
            case Recall(call, key):
                self.outbox.send(Answer(call, await calls.replies.recall(key)))
            case Keep(key, reply):
                await calls.replies.keep(key, reply)
            case Answered(job, output) if job in self._jobs:
                try:
                    self._jobs[job][1](output)
                except NarrbenchError as error:
                    self._end(job, error)
            case Done(job, outcome, warnings):
                self._session.warnings.update(dict.fromkeys(warnings))
                self._end(job, outcome)

    async def close(self) -> None:
        """Its jobs go back. A call that was under way may be billed, so it counts at its most."""
        self.outbox.send(Leave())
        self.outbox.close()
        for waiting in self._admitting.values():
            waiting.cancel()
        while self._tickets:
            await self._session.calls.admission.settle(*self._tickets.popitem()[1])
        for job in self._jobs:
            self._end(job, None)

    def _end(self, job: int, outcome: Finished | NarrbenchError | None) -> None:
        if job in self._jobs and not self._jobs[job][0].done():
            self._jobs[job][0].set_result(outcome)

    async def _admit(self, call: int, most: Usage) -> None:
        try:
            self._tickets[call] = await self._session.calls.admission.admit(most), most
            self.outbox.send(Answer(call))
        except StopRun as error:
            self.outbox.send(Answer(call, stop=str(error)))
        finally:
            self._admitting.pop(call, None)
