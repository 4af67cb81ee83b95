"""The generators and evaluators that a session runs."""

from typing import Any

from narrbench_core.errors import PluginError
from narrbench_core.loading.generators import LOCAL
from narrbench_core.loading.session import Session
from narrbench_core.names import canonical


def generator_names(session: Session) -> list[str]:
    known = {canonical(name): name for name in session.config.generators}
    names = [*session.objects.get("generators", ())]
    names += [known.get(canonical(name), name) for name in session.config.run.generators]
    return list(dict.fromkeys(names or known.values() or [LOCAL]))


def default_evaluators(
    session: Session, problems: list[str], task: str | None = None
) -> dict[str, Any]:
    """All that are installed or configured. One that fails to load goes into `problems`.

    With a `task`, those that are known to score another are left out, and never imported.
    """
    configured = [canonical(name) for name in session.config.evaluators]
    evaluators = {}
    for name in dict.fromkeys(session.registry.names("evaluators") + configured):
        theirs = session.registry.evaluator_tasks.get(name, task)
        if task is not None and theirs != task and name not in configured:
            continue
        try:
            if name in configured or not session.needs_options("evaluators", name):
                evaluators[name] = session.plugin("evaluators", name)
        except PluginError as error:
            problems.append(str(error))
    return evaluators
