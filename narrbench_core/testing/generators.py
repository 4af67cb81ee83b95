"""The conformance suite of a generator."""

from collections.abc import Sequence
from typing import Any

from narrbench_core.errors import InvalidOutput, Skip
from narrbench_core.formats.json_text import Json
from narrbench_core.loading.fixtures import FixtureRef
from narrbench_core.records.results import Job
from narrbench_core.records.task import Case, Task
from narrbench_core.running.run_info import DEFAULT_TASK
from narrbench_core.running.worker import Worker
from narrbench_core.testing.samples import CASES, cases_of, is_quoted_at, spread, walk
from narrbench_core.testing.scripted import ScriptedProvider
from narrbench_core.testing.trial import SUBJECT, Options, Trial


def check_generator(
    plugin: type | str,
    options: Options | None = None,
    *,
    bad_options: Sequence[Options] = (),
    fixtures: Sequence[FixtureRef] | None = None,
    task: Task[Any, Any] | None = None,
    provider: ScriptedProvider | None = None,
    deterministic: bool = True,
    cases: int = CASES,
) -> None:
    """Ask it some cases of `task`, by default of each installed task that it declares.

    Any LLM that it asks through its context is `provider`. A system that samples sets
    `deterministic=False`.
    """
    __tracebackhide__ = True
    trial = Trial("generators", plugin, options, provider)

    async def suite(_generator: Any) -> None:
        tasks = []
        with trial.guard("protocol", "finding `generate` and its tasks"):
            names = trial.tasks_of(SUBJECT) or [DEFAULT_TASK]
            tasks = [task] if task else [trial.task(name) for name in names]
        for each in tasks:
            chosen = spread(cases_of(trial, each, fixtures))[:cases]
            answers = [await _answer(trial, each, case) for case in chosen]
            answered = any(answer is not None for answer in answers)
            trial.require(answered, "output", f"it answered no case of {each.name}")
            for case, answer in zip(chosen[::-1], answers[::-1], strict=True):
                _check_spans(trial, case, answer)
                if deterministic:
                    fault = f"{case.id}: the same request got two different outputs"
                    same = await _answer(trial, each, case) == answer
                    trial.require(same, "deterministic", fault)

    trial.hold(suite, bad_options)


async def _answer(trial: Trial, task: Task[Any, Any], case: Case[Any]) -> Json:
    try:
        output, raw = await Worker(trial).generate(Job(SUBJECT, (), case), task, [])
        if output.faults:
            raise InvalidOutput(output.faults)
        if trial.require(output.error is None, "output", f"{case.id}: {output.error}"):
            task.parse(raw, case)
            return raw
    except InvalidOutput as invalid:
        trial.require(False, "output", f"{case.id}: the output is invalid: {invalid}")
    except Skip:
        pass  # It may lack a language, so long as it answers some case.
    return None


def _check_spans(trial: Trial, case: Case[Any], answer: Json) -> None:
    for path, item in walk(answer):
        if isinstance(item, dict) and None not in map(item.get, ("quote", "start", "end")):
            quote, start, end = item["quote"], item["start"], item["end"]
            holds = is_quoted_at(quote, start, end, item.get("chapterId"), case.input)
            trial.require(holds, "spans", f"{case.id}: {path}: {quote!r} is not at {start}:{end}")
