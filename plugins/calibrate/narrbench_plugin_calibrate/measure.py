"""Putting each labelled text to a judge.

This is an ordinary run whose cases are the texts, so that it has a run's concurrency, time-outs,
cache, caps and dry run.
"""

from collections.abc import Callable, Sequence
from typing import Any

from attrs import evolve, frozen

from narrbench_core import (
    Case,
    Config,
    Context,
    Estimate,
    Evaluation,
    Gate,
    InputError,
    JsonObject,
    Note,
    Question,
    Record,
    Request,
    Result,
    Session,
    Task,
    dry_run,
    fingerprint,
    load_config,
    run,
    with_judge_model,
)
from narrbench_plugin_calibrate.calibration import Calibration, Judged, Thresholds
from narrbench_plugin_calibrate.checks import check_run
from narrbench_plugin_calibrate.labelled import Item, LabelledSet, read_labelled
from narrbench_plugin_story import STORY

DEFAULT_JUDGE = "safety"


def calibrate(
    labelled: LabelledSet | None = None,
    judge: str = DEFAULT_JUDGE,
    *,
    thresholds: Thresholds | None = None,
    config: Any = None,
    model: str | None = None,
    progress: Callable[[int, int], None] | None = None,
    **options: Any,
) -> Calibration:
    """Measure a judge, a rubric or an offline check on a labelled set, by default the starter set.

    `model` is "provider:model". `config` and the other `options` (`max_cost`, `cache`,
    `concurrency`, `timeout`, `private`) are those of `narrbench_core.run`.
    """
    labelled, settings = labelled or read_labelled(), judge_config(config, model)
    card = run(**_as_run(labelled, judge, settings), **options, save=False, progress=progress)
    [asked], by_row = card.evaluators, {r.case_id: r for r in card.results}
    info = next(iter(asked.judges), None)
    return Calibration(
        judge,
        info.model if info else None,
        info.fingerprint if info else fingerprint(asked.version, asked.options),
        labelled,
        tuple(_judged(item, by_row[str(row)]) for row, item in enumerate(labelled.items)),
        thresholds or Thresholds(),
        card.usage(),
        (*card.warnings, *card.problems),
        bool(options.get("private") or settings.run.private),
    )


def estimate_calibration(
    labelled: LabelledSet | None = None,
    judge: str = DEFAULT_JUDGE,
    *,
    config: Any = None,
    model: str | None = None,
    **options: Any,
) -> Estimate:
    """The calls and cost that `calibrate` would take. Nothing is called."""
    found = dry_run(
        **_as_run(labelled or read_labelled(), judge, judge_config(config, model)), **options
    )
    return evolve(found, notes=("answers that are already cached are counted too",))


def judge_config(source: Any, model: str | None) -> Config:
    config = load_config(source).override("run", llm=True, repeat=1, tags=())
    config = evolve(config, run=evolve(config.run, executor=None), gate=Gate(), generators={})
    return with_judge_model(config, model)


def _as_run(labelled: LabelledSet, name: str, config: Config) -> dict[str, Any]:
    session = Session(config)
    if _is_check(session, name):
        return check_run(labelled.items, name) | {"config": config}
    judge, pose = _find_judge(session, name)
    questions = []
    for item in labelled.items:
        try:
            questions.append(pose(item.question))
        except InputError as error:
            raise InputError(f"{item.place}: {error}") from None
    return {
        "generator": {"labelled": _nothing},
        "evaluators": {"calibration": _Asker((judge,), questions)},
        "fixtures": [{"row": row, "text": q.text} for row, q in enumerate(questions)],
        "config": config,
    }


def _is_check(session: Session, name: str) -> bool:
    """Whether it names an evaluator that needs no judge."""
    known = session.config.table("evaluators", name) or session.registry.has("evaluators", name)
    if not known or session.registry.has("judges", name):
        return False
    evaluator = session.plugin("evaluators", name)
    if not hasattr(evaluator, "pose") and evaluator.task.name != STORY.name:
        raise InputError(f"{name} does not pass or fail stories, so labels cannot measure it.")
    return not hasattr(evaluator, "pose")


def _find_judge(session: Session, name: str) -> tuple[str, Callable[[Question], Question]]:
    """An evaluator with a `pose` method, such as a rubric, words the question for its judge."""
    if session.config.table("evaluators", name) or session.registry.has("evaluators", name):
        evaluator = session.plugin("evaluators", name)
        if hasattr(evaluator, "pose"):
            return evaluator.judges[0], evaluator.pose
    try:
        session.plugin("judges", name)
    except InputError as error:
        posing = [
            n for n in session.config.evaluators if hasattr(session.plugin("evaluators", n), "pose")
        ]
        raise InputError(
            f"{error}" + f" Or a rubric: {', '.join(posing)}." * bool(posing)
        ) from None
    return name, lambda question: question


@frozen
class _NoOutput:
    """The output type of a calibration, whose texts are given and not generated."""


async def _nothing(request: Request) -> JsonObject:
    return {}


def _read_row(record: Record) -> Case[int]:
    return Case(str(record.data["row"]), "und", record.data, record.data["row"], record.data)


@frozen
class _Asker:
    judges: tuple[str]
    questions: Sequence[Question]

    task = Task("calibration", "1", "", _NoOutput, _read_row)
    version = "1"
    metrics = ()

    async def evaluate(self, case: Case[int], output: _NoOutput, context: Context) -> Evaluation:
        verdict = await context.judge(self.judges[0]).ask(self.questions[case.data])
        notes = [Note("judge", "", quote) for quote in verdict.quotes]
        return Evaluation(passed=verdict.passed, reason=verdict.reason, notes=notes)


def _judged(item: Item, result: Result) -> Judged:
    words = {True: "pass", False: "fail"}
    verdict = words[result.passed] if result.answered and result.passed is not None else None
    quotes = tuple(note.quote for note in result.notes)
    return Judged(item.id, item.place, words[item.passes], verdict, result.reason, quotes)
