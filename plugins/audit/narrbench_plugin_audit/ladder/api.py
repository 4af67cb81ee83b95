"""The ladder, from Python."""

from collections.abc import Sequence
from typing import Any

from attrs import evolve, frozen

from narrbench_core import (
    EXIT_NO_ANSWER,
    EXIT_OK,
    InputError,
    Session,
    default_evaluators,
    load_config,
    make_plan,
    open_session,
    run_to_end,
)
from narrbench_plugin_audit.api import REFERENCE
from narrbench_plugin_audit.trials import EvaluatorTrials, EveryTask
from narrbench_plugin_audit.types import Trial

ONE_CHAPTER = "reference-one-chapter"


@frozen
class Rungs:
    """One evaluator's row of the ladder: each reader's headline score, or None for no answer."""

    evaluator: str
    metric: str
    #: The best of the controls that do not read.
    not_reading: Trial | None
    system: Trial | None
    one_chapter: Trial | None
    reader: Trial | None


@frozen
class Ladder:
    generator: str
    rows: tuple[Rungs, ...]
    #: Why a figure is missing.
    problems: tuple[str, ...] = ()

    def __getitem__(self, evaluator: str) -> Rungs:
        return {row.evaluator: row for row in self.rows}[evaluator]

    @property
    def exit_code(self) -> int:
        return EXIT_NO_ANSWER if self.problems else EXIT_OK


def measure_ladder(
    generator: Any = "local",
    *,
    evaluators: Any = None,
    tags: Sequence[str] | str | None = None,
    config: Any = None,
    max_cost: float | None = None,
) -> Ladder:
    """Score one system on the built-in books, between not reading and the reference reader.

    By default it takes every evaluator of a task that the reader did. No judge is called.
    """
    config, problems = load_config(config), list[str]()
    config = evolve(config, run=evolve(config.run, executor=None))
    installed = open_session(config=config)
    if not installed.registry.has("generators", REFERENCE):
        raise InputError("the ladder needs the reference answers: add narrbench-plugin-reference.")
    read = installed.tasks_of(REFERENCE) or ()
    chosen = evaluators or [
        name for name, e in default_evaluators(installed, problems).items() if e.task.name in read
    ]
    options: dict[str, Any] = {"tags": tags, "llm": False, "repeat": 1, "max_cost": max_cost}
    session = open_session([EveryTask(), generator], evaluators=chosen, config=config, **options)
    found: Ladder = run_to_end(_climb(session, problems))
    return found


async def _climb(session: Session, problems: list[str]) -> Ladder:
    async with session:
        plan, rows = make_plan(session, ["builtin"]), []
        system = next(info for info in plan.blank.generators if info.name != EveryTask.name)
        blank = evolve(plan.blank, generators=(system,))
        for info in blank.evaluators:
            cases = EveryTask.cases(plan, info.name)
            evaluator_trials = EvaluatorTrials(session, info, cases, system.name, blank, seed=0)
            guesses = await evaluator_trials.non_readers()
            rungs = [
                await evaluator_trials.system(system.name, "system"),
                await evaluator_trials.system(ONE_CHAPTER, "reference"),
                await evaluator_trials.system(REFERENCE, "reference"),
            ]
            problems += [
                f"{info.name}, {trial.name}: {trial.reason}"
                for trial in (*guesses, *rungs)
                if trial and trial.status == "error"
            ]
            sign = 1 if info.headline.higher_is_better else -1
            scored = [trial for trial in guesses if trial.value is not None]
            best = max(scored, key=lambda trial: sign * (trial.value or 0), default=None)
            rows.append(Rungs(info.name, info.headline.name, best, *rungs))
    return Ladder(system.name, tuple(rows), tuple(problems))
