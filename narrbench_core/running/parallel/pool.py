"""Moving a large batch's offline work to a process on each core.

Only installed plugins that say `offline = True` move. Any other generator stays here, and only the
scoring of its answers moves. Whatever the pool fails to do is done here, so it changes no result.
"""

import asyncio
import math
import os
import sys
import time
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from attrs import evolve

from narrbench_core.concurrency.time_left import Pace
from narrbench_core.config import plugin_target
from narrbench_core.formats.json_text import Json
from narrbench_core.loading.session import Session
from narrbench_core.records.results import Claims, Finished, Job, Output, Result
from narrbench_core.records.task import Task
from narrbench_core.running.masking import is_masked
from narrbench_core.running.parallel.child_process import PoolProcess
from narrbench_core.running.parallel.session_copy import Blueprint, describe_session
from narrbench_core.running.plan import Plan
from narrbench_core.running.worker import NO_SLICES, Worker

#: The CPU seconds of work that repay a process for starting and loading its language packs.
WORK_FOR_A_PROCESS = 5.0
#: A lighter job costs more to send than to do.
LIGHTEST_JOB = 0.001
#: A run that uses less of a core is waiting for its generator, or for a machine that is full.
LEAST_BUSY = 0.25
#: A batch is long enough to repay sending it, and short enough for the processes to end together.
_BATCH_SECONDS, _LARGEST_BATCH = 0.1, 16


def cores() -> int:
    """Those that this process may use. A container often sees more than its quota."""
    count = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    with suppress(OSError, ValueError):
        quota, period = map(int, Path("/sys/fs/cgroup/cpu.max").read_text().split())
        return min(count or 1, math.ceil(quota / period))
    return count or 1


class PoolSizer:
    """Times the jobs of an in-process run, to decide when to start a pool and how large."""

    def __init__(self, session: Session, plan: Plan) -> None:
        self._cpu, self._wall = Pace(time.process_time), Pace(time.monotonic)
        blank = plan.blank
        self._possible = (
            any(is_offline(session, "evaluators", info.name) for info in blank.evaluators)
            and not (session.config.run.llm or any(info.model for info in blank.generators))
            and not getattr(sys, "frozen", False)
            and cores() > 1
        )
        #: The CPU clock is slow to read, beside an instant job.
        self._every = 1 + len(plan.jobs) // 1000

    def processes(self, done: int, total: int) -> int:
        """The number of processes to start now, or 0. Call it as each job ends."""
        if not self._possible or done % self._every:
            return 0
        cpu, wall = self._cpu.seconds_each(done, total), self._wall.seconds_each(done, total)
        if cpu is None or wall is None or cpu < max(LIGHTEST_JOB, LEAST_BUSY * wall):
            return 0
        worth = int(cpu * (total - done) / WORK_FOR_A_PROCESS)
        if worth < 2:
            return 0
        self._possible = False
        return min(worth, cores())


class Pool(Worker):
    """An executor that sends offline work to child processes, and does the rest itself.

    `perform` may be called `lanes` times at once.
    """

    def __init__(self, session: Session, plan: Plan, processes: int) -> None:
        super().__init__(session)
        #: A batch under way and another waiting, for each process.
        self.lanes = 2 * _LARGEST_BATCH * processes
        # Work that stays in this process is still limited to `concurrency`.
        self._asking = asyncio.Semaphore(session.config.run.concurrency)
        self._scoring = asyncio.Semaphore(session.config.run.concurrency)
        self._stops: list[str] = []
        self._waiting: deque[tuple[Job, asyncio.Future[Finished | None]]] = deque()
        self._posted = asyncio.Event()
        names = (info.name for info in plan.blank.evaluators)
        self._scorers = {name for name in names if is_offline(session, "evaluators", name)}
        self._writers = {
            (info.name, task)
            for info in plan.blank.generators
            for task in info.claims
            if is_offline(session, "generators", info.name, task)
        }
        self._feeders: list[asyncio.Future[None]] = []
        self._alive = processes

    async def start(self, worker: Worker) -> None:
        self._coordinator = worker
        blueprint = evolve(describe_session(self.session, same_machine=True), objects={}, used=())
        self._feeders = [asyncio.ensure_future(self._feed(blueprint)) for _ in range(self._alive)]

    async def aclose(self) -> None:
        for feeder in self._feeders:
            feeder.cancel()
        await asyncio.gather(*self._feeders, return_exceptions=True)

    async def perform(self, job: Job, answered: Callable[[Output], None] | None = None) -> Finished:
        task = self._evaluator(job.evaluators[0])[0].task.name
        whole = (job.generator, task) in self._writers and self._scorers.issuperset(job.evaluators)
        return (await self._send(job) if whole else None) or await super().perform(job, answered)

    async def generate(
        self, job: Job, task: Task[Any, Any], stops: list[str]
    ) -> tuple[Output, Json]:
        async with self._asking:
            if self._stops:
                key = job.generator, task.name, job.case.id, job.repeat
                return Output(*key, error=f"not run: {self._stops[0]}"), None
            answer = await super().generate(job, task, stops)
            self._stops += stops
            return answer

    async def _evaluate(
        self,
        job: Job,
        names: Sequence[str],
        claims: Claims,
        stops: list[str],
        out: Output,
        raw: Json,
    ) -> dict[str, Result]:
        results: dict[str, Result] = {}
        moved = tuple(name for name in names if name in self._scorers)
        if moved and not is_masked(out):  # Only this process has the unmasked text.
            sent = Job(job.generator, moved, job.case, job.repeat, out, claims)
            if finished := await self._send(sent):
                results = dict(zip(moved, finished.results, strict=True))
                stops += filter(None, [finished.stop])
        if left := [name for name in names if name not in results]:
            async with self._scoring:
                results |= await super()._evaluate(job, left, claims, stops, out, raw)
        return results

    async def _send(self, job: Job) -> Finished | None:
        """None if the job must be done here after all."""
        if not self._alive:
            return None
        self._waiting.append((job, future := asyncio.get_running_loop().create_future()))
        self._posted.set()
        finished: Finished | None = await future
        if finished is None:
            return None
        return evolve(
            finished, results=tuple(self._with_shared_figures(job, r) for r in finished.results)
        )

    def _with_shared_figures(self, job: Job, result: Result) -> Result:
        """An equal result in less memory: unpickling gave it private copies of shared values."""
        reason, metrics, counts = self._shared_figures(
            result.evaluator, result.reason, result.counts
        )
        return evolve(
            result,
            case_id=job.case.id,
            reason=reason,
            metrics=metrics,
            counts=counts,
            slices=result.slices or NO_SLICES,
        )

    async def _feed(self, blueprint: Blueprint) -> None:
        process, size = None, 1
        batch: list[tuple[Job, asyncio.Future[Finished | None]]] = []
        try:
            process = PoolProcess(blueprint)
            while True:
                while not self._waiting:
                    self._posted.clear()
                    await self._posted.wait()
                batch = [self._waiting.popleft() for _ in range(min(size, len(self._waiting)))]
                start = time.perf_counter()
                jobs = [job for job, _ in batch]
                ends, warnings = await self.session.threads.call(process.perform, jobs)
                fit = int(len(batch) * _BATCH_SECONDS / (time.perf_counter() - start))
                size = max(1, min(fit, 2 * size, _LARGEST_BATCH))
                self.session.warnings.update(dict.fromkeys(warnings))
                for (_, future), end in zip(batch, ends, strict=True):
                    if not future.done():
                        future.set_result(end)
        finally:
            self._alive -= 1
            for _, future in (*batch, *(() if self._alive else self._waiting)):
                if not future.done():
                    future.set_result(None)
            if process is not None:
                process.close()


def is_offline(session: Session, kind: str, name: str, task: str = "") -> bool:
    """Whether an installed plugin sets `offline`. A user's own object or file never counts."""
    target = plugin_target(session.config.table(kind, name), name)
    if name in session.objects.get(kind, ()) or ":" in target:
        return False
    plugin = session.system(name, task).generator if task else session.plugin(kind, name)
    return getattr(plugin, "offline", False) is True
