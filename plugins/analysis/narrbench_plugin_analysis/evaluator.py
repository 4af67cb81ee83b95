"""The `analysis` evaluator."""

from collections.abc import Sequence
from typing import ClassVar

from attrs import evolve, frozen

from narrbench_core import Case, Context, Control, Evaluation, Json, Metric, Score
from narrbench_plugin_analysis.controls import analysis_controls
from narrbench_plugin_analysis.gold import place_gold
from narrbench_plugin_analysis.judge import Review
from narrbench_plugin_analysis.matching import Alignment, match
from narrbench_plugin_analysis.scoring import METRICS, score, score_invalid
from narrbench_plugin_analysis.task import ANALYSIS, AnalysisTask
from narrbench_plugin_analysis.types import Analysis
from narrbench_plugin_analysis.wording import Wording
from narrbench_plugin_book import Fixture
from narrbench_plugin_signals import Places


@frozen
class StoryAnalysis:
    """Literary qualities, character arcs, causal links, and flaws that a book does not have."""

    task: ClassVar[AnalysisTask] = ANALYSIS
    version: ClassVar[str] = "2"
    offline: ClassVar[bool] = True
    metrics: ClassVar[Sequence[Metric]] = METRICS
    judges: ClassVar[Sequence[str]] = ("quality", "arc")

    def takes(self, case: Case[Fixture]) -> bool:
        gold = case.data
        lists = gold.expected_qualities, gold.expected_arcs, gold.expected_causal_chains
        return bool(gold.expected_absent_flaws) or any(labels is not None for labels in lists)

    def prepare(self, case: Case[Fixture], context: Context) -> None:
        context.language(case.language)

    async def evaluate(self, case: Case[Fixture], output: Analysis, context: Context) -> Evaluation:
        alignment, places, wording = _laid_out(case, output, context)
        if not context.llm:
            found = score(alignment)
            if found.scores["analysis"] == Score(0, 0) != found.scores["lexicalF1"]:
                context.warn(
                    "analysis gives no headline for a book whose labels mostly have no place. "
                    "Give them places, or add --llm to have a judge match them."
                )
            return found
        review = Review(places, wording, case.language, context)
        found = score(await review.of(alignment), judged=True)
        return evolve(found, notes=[*found.notes, *review.notes])

    def evaluate_invalid(
        self, case: Case[Fixture], raw: Json, faults: Sequence[str], context: Context
    ) -> Evaluation:
        return score_invalid(_laid_out(case, Analysis((), (), ()), context)[0], context.llm)

    def controls(self, context: Context) -> Sequence[Control]:
        return analysis_controls(context)


def _laid_out(
    case: Case[Fixture], answer: Analysis, context: Context
) -> tuple[Alignment, Places, Wording]:
    places = Places.of(case.data, case.language, context)
    wording = Wording(case.data, case.language, context)
    return match(place_gold(case.data, places), answer, places, wording), places, wording
