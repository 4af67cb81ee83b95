"""The `quality` and `arc` judges, and what the evaluator asks them."""

from typing import ClassVar

from attrs import evolve, frozen

from narrbench_core import Context, Note, Question
from narrbench_plugin_analysis.matching import Alignment, ArcAlignment, in_order
from narrbench_plugin_analysis.wording import Wording
from narrbench_plugin_judging import PromptJudge
from narrbench_plugin_signals import Claim, Matching, Places, ask_about, both_described

#: A judge is paid by the question, so it sees only the likeliest few answers for each label.
_MOST_ASKED = 3


@frozen
class QualityJudge(PromptJudge):
    """Whether two qualities are one, and whether an alleged flaw is one that the book lacks."""

    package: ClassVar[str] = "narrbench_plugin_analysis"
    prompt: ClassVar[str] = "quality-judge.txt"


@frozen
class ArcJudge(PromptJudge):
    """Whether two beats are one, and whether two causal links are."""

    package: ClassVar[str] = "narrbench_plugin_analysis"
    prompt: ClassVar[str] = "arc-judge.txt"


class Review:
    """Asks the judges about answers that no place matched. Shared words choose what to ask."""

    def __init__(self, places: Places, wording: Wording, language: str, context: Context) -> None:
        self._places, self._wording = places, wording
        self._language, self._context = language, context
        self.notes: list[Note] = []

    async def of(self, alignment: Alignment) -> Alignment:
        qualities, links = alignment.qualities, alignment.links
        return evolve(
            alignment,
            qualities=qualities and await self._widened(qualities, "quality", "same_quality"),
            arcs=alignment.arcs and [await self._arc(arc) for arc in alignment.arcs],
            links=links and await self._widened(links, "arc", "same_link"),
            alleged=await self._alleged(alignment),
        )

    async def _agrees(self, judge: str, check: str, gold: Claim, found: Claim) -> bool:
        text = both_described(gold, found, self._places)
        question = Question(text, self._language, {"check": check})
        return await ask_about(found, self._context, judge, question, self.notes)

    async def _widened(self, matching: Matching, judge: str, check: str) -> Matching:
        pairs = {i: j for i, j in matching.pairs.items() if matching.gold[i].spots}
        taken = {*pairs.values(), *matching.refuted}
        spare = [j for j, claim in enumerate(matching.found) if claim.spots and j not in taken]
        for i, gold in enumerate(matching.gold):
            if i in pairs or gold.optional:
                continue
            ranked = sorted((self._distance(gold, matching.found[j]), j) for j in spare)
            for _, j in ranked[:_MOST_ASKED]:
                if await self._agrees(judge, check, gold, matching.found[j]):
                    pairs[i] = j
                    spare.remove(j)
                    break
        return evolve(matching, pairs=pairs)

    def _distance(self, gold: Claim, found: Claim) -> tuple[float, float, float]:
        gap = gold.gap(found) if gold.spots else 0
        likeness = self._wording.likeness(gold, found)
        return -likeness, gap, -self._wording.overlap(gold.label, found.label)

    async def _arc(self, arc: ArcAlignment) -> ArcAlignment:
        beats = await self._widened(arc.beats, "arc", "same_beat")
        same = {(beats.gold[i], beats.found[j]) for i, j in beats.pairs.items()}
        pairs = in_order(beats.gold, beats.found, lambda gold, found: (gold, found) in same)
        return evolve(arc, beats=evolve(beats, pairs=pairs))

    async def _alleged(self, alignment: Alignment) -> dict[int, int]:
        alleged = {}
        for i, gold in enumerate(alignment.absent_flaws):
            absent = gold.label
            ranked = sorted(
                (not self._wording.alleges(absent, f), -self._wording.overlap(absent, f.label), j)
                for j, f in enumerate(alignment.flaws)
            )
            for *_, j in ranked[:_MOST_ASKED]:
                flaw = alignment.flaws[j]
                # A complaint with a made-up quote is still a complaint, but has nothing to show.
                if (
                    await self._agrees("quality", "same_flaw", gold, flaw)
                    if flaw.spots
                    else self._wording.alleges(absent, flaw)
                ):
                    alleged[i] = j
                    break
        return alleged
