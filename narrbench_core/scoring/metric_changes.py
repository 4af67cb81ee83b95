"""How each metric moved between two runs, and whether the move is a regression."""

from collections.abc import Iterator, Mapping
from typing import Literal

from attrs import evolve, frozen

from narrbench_core.config import Gate
from narrbench_core.names import canonical
from narrbench_core.records.results import Counts, EvaluatorInfo, Result
from narrbench_core.records.scores import COVERAGE, Metric
from narrbench_core.scoring.intervals import Difference, Pair, Sums, difference
from narrbench_core.scoring.significance import Evidence, evidence_of_drop, threshold
from narrbench_core.scoring.summary import over_repeats, together

#: A headline that loses more points than this is never passed for want of significance.
_COLLAPSE = 50
#: Rounding must not turn a drop of exactly the tolerance into a regression.
_EPSILON = 1e-9
Status = Literal["regression", "improvement", "same"]
#: The cases that are sampled as one, each with its repeats before and after.
Unit = list[tuple[list[Result], list[Result]]]


@frozen
class MetricChange:
    generator: str
    evaluator: str
    metric: Metric
    difference: Difference
    status: Status
    #: For a gated metric, when the gate asks for significance.
    evidence: Evidence | None = None
    #: It dropped beyond its tolerance, but not significantly.
    undecided: bool = False

    def __str__(self) -> str:
        change = self.difference
        return f"{self.evaluator} {self.metric.name}: {change.before:.1f} → {change.after:.1f}"


def gate_setting(table: Mapping[str, float], evaluator: str, metric: str) -> float | None:
    """The entry for a metric in `[gate.floors]` or `[gate.tolerances]`."""
    wanted = canonical(f"{evaluator}.{metric}")
    return next((value for key, value in table.items() if canonical(key) == wanted), None)


def any_answered(repeats: list[Result]) -> bool:
    return any(result.answered for result in repeats)


def unit_counts(unit: Unit) -> tuple[Counts, Counts]:
    cases = [_case_counts(old, new) for old, new in unit]
    return together([old for old, _ in cases]), together([new for _, new in cases])


def _case_counts(old: list[Result], new: list[Result]) -> tuple[Counts, Counts]:
    before, after = (over_repeats([result.counts for result in side]) for side in (old, new))
    if any_answered(old) and any_answered(new):
        return before, after
    # What only one run scored is like an added case, which must not hide a drop in the others.
    both = before.keys() & after.keys()
    return {name: before[name] for name in both}, {name: after[name] for name in both}


def metric_changes(
    generator: str,
    info: EvaluatorInfo,
    units: list[Unit],
    counts: list[tuple[Counts, Counts]],
    gate: Gate,
) -> Iterator[MetricChange]:
    even = counts
    if gate.significant and any(len(old) != len(new) for unit in units for old, new in unit):
        # The test swaps a case's two sides, which is fair only with as many repeats on each.
        even = [unit_counts([(old[: len(new)], new[: len(old)]) for old, new in u]) for u in units]
    for metric in info.metrics:
        found = difference(metric, *_sides(counts, metric.name))
        if found is None:
            continue
        gain = (found.after - found.before) * (1 if metric.higher_is_better else -1)
        tolerance = _tolerance(metric, info.name, gate)
        status: Status = "same"
        if tolerance is not None and gain < -tolerance - _EPSILON:
            status = "regression"
        elif metric.limited and tolerance is None:
            pass
        elif metric.higher_is_better is not None and gain > _EPSILON:
            status = "improvement"
        evidence = None
        # Coverage is declared, not sampled, so any drop in it is real.
        if gate.significant and tolerance is not None and metric.name != COVERAGE:
            evidence = evidence_of_drop(*_sides(even, metric.name), bool(metric.higher_is_better))
        yield MetricChange(generator, info.name, metric, found, status, evidence)


def _sides(counts: list[tuple[Counts, Counts]], name: str) -> tuple[list[Pair], list[Pair]]:
    """A case with nothing to count on one side still counts on the other, as in its scorecard."""
    cases = [(old, new) for old, new in counts if name in old or name in new]
    return [old.get(name, (0, 0)) for old, _ in cases], [new.get(name, (0, 0)) for _, new in cases]


def vanished_metrics(
    info: EvaluatorInfo, counts: list[tuple[Counts, Counts]], gate: Gate
) -> Iterator[str]:
    """Gated metrics that had room to regress, and that now have no figure at all."""
    for metric in info.metrics:
        tolerance = _tolerance(metric, info.name, gate)
        if tolerance is None or any(new.get(metric.name, (0, 0))[1] for _, new in counts):
            continue
        if (old := Sums.of(_sides(counts, metric.name)[0])) is None:
            continue
        was = metric.value(old.y, old.d)
        room = was if metric.higher_is_better else 100 - was
        if metric.unit != "rate" or metric.chance_corrected or room > tolerance + _EPSILON:
            yield f"{info.name} {metric.name} was {was:.1f}, and now has nothing to count"


def _tolerance(metric: Metric, evaluator: str, gate: Gate) -> float | None:
    if metric.higher_is_better is None:
        return None
    for tolerance in (gate_setting(gate.tolerances, evaluator, metric.name), metric.tolerance):
        if tolerance is not None:
            return tolerance
    return 0 if metric.name == COVERAGE else gate.max_drop if metric.unit == "rate" else None


def flag_limited_metrics(changes: list[MetricChange], gate: Gate) -> list[MetricChange]:
    """Mark a worsened `limited` metric as a regression if its evaluator regressed too.

    It never fails a run alone. It is listed because it shows why the pass rate fell.
    """
    regressed = {
        (c.generator, c.evaluator)
        for c in changes
        if c.status == "regression" and not c.metric.limited
    }

    def explains_a_regression(change: MetricChange) -> bool:
        found, metric = change.difference, change.metric
        worse = (
            found.after < found.before if metric.higher_is_better else found.after > found.before
        )
        free = metric.limited and _tolerance(metric, change.evaluator, gate) is None
        return free and worse and (change.generator, change.evaluator) in regressed

    return [evolve(c, status="regression") if explains_a_regression(c) else c for c in changes]


def only_significant(changes: list[MetricChange]) -> list[MetricChange]:
    level = threshold([change.evidence for change in changes if change.evidence])

    def weighed(change: MetricChange) -> MetricChange:
        found, evidence = change.difference, change.evidence
        if change.status == "regression" and evidence and evidence.p > level:
            return evolve(change, status="same", undecided=True)
        unclear = found.low is None or found.high is None or found.low <= 0 <= found.high
        if change.status == "improvement" and unclear and change.metric.name != COVERAGE:
            return evolve(change, status="same")
        return change

    return [weighed(change) for change in changes]


def is_collapse(change: MetricChange) -> bool:
    """Whether a headline fell too far to pass, though the cases are too few for significance."""
    metric, found = change.metric, change.difference
    if not (change.undecided and metric.headline):
        return False
    left = found.after if metric.higher_is_better else 100 - found.after
    lost = abs(found.after - found.before)
    return metric.unit == "rate" and (left <= 0 or lost > _COLLAPSE + _EPSILON)
