"""The `continuity` evaluator."""

from collections.abc import Sequence
from typing import ClassVar

from attrs import frozen

from narrbench_core import Case, Context, Control, Evaluation, Json, Metric, Score
from narrbench_plugin_book import Findings, FindingsTask, Fixture
from narrbench_plugin_continuity.controls import continuity_controls
from narrbench_plugin_continuity.matching import counts, match
from narrbench_plugin_continuity.notes import notes
from narrbench_plugin_continuity.scoring import METRICS, score
from narrbench_plugin_guardian import GUARDIAN


@frozen
class ContinuityEvaluator:
    """Whether a system flags a sentence in the edition that contradicts it, and not in the twin."""

    task: ClassVar[FindingsTask] = GUARDIAN
    version: ClassVar[str] = "1"
    offline: ClassVar[bool] = True
    takes_long: ClassVar[bool] = True
    metrics: ClassVar[Sequence[Metric]] = METRICS

    def takes(self, case: Case[Fixture]) -> bool:
        return bool(case.data.continuity_tests)

    def evaluate(self, case: Case[Fixture], output: Findings, context: Context) -> Evaluation:
        fixture, claims = case.data, context.claims
        matched = match(fixture, output.findings, claims)
        scores, slices = score(fixture.continuity_tests, matched.flagged)
        scores["precision"] = Score(len(matched.right), len(output.findings))
        unmapped = (claims.rename(f.detector_id) for f in output.findings if not counts(f, claims))
        if unknown := [name for name in unmapped if not self.task.owns(name)]:
            context.warn(
                f"continuity counts only l1.* detectors, so {min(unknown)[:60]!r} flags no test. "
                "If it is your name for one of ours, add it to the generator's detector_map."
            )
        return Evaluation(scores, notes=list(notes(fixture, matched, claims)), slices=slices)

    def evaluate_invalid(
        self, case: Case[Fixture], raw: Json, faults: Sequence[str], context: Context
    ) -> Evaluation:
        """Nothing found and every sound test flagged, so that a broken reply never pays."""
        tests = case.data.continuity_tests
        scores, slices = score(tests, {n for n, test in enumerate(tests) if not test.broken})
        return Evaluation(scores, slices=slices)

    def controls(self, context: Context) -> Sequence[Control]:
        return continuity_controls(context)
