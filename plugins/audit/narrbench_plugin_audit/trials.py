"""Putting one evaluator's controls through the runner that scores any system."""

import asyncio
import inspect
from collections.abc import Callable, Iterable, Sequence
from copy import deepcopy
from random import Random
from typing import Any

from attrs import evolve, frozen

from narrbench_core import (
    PASS_RATE,
    Case,
    CaseError,
    Claims,
    Control,
    EvaluatorInfo,
    InputError,
    Job,
    NonReader,
    Oracle,
    Output,
    Plan,
    Request,
    Runner,
    Scorecard,
    Session,
    Skip,
    SpoiledInput,
    SpoiledOutput,
    Waiver,
    Worker,
    dump_json,
    redact,
)
from narrbench_plugin_audit import generic
from narrbench_plugin_audit.rules import weigh
from narrbench_plugin_audit.types import EvaluatorAudit, Kind, Trial

_KINDS: dict[type, Kind] = {
    Oracle: "oracle",
    NonReader: "non-reader",
    SpoiledInput: "spoiled-input",
    SpoiledOutput: "spoiled-output",
    Waiver: "waiver",
}


class EveryTask:
    """A stand-in generator, so that cases are planned even for tasks that the system lacks."""

    name = "audit controls"

    def generate(self, request: Request) -> None:
        raise CaseError("the controls bring their own answers")

    @classmethod
    def cases(cls, plan: Plan, evaluator: str) -> list[Case[Any]]:
        jobs = (job for job in plan.jobs if job.generator == cls.name)
        return [job.case for job in jobs if evaluator in job.evaluators]


class _NotAudited(Exception):
    """A control cannot be tried on these cases with this system."""


@frozen
class EvaluatorTrials:
    """Scores one evaluator's controls, and the real system, on the same cases."""

    session: Session
    info: EvaluatorInfo
    cases: Sequence[Case[Any]]
    #: The real system's name, and its run on the unspoiled cases.
    generator: str
    real: Scorecard
    seed: int

    async def run(self, reference: str | None = None) -> EvaluatorAudit:
        """`reference` names a generator whose answers are known to be sound."""
        name, metric = self.info.name, self.info.headline
        mine = [result for result in self.real.results if result.evaluator == name]
        if mine and all(result.lacking for result in mine):
            return EvaluatorAudit(name, "not audited", metric.name, mine[0].reason)
        try:
            own = await self._own_controls()
        except Skip as skip:
            return EvaluatorAudit(name, "not audited", metric.name, str(skip))
        except Exception as fault:
            return EvaluatorAudit(name, "error", metric.name, _crash("controls()", fault))
        trials = [self._measured(Trial(self.generator, "system"), self.real)] if mine else []
        trials += [await self._try(control) for control in own]
        trials += [evolve(await self._try(control), generic=True) for control in self._missing(own)]
        if reference and (answered := await self.system(reference, "reference")):
            trials.append(answered)
        has_oracle = any(isinstance(c, Oracle) or c.name == "oracle" for c in own)
        if metric.name != PASS_RATE and not has_oracle:
            reason = "only the evaluator knows its gold: give it controls() with an Oracle"
            trials.append(Trial("oracle", "oracle", "not audited", reason=reason))
        order = ["oracle", "reference", "system", *_KINDS.values()]
        return weigh(name, metric, sorted(trials, key=lambda trial: order.index(trial.kind)))

    async def non_readers(self) -> list[Trial]:
        own = await self._own_controls()
        controls = [*own, *self._missing(own)]
        return [await self._try(each) for each in controls if isinstance(each, NonReader)]

    async def system(self, name: str, kind: Kind) -> Trial | None:
        """A generator on all of the gold, whatever it claims. None if it answers no case."""
        tasks = self.session.tasks_of(name)
        if tasks is not None and self.info.task not in tasks:
            return None
        claims = evolve(self.session.system(name, self.info.task).claims, detectors=None)
        answers = zip(self.cases, await self._ask(self.cases, name), strict=True)
        jobs = [
            self._job(case, evolve(output, generator=self.generator), claims)
            for case, output in answers
            if output
        ]
        return await self._scored(Trial(name, kind), jobs) if jobs else None

    @property
    def _evaluator(self) -> Any:
        return self.session.plugin("evaluators", self.info.name)

    async def _own_controls(self) -> list[Control]:
        if not hasattr(self._evaluator, "controls"):
            return []
        given = self._evaluator.controls(self.session.context(self._evaluator.task))
        controls = list(await given if inspect.isawaitable(given) else given)
        for control in controls:
            if type(control) not in _KINDS:
                raise TypeError(f"it gave a {type(control).__name__}, which is not a control")
        return controls

    def _missing(self, own: Sequence[Control]) -> list[Control]:
        """The generic controls that an evaluator neither has nor waives. They are run anyway."""
        usual: list[Control] = [*generic.non_readers(self._evaluator.task)]
        if self.info.headline.name != PASS_RATE:
            usual += generic.spoilers()
        elif any(not isinstance(control, Oracle) for control in own):
            return []
        return [control for control in usual if all(control.name != c.name for c in own)]

    async def _try(self, control: Control) -> Trial:
        trial = Trial(control.name, _KINDS[type(control)])
        if isinstance(control, Waiver):
            return evolve(trial, status="waived", reason=control.reason)
        try:
            jobs = await self._jobs(control)
        except (_NotAudited, Skip) as why:
            return evolve(trial, status="not audited", reason=str(why))
        except InputError:
            raise
        except Exception as fault:
            return evolve(trial, status="error", reason=_crash("the control", fault))
        return await self._scored(trial, jobs)

    async def _scored(self, trial: Trial, jobs: Sequence[Job]) -> Trial:
        plan = Plan(evolve(self.real, evaluators=(self.info,), problems=()), tuple(jobs))
        return self._measured(trial, await Runner(self.session, plan, False).run())

    async def _jobs(self, control: Control) -> list[Job]:
        def random(case: Case[Any]) -> Random:
            return Random(f"{self.seed} {control.name} {case.id}")

        if isinstance(control, Oracle):
            return self._answering(self.cases, control.answer, Claims())
        if isinstance(control, NonReader):
            return self._answering(self.cases, lambda c: control.answer(c, random(c)), Claims())
        results = [r for r in self.real.results if r.evaluator == self.info.name]
        if not results:
            task = self.info.task
            raise _NotAudited(f"{self.generator} does not do {task}: name a --generator that does")
        if isinstance(control, SpoiledOutput):
            good = {r.case_id for r in results if r.outcome == "scored" and r.passed is not False}
            if not (cases := [case for case in self.cases if case.id in good]):
                raise _NotAudited(f"{self.generator} has no passing output to spoil")
            outputs = {o.case_id: o for o in self.real.outputs if o.task == self.info.task}
            if control.demand is not None:
                cases = [control.demand(case, outputs[case.id].output) for case in cases]
            return self._answering(
                cases, lambda c: control.spoil(c, outputs[c.id].output, random(c)), None
            )
        assert isinstance(control, SpoiledInput)
        answered = {result.case_id for result in results if result.answered}
        if not (cases := [case for case in self.cases if case.id in answered]):
            raise _NotAudited(f"{self.generator} has no scored answer to compare with")
        spoiled = [evolve(c, input=control.spoil(deepcopy(c.input), random(c))) for c in cases]
        if all(new.input == old.input for old, new in zip(cases, spoiled, strict=True)):
            raise _NotAudited("it leaves these inputs as they are")
        answers = zip(cases, await self._ask(spoiled, self.generator), strict=True)
        # The evaluator gets the case as it was, so that only the system sees the spoiled text.
        return [self._job(case, output, None) for case, output in answers if output]

    def _job(self, case: Case[Any], output: Output, claims: Claims | None) -> Job:
        return Job(self.generator, (self.info.name,), case, output=output, claims=claims)

    def _answering(
        self, cases: Iterable[Case[Any]], answer: Callable[[Case[Any]], Any], claims: Claims | None
    ) -> list[Job]:
        jobs, skipped = [], None
        for case in cases:
            try:
                output = Output(self.generator, self.info.task, case.id, 0, dump_json(answer(case)))
                jobs.append(self._job(case, output, claims))
            except Skip as skip:
                skipped = skip
        if skipped and not jobs:
            raise skipped
        return jobs

    async def _ask(self, cases: Sequence[Case[Any]], generator: str) -> list[Output | None]:
        worker, room = Worker(self.session), asyncio.Semaphore(self.session.config.run.concurrency)
        stops: list[str] = []

        async def ask(case: Case[Any]) -> Output | None:
            async with room:
                if stops:
                    return Output(generator, self.info.task, case.id, 0, error=stops[0])
                try:
                    job = Job(generator, (), case)
                    return (await worker.generate(job, self._evaluator.task, stops))[0]
                except Skip:
                    return None

        return await asyncio.gather(*map(ask, cases))

    def _measured(self, trial: Trial, scorecard: Scorecard) -> Trial:
        results = [result for result in scorecard.results if result.evaluator == self.info.name]
        if errors := [result for result in results if result.outcome == "error"]:
            first = errors[0]
            reason = f"{len(errors)} of {len(results)} in error, as {first.case_id}: {first.reason}"
            return evolve(trial, status="error", reason=reason)
        if all(result.lacking for result in results):
            reason = results[0].reason if results else "the system skipped every case"
            return evolve(trial, status="not audited", reason=reason)
        if trial.kind == "non-reader" and all(result.outcome == "invalid" for result in results):
            reason = f"its answers do not fit the task, so they prove nothing: {results[0].reason}"
            return evolve(trial, status="not audited", reason=reason)
        wanted = self.info.name, self.info.headline.name, None
        for row in scorecard.summary:
            if (row.evaluator, row.metric, row.slice) == wanted:
                return evolve(trial, value=row.value, low=row.low, high=row.high, n=row.n)
        return trial


def _crash(who: str, fault: Exception) -> str:
    return redact(f"{who} crashed: {type(fault).__name__}: {fault}")
