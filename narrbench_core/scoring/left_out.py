"""What a run leaves out of its baseline and its gate, and whether that was meant."""

from collections.abc import Iterable, Iterator

from narrbench_core.config import Gate
from narrbench_core.names import canonical
from narrbench_core.records.results import EvaluatorInfo, GeneratorInfo
from narrbench_core.scoring.scorecard import Scorecard


def unapplied_floors(gate: Gate, evaluators: Iterable[str]) -> list[str]:
    """The keys of the floors that are on none of these evaluators."""
    names = set(map(canonical, evaluators))
    return [key for key in gate.floors if canonical(key.rpartition(".")[0]) not in names]


def selected_evaluators(
    before: Scorecard, after: Scorecard, generator: GeneratorInfo
) -> list[EvaluatorInfo]:
    """The baseline's evaluators that this generator must answer to."""
    if after.selection.evaluators:
        return [info for info in before.evaluators if info.name in after.selection.evaluators]
    # Another system may do fewer tasks. The same one may not shed a task unnoticed.
    tasks = generator.tasks
    declared = [info.tasks or () for info in before.generators if info.name == generator.name]
    return [
        info
        for info in before.evaluators
        if tasks is None or any(info.task in own for own in (tasks, *declared))
    ]


def dropped_by_config(evaluator: str, before: Scorecard, after: Scorecard) -> bool:
    """A flag narrows one run on purpose. An edit to the config would open the gate for good."""
    chosen, overridden = after.selection.evaluators, after.selection.overridden
    if not chosen or evaluator in chosen or overridden is None or "evaluators" in overridden:
        return False
    # A run of `local` on all that is installed, such as `default`, chose no evaluator to keep.
    return bool(before.selection.evaluators) or any(info.tasks for info in before.generators)


def not_compared(
    evaluators: list[str], before: Scorecard, after: Scorecard, gate: Gate
) -> Iterator[str]:
    if evaluators:
        yield f"Not compared, since this run leaves them out: {', '.join(evaluators)}"
    if cases := sum(not case.has_any(after.selection.tags) for case in before.cases):
        yield f"Not compared, since they lack this run's tags: {cases} of the baseline's cases"
    # The run has already warned of its own floors.
    if gate.floors != after.gate.floors or after.selection.overridden is None:
        for key in unapplied_floors(gate, (info.name for info in after.evaluators)):
            yield f"The floor on {key} was not applied: this run lacks it"
