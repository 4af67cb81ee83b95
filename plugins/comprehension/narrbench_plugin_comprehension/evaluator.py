"""The `comprehension` evaluator."""

from collections.abc import Sequence
from typing import ClassVar

from attrs import evolve, frozen

from narrbench_core import Case, Context, Control, Evaluation, Json, Metric
from narrbench_plugin_book import Fixture, ReadingTask
from narrbench_plugin_comprehension.controls import CONTROLS
from narrbench_plugin_comprehension.scoring import METRICS, score
from narrbench_plugin_comprehension.task import COMPREHENSION
from narrbench_plugin_comprehension.types import Answers


@frozen
class ComprehensionEvaluator:
    """Whether a system's answers follow the book, when its twin has the opposite ones."""

    task: ClassVar[ReadingTask[Answers]] = COMPREHENSION
    version: ClassVar[str] = "1"
    offline: ClassVar[bool] = True
    takes_long: ClassVar[bool] = True
    metrics: ClassVar[Sequence[Metric]] = METRICS

    def takes(self, case: Case[Fixture]) -> bool:
        return bool(case.data.expected_answers)

    def evaluate(self, case: Case[Fixture], output: Answers, context: Context) -> Evaluation:
        return score(case.data.expected_answers, output.answers)

    def evaluate_invalid(
        self, case: Case[Fixture], raw: Json, faults: Sequence[str], context: Context
    ) -> Evaluation:
        return evolve(score(case.data.expected_answers, ()), notes=())

    def controls(self, context: Context) -> Sequence[Control]:
        return CONTROLS
