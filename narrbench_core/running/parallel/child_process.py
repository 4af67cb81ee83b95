"""One process of the pool: both ends of the pipe to it.

It is a new interpreter that imports only narrbench. `multiprocessing` would run the user's script
again, or fork a process that has threads.
"""

import asyncio
import os
import pickle
import subprocess
import sys
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from narrbench_core.concurrency.gc_pause import seldom_collecting
from narrbench_core.records.results import Finished, Job
from narrbench_core.running.parallel.session_copy import Blueprint, rebuild_session
from narrbench_core.running.worker import Worker

#: What became of each job, with None for one that raised, and the session's warnings.
Reply = tuple[list[Finished | None], list[str]]

_START = f"import sys; sys.path[:] = sys.argv[1:]; from {__name__} import serve; serve()"


class Unscored(NamedTuple):
    """A job that wants only the generator's answer to a task."""

    job: Job
    task: str


class PoolProcess:
    def __init__(self, blueprint: Blueprint) -> None:
        self._first_message = pickle.dumps(blueprint)
        self._process = subprocess.Popen(
            [sys.executable, "-c", _START, *map(str, sys.path)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            # A fault there is met again when the job is redone here, and is reported then.
            stderr=subprocess.DEVNULL,
            start_new_session=True,  # Ctrl-C is for the run to deal with.
        )

    def perform(self, jobs: Sequence[Job | Unscored]) -> Reply:
        """Send the jobs to the child process, and block until all are done."""
        assert self._process.stdin is not None and self._process.stdout is not None
        self._process.stdin.write(self._first_message + pickle.dumps(jobs))
        self._process.stdin.flush()
        self._first_message = b""
        reply: Reply = pickle.load(self._process.stdout)
        return reply

    def close(self) -> None:
        self._process.kill()
        with suppress(OSError), self._process:
            pass  # Leaving the block closes the pipes, and waits.


@seldom_collecting()
def serve() -> None:
    """Perform jobs until the pipe closes, as it does however the run dies."""
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # What a plugin prints must not get into a reply.
    session = rebuild_session(pickle.load(sys.stdin.buffer))
    worker = Worker(session)

    async def perform(job: Job | Unscored) -> Finished:
        if isinstance(job, Job):
            return await worker.perform(job)
        return Finished((await worker.generate(job.job, session.task(job.task), []))[0], ())

    async def work() -> None:
        while sys.stdin.buffer.peek(1):  # type: ignore[union-attr]
            jobs = pickle.load(sys.stdin.buffer)
            ends = await asyncio.gather(*map(perform, jobs), return_exceptions=True)
            finished = [end if isinstance(end, Finished) else None for end in ends]
            pickle.dump((finished, list(session.warnings)), replies)
            replies.flush()

    asyncio.run(work())
