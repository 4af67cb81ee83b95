"""How tense a passage is: threat, dread, feeling and outcry, less ease."""

import math
from collections.abc import Sequence

from narrbench_plugin_chapter_suspense.types import TOP_TENSION
from narrbench_plugin_signals import Sentence, standardised

#: A short passage's rate is unsure, so this many words at the book's own rate are added to it.
_STEADYING_WORDS = 50
#: Tension outlasts its cause: a passage this long owes half of its own to what came before.
_MEMORY_WORDS = 100
#: About the charge per word of ordinary fiction. A book well under it stays low on the scale.
_USUAL_RATE = 0.015


def tension_curve(passages: Sequence[Sequence[Sentence]]) -> list[float]:
    """From 0 to 5 for each passage in turn: chapters, or any other runs of sentences."""
    sizes = [sum(sentence.length for sentence in passage) for passage in passages]
    if not sum(sizes):
        return [0.0] * len(passages)
    charges = [sum(sentence.charge for sentence in passage) for passage in passages]
    felt = mean = sum(charges) / sum(sizes)
    rates = []
    for total, size in zip(charges, sizes, strict=True):
        rate = (total + _STEADYING_WORDS * mean) / (size + _STEADYING_WORDS)
        felt += (rate - felt) * size / (size + _MEMORY_WORDS)
        rates.append(felt)
    level = math.tanh(mean / _USUAL_RATE - 1)
    return [round(TOP_TENSION / (1 + math.exp(-z - level)), 3) for z in standardised(rates)]


def tensest_sentence(passage: Sequence[Sentence]) -> Sentence | None:
    """The one to quote for a passage's tension. None if nothing in it is tense."""

    def heat(n: int) -> float:
        return passage[n].charge + sum(s.charge for s in passage[max(0, n - 2) : n + 3]) / 2

    tense = [n for n, s in enumerate(passage) if s.quotable and s.danger + s.emotion]
    return passage[max(tense, key=heat)] if tense else None
