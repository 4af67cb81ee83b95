"""Running a plan with bounded concurrency, and accounting for every job exactly once."""

import asyncio
import time
import uuid
from collections.abc import Callable, Iterator, Mapping, Set
from contextlib import aclosing
from datetime import datetime, timezone
from functools import partial

from attrs import evolve

from narrbench_core.concurrency.gc_pause import seldom_collecting
from narrbench_core.errors import CaseError, StopRun
from narrbench_core.loading.session import Session
from narrbench_core.names import canonical
from narrbench_core.protocols import Executor
from narrbench_core.records.results import Finished, Job, Output, Result, unfinished
from narrbench_core.running.masking import is_masked
from narrbench_core.running.parallel.pool import Pool, PoolSizer
from narrbench_core.running.plan import Plan
from narrbench_core.running.resume import Checkpoint
from narrbench_core.running.whole_sets import score_sets, set_evaluators, without_sets
from narrbench_core.running.worker import Worker
from narrbench_core.scoring.scorecard import Scorecard
from narrbench_core.scoring.summary import summarise
from narrbench_core.storage.journal import Entry
from narrbench_core.storage.output_spool import OutputSpool
from narrbench_core.storage.result_file import save_scorecard

#: The `executor` that keeps a run in one process, however large it is.
IN_PROCESS = "in-process"
#: Jobs that never wait must still let the loop handle Ctrl-C, and run its other tasks.
_JOBS_A_TURN = 100
#: Called with the number of jobs done, and of all jobs.
Progress = Callable[[int, int], None]


class Runner:
    """Runs a plan. With `save`, it journals and writes to `reports/`, even if it is cancelled."""

    def __init__(
        self,
        session: Session,
        plan: Plan,
        save: bool = True,
        resume: bool = False,
        progress: Progress | None = None,
    ) -> None:
        self._session, self._plan, self._progress = session, plan, progress
        self._worker = Worker(session)
        self._jobs = list(plan.jobs)
        self._finished: list[Finished | None] = [None] * len(plan.jobs)
        #: Results of a resumed job that need not be paid for again.
        self._kept: dict[int, tuple[Result, ...]] = {}
        self._done = 0
        self._spool = OutputSpool()
        self._pool_sizer: PoolSizer | None = None
        #: The size of the pool that the run is about to move to.
        self._processes = 0
        self._stop: str | None = None
        self._reports = session.config.folder / "reports"
        self._judged = {info.name for info in plan.blank.evaluators if info.judges}
        self._awaiting_sets = set_evaluators(session, [i.name for i in plan.blank.evaluators])
        #: Set when the run ends, however it ends.
        self.scorecard = plan.blank
        self._checkpoint = Checkpoint(session, plan, resume) if save else None
        self._journal = self._checkpoint.journal if self._checkpoint else None
        if self._checkpoint and self._checkpoint.journal.resumed:
            self._restore(self._checkpoint.entries)

    async def run(self) -> Scorecard:
        started, clock = datetime.now(timezone.utc), time.perf_counter()
        with seldom_collecting():
            try:
                await self._run_jobs()
                await self._score_sets()
            except BaseException:
                self._stop = self._stop or "interrupted"
                raise
            finally:
                self._finish(started, time.perf_counter() - clock)
        return self.scorecard

    async def _score_sets(self) -> None:
        if names := self._awaiting_sets:
            self._worker = worker = Worker(self._session)  # It frees what the jobs had cached.
            self._finished = [*await score_sets(worker, names, self._jobs, self._all_outcomes())]
            self._awaiting_sets = set()

    def _restore(self, entries: Mapping[int, Entry]) -> None:
        """Take over an earlier run's answers and results from its journal."""
        for index, entry in entries.items():
            job = self._jobs[index]
            output = next((o for o in entry.outputs if o.error is None), None)
            kept = tuple(result for result in entry.results if result.outcome != "error")
            left = tuple(n for n in job.evaluators if all(r.evaluator != n for r in kept))
            if left and output is not None and is_masked(output):
                continue  # It is not what the system said, so it cannot be scored. Ask again.
            if left:
                self._jobs[index] = evolve(job, evaluators=left, output=output)
                self._kept[index] = kept
            else:
                self._finished[index] = self._spooled(Finished(output, kept))
                self._done += 1
        self._session.warnings.setdefault(
            f"resumed a run with {self._done} of {len(self._jobs)} answers done"
        )

    async def _run_jobs(self) -> None:
        settings = self._session.config.run
        executor: Executor = _InProcess()
        if settings.executor is None:
            self._pool_sizer = PoolSizer(self._session, self._plan)
        elif canonical(settings.executor) != IN_PROCESS:
            executor = self._session.plugin("executors", settings.executor)
        waiting = (index for index, done in enumerate(self._finished) if done is None)
        await self._run_on(executor, waiting, settings.concurrency, self._judged)
        if self._processes:
            pool = Pool(self._session, self._plan, self._processes)
            self._processes, self._pool_sizer = 0, None
            every = {info.name for info in self._plan.blank.evaluators}
            async with aclosing(pool):
                await self._run_on(pool, waiting, max(pool.lanes, settings.concurrency), every)

    async def _run_on(
        self, executor: Executor, waiting: Iterator[int], concurrency: int, slow: Set[str]
    ) -> None:
        """Run the waiting jobs. Answers for `slow` evaluators are journalled before scoring.

        An interrupted run then does not pay for those answers twice.
        """
        await executor.start(self._worker)
        count = min(concurrency, max(1, len(self._jobs)))
        lanes = [
            asyncio.ensure_future(self._take_jobs(waiting, executor, slow)) for _ in range(count)
        ]
        try:
            await asyncio.wait(lanes, return_when=asyncio.FIRST_EXCEPTION)
        finally:
            self._worker.stopping = not all(lane.done() for lane in lanes)
            for lane in lanes:
                lane.cancel()
            outcomes = await asyncio.gather(*lanes, return_exceptions=True)
        for outcome in outcomes:
            if isinstance(outcome, Exception):
                raise outcome

    async def _take_jobs(self, waiting: Iterator[int], executor: Executor, slow: Set[str]) -> None:
        """Perform waiting jobs in turn, until none is left or the run stops or moves to a pool."""
        while not (self._stop or self._processes) and (index := next(waiting, None)) is not None:
            job = self._jobs[index]
            answered = None
            if self._journal is not None and not slow.isdisjoint(job.evaluators):
                answered = partial(self._journal.write, index)
            finished = await _perform(executor, job, answered)
            finished = self._with_kept(index, finished)
            self._finished[index] = self._spooled(finished)
            if self._journal is not None:
                self._journal.write(index, finished.output, finished.results)
            self._stop = self._stop or finished.stop
            self._done += 1
            if self._progress is not None:
                self._progress(self._done, len(self._jobs))
            if self._pool_sizer is not None and not self._processes:
                self._processes = self._pool_sizer.processes(self._done, len(self._jobs))
            if not self._done % _JOBS_A_TURN:
                await asyncio.sleep(0)

    def _spooled(self, finished: Finished) -> Finished:
        output = finished.output and self._spool.keep(finished.output)
        same = output is finished.output
        return finished if same else Finished(output, finished.results, finished.stop)

    def _with_kept(self, index: int, finished: Finished) -> Finished:
        if not self._kept.get(index):
            return finished
        order = self._plan.jobs[index].evaluators
        results = sorted(
            self._kept[index] + finished.results, key=lambda r: order.index(r.evaluator)
        )
        return evolve(finished, results=tuple(results))

    def _all_outcomes(self) -> list[Finished]:
        """The outcome of every job. One that did not run is an error."""
        return [
            done or self._with_kept(index, unfinished(self._jobs[index], f"not run: {self._stop}"))
            for index, done in enumerate(self._finished)
        ]

    def _finish(self, started: datetime, seconds: float) -> None:
        finished = self._all_outcomes()
        if names := self._awaiting_sets:
            finished = [without_sets(done, names, f"not run: {self._stop}") for done in finished]
        blank = self._plan.blank
        card = evolve(
            blank,
            started=started.isoformat(timespec="seconds"),
            seconds=round(seconds, 3),
            problems=blank.problems + ((f"the run stopped: {self._stop}",) if self._stop else ()),
            warnings=tuple(sorted(self._session.warnings)),  # Their order of arrival varies.
            results=tuple(result for done in finished for result in done.results),
            outputs=tuple(done.output for done in finished if done.output is not None),
        )
        self.scorecard = card = summarise(card)
        if self._checkpoint is None:
            return
        complete = False
        try:
            path = self._reports / f"{started:%Y%m%dT%H%M%SZ}-{uuid.uuid4().hex[:6]}.json"
            save_scorecard(card.without_text() if self._session.config.run.private else card, path)
            self.scorecard = evolve(card, path=path)
            complete = all(result.outcome != "error" for result in card.results)
        finally:
            self._checkpoint.close(complete)


class _InProcess:
    """The executor of a run that names none."""

    async def start(self, worker: Worker) -> None:
        self._worker = worker

    async def perform(self, job: Job, answered: Callable[[Output], None] | None = None) -> Finished:
        return await self._worker.perform(job, answered)


async def _perform(
    executor: Executor, job: Job, answered: Callable[[Output], None] | None
) -> Finished:
    try:
        return await executor.perform(job, answered)
    except CaseError as error:
        return unfinished(job, str(error))
    except StopRun as error:
        return evolve(unfinished(job, str(error)), stop=str(error))
