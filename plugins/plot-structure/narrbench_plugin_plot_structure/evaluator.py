"""The `plot-structure` evaluator."""

from collections.abc import Sequence
from typing import ClassVar

from attrs import evolve, frozen

from narrbench_core import Case, Context, Control, Evaluation, Json, Metric
from narrbench_plugin_book import Fixture
from narrbench_plugin_plot_structure.controls import structure_controls
from narrbench_plugin_plot_structure.judge import judged
from narrbench_plugin_plot_structure.matching import match
from narrbench_plugin_plot_structure.scoring import METRICS, score, score_invalid
from narrbench_plugin_plot_structure.task import PLOT_STRUCTURE, StructureTask
from narrbench_plugin_plot_structure.types import Structure
from narrbench_plugin_signals import Places


@frozen
class PlotStructure:
    """Acts, turning points and foreshadowing."""

    task: ClassVar[StructureTask] = PLOT_STRUCTURE
    version: ClassVar[str] = "2"
    offline: ClassVar[bool] = True
    metrics: ClassVar[Sequence[Metric]] = METRICS
    judges: ClassVar[Sequence[str]] = ("plot",)

    def takes(self, case: Case[Fixture]) -> bool:
        gold = case.data
        outlined = gold.expected_turning_points or gold.expected_acts
        return bool(outlined) or gold.expected_foreshadowing is not None

    def prepare(self, case: Case[Fixture], context: Context) -> None:
        context.language(case.language)

    async def evaluate(
        self, case: Case[Fixture], output: Structure, context: Context
    ) -> Evaluation:
        alignment = match(case.data, output, Places.of(case.data, case.language, context))
        alignment, reasons = (
            await judged(alignment, case.language, context) if context.llm else (alignment, [])
        )
        marked = score(alignment)
        return evolve(marked, notes=[*marked.notes, *reasons])

    def evaluate_invalid(
        self, case: Case[Fixture], raw: Json, faults: Sequence[str], context: Context
    ) -> Evaluation:
        nothing = Structure(())
        return score_invalid(
            match(case.data, nothing, Places.of(case.data, case.language, context))
        )

    def controls(self, context: Context) -> Sequence[Control]:
        return structure_controls(context)
