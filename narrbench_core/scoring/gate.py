"""The release decision: what failed, what has no answer, and the exit code."""

from collections import Counter
from collections.abc import Iterator

from attrs import frozen

from narrbench_core.config import Gate
from narrbench_core.errors import EXIT_FAILED, EXIT_NO_ANSWER, EXIT_OK
from narrbench_core.names import is_language_code
from narrbench_core.records.results import EvaluatorInfo
from narrbench_core.records.scores import PASS_RATE, Metric
from narrbench_core.scoring.compare import Comparison, may_be_noise
from narrbench_core.scoring.left_out import unapplied_floors
from narrbench_core.scoring.metric_changes import gate_setting
from narrbench_core.scoring.preference_gate import preference_losses, preference_problems
from narrbench_core.scoring.scorecard import CaseVerdict, Scorecard


@frozen
class Decision:
    #: Failed cases that count against the run.
    failures: tuple[CaseVerdict, ...]
    #: Failed cases that `[gate]` lets through.
    accepted: tuple[CaseVerdict, ...]
    #: Floors that were not reached.
    shortfalls: tuple[str, ...]
    #: Why there is no full answer.
    problems: tuple[str, ...]
    comparison: Comparison | None = None
    #: Some prompts have yet to be answered, so even a failure is not final.
    waiting: bool = False
    #: Where `--prefer` found the baseline better, or the win rate under its floor.
    losses: tuple[str, ...] = ()

    @property
    def exit_code(self) -> int:
        if self.waiting:
            return EXIT_NO_ANSWER
        regressed = self.comparison and self.comparison.regressions
        if self.failures or self.shortfalls or self.losses or regressed:
            return EXIT_FAILED
        return EXIT_NO_ANSWER if self.problems else EXIT_OK

    @property
    def verdict(self) -> str:
        return {EXIT_OK: "PASS", EXIT_FAILED: "FAIL"}.get(self.exit_code, "NO ANSWER")

    def reasons(self) -> list[str]:
        """Everything that stands between the run and a pass, a line each."""
        regressions = self.comparison.regressions if self.comparison else []
        return [
            *(f"{case.evaluator} failed {case.case_id}: {case.reason}" for case in self.failures),
            *self.shortfalls,
            *self.losses,
            *(f"regressed: {change}" for change in regressions),
            *self.problems,
        ]


def decide(scorecard: Scorecard, comparison: Comparison | None = None) -> Decision:
    gate = comparison.gate if comparison else scorecard.gate
    infos = {info.name: info for info in scorecard.evaluators}
    before = _passed_before(comparison) if comparison else {}
    failures: list[CaseVerdict] = []
    accepted: list[CaseVerdict] = []
    for case in (verdict for verdict in scorecard.verdicts(gate) if not verdict.passed):
        info = infos[case.evaluator]
        # A case that the baseline lacks is in no paired test, so its failure stands.
        was = before.get((case.generator, case.evaluator, case.case_id))
        let_through = not info.blocking and (
            (gate.fail_on == "regression" and was is False)
            or (gate.significant and was is not None and may_be_noise(info, case.results))
            or (info.headline.name == PASS_RATE and _floor(gate, info, info.headline) is not None)
        )
        (accepted if let_through else failures).append(case)
    floors = list(_floors(scorecard, gate))
    problems = unanswered(scorecard) + [message for scored, message in floors if not scored]
    if scorecard.selection.is_whole:
        problems += [
            f"{key} has a floor, but this run has no case for its evaluator"
            for key in unapplied_floors(gate, infos)
        ]
    problems += comparison.problems if comparison else ()
    shortfalls = tuple(message for scored, message in floors if scored)
    preference = scorecard.preference
    losses = tuple(preference_losses(preference, gate)) if preference else ()
    problems += preference_problems(preference) if preference else ()
    if comparison and gate.min_win_rate is not None and not (preference and preference.baseline):
        problems.append("[gate] has min_win_rate, but no win rate was measured: add --prefer")
    waiting = bool(scorecard.usage().pending)
    return Decision(
        tuple(failures), tuple(accepted), shortfalls, tuple(problems), comparison, waiting, losses
    )


def unanswered(scorecard: Scorecard) -> list[str]:
    """Why a run is incomplete. A complete run gives an empty list."""
    problems = list(scorecard.problems)
    if errors := sum(result.outcome == "error" for result in scorecard.results):
        problems.append(f"{errors} of {len(scorecard.results)} results are errors")
    required = {*scorecard.selection.evaluators, *scorecard.selection.required}
    # A language that is no code is a slip in the case, and not a pack that the user can do without.
    mistyped = {case.id for case in scorecard.cases if not is_language_code(case.language)}
    mistyped -= {result.case_id for result in scorecard.results if mistyped and result.answered}
    lacking = Counter(
        (result.evaluator, result.reason)
        for result in scorecard.results
        if result.lacking and (result.evaluator in required or result.case_id in mistyped)
    )
    problems += [
        f"{evaluator} is required, but skipped {count} case{'s' * (count != 1)}: {reason}"
        for (evaluator, reason), count in lacking.items()
    ]
    answered = {result.generator for result in scorecard.results if result.answered}
    idle = [info.name for info in scorecard.generators if info.name not in answered]
    if not problems and (idle or not answered):
        problems.append("nothing was scored" + (f" for {', '.join(idle)}" if answered else ""))
    return problems


def _passed_before(comparison: Comparison) -> dict[tuple[str, str, str], bool]:
    names = {old: new for new, old in comparison.pairs.items()}
    return {
        (names[case.generator], case.evaluator, case.case_id): case.passed
        for case in comparison.before.verdicts(comparison.gate)
        if case.generator in names
    }


def _floor(gate: Gate, info: EvaluatorInfo, metric: Metric) -> float | None:
    floor = gate_setting(gate.floors, info.name, metric.name)
    is_check = metric.name == PASS_RATE and metric.headline
    return gate.min_pass_rate if floor is None and is_check else floor


def _floors(scorecard: Scorecard, gate: Gate) -> Iterator[tuple[bool, str]]:
    """For each floor that does not hold: whether its metric was scored, and a message."""
    if not gate.floors and gate.min_pass_rate is None:
        return
    values = {
        (row.generator, row.evaluator, row.metric): row.value
        for row in scorecard.summary
        if row.slice is None
    }
    ran = {(result.generator, result.evaluator) for result in scorecard.results}
    for generator in (info.name for info in scorecard.generators):
        for info in (info for info in scorecard.evaluators if (generator, info.name) in ran):
            for metric in info.metrics:
                floor = _floor(gate, info, metric)
                value = values.get((generator, info.name, metric.name))
                what = f"{info.name} {metric.name} of {generator}"
                if value is None and gate_setting(gate.floors, info.name, metric.name) is not None:
                    yield False, f"{what} has a floor, but was not scored"
                elif value is not None and floor is not None:
                    margin = value - floor if metric.higher_is_better else floor - value
                    if margin < -1e-9:
                        yield True, f"{what} is {value:.1f}, and [gate] wants {floor:g} or better"
