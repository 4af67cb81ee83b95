"""Asking an offline generator in a process of its own, so that this one can do other work."""

import sys
from contextlib import closing, suppress
from typing import Any

from attrs import evolve

from narrbench_core.loading.session import Session
from narrbench_core.records.results import Job
from narrbench_core.records.task import Case, Out, Task
from narrbench_core.running.ask import ask
from narrbench_core.running.parallel.child_process import PoolProcess, Unscored
from narrbench_core.running.parallel.pool import is_offline
from narrbench_core.running.parallel.session_copy import describe_session


async def ask_apart(session: Session, generator: str, task: Task[Any, Out], case: Case[Any]) -> Out:
    """As `ask`, in a new process, which takes about half a second to start.

    It falls back to this process if the generator is not offline, or if anything fails there.
    """
    session.system(generator, task.name).check_cases([case])
    if is_offline(session, "generators", generator, task.name) and not getattr(
        sys, "frozen", False
    ):
        with suppress(Exception):  # A real fault comes again below, and is reported then.
            blueprint = evolve(describe_session(session, same_machine=True), objects={}, used=())
            with closing(PoolProcess(blueprint)) as process:
                jobs = [Unscored(Job(generator, (), case), task.name)]
                (end,), warnings = await session.threads.call(process.perform, jobs)
            if end.output.error is None and not end.output.faults:
                session.warnings.update(dict.fromkeys(warnings))
                return task.parse(end.output.output, case)
    return await ask(session, generator, task, case)
