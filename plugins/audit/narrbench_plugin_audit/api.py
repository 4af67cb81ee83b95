"""The audit, from Python."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from attrs import evolve

from narrbench_core import (
    InputError,
    Plan,
    Runner,
    Session,
    default_evaluators,
    load_config,
    make_plan,
    open_session,
    run_to_end,
)
from narrbench_plugin_audit.trials import EvaluatorTrials, EveryTask
from narrbench_plugin_audit.types import Audit, EvaluatorAudit

#: What a generator that declares no tasks does, unless the user names the evaluators.
_USUAL_TASKS = ("story",)
#: The generator that replies with the shipped reference answers, if it is installed.
REFERENCE = "reference"


async def aaudit(
    generator: Any = "local",
    *,
    evaluators: Any = None,
    fixtures: Any = None,
    tags: Sequence[str] | str | None = None,
    llm: bool | None = None,
    seed: int = 0,
    config: Any = None,
    max_cost: float | None = None,
    progress: Callable[[str], None] | None = None,
    reference: str | None = None,
) -> Audit:
    """Audit evaluators, inside a running event loop.

    `generator` is the one real system: a name, an object or a function. The other arguments are
    those of `narrbench_core.arun`. `progress` hears each evaluator's name before its turn.
    `reference` names a generator whose answers are sound, in place of the shipped ones.
    """
    if isinstance(generator, list | tuple | set | dict):
        raise InputError("an audit takes one real system: give one name, object or function.")
    config, problems = load_config(config), list[str]()
    named = evaluators or config.run.evaluators
    chosen = named or list(default_evaluators(open_session(config=config), problems))
    systems = [EveryTask(), generator]
    options: dict[str, Any] = {"tags": tags, "llm": llm, "repeat": 1, "max_cost": max_cost}
    # The controls' answers are made here, so there is nothing to send to other machines.
    config = evolve(config, run=evolve(config.run, executor=None))
    async with open_session(systems, evaluators=chosen, config=config, **options) as session:
        if isinstance(fixtures, str | Path | dict):
            fixtures = [fixtures]
        if reference is not None:
            session.tasks_of(reference)  # A mistyped name is refused before anything is paid for.
        elif session.registry.has("generators", REFERENCE):
            reference = REFERENCE
        plan = make_plan(session, fixtures)
        # The plan warns of idle evaluators, which the audit lists by itself.
        session.warnings = {w: None for w in session.warnings if "scored nothing" not in w}
        real = await Runner(session, _real_plan(session, plan, bool(named)), save=False).run()
        name, infos = real.generators[0].name, {info.name: info for info in real.evaluators}
        found = []
        for evaluator in plan.blank.selection.evaluators:
            if progress is not None:
                progress(evaluator)
            if cases := EveryTask.cases(plan, evaluator):
                evaluator_trials = EvaluatorTrials(
                    session, infos[evaluator], cases, name, real, seed
                )
                found.append(await evaluator_trials.run(reference))
            else:
                found.append(
                    EvaluatorAudit(evaluator, "not audited", "", "no case has gold for it")
                )
    unaudited = [each.evaluator for each in found if each.verdict == "not audited"]
    if named:
        problems += [f"{each} was named, but could not be audited" for each in unaudited]
    elif len(unaudited) == len(found):
        problems.append("nothing could be audited")
    return Audit(name, seed, tuple(found), tuple(problems), tuple(session.warnings))


def audit(generator: Any = "local", **options: Any) -> Audit:
    """Audit evaluators. It takes the arguments of `aaudit`."""
    found: Audit = run_to_end(aaudit(generator, **options))
    return found


def _real_plan(session: Session, plan: Plan, named: bool) -> Plan:
    info = next(info for info in plan.blank.generators if info.name != EveryTask.name)
    tasks = {evaluator.name: evaluator.task for evaluator in plan.blank.evaluators}
    takes_any = named or session.tasks_of(info.name) is not None
    jobs = tuple(
        job
        for job in plan.jobs
        if job.generator == info.name and (takes_any or tasks[job.evaluators[0]] in _USUAL_TASKS)
    )
    return Plan(evolve(plan.blank, generators=(info,)), jobs)
