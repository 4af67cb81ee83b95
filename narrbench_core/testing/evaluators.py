"""The conformance suite of an evaluator."""

from collections.abc import Sequence
from typing import Any

from attrs import evolve

from narrbench_core.formats.json_text import Json, dump_json
from narrbench_core.loading.fixtures import FixtureRef
from narrbench_core.loading.generators import LOCAL
from narrbench_core.records.controls import Control
from narrbench_core.records.results import Job, Output, Result
from narrbench_core.records.scores import Metric
from narrbench_core.records.task import Task
from narrbench_core.running.worker import Worker
from narrbench_core.scoring.summary import is_check, metrics_of
from narrbench_core.testing.samples import CASES, cases_of, is_quoted_at, spread
from narrbench_core.testing.scripted import ScriptedProvider
from narrbench_core.testing.trial import SUBJECT, Options, Trial

#: In the harness's reason for refusing a score.
_OUT_OF_RANGE = "for the rate"
#: No task's output type, which is a record, fits any of these.
_BAD_OUTPUTS: tuple[Json, ...] = (None, "Once upon a time", [], 7)


def check_evaluator(
    plugin: type | str,
    options: Options | None = None,
    *,
    bad_options: Sequence[Options] = (),
    fixtures: Sequence[FixtureRef] | None = None,
    generator: Any = LOCAL,
    provider: ScriptedProvider | None = None,
    cases: int = CASES,
) -> None:
    """Have it score `generator`'s answers to some of the fixtures, and then bad answers.

    `generator` is a name, an object or a function. Judges ask `provider`, which by default passes
    everything. Each of `bad_options` must be refused.
    """
    __tracebackhide__ = True
    trial = Trial("evaluators", plugin, options, provider)
    if not isinstance(generator, str):
        given = generator() if isinstance(generator, type) else generator
        trial.objects, generator = {**trial.objects, "generators": {"given": given}}, "given"

    async def suite(evaluator: Any) -> None:
        if not _check_declarations(trial, evaluator):
            return
        takes = getattr(evaluator, "takes", None)
        worker, done = Worker(trial), []
        for case in spread(list(filter(takes, cases_of(trial, evaluator.task, fixtures)))):
            job = Job(generator, (SUBJECT,), case)
            done.append((job, await worker.perform(job)))
            if sum(finished.results[0].outcome != "skipped" for _, finished in done) == cases:
                break
        results = [finished.results[0] for _, finished in done]
        why = results[0].reason if results else "no fixture is a case for it. Give `fixtures`"
        scored = any(r.outcome == "scored" or _OUT_OF_RANGE in r.reason for r in results)
        trial.require(scored, "scores", f"it scored no case: {why}")
        # Backwards, so that whatever one case leaves behind for the next one shows.
        for job, finished in reversed(done):
            first = finished.results[0]
            _check_result(trial, evaluator, job, finished.output, first)
            if finished.output is not None and first.outcome == "scored":
                job = evolve(job, output=finished.output)
                again = (await worker.perform(job)).results[0]
                fault = f"{job.case.id}: the same output got two different results"
                trial.require(again == first, "deterministic", fault)
                await _check_bad_outputs(trial, evaluator, worker, job, finished.output)
        if scored and hasattr(evaluator, "evaluate_set"):
            jobs = [evolve(j, output=f.output) for j, f in done if f.results[0].outcome == "scored"]
            await _check_set(trial, evaluator, worker, jobs)

    trial.hold(suite, bad_options)


def _check_declarations(trial: Trial, evaluator: Any) -> bool:
    """Whether it declares enough to be run."""
    version, metrics = evaluator.version, list(evaluator.metrics)
    trial.require(isinstance(version, str) and version, "protocol", '`version` is not text, as "1"')
    with trial.guard("controls", "controls(context)"):
        controls = list(evaluator.controls(trial.context(evaluator.task)))
        sound = controls and all(isinstance(control, Control) for control in controls)
        trial.require(sound, "controls", "it gives `narrbench audit` no list of controls")
    typed = all(isinstance(metric, Metric) for metric in metrics)
    if not trial.require(typed, "metrics", "`metrics` must hold Metric records"):
        return False
    names = {metric.name for metric in metrics}
    trial.require(len(names) == len(metrics), "metrics", "two metrics share a name")
    trial.require(sum(m.headline for m in metrics) <= 1, "metrics", "two metrics are the headline")
    return trial.require(isinstance(evaluator.task, Task), "protocol", "`task` is not a Task")


def _check_result(
    trial: Trial, evaluator: Any, job: Job, output: Output | None, result: Result, about: str = ""
) -> None:
    where, metrics = f"{job.case.id}{about}", metrics_of(evaluator)
    misdeclared = "not among its metrics" in result.reason or _OUT_OF_RANGE in result.reason
    rule = "metrics" if misdeclared else "scores"
    trial.require(result.outcome != "error", rule, f"{where}: {result.reason}")
    if result.outcome == "scored":
        fault = f"{where}: it must either set `passed` or mark a headline metric, and not both"
        trial.require(is_check(metrics) == (result.passed is not None), "metrics", fault)
        fault = f"{where}: it fails the case with no `reason`"
        trial.require(result.passed is not False or result.reason, "scores", fault)
    sources = job.case.input, output.output if output else None
    for note in result.notes:
        if note.start is not None or note.end is not None:
            holds = is_quoted_at(note.quote, note.start, note.end, note.part, *sources)
            fault = f"{where}: {note.quote!r} is not at {note.start}:{note.end} of {note.part!r}"
            trial.require(holds, "spans", fault)


async def _check_set(trial: Trial, evaluator: Any, worker: Worker, jobs: Sequence[Job]) -> None:
    results = await worker.evaluate_set(SUBJECT, jobs)
    for job, result in zip(jobs, results, strict=True):
        _check_result(trial, evaluator, job, job.output, result, ", in its set")
    again = await worker.evaluate_set(SUBJECT, jobs)
    trial.require(again == results, "deterministic", "the same set got two different results")


async def _check_bad_outputs(
    trial: Trial, evaluator: Any, worker: Worker, job: Job, good: Output
) -> None:
    async def score(raw: Json) -> tuple[Output, Result]:
        output = evolve(good, encoded=dump_json(raw))
        return output, (await worker.perform(evolve(job, output=output))).results[0]

    headline = next((m for m in evaluator.metrics if m.headline and m.unit == "rate"), None)
    for raw in _BAD_OUTPUTS:
        _, result = await score(raw)
        fault = f"the output {raw!r} is {result.outcome}, not invalid: {result.reason}"
        if trial.require(result.outcome == "invalid", "invalid", fault) and headline:
            value = result.metrics.get(headline.name, 0 if headline.higher_is_better else 100)
            worst = value <= 0 if headline.higher_is_better else value >= 100
            trial.require(worst, "invalid", f"the output {raw!r} earns {headline.name} {value:g}")
    for about, lists in ((", with every text empty", False), (", with every list empty", True)):
        _check_result(trial, evaluator, job, *await score(_emptied(good.output, lists)), about)


def _emptied(data: Json, lists: bool) -> Json:
    if isinstance(data, dict):
        return {key: _emptied(value, lists) for key, value in data.items()}
    if isinstance(data, list):
        return [] if lists else [_emptied(item, lists) for item in data]
    return "" if isinstance(data, str) else data
