"""Refusing mistyped names in the config, which would otherwise be ignored without a word."""

from collections.abc import Iterable

from narrbench_core.config import Gate
from narrbench_core.errors import InputError, choices
from narrbench_core.loading.selection import default_evaluators, generator_names
from narrbench_core.loading.session import Session
from narrbench_core.names import canonical
from narrbench_core.scoring.summary import metrics_of

_CONFIGURED_KINDS = ("evaluators", "generators", "judges", "providers", "executors")


def check_table_names(session: Session) -> None:
    """A mistyped table or option must not be passed over just because this run does not use it."""
    for kind in _CONFIGURED_KINDS:
        for name in getattr(session.config, kind):
            if kind == "generators":
                if name in generator_names(session):
                    session.tasks_of(name)
            elif kind != "executors" or not session.registry.has(kind, name):
                session.plugin(kind, name)
    for name in session.config.tasks:
        try:
            task = session.task(name)
        except InputError as error:
            raise InputError(f"{session.config.source}: $.tasks.{name}: {error}") from None
        session.task_options(task)
    provider = session.config.judge.provider
    if provider and not session.registry.has("providers", provider):
        session.plugin("providers", provider)


def check_tasks(session: Session, generators: Iterable[str], known: set[str]) -> None:
    """A mistyped task would leave its evaluators out of the run, and the gate green."""
    for name in generators:
        for task in session.system_settings(name).tasks or ():
            if canonical(task) not in known:
                failures: list[str] = []
                installed = default_evaluators(session, failures).values()
                known = known | {evaluator.task.name for evaluator in installed}
                if canonical(task) not in known and not failures:
                    raise InputError(
                        f"{session.config.source}: $.generators.{name}.tasks: no evaluator "
                        f"scores a task {task!r}. {choices(task, known)}"
                    )


def check_gate(session: Session, gate: Gate) -> None:
    for section in ("floors", "tolerances"):
        for key in getattr(gate, section):
            name, _, metric = key.rpartition(".")
            where = f"{session.config.source}: $.gate.{section}.{key}"
            if not name:
                raise InputError(f'{where}: write it as "evaluator.metric", such as "guardian.f1".')
            try:
                metrics = metrics_of(session.plugin("evaluators", name))
            except InputError as error:
                raise InputError(f"{where}: {error}") from None
            valid = [m for m in metrics if metrics[m].higher_is_better is not None]
            if metric not in valid:
                raise InputError(
                    f"{where}: {name} cannot gate {metric!r}. {choices(metric, valid)}"
                )
