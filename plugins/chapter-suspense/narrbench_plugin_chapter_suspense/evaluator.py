"""The `chapter-suspense` evaluator."""

from collections.abc import Sequence
from typing import ClassVar

from attrs import evolve, frozen

from narrbench_core import Case, Context, Control, Evaluation, Json, Metric
from narrbench_plugin_book import Fixture
from narrbench_plugin_chapter_suspense.controls import suspense_controls
from narrbench_plugin_chapter_suspense.judge import judged
from narrbench_plugin_chapter_suspense.matching import CLIFFHANGER, OPENING, match
from narrbench_plugin_chapter_suspense.scoring import METRICS, score, score_invalid
from narrbench_plugin_chapter_suspense.task import CHAPTER_SUSPENSE, SuspenseTask
from narrbench_plugin_chapter_suspense.types import Suspense
from narrbench_plugin_signals import Places


@frozen
class ChapterSuspense:
    """Chapter types, tension, open threads, false cliffhangers and weak openings."""

    task: ClassVar[SuspenseTask] = CHAPTER_SUSPENSE
    version: ClassVar[str] = "2"
    offline: ClassVar[bool] = True
    metrics: ClassVar[Sequence[Metric]] = METRICS
    judges: ClassVar[Sequence[str]] = ("suspense",)

    def takes(self, case: Case[Fixture]) -> bool:
        gold = case.data
        lists = (
            gold.expected_chapters or None,
            gold.expected_threads,
            gold.expected_cliffhanger_warnings,
            gold.expected_opening_errors,
        )
        trapped = any(trap.detector_id in (CLIFFHANGER, OPENING) for trap in gold.traps)
        return trapped or any(labels is not None for labels in lists)

    def prepare(self, case: Case[Fixture], context: Context) -> None:
        context.language(case.language)

    async def evaluate(self, case: Case[Fixture], output: Suspense, context: Context) -> Evaluation:
        places = Places.of(case.data, case.language, context)
        alignment = match(case.data, output, places)
        if not context.llm:
            return score(alignment)
        alignment, reasons = await judged(alignment, places, case.language, context)
        found = score(alignment)
        return evolve(found, notes=[*found.notes, *reasons])

    def evaluate_invalid(
        self, case: Case[Fixture], raw: Json, faults: Sequence[str], context: Context
    ) -> Evaluation:
        places = Places.of(case.data, case.language, context)
        return score_invalid(match(case.data, Suspense(()), places))

    def controls(self, context: Context) -> Sequence[Control]:
        return suspense_controls(context)
