"""One job: ask a generator once, and have each evaluator of the task score the answer."""

import asyncio
import time
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from typing import Any

from narrbench_core.concurrency.deadline import Deadline
from narrbench_core.config import plugin_target
from narrbench_core.context import NO_USAGE, Context
from narrbench_core.errors import (
    CaseError,
    InputError,
    InvalidOutput,
    NarrbenchError,
    Skip,
    StopRun,
    list_faults,
)
from narrbench_core.formats.json_text import (
    MAX_OUTPUT_BYTES,
    Json,
    JsonError,
    dump_for_keeping,
    dump_json,
    parse_json,
)
from narrbench_core.loading.session import Session
from narrbench_core.records.output_mapping import MappedOutput, plain_answer, wrong_shape_advice
from narrbench_core.records.results import Claims, Counts, Finished, Job, Outcome, Output, Result
from narrbench_core.records.scores import PASS_RATE, Evaluation, Metric
from narrbench_core.records.task import Case, Task
from narrbench_core.redaction import redact, secrets, with_remembered
from narrbench_core.running.masking import is_masked, mask_json, mask_result
from narrbench_core.scoring.summary import checked_counts, is_check, metrics_of, worst_scores

#: Enough of a crash or a stray output to recognise it by.
_SHOWN = 2000
#: Distinct sets of figures that are kept for sharing.
_SHARED = 20_000
NO_SLICES: Mapping[str, Counts] = {}
# A plugin can also raise these two, which are not Exceptions, and spoils only its own case by it.
_PLUGIN_FAULTS = (Exception, SystemExit, asyncio.CancelledError)
_NOT_JSON = (JsonError, TypeError, ValueError, RecursionError)

#: The task of some evaluators, and the `prepare` of each that has one.
_Route = tuple[Task[Any, Any], list[tuple[str, Callable[..., Any]]]]


class _Answers(Sequence[tuple[Case[Any], Any]]):
    """Parses on demand, since a large run's outputs are on disk and would not fit in memory."""

    def __init__(self, task: Task[Any, Any], jobs: Sequence[Job]) -> None:
        self._task, self._jobs = task, jobs

    def __len__(self) -> int:
        return len(self._jobs)

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            return _Answers(self._task, self._jobs[index])
        job = self._jobs[index]
        return job.case, self._task.parse(job.output.output, job.case)


class Worker:
    """Performs jobs in this process."""

    def __init__(self, session: Session) -> None:
        self.session = session
        #: Set before its jobs are cancelled, to tell that from a plugin's own CancelledError.
        self.stopping = False
        #: The worker whose `stopping` the runner sets. A pool points this at the runner's own.
        self._coordinator = self
        self._secrets = secrets()
        self._evaluators: dict[str, tuple[Any, dict[str, Metric]]] = {}
        self._routes: dict[tuple[str, ...], _Route] = {}
        self._counted = lru_cache(_SHARED, typed=True)(self._count)
        self._figures: dict[object, tuple[str, Mapping[str, float], Counts]] = {}

    async def perform(self, job: Job, answered: Callable[[Output], None] | None = None) -> Finished:
        """Do one job. `answered` is called with the generator's answer before it is scored."""
        task, preparing = self._routes.get(job.evaluators) or self._route(job.evaluators)
        claims = job.claims or self.session.system(job.generator, task.name).claims
        stops: list[str] = []
        results: dict[str, Result] = {}
        for name, prepare in preparing:
            if result := await self._step(job, name, claims, stops, None, prepare):
                results[name] = result
        output = job.output
        waiting = [n for n in job.evaluators if n not in results] if results else job.evaluators
        if waiting:
            if output is None:
                try:
                    output, raw = await self.generate(job, task, stops)
                except Skip as skip:
                    results |= {name: self._skipped(job, name, skip) for name in waiting}
                    return Finished(None, tuple(results[name] for name in job.evaluators))
                if answered is not None:
                    answered(output)
            else:
                raw = output.output
            results |= await self._evaluate(job, waiting, claims, stops, output, raw)
            if (known := with_remembered(self._secrets)) and is_masked(output):
                results = {name: mask_result(result, known) for name, result in results.items()}
        ordered = tuple(map(results.__getitem__, job.evaluators))
        return Finished(output, ordered, stops[0] if stops else None)

    async def evaluate_set(self, name: str, jobs: Sequence[Job]) -> list[Result]:
        """A result for each of these answered jobs. The time-out is for a case, so none applies."""
        evaluator, first = self._evaluator(name)[0], jobs[0]
        claims = first.claims or self.session.system(first.generator, evaluator.task.name).claims
        context = Context(self.session, evaluator.task, first.repeat, claims)
        try:
            answers = _Answers(evaluator.task, jobs)
            found = list(await self.session.threads.call(evaluator.evaluate_set, answers, context))
            if len(found) != len(jobs) or not all(isinstance(e, Evaluation) for e in found):
                raise CaseError(f"evaluate_set must give {len(jobs)} Evaluations, one an answer")
            return [
                self._result(job, name, "scored", each, context if job is first else None)
                for job, each in zip(jobs, found, strict=True)
            ]
        except Skip as skip:
            return [self._skipped(job, name, skip) for job in jobs]
        except (Exception, SystemExit) as fault:
            reason = self._explain(fault, "the evaluator", [])
            return [self._result(job, name, "error", reason=reason) for job in jobs]

    def _route(self, names: tuple[str, ...]) -> _Route:
        evaluators = {name: self._evaluator(name)[0] for name in names}
        preparing = [(n, e.prepare) for n, e in evaluators.items() if getattr(e, "prepare", None)]
        return self._routes.setdefault(names, (evaluators[names[0]].task, preparing))

    def _evaluator(self, name: str) -> tuple[Any, dict[str, Metric]]:
        if name not in self._evaluators:
            evaluator = self.session.plugin("evaluators", name)
            self._evaluators[name] = evaluator, metrics_of(evaluator)
        return self._evaluators[name]

    async def generate(
        self, job: Job, task: Task[Any, Any], stops: list[str]
    ) -> tuple[Output, Json]:
        """The generator's answer, as a record with keys masked, and as data just as it came.

        A reason to stop goes in `stops`.
        """
        system = self.session.system(job.generator, task.name)
        deadline = Deadline(system.timeout or self.session.config.run.timeout)
        context = Context(self.session, task, job.repeat, system.claims, deadline, system.mapping)
        context.under_test = True
        raw, encoded, original, error = None, b"null", None, None
        faults: Sequence[str] = ()
        started = time.perf_counter()
        try:
            request = self.session.request(job.case, context)
            with deadline:
                answer = await self.session.threads.call(system.generate, request, context)
            if isinstance(answer, MappedOutput):
                original, answer = self._encode_original(answer.original), answer.output
            elif system.mapping is not None:
                original = self._encode_original(answer)
                answer = system.mapping.apply(parse_json(original), request.language, context)
            raw = task.restore(self._plain(answer), job.case)
            encoded = dump_for_keeping(raw)
        except InvalidOutput as invalid:
            faults = [redact(fault) for fault in invalid.faults]
            raw = None if invalid.raw is None else redact(str(invalid.raw))[:_SHOWN]
            encoded = dump_json(raw)
        except Skip:
            raise
        except _PLUGIN_FAULTS as fault:
            error = self._explain(fault, "the generator", stops)
        seconds = round(time.perf_counter() - started, 4)
        usage = None if context.usage is NO_USAGE else context.usage
        if known := with_remembered(self._secrets):
            encoded, original = mask_json(encoded, known), original and mask_json(original, known)
        key = job.generator, task.name, job.case.id, job.repeat
        return Output(*key, encoded, seconds, usage, tuple(faults), error, original), raw

    def _plain(self, answer: Any) -> Json:
        """An answer as data of our own, so that a run scores just what it saves."""
        try:
            text = answer.encode("utf-8", "replace") if isinstance(answer, str) else answer
            return parse_json(self._limited(text if isinstance(text, bytes) else dump_json(answer)))
        except _NOT_JSON as error:
            shown = answer if isinstance(answer, str) else None
            raise InvalidOutput([f"the output is not JSON: {error}"], shown) from None

    def _encode_original(self, answer: Any) -> bytes:
        """An app's own output, which may be text."""
        try:
            return self._limited(dump_for_keeping(plain_answer(answer)))
        except _NOT_JSON as error:
            raise InvalidOutput([f"the output is not JSON: {error}"]) from None

    def _limited(self, encoded: bytes) -> bytes:
        if len(encoded) > MAX_OUTPUT_BYTES:
            raise CaseError(f"the output is over the limit of {MAX_OUTPUT_BYTES // 2**20} MB")
        return encoded

    async def _evaluate(
        self,
        job: Job,
        names: Sequence[str],
        claims: Claims,
        stops: list[str],
        out: Output,
        raw: Json,
    ) -> dict[str, Result]:
        if out.error is not None:
            return {name: self._result(job, name, "error", reason=out.error) for name in names}
        faults, parsed = out.faults, None
        task = self._evaluator(names[0])[0].task
        try:
            try:
                if not faults:
                    parsed = task.parse(raw, job.case)
            except InvalidOutput as invalid:
                faults = invalid.faults
            if faults:
                faults = (*self._advice(task, out, raw), *faults)
        except Exception as fault:
            reason = self._explain(fault, "the task", stops)
            return {name: self._result(job, name, "error", reason=reason) for name in names}
        results = {}
        for name in names:
            evaluator, metrics = self._evaluator(name)
            if not faults:
                step = self._step(job, name, claims, stops, "scored", evaluator.evaluate, parsed)
            else:
                method = getattr(evaluator, "evaluate_invalid", None) or worst_scores(metrics)
                step = self._step(job, name, claims, stops, "invalid", method, raw, faults)
            results[name] = await step
        return results  # type: ignore[return-value]

    def _advice(self, task: Task[Any, Any], out: Output, raw: Json) -> list[str]:
        """For an output of another shape: what it is, and the config that would read it."""
        original = raw if out.encoded_original is None else out.original
        has_table = plugin_target(self.session.config.table("generators", out.generator), "")
        table = out.generator if has_table else None
        advice = "" if original is None else wrong_shape_advice(task, original, raw, table)
        return [advice] if advice else []

    async def _step(
        self,
        job: Job,
        name: str,
        claims: Claims,
        stops: list[str],
        outcome: Outcome | None,
        method: Callable[..., Any],
        *arguments: Any,
    ) -> Result | None:
        """Call one method of an evaluator. With no `outcome`, only its failure is a result."""
        deadline = Deadline(self.session.config.run.timeout)
        context = Context(self.session, self._evaluator(name)[0].task, job.repeat, claims, deadline)
        try:
            with deadline:
                found = await self.session.threads.call(method, job.case, *arguments, context)
            if outcome is None:
                return None
            if not isinstance(found, Evaluation):
                raise CaseError(f"the evaluator returned {type(found).__name__}, not an Evaluation")
            if outcome == "invalid":
                reason = found.reason or list_faults(arguments[1])
                found = Evaluation(found.scores, False, reason, found.notes, found.slices)
            return self._result(job, name, outcome, found, context)
        except Skip as skip:
            return self._skipped(job, name, skip)
        except _PLUGIN_FAULTS as fault:
            reason = self._explain(fault, "the evaluator", stops)
            return self._result(job, name, "error", context=context, reason=reason)

    def _skipped(self, job: Job, name: str, skip: Skip) -> Result:
        found = Evaluation(skip.scores)  # type: ignore[arg-type]
        try:
            return self._result(job, name, "skipped", found, None, redact(str(skip)), skip.lacking)
        except Exception as fault:
            return self._result(job, name, "error", reason=self._explain(fault, "the skip", []))

    def _result(
        self,
        job: Job,
        name: str,
        outcome: Outcome,
        found: Evaluation = Evaluation(),  # noqa: B008 (it is frozen)
        context: Context | None = None,
        reason: str = "",
        lacking: bool = False,
    ) -> Result:
        declared = self._evaluator(name)[1]
        counts = checked_counts(found.scores, declared) if found.scores else {}
        passed = None if found.passed is None else bool(found.passed)
        # A measuring evaluator has no pass rate, though an invalid output fails its case.
        if passed is not None and (outcome == "scored" or is_check(declared)):
            counts[PASS_RATE] = (int(passed), 1)
        if outcome == "scored" and passed is None and not any(d for _, d in counts.values()):
            outcome, reason = "skipped", found.reason or "nothing in this case could be scored"
        reason = reason or found.reason
        figures = self._shared_figures(name, reason, counts)
        slices = {part: checked_counts(scores, declared) for part, scores in found.slices.items()}
        return Result(
            job.generator,
            name,
            job.case.id,
            job.repeat,
            outcome,
            passed,
            *figures,
            slices or NO_SLICES,
            tuple(found.notes),
            lacking,
            None if context is None or context.usage is NO_USAGE else context.usage,
            found.advice,
        )

    def _shared_figures(
        self, name: str, reason: str, counts: Counts
    ) -> tuple[str, Mapping[str, float], Counts]:
        """Most results of a large run repeat another's reason and figures, and so share them."""
        key = name, reason, *counts.items()
        if (figures := self._figures.get(key)) is None:
            # A new combination still shares single counts, such as its length, with other results.
            known = {m: self._counted(name, m, *pair) for m, pair in counts.items()}
            counts = {m: pair for m, (pair, _) in known.items()}
            metrics = {m: value for m, (_, value) in known.items() if value is not None}
            figures = reason, metrics, counts
            if len(self._figures) >= _SHARED:
                self._figures.clear()
            self._figures[key] = figures
        return figures

    def _count(
        self, name: str, metric: str, numerator: float, denominator: float
    ) -> tuple[tuple[float, float], float | None]:
        declared = self._evaluator(name)[1][metric]
        value = declared.value(numerator, denominator) if denominator else None
        return (numerator, denominator), value

    def _explain(self, fault: BaseException, who: str, stops: list[str]) -> str:
        if isinstance(fault, asyncio.CancelledError) and self._coordinator.stopping:
            raise fault
        if isinstance(fault, NarrbenchError):
            reason = redact(str(fault))[:_SHOWN]
        else:
            reason = redact(f"{who} crashed: {type(fault).__name__}: {fault}")[:_SHOWN]
        if isinstance(fault, StopRun):
            stops.append(reason)
        elif type(fault) is InputError:
            raise fault  # A broken word list or template is the user's to mend, for every case.
        return reason
