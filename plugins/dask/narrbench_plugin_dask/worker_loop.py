"""A run's part on one dask worker: one long task that performs jobs as they arrive."""

import asyncio
import itertools
import pickle
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from distributed import get_client, secede

from narrbench_core import (
    CaseError,
    Completion,
    Finished,
    InputError,
    NarrbenchError,
    StopRun,
    Usage,
    Worker,
    project_modules,
    rebuild_session,
    redact,
)
from narrbench_plugin_dask.messages import (
    Admit,
    Answer,
    Answered,
    Done,
    Keep,
    Leave,
    Perform,
    Ready,
    Recall,
    Settle,
)
from narrbench_plugin_dask.queues import HEARTBEAT, Inbox, Outbox


def serve(name: str, run: str, folder: str, blueprint: bytes, timeout: float) -> str | None:
    """Work until told to leave, or until the coordinator falls silent. Gives why it cannot work."""
    client = get_client()
    secede()  # The worker's threads stay free for the cluster's other users.
    outbox = Outbox(client, run, name)
    try:
        with _fresh_imports(Path(folder)):
            session = rebuild_session(pickle.loads(blueprint))
            for generator in session.config.generators:
                if ("generators", generator) in session.built():
                    session.tasks_of(generator)  # Loads a Python target now, not in every job.
            asyncio.run(WorkerLoop(Worker(session), outbox).work(client, name, timeout))
    except NarrbenchError as error:
        return redact(str(error))
    except Exception as error:
        return redact(f"{type(error).__name__}: {error}")
    finally:
        outbox.close()
    return None


@contextmanager
def _fresh_imports(folder: Path) -> Iterator[None]:
    """A worker outlives a run, and must not score the next one with this one's code."""
    modules, search = set(sys.modules), str(folder.resolve())
    added = search not in sys.path
    if added:
        sys.path.insert(0, search)
    try:
        yield
    finally:
        for name in project_modules(folder).keys() - modules:
            sys.modules.pop(name, None)
        if added:
            with suppress(ValueError):
                sys.path.remove(search)


class WorkerLoop:
    """Performs the jobs that arrive, and proxies the coordinator's admission and reply cache."""

    def __init__(self, worker: Worker, outbox: Outbox) -> None:
        self._worker, self._send = worker, outbox.send
        self._jobs: set[asyncio.Task[None]] = set()
        self._calls: dict[int, asyncio.Future[Answer]] = {}
        self._numbers = itertools.count()
        self._heard = time.monotonic()
        self._leaving = asyncio.Event()
        self._warned = 0

    async def work(self, client: Any, name: str, timeout: float) -> None:
        async with self._worker.session as session:
            session.calls.admission = session.calls.replies = self
            inbox = Inbox(client, name, self._receive)
            self._send(Ready())
            # Counted in beats, so that a job that blocks this loop is not taken for silence.
            silent = 0.0
            while silent < timeout and not self._leaving.is_set():
                heard = self._heard
                with suppress(asyncio.TimeoutError):
                    await asyncio.wait_for(self._leaving.wait(), HEARTBEAT)
                silent = silent + HEARTBEAT if heard == self._heard else 0
            inbox.close()
            self._leaving.set()
            self._worker.stopping = True
            for job in self._jobs:
                job.cancel()
            await asyncio.gather(*self._jobs, return_exceptions=True)

    async def admit(self, most: Usage) -> int:
        call = next(self._numbers)
        try:
            answer = await self._ask(Admit(call, most))
        except asyncio.CancelledError:
            self._send(Settle(call, Usage()))
            raise
        if answer.stop is not None:
            raise StopRun(answer.stop)
        return call

    async def settle(self, ticket: int, taken: Usage, stop: str | None = None) -> None:
        self._send(Settle(ticket, taken, stop))

    async def recall(self, key: str) -> Completion | None:
        reply: Completion | None = (await self._ask(Recall(next(self._numbers), key))).value
        return reply

    async def keep(self, key: str, reply: Completion) -> None:
        self._send(Keep(key, reply))

    async def _ask(self, question: Admit | Recall) -> Answer:
        self._calls[question.call] = asyncio.get_running_loop().create_future()
        self._send(question)
        try:
            return await self._calls[question.call]
        finally:
            del self._calls[question.call]

    def _receive(self, _sender: str, messages: list[Any]) -> None:
        self._heard = time.monotonic()
        for message in messages:
            match message:
                case Perform() if not self._leaving.is_set():
                    job = asyncio.create_task(self._perform(message))
                    self._jobs.add(job)
                    job.add_done_callback(self._jobs.discard)
                case Answer(call) if call in self._calls and not self._calls[call].done():
                    self._calls[call].set_result(message)
                case Leave():
                    self._leaving.set()

    async def _perform(self, order: Perform) -> None:
        outcome: Finished | NarrbenchError
        try:
            job, journalled = pickle.loads(order.packed)
            answered = (lambda out: self._send(Answered(order.job, out))) if journalled else None
            outcome = await self._worker.perform(job, answered)
        except NarrbenchError as error:
            kind = next((k for k in (InputError, CaseError) if isinstance(error, k)), StopRun)
            outcome = kind(redact(str(error)))
        except Exception as error:
            outcome = CaseError(redact(f"a dask worker failed: {type(error).__name__}: {error}"))
        warnings = tuple(self._worker.session.warnings)[self._warned :]
        self._warned += len(warnings)
        self._send(Done(order.job, outcome, warnings))
