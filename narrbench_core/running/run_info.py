"""What a result file records about the generators, evaluators and judges of its run."""

from typing import Any

from attrs import evolve

from narrbench_core.formats.json_text import fingerprint
from narrbench_core.loading.session import Session
from narrbench_core.records.results import EvaluatorInfo, GeneratorInfo, JudgeInfo
from narrbench_core.records.scores import PASS_RATE
from narrbench_core.scoring.summary import is_check, metrics_of

#: What a generator that declares no tasks is asked to do, unless an evaluator is named.
DEFAULT_TASK = "story"


def optional_text(plugin: Any, method: str, session: Session) -> str | None:
    member = getattr(plugin, method, None)
    return str(member(session.context())) if callable(member) else None


def describe_generator(
    session: Session, name: str, tasks: list[str], declared: tuple[str, ...] | None, named: bool
) -> GeneratorInfo:
    systems = {task: session.system(name, task) for task in tasks}
    generator = next((system.generator for system in systems.values()), None)
    claims = {task: system.claims for task, system in systems.items()}
    open_ended = session.is_local(name) and session.system_settings(name).tasks is None
    scope = None if open_ended or named else declared or (DEFAULT_TASK,)
    return GeneratorInfo(name, scope, optional_text(generator, "model_name", session), claims)


def describe_evaluator(session: Session, name: str) -> EvaluatorInfo:
    evaluator = session.plugin("evaluators", name)
    metrics = metrics_of(evaluator)
    if is_check(metrics):
        metrics[PASS_RATE] = evolve(metrics[PASS_RATE], headline=True)
    judges = getattr(evaluator, "judges", ()) if session.config.run.llm else ()
    return EvaluatorInfo(
        name,
        evaluator.task.name,
        str(evaluator.task.version),
        str(evaluator.version),
        tuple(metrics.values()),
        session.config.table("evaluators", name),
        bool(getattr(evaluator, "blocking", False)),
        tuple(_describe_judge(session, judge) for judge in judges),
        task_options=session.config.table("tasks", evaluator.task.name),
    )


def _describe_judge(session: Session, name: str) -> JudgeInfo:
    judge, settings = session.plugin("judges", name), session.config.judge
    model = optional_text(judge, "model_name", session)
    digest = fingerprint(
        model,
        settings.votes,
        settings.temperature,
        session.config.table("judges", name),
        optional_text(judge, "fingerprint", session),
    )
    return JudgeInfo(name, model, digest)
