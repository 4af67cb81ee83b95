"""Asking a generator outside a run."""

from typing import Any

from narrbench_core.errors import CaseError, InvalidOutput
from narrbench_core.loading.session import Session
from narrbench_core.records.results import Job
from narrbench_core.records.task import Case, Out, Task
from narrbench_core.running.worker import Worker


async def ask(session: Session, generator: str, task: Task[Any, Out], case: Case[Any]) -> Out:
    """One generator's answer to one case, unscored. Raises CaseError, InvalidOutput or Skip."""
    session.system(generator, task.name).check_cases([case])
    output, raw = await Worker(session).generate(Job(generator, (), case), task, [])
    if output.error is not None:
        raise CaseError(output.error)
    if output.faults:
        raise InvalidOutput(output.faults, raw)
    return task.parse(raw, case)
