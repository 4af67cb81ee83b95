"""Scoring a generator's answers together, for the evaluators that have `evaluate_set`.

It happens after the last job, in the process that holds the outputs, and is never journalled. So it
makes no difference where, when or in what order the jobs were done.
"""

from collections import defaultdict
from collections.abc import Collection, Sequence

from attrs import evolve

from narrbench_core.loading.session import Session
from narrbench_core.records.results import Finished, Job, Result
from narrbench_core.running.worker import Worker


def set_evaluators(session: Session, names: Collection[str]) -> set[str]:
    return {name for name in names if hasattr(session.plugin("evaluators", name), "evaluate_set")}


async def score_sets(
    worker: Worker, names: Collection[str], jobs: Sequence[Job], finished: Sequence[Finished]
) -> list[Finished]:
    """`finished`, with the `scored` results of these evaluators replaced by the set's."""
    sets: dict[tuple[str, str, int], list[int]] = defaultdict(list)
    for index, done in enumerate(finished):
        for result in done.results:
            if result.evaluator in names and result.outcome == "scored":
                sets[result.evaluator, result.generator, result.repeat].append(index)
    replaced = list(finished)
    for (name, _, _), indexes in sets.items():
        indexes.sort(key=lambda index: jobs[index].case.id)
        answered = [evolve(jobs[index], output=finished[index].output) for index in indexes]
        for index, new in zip(indexes, await worker.evaluate_set(name, answered), strict=True):
            if new not in replaced[index].results:
                results = tuple(_after(old, new) for old in replaced[index].results)
                replaced[index] = evolve(replaced[index], results=results)
    return replaced


def without_sets(finished: Finished, names: Collection[str], reason: str) -> Finished:
    """Turn these evaluators' scores into errors, for a run that stopped before `evaluate_set`."""
    results = finished.results
    for old in results:
        if old.evaluator in names and old.outcome == "scored":
            key = old.generator, old.evaluator, old.case_id, old.repeat
            results = tuple(_after(each, Result(*key, "error", reason=reason)) for each in results)
    return evolve(finished, results=results)


def _after(old: Result, new: Result) -> Result:
    """`new` in place of `old` if both are one evaluator's, with their LLM usage added up."""
    if old.evaluator != new.evaluator:
        return old
    if old.usage is None:
        return new
    return evolve(new, usage=old.usage if new.usage is None else old.usage + new.usage)
