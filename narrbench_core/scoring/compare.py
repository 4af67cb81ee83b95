"""Comparing two runs over the cases that they share."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Literal

from attrs import evolve, frozen

from narrbench_core.config import Gate
from narrbench_core.names import canonical
from narrbench_core.records.results import Counts, EvaluatorInfo, Result
from narrbench_core.records.scores import COVERAGE, Metric
from narrbench_core.scoring.intervals import Difference, Pair, Sums, difference
from narrbench_core.scoring.left_out import dropped_by_config, not_compared, selected_evaluators
from narrbench_core.scoring.scorecard import CaseVerdict, Scorecard
from narrbench_core.scoring.significance import Evidence, evidence_of_drop, threshold
from narrbench_core.scoring.summary import group, over_repeats, together

#: A headline that loses more points than this is never passed for want of significance.
_COLLAPSE = 50
#: Rounding must not turn a drop of exactly the tolerance into a regression.
_EPSILON = 1e-9

Status = Literal["regression", "improvement", "same"]
#: The cases that are sampled as one, each with its repeats before and after.
_Unit = list[tuple[list[Result], list[Result]]]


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


@frozen
class CaseChange:
    """A case that went from pass to fail, or back."""

    generator: str
    evaluator: str
    case_id: str
    before: tuple[Result, ...]
    after: tuple[Result, ...]
    passed: bool
    #: "same" when the gate asks for significance, which one case cannot have.
    status: Status

    def __str__(self) -> str:
        flip = "FAIL → PASS" if self.passed else "PASS → FAIL"
        return f"{self.evaluator} {self.case_id}: {flip}"


@frozen
class Comparison:
    before: Scorecard
    after: Scorecard
    gate: Gate
    #: The baseline's generator for each of the run's.
    pairs: Mapping[str, str]
    metrics: tuple[MetricChange, ...]
    cases: tuple[CaseChange, ...]
    #: Why the runs cannot be compared in full.
    problems: tuple[str, ...]
    notes: tuple[str, ...] = ()

    @property
    def regressions(self) -> list[MetricChange | CaseChange]:
        return self._with_status("regression")

    @property
    def improvements(self) -> list[MetricChange | CaseChange]:
        return self._with_status("improvement")

    def _with_status(self, status: Status) -> list[MetricChange | CaseChange]:
        changes: list[MetricChange | CaseChange] = [*self.metrics, *self.cases]
        return [change for change in changes if change.status == status]


def setting(table: Mapping[str, float], evaluator: str, metric: str) -> float | None:
    """The entry for a metric in `[gate.floors]` or `[gate.tolerances]`."""
    wanted = canonical(f"{evaluator}.{metric}")
    return next((value for key, value in table.items() if canonical(key) == wanted), None)


def pair_generators(before: Scorecard, after: Scorecard) -> dict[str, str]:
    if len(before.generators) == len(after.generators) == 1:
        return {after.generators[0].name: before.generators[0].name}
    old = {info.name for info in before.generators}
    return {info.name: info.name for info in after.generators if info.name in old}


def scored_differently(old: EvaluatorInfo, new: EvaluatorInfo) -> bool:
    before, after = ((info.version, info.options, info.task_options) for info in (old, new))
    return before != after


def obstacle(old: EvaluatorInfo, new: EvaluatorInfo) -> str | None:
    """What, beyond its version or options, keeps two runs of an evaluator from being compared."""
    if (old.task, old.task_version) != (new.task, new.task_version):
        return "its task changed"
    if old.judges != new.judges or (old.judges and old.options != new.options):
        return "its judge changed"
    return None


def may_be_noise(info: EvaluatorInfo, repeats: Sequence[Result]) -> bool:
    """Whether `[gate] significant` leaves a case's failure to the test of the pass rate."""
    return not info.blocking and all(result.outcome != "invalid" for result in repeats)


def compare(before: Scorecard, after: Scorecard, gate: Gate) -> Comparison:
    """The pure comparison. `diff_scorecards` first scores a stale baseline again."""
    pairs = pair_generators(before, after)
    problems = [
        f"the baseline's generator {info.name} is not in this run"
        for info in before.generators
        if info.name not in pairs.values()
    ]
    old_results, new_results = group(before.results), group(after.results)
    old_verdicts, new_verdicts = _verdicts(before, gate), _verdicts(after, gate)
    new_infos = {info.name: info for info in after.evaluators}
    usable = _Cases(before, after)
    metrics: list[MetricChange] = []
    flips: list[CaseChange] = []
    left_out: dict[str, None] = {}
    for generator in (info for info in after.generators if info.name in pairs):
        name, old_name = generator.name, pairs[generator.name]
        selected = selected_evaluators(before, after, generator)
        left_out |= {
            info.name: None
            for info in before.evaluators
            if info not in selected
            and any(map(_answered, old_results.get((old_name, info.name), {}).values()))
        }
        for old_info in selected:
            evaluator, info = old_info.name, new_infos.get(old_info.name)
            old = old_results.get((old_name, evaluator), {})
            new = new_results.get((name, evaluator), {})
            shared, lost = usable.pair(old, new, old_info, info)
            problems += [_lost(evaluator, why, ids) for why, ids in lost.items()]
            if info is None:
                continue
            units = [[(old[c], new[c]) for c in unit] for unit in usable.by_unit(shared)]
            counts = [_counts(unit) for unit in units]
            metrics += _metric_changes(name, info, units, counts, gate)
            problems += _vanished(info, counts, gate)
            for case in shared:
                was = old_verdicts.get((old_name, evaluator, case), True)
                now = new_verdicts.get((name, evaluator, case), True)
                if was != now and _answered(old[case]) and _answered(new[case]):
                    status: Status = "improvement" if now else "regression"
                    if gate.significant and may_be_noise(info, new[case]):
                        status = "same"
                    results = tuple(old[case]), tuple(new[case])
                    flips.append(CaseChange(name, evaluator, case, *results, now, status))
    if not metrics and not flips and not problems:
        problems.append("the two runs have no scored case in common")
    if gate.significant:
        metrics = _only_significant(metrics)
        problems += [_too_few(change, len(pairs)) for change in metrics if _collapsed(change)]
    dropped = [name for name in left_out if dropped_by_config(name, before, after)]
    problems += [
        f"the baseline has {name}, and `evaluators` under [run] leaves it out. Put it back, or "
        "save the baseline again"
        for name in dropped
    ]
    changes = tuple(_following_their_limits(metrics, gate)), tuple(flips)
    notes = not_compared([name for name in left_out if name not in dropped], before, after, gate)
    return Comparison(before, after, gate, pairs, *changes, tuple(problems), tuple(notes))


def _verdicts(scorecard: Scorecard, gate: Gate) -> dict[tuple[str, str, str], bool]:
    verdicts: Iterator[CaseVerdict] = scorecard.verdicts(gate)
    return {(v.generator, v.evaluator, v.case_id): v.passed for v in verdicts}


def _answered(repeats: list[Result]) -> bool:
    return any(result.answered for result in repeats)


def _counts(unit: _Unit) -> tuple[Counts, Counts]:
    cases = [_case_counts(old, new) for old, new in unit]
    return together([old for old, _ in cases]), together([new for _, new in cases])


def _case_counts(old: list[Result], new: list[Result]) -> tuple[Counts, Counts]:
    before, after = (over_repeats([result.counts for result in side]) for side in (old, new))
    if _answered(old) and _answered(new):
        return before, after
    # What only one run scored is like an added case, which must not hide a drop in the others.
    both = before.keys() & after.keys()
    return {name: before[name] for name in both}, {name: after[name] for name in both}


class _Cases:
    def __init__(self, before: Scorecard, after: Scorecard) -> None:
        tags = after.selection.tags
        self._new = {case.id: case.fingerprint for case in after.cases}
        self._old = {
            case.id: case.fingerprint
            for case in before.cases
            if case.id in self._new or case.has_any(tags)
        }
        self._units = {case.id: case.unit for case in after.cases if case.unit}

    def by_unit(self, ids: Sequence[str]) -> list[list[str]]:
        joint: dict[str, list[str]] = {}
        for case in (case for case in ids if case in self._units):
            joint.setdefault(self._units[case], []).append(case)
        return [[case] for case in ids if case not in self._units] + list(joint.values())

    def pair(
        self,
        old: Mapping[str, list[Result]],
        new: Mapping[str, list[Result]],
        old_info: EvaluatorInfo,
        info: EvaluatorInfo | None,
    ) -> tuple[list[str], dict[str, list[str]]]:
        """The cases to compare, and by reason those that the baseline scored and this run lost."""
        changed = info and obstacle(old_info, info)
        if info and not changed and scored_differently(old_info, info):
            changed = "its version or options changed, and its outputs could not be scored again"
        shared: list[str] = []
        lost: dict[str, list[str]] = {}
        for case in (case for case in old if case in self._old):
            if case not in new:
                why = "missing from this run"
            elif self._old[case] != self._new[case]:
                why = "the fixture changed"
            elif any(result.outcome == "error" for result in new[case]):
                why = "now in error"
            else:
                why = changed or ("" if _answered(new[case]) else "now skipped")
            if why and _answered(old[case]):
                lost.setdefault(why, []).append(case)
            elif any(result.outcome == "error" for result in old[case]):
                lost.setdefault("in error in the baseline", []).append(case)
            # A skipped case still bears on coverage, as it does in the scorecard.
            if why in ("", "now skipped"):
                shared.append(case)
        return shared, lost


def _lost(evaluator: str, why: str, ids: list[str]) -> str:
    shown = ", ".join(ids[:5]) + (f" and {len(ids) - 5} more" if len(ids) > 5 else "")
    return f"{evaluator} cannot be compared on {shown}: {why}"


def _metric_changes(
    generator: str,
    info: EvaluatorInfo,
    units: list[_Unit],
    counts: list[tuple[Counts, Counts]],
    gate: Gate,
) -> Iterator[MetricChange]:
    even = counts
    if gate.significant and any(len(old) != len(new) for unit in units for old, new in unit):
        # The test swaps a case's two sides, which is fair only with as many repeats on each.
        even = [_counts([(old[: len(new)], new[: len(old)]) for old, new in u]) for u in units]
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


def _vanished(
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
    for tolerance in (setting(gate.tolerances, evaluator, metric.name), metric.tolerance):
        if tolerance is not None:
            return tolerance
    return 0 if metric.name == COVERAGE else gate.max_drop if metric.unit == "rate" else None


def _following_their_limits(changes: list[MetricChange], gate: Gate) -> list[MetricChange]:
    """A limited figure decides nothing, but is named with a regression that it lies behind."""
    regressed = {
        (c.generator, c.evaluator)
        for c in changes
        if c.status == "regression" and not c.metric.limited
    }

    def lies_behind(change: MetricChange) -> bool:
        found, metric = change.difference, change.metric
        worse = (
            found.after < found.before if metric.higher_is_better else found.after > found.before
        )
        free = metric.limited and _tolerance(metric, change.evaluator, gate) is None
        return free and worse and (change.generator, change.evaluator) in regressed

    return [evolve(c, status="regression") if lies_behind(c) else c for c in changes]


def _only_significant(changes: list[MetricChange]) -> list[MetricChange]:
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


def _collapsed(change: MetricChange) -> bool:
    """Too large a drop to wave through, though the cases are too few to prove it."""
    metric, found = change.metric, change.difference
    if not (change.undecided and metric.headline):
        return False
    left = found.after if metric.higher_is_better else 100 - found.after
    lost = abs(found.after - found.before)
    return metric.unit == "rate" and (left <= 0 or lost > _COLLAPSE + _EPSILON)


def _too_few(change: MetricChange, generators: int) -> str:
    who = f"{change.generator}: " if generators > 1 else ""
    return (
        f"{who}{change} is beyond its tolerance, with too few cases ({change.difference.n}) to "
        "tell it from noise. Add cases, or gate without `significant`."
    )
