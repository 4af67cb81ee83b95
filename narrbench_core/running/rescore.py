"""Scoring a baseline's saved outputs again, when only an evaluator has changed."""

from attrs import evolve

from narrbench_core.config import Config, plugin_target
from narrbench_core.errors import NarrbenchError
from narrbench_core.loading.session import Session
from narrbench_core.records.results import ALL_CLAIMED, EvaluatorInfo, Job, Result
from narrbench_core.records.task import Record
from narrbench_core.running.run_info import describe_evaluator
from narrbench_core.running.worker import Worker
from narrbench_core.scoring.compare import obstacle, scored_differently
from narrbench_core.scoring.scorecard import Scorecard
from narrbench_core.scoring.summary import summarise


def stale_evaluators(before: Scorecard, after: Scorecard) -> list[EvaluatorInfo]:
    """The run's evaluators that would score the baseline's outputs differently."""
    old = {info.name: info for info in before.evaluators}
    return [
        info
        for info in after.evaluators
        if info.name in old
        and scored_differently(old[info.name], info)
        and obstacle(old[info.name], info) is None
    ]


async def rescore(
    before: Scorecard, stale: list[EvaluatorInfo], config: Config
) -> tuple[Scorecard, list[str]]:
    """The baseline as these evaluators see it, as far as that can be had, and a note on each."""
    notes = []
    for info in stale:
        try:
            results = await _results(before, info, config)
        except NarrbenchError as error:
            notes.append(f"{info.name} changed, and the baseline cannot be scored again: {error}")
            continue
        before = evolve(
            before,
            evaluators=tuple(info if old.name == info.name else old for old in before.evaluators),
            results=(*(r for r in before.results if r.evaluator != info.name), *results),
        )
        notes.append(f"{info.name} changed, so the baseline's saved outputs were scored again")
    return summarise(before), notes


async def _results(before: Scorecard, info: EvaluatorInfo, config: Config) -> list[Result]:
    if before.private:
        raise NarrbenchError("it was saved without its outputs")
    if info.judges and not config.run.llm:
        raise NarrbenchError("that would call its judge, which takes `narrbench run --llm`")
    # A result file is data: it may supply options, but only the config may name code to load.
    allowed = plugin_target(config.table("evaluators", info.name), info.name)
    if plugin_target(info.options, info.name) != allowed:
        raise NarrbenchError(f"{config.source} does not define it as the run did")
    config = evolve(config, evaluators={info.name: info.options})
    async with Session(config.override("run", llm=bool(info.judges))) as session:
        if describe_evaluator(session, info.name).version != info.version:
            raise NarrbenchError(f"version {info.version} of it is not the one installed")
        task = session.plugin("evaluators", info.name).task
        records = {case.id: case.record for case in before.cases}
        claims = {g.name: g.claims.get(info.task, ALL_CLAIMED) for g in before.generators}
        outputs = {
            (o.generator, o.case_id, o.repeat): o for o in before.outputs if o.task == info.task
        }
        worker, results = Worker(session), []
        for old in (result for result in before.results if result.evaluator == info.name):
            output = outputs.get((old.generator, old.case_id, old.repeat))
            case = task.read_case(Record(records[old.case_id] or {}))
            if output is None and not old.answered:
                results.append(old)
                continue
            if output is None or case is None:
                raise NarrbenchError(f"it has no output or fixture for {old.case_id}")
            job = Job(old.generator, (info.name,), case, old.repeat, output, claims[old.generator])
            results += (await worker.perform(job)).results
        return results
