"""The `plot` judge, and what the evaluator asks it."""

from typing import ClassVar

from attrs import evolve, frozen

from narrbench_core import Context, Note, Question
from narrbench_plugin_judging import PromptJudge
from narrbench_plugin_plot_structure.matching import Alignment
from narrbench_plugin_signals import Claim, ask_about, both_described


@frozen
class PlotJudge(PromptJudge):
    """Whether two places tell one event, and whether two pairs are one piece of foreshadowing."""

    package: ClassVar[str] = "narrbench_plugin_plot_structure"
    prompt: ClassVar[str] = "judge.txt"


async def judged(
    alignment: Alignment, language: str, context: Context
) -> tuple[Alignment, list[Note]]:
    """The alignment after a judge has seen what the places left unmatched, and its reasons."""
    notes: list[Note] = []

    async def same(gold: Claim, found: Claim) -> bool:
        check = "same_foreshadowing" if gold.kind == "foreshadowing" else "same_event"
        question = Question(
            both_described(gold, found, alignment.places), language, {"check": check}
        )
        return await ask_about(found, context, "plot", question, notes)

    retold = set()
    for i, point in enumerate(alignment.points.gold):
        found = alignment.answer_to(point)
        if i not in alignment.points.pairs and found and found.spots and await same(point, found):
            retold.add(point.kind)
    pairs = alignment.foreshadowing and await alignment.foreshadowing.widened(same)
    return evolve(alignment, retold=frozenset(retold), foreshadowing=pairs), notes
