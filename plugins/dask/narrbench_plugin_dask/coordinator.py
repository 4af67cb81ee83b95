"""Handing jobs to whichever workers there are, and taking them back from one that is lost."""

import asyncio
import time
import uuid
from collections.abc import Callable
from typing import Any

from attrs import evolve

from narrbench_core import CaseError, Finished, Job, Output, Session, StopRun, redact, tell
from narrbench_plugin_dask.cluster import Cluster
from narrbench_plugin_dask.messages import Ready, pack
from narrbench_plugin_dask.queues import Inbox, Outbox
from narrbench_plugin_dask.worker_handle import Link

#: A job goes alone on its last try, so that one which kills workers takes no other with it.
TRIES = 3
#: Seconds between looks at the list of workers.
POLL = 0.25
#: Seconds that the first ready worker waits for the others, or it would be given every job.
GATHERING = 5.0


class Coordinator:
    def __init__(self, session: Session, blueprint: bytes, cluster: Cluster) -> None:
        self._session, self._blueprint, self._cluster = session, blueprint, cluster
        self._run = f"narrbench-{uuid.uuid4().hex}"
        self._links: dict[str, Link] = {}
        self._mail: asyncio.Queue[tuple[str, list[Any]]] = asyncio.Queue()
        self._inbox: Inbox | None = None
        self._tasks: list[asyncio.Task[None]] = []
        self._changed = asyncio.Event()
        self._begun = False
        self._failure: str | None = None

    async def perform(self, job: Job, answered: Callable[[Output], None] | None) -> Finished:
        if not self._tasks:
            self._tasks = [asyncio.create_task(self._guard(w)) for w in (self._watch, self._read)]

        def keep(output: Output) -> None:
            nonlocal job
            job = evolve(job, output=output)  # The next worker need not pay for it again.
            if answered is not None:
                answered(output)

        for attempt in range(1, TRIES + 1):
            try:
                packed = pack((job, answered is not None))
            except Exception as error:
                raise CaseError(f"this case cannot be sent to a dask worker: {error}") from None
            link = await self._choose(alone=attempt == TRIES)
            try:
                finished = await link.perform(packed, keep)
            finally:
                link.reserved = False
                self._changed.set()
            if finished is not None:
                return finished
        raise CaseError(
            self._failure or f"{TRIES} dask workers were lost on this case: it may be crashing them"
        )

    async def close(self) -> None:
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)
        for link in self._links.values():
            await link.close()
        if self._inbox is not None:
            self._inbox.close()
            await self._session.threads.call(self._inbox.wait)
        working = [name for name, link in self._links.items() if link.ready]
        await self._session.threads.call(self._cluster.close, working)

    async def _choose(self, alone: bool) -> Link:
        while self._failure is None:
            free = [k for k in self._links.values() if k.ready and not k.reserved]
            link = min(free, key=lambda link: link.load, default=None)
            if self._begun and link is not None and not (alone and link.load):
                link.reserved = alone
                return link
            self._changed.clear()
            await self._changed.wait()
        raise StopRun(self._failure)

    async def _guard(self, work: Callable[[], Any]) -> None:
        """Run a background task, and fail the run if it raises, or its jobs would wait for ever."""
        try:
            await work()
        except StopRun as error:
            self._fail(str(error))
        except Exception as error:
            self._fail(redact(f"dask failed: {type(error).__name__}: {error}"))
        for name in list(self._links):
            await self._drop(name)

    def _fail(self, reason: str) -> None:
        self._failure = self._failure or reason
        self._changed.set()

    async def _watch(self) -> None:
        cluster = self._cluster
        await self._dask(cluster.connect, patience=2)  # Its own time-out has the better message.
        self._inbox = Inbox(cluster.client, self._run, lambda *mail: self._mail.put_nowait(mail))
        last_ready = last_unready = time.monotonic()
        while True:
            addresses = await self._dask(cluster.addresses)
            await self._review(addresses)
            if self._failure is None:
                for address in addresses - {link.address for link in self._links.values()}:
                    await self._open(address)
            now, ready = time.monotonic(), sum(link.ready for link in self._links.values())
            if ready:
                last_ready = now
                if ready >= max(len(addresses), cluster.size) or now - last_unready > GATHERING:
                    self._begin(ready)
            else:
                last_unready = now
                if now - last_ready > cluster.timeout:
                    raise StopRun(cluster.no_workers(len(addresses)))
            await asyncio.sleep(POLL)

    def _begin(self, workers: int) -> None:
        concurrency = self._session.config.run.concurrency
        if not self._begun and workers > concurrency:
            tell(f"dask: raise --concurrency ({concurrency}) to keep all {workers} workers busy")
        self._begun = True
        self._changed.set()

    async def _dask(self, call: Callable[..., Any], *arguments: Any, patience: int = 1) -> Any:
        answer = self._session.threads.call(call, *arguments)
        try:
            return await asyncio.wait_for(answer, patience * self._cluster.timeout)
        except asyncio.TimeoutError:
            raise StopRun(self._cluster.lost()) from None

    async def _open(self, address: str) -> None:
        name, cluster = f"{self._run}-{uuid.uuid4().hex[:8]}", self._cluster
        await self._dask(cluster.start_worker_loop, address, name, self._run, self._blueprint)
        self._links[name] = Link(self._session, address, Outbox(cluster.client, name, ""))

    async def _review(self, addresses: set[str]) -> None:
        for name, link in list(self._links.items()):
            ended = name in self._links and self._cluster.ended(name)
            if ended and (refusal := await self._dask(self._cluster.refusal, name)):
                self._fail(
                    f"the dask worker {link.address} cannot do this run: {refusal.rstrip('.')}. "
                    "Give it the same packages and files as this machine and restart it, or "
                    "remove it"
                )
                await self._drop(name)
            elif ended or link.address not in addresses or link.silent_for(self._cluster.timeout):
                if link.load and name in self._links:
                    tell(f"dask: lost the worker {link.address}; its cases go to the others")
                await self._drop(name)

    async def _drop(self, name: str) -> None:
        """Give up on a worker. Its later messages are ignored, so that no case counts twice."""
        if (link := self._links.pop(name, None)) is not None:
            self._cluster.forget(name)
            await link.close()

    async def _read(self) -> None:
        while True:
            name, messages = await self._mail.get()
            if (link := self._links.get(name)) is None:
                continue
            link.heard = time.monotonic()
            for message in messages:
                if not isinstance(message, Ready):
                    await link.handle(message)
                elif link.ready:  # It came back at the same address, and knows nothing of its jobs.
                    await self._drop(name)
                    break
                else:
                    link.ready = True
                    self._changed.set()
