"""Scoring a baseline's saved outputs again, when an evaluator or the gold has changed."""

from collections.abc import Mapping
from typing import Any

from attrs import evolve

from narrbench_core.config import Config, flatten, plugin_target
from narrbench_core.errors import NarrbenchError
from narrbench_core.loading.session import Session
from narrbench_core.records.results import (
    ALL_CLAIMED,
    CaseInfo,
    EvaluatorInfo,
    Finished,
    Job,
    Output,
    Result,
)
from narrbench_core.records.task import Record
from narrbench_core.running.run_info import describe_evaluator
from narrbench_core.running.whole_sets import score_sets, set_evaluators
from narrbench_core.running.worker import Worker
from narrbench_core.scoring.compare import obstacle, scored_differently
from narrbench_core.scoring.scorecard import Scorecard
from narrbench_core.scoring.summary import summarise

#: Enough ids to show a reviewer whose gold was edited.
_SHOWN = 5


def stale_evaluators(before: Scorecard, after: Scorecard) -> list[EvaluatorInfo]:
    """The run's evaluators that might score the baseline's outputs differently."""
    old, edited = {info.name: info for info in before.evaluators}, _edited(before, after)
    affected = {result.evaluator for result in before.results if result.case_id in edited}
    return [
        info
        for info in after.evaluators
        if info.name in old
        and (info.name in affected or scored_differently(old[info.name], info))
        and obstacle(old[info.name], info) is None
    ]


def _edited(before: Scorecard, after: Scorecard) -> dict[str, CaseInfo]:
    """The later run's copy of each fixture that differs between the two."""
    old = {case.id: case.fingerprint for case in before.cases}
    return {
        case.id: case
        for case in after.cases
        if case.record is not None and old.get(case.id, case.fingerprint) != case.fingerprint
    }


async def rescore(
    before: Scorecard, after: Scorecard, stale: list[EvaluatorInfo], config: Config
) -> tuple[Scorecard, list[str]]:
    """The baseline as these evaluators see it, as far as that can be had, and a note on each."""
    old_infos = {info.name: info for info in before.evaluators}
    edited, notes = _edited(before, after), []
    new_gold: set[str] = set()
    old_gold: set[str] = set()
    for info in stale:
        changed = scored_differently(old_infos[info.name], info)
        if before.private and _only_corrected(old_infos[info.name], info, config):
            before = _with_evaluator(before, info)
            notes.append(
                f"{info.name} has been corrected since this private baseline, whose figures are "
                "compared as they were saved. Save it again"
            )
            continue
        try:
            results, relabelled = await _results(before, info, changed, edited, config)
        except NarrbenchError as error:
            what = info.name if changed else f"a fixture of {info.name}"
            notes.append(f"{what} changed, and the baseline cannot be scored again: {error}")
            old_gold |= {r.case_id for r in before.results if r.evaluator == info.name}
            continue
        before = evolve(
            _with_evaluator(before, info),
            results=(*(r for r in before.results if r.evaluator != info.name), *results),
        )
        new_gold |= relabelled
        if changed:
            notes.append(f"{info.name} changed, so the baseline's saved outputs were scored again")
    # A case that any evaluator could not score again keeps its old fingerprint, and is not paired.
    if ids := sorted(new_gold - old_gold):
        cases = tuple(edited[case.id] if case.id in ids else case for case in before.cases)
        before = evolve(before, cases=cases)
        more = f" and {len(ids) - _SHOWN} more" if len(ids) > _SHOWN else ""
        notes.append(
            f"the gold of {', '.join(ids[:_SHOWN])}{more} changed, so the baseline's saved "
            "outputs were scored again on the new gold"
        )
    return summarise(before), notes


def _with_evaluator(card: Scorecard, info: EvaluatorInfo) -> Scorecard:
    infos = (info if old.name == info.name else old for old in card.evaluators)
    return evolve(card, evaluators=tuple(infos))


def _only_corrected(old: EvaluatorInfo, new: EvaluatorInfo, config: Config) -> bool:
    """Whether they differ in version alone, and the installed evaluator says that it may."""
    session = Session(config)
    is_known = config.table("evaluators", new.name) or session.registry.has("evaluators", new.name)
    if not is_known or scored_differently(evolve(old, version=new.version), new):
        return False
    evaluator = session.plugin("evaluators", new.name)
    return evaluator.version == new.version and old.version in getattr(evaluator, "corrects", ())


class _RescoringSession(Session):
    """A result file is data: it may supply options, but only the config may name code to load."""

    def __init__(self, config: Config, info: EvaluatorInfo) -> None:
        tables = config.evaluators, config.judges, config.providers
        self._trusted = [value for table in tables for _, value in flatten(table)]
        self._trusted += [name for table in tables for name in table]
        self._trusted += [*config.run.evaluators, config.judge.provider]
        config = evolve(
            config, evaluators={info.name: info.options}, tasks={info.task: info.task_options}
        )
        super().__init__(config.override("run", llm=bool(info.judges)))

    def plugin_class(self, kind: str, name: str, table: Mapping[str, Any]) -> Any:
        target = plugin_target(table, name)
        if ":" in str(target) and target not in self._trusted:
            raise NarrbenchError(
                f"{self.config.source} does not name {target}, so it is not loaded"
            )
        return super().plugin_class(kind, name, table)


async def _results(
    before: Scorecard,
    info: EvaluatorInfo,
    changed: bool,
    edited: dict[str, CaseInfo],
    config: Config,
) -> tuple[list[Result], set[str]]:
    """The evaluator's results, and the ids of the edited cases that ask what they asked before."""
    if before.private:
        raise NarrbenchError("it was saved without its outputs")
    if info.judges and not config.run.llm:
        raise NarrbenchError("that would call its judge, which takes `narrbench run --llm`")
    allowed = plugin_target(config.table("evaluators", info.name), info.name)
    if plugin_target(info.options, info.name) != allowed:
        raise NarrbenchError(f"{config.source} does not define it as the run did")
    async with _RescoringSession(config, info) as session:
        if describe_evaluator(session, info.name).version != info.version:
            raise NarrbenchError(f"version {info.version} of it is not the one installed")
        task = session.plugin("evaluators", info.name).task
        records = {case.id: case.record for case in before.cases}
        claims = {g.name: g.claims.get(info.task, ALL_CLAIMED) for g in before.generators}
        outputs = {
            (o.generator, o.case_id, o.repeat): o for o in before.outputs if o.task == info.task
        }
        worker, results, relabelled = Worker(session), [], set()
        # One edited case can change the score of any other in its set.
        whole = set_evaluators(session, [info.name])
        jobs: list[Job] = []
        finished: list[Finished] = []
        for old in (result for result in before.results if result.evaluator == info.name):
            output = outputs.get((old.generator, old.case_id, old.repeat))
            case = task.read_case(Record(records[old.case_id] or {}))
            if case is None or (output is None and old.answered):
                raise NarrbenchError(f"it has no output or fixture for {old.case_id}")
            new = old.case_id in edited and task.read_case(Record(edited[old.case_id].record))
            if new and (new.language, new.input) == (case.language, case.input):
                case = new
                relabelled.add(old.case_id)
            elif not changed and not whole:
                results.append(old)
                continue
            # A case that was skipped has no output, but its gold still counts towards coverage.
            given = output or Output(old.generator, info.task, case.id, old.repeat, error="none")
            job = Job(old.generator, (info.name,), case, old.repeat, given, claims[old.generator])
            (result,) = (await worker.perform(job)).results
            results.append(result if output or result.outcome == "skipped" else old)
            jobs.append(job)
            finished.append(Finished(given, (results[-1],)))
        if whole:
            results = [done.results[0] for done in await score_sets(worker, whole, jobs, finished)]
        return results, relabelled
