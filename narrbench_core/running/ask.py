"""Asking a generator outside a run."""

import asyncio
from typing import Any

from narrbench_core.errors import CaseError, InvalidOutput
from narrbench_core.loading.session import Session
from narrbench_core.records.results import Job
from narrbench_core.records.task import Case, Out, Task
from narrbench_core.running.worker import Worker


async def ask(session: Session, generator: str, task: Task[Any, Out], case: Case[Any]) -> Out:
    """One generator's answer to one case, unscored. Raises CaseError, InvalidOutput or Skip."""
    session.system(generator, task.name).check_cases([case])
    worker = Worker(session)
    # In a task of its own, or the worker would take our cancellation for the generator's crash.
    asking = asyncio.ensure_future(worker.generate(Job(generator, (), case), task, []))
    try:
        output, _ = await asyncio.shield(asking)
    except asyncio.CancelledError:
        worker.stopping = True
        asking.cancel()
        await asyncio.wait([asking])
        raise
    if output.error is not None:
        raise CaseError(output.error)
    raw = output.output  # With keys masked, since the caller will show it.
    if output.faults:
        raise InvalidOutput(output.faults, raw)
    return task.parse(raw, case)
