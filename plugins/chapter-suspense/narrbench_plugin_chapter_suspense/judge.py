"""The `suspense` judge, and what the evaluator asks it."""

from typing import ClassVar

from attrs import evolve, frozen

from narrbench_core import Context, Note, Question
from narrbench_plugin_chapter_suspense.matching import Alignment, Faults
from narrbench_plugin_judging import PromptJudge
from narrbench_plugin_signals import Claim, Places, ask_about, both_described

#: Sentences shown on each side of a warning: enough to see the next chapter take up a hook.
_SURROUNDINGS = 8


@frozen
class SuspenseJudge(PromptJudge):
    """Whether two threads are one, and whether a warning is a real fault or natural drama."""

    package: ClassVar[str] = "narrbench_plugin_chapter_suspense"
    prompt: ClassVar[str] = "judge.txt"


async def judged(
    alignment: Alignment, places: Places, language: str, context: Context
) -> tuple[Alignment, list[Note]]:
    """The alignment after a judge has seen what the places left unmatched, and its reasons."""
    notes: list[Note] = []

    async def agrees(check: str, text: str, about: Claim) -> bool:
        question = Question(text, language, {"check": check})
        return await ask_about(about, context, "suspense", question, notes)

    async def same_thread(gold: Claim, found: Claim) -> bool:
        return await agrees("same_thread", both_described(gold, found, places), found)

    async def reviewed(faults: Faults) -> Faults:
        matching, upheld = faults.matching, set()
        # One question for each chapter, and none where a label or a trap already gives the answer.
        settled = {claim.spots[0].chapter_id for claim in matching.gold}
        for j in matching.spare if faults.labelled else ():
            claim = matching.found[j]
            if claim.spots and claim.spots[0].chapter_id not in settled:
                settled.add(claim.spots[0].chapter_id)
                text = _passage(places, claim)
                if not faults.trap_under(claim) and await agrees(claim.kind, text, claim):
                    upheld.add(j)
        return evolve(faults, upheld=upheld)

    threads = alignment.threads and await alignment.threads.widened(same_thread)
    cliffhangers, openings = (
        await reviewed(alignment.cliffhangers),
        await reviewed(alignment.openings),
    )
    return evolve(alignment, threads=threads, cliffhangers=cliffhangers, openings=openings), notes


def _passage(places: Places, claim: Claim) -> str:
    spot, lines, chapter = claim.spots[0], [], None
    first, last = max(0, spot.first - _SURROUNDINGS), spot.last + _SURROUNDINGS + 1
    for number in range(first, min(last, len(places))):
        sentence = places.sentence(number)
        if chapter not in (None, sentence.chapter_id):
            lines.append("* * *")
        chapter = sentence.chapter_id
        lines.append(("> " if spot.first <= number <= spot.last else "") + sentence.text)
    return "\n".join(lines)
