"""Comparing two runs over the cases that they share."""

from collections.abc import Iterator, Mapping, Sequence

from attrs import frozen

from narrbench_core.config import Gate
from narrbench_core.records.results import EvaluatorInfo, Result
from narrbench_core.scoring.left_out import dropped_by_config, not_compared, selected_evaluators
from narrbench_core.scoring.metric_changes import (
    MetricChange,
    Status,
    any_answered,
    flag_limited_metrics,
    is_collapse,
    metric_changes,
    only_significant,
    unit_counts,
    vanished_metrics,
)
from narrbench_core.scoring.scorecard import CaseVerdict, Scorecard
from narrbench_core.scoring.summary import group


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
            and any(map(any_answered, old_results.get((old_name, info.name), {}).values()))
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
            counts = [unit_counts(unit) for unit in units]
            metrics += metric_changes(name, info, units, counts, gate)
            problems += vanished_metrics(info, counts, gate)
            for case in shared:
                was = old_verdicts.get((old_name, evaluator, case), True)
                now = new_verdicts.get((name, evaluator, case), True)
                if was != now and any_answered(old[case]) and any_answered(new[case]):
                    status: Status = "improvement" if now else "regression"
                    if gate.significant and may_be_noise(info, new[case]):
                        status = "same"
                    results = tuple(old[case]), tuple(new[case])
                    flips.append(CaseChange(name, evaluator, case, *results, now, status))
    if not metrics and not flips and not problems:
        problems.append("the two runs have no scored case in common")
    if gate.significant:
        metrics = only_significant(metrics)
        problems += [_too_few(change, len(pairs)) for change in metrics if is_collapse(change)]
    dropped = [name for name in left_out if dropped_by_config(name, before, after)]
    problems += [
        f"the baseline has {name}, and `evaluators` under [run] leaves it out. Put it back, or "
        "save the baseline again"
        for name in dropped
    ]
    changes = tuple(flag_limited_metrics(metrics, gate)), tuple(flips)
    notes = not_compared([name for name in left_out if name not in dropped], before, after, gate)
    return Comparison(before, after, gate, pairs, *changes, tuple(problems), tuple(notes))


def _verdicts(scorecard: Scorecard, gate: Gate) -> dict[tuple[str, str, str], bool]:
    verdicts: Iterator[CaseVerdict] = scorecard.verdicts(gate)
    return {(v.generator, v.evaluator, v.case_id): v.passed for v in verdicts}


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
                why = changed or ("" if any_answered(new[case]) else "now skipped")
            if why and any_answered(old[case]):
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


def _too_few(change: MetricChange, generators: int) -> str:
    who = f"{change.generator}: " if generators > 1 else ""
    return (
        f"{who}{change} is beyond its tolerance, with too few cases ({change.difference.n}) to "
        "tell it from noise. Add cases, or gate without `significant`."
    )
