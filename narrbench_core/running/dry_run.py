"""What a run would ask of LLMs, worked out without calling anything."""

from collections.abc import Iterator, Sequence
from typing import Any

from attrs import frozen

from narrbench_core.context import Context
from narrbench_core.errors import CaseError, Skip
from narrbench_core.formats.json_text import dump_json
from narrbench_core.loading.session import Session
from narrbench_core.records.llm import Usage, one_call, prompt_tokens, tokens_in
from narrbench_core.records.results import Job
from narrbench_core.records.task import Case, Task
from narrbench_core.running.plan import Plan

#: A six-scene story as JSON, or the findings of a few chapters.
TYPICAL_ANSWER_TOKENS = 1200
#: A judge's instructions, and its reason with a few quotes.
JUDGE_PROMPT_TOKENS = 600
TYPICAL_VERDICT_TOKENS = 200


@frozen
class EstimateRow:
    #: A generator's name, or "<name> judge".
    caller: str
    model: str
    #: With replies of a typical length.
    likely: Usage
    #: With every reply as long as `max_tokens` allows.
    most: Usage


@frozen
class Estimate:
    #: How many times generators would be asked.
    answers: int
    rows: tuple[EstimateRow, ...]
    #: What the figures leave out.
    notes: tuple[str, ...]

    @property
    def likely(self) -> Usage:
        return sum((row.likely for row in self.rows), Usage())

    @property
    def most(self) -> Usage:
        return sum((row.most for row in self.rows), Usage())


def estimate_plan(session: Session, plan: Plan) -> Estimate:
    totals: dict[tuple[str, str], tuple[Usage, Usage]] = {}
    notes = dict.fromkeys(plan.blank.problems)
    for job in plan.jobs:
        try:
            task = session.plugin("evaluators", job.evaluators[0]).task
            rows = [*_generator_calls(session, job, task, notes), *_judge_calls(session, plan, job)]
        except (CaseError, Skip) as error:
            notes.setdefault(f"{job.generator} would give no answer to {job.case.id}: {error}")
            continue
        for row in rows:
            likely, most = totals.get((row.caller, row.model), (Usage(), Usage()))
            totals[row.caller, row.model] = likely + row.likely, most + row.most
    if any(info.judges for info in plan.blank.evaluators):
        notes.setdefault(
            "judges are counted at one uncached question a case; a reading evaluator may ask one "
            "for each item of gold"
        )
    summed = tuple(EstimateRow(*key, *usages) for key, usages in totals.items())
    return Estimate(len(plan.jobs), summed, (*notes, *session.warnings))


def estimate_asking(
    session: Session, generator: str, tasks: Sequence[Task[Any, Any]], case: Case[Any]
) -> Estimate:
    """What `ask` would take for this case, with a row for each task."""
    notes: dict[str, None] = {}
    rows = []
    for task in tasks:
        if calls := list(_generator_calls(session, Job(generator, (), case), task, notes)):
            total = Estimate(0, tuple(calls), ())
            rows.append(EstimateRow(task.name, calls[0].model, total.likely, total.most))
    return Estimate(0, tuple(rows), (*notes, *session.warnings))


def _generator_calls(
    session: Session, job: Job, task: Task[Any, Any], notes: dict[str, None]
) -> Iterator[EstimateRow]:
    system = session.system(job.generator, task.name)
    generator = system.generator
    if not hasattr(generator, "planned_calls"):
        if not session.is_local(job.generator):
            notes.setdefault(f"any LLM calls that {job.generator} makes by itself are not counted")
        return
    context = Context(session, task, job.repeat, mapping=system.mapping)
    for provider, prompt in generator.planned_calls(session.request(job.case, context), context):
        likely = most = Usage(cached=1)
        if session.calls.cached(provider.name, prompt, job.repeat) is None:
            price, read = session.calls.price(provider.name, prompt.model), prompt_tokens(prompt)
            likely = one_call(read, min(TYPICAL_ANSWER_TOKENS, prompt.max_tokens), price)
            most = one_call(read, prompt.max_tokens, price)
        yield EstimateRow(job.generator, str(provider), likely, most)


def _judge_calls(session: Session, plan: Plan, job: Job) -> Iterator[EstimateRow]:
    settings = session.config.judge
    for info in plan.blank.evaluators:
        for judge in info.judges if info.name in job.evaluators else ():
            provider, _, model = (judge.model or "").partition(":")
            if not model:
                continue  # No LLM is behind it.
            price = session.calls.price(provider, model)
            text = max(TYPICAL_ANSWER_TOKENS, tokens_in(dump_json(job.case.input).decode()))
            read = JUDGE_PROMPT_TOKENS + text
            likely = one_call(read, min(TYPICAL_VERDICT_TOKENS, settings.max_tokens), price)
            most = one_call(read, settings.max_tokens, price)
            row = EstimateRow(f"{judge.name} judge", f"{provider}:{model}", likely, most)
            yield from [row] * settings.votes
