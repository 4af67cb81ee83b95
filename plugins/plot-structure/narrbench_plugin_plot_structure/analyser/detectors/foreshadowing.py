"""A thing or a saying is given, drops out of the story, and comes back when something happens."""

import math
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise

from attrs import frozen

from narrbench_core import Context
from narrbench_plugin_plot_structure.types import Foreshadowing
from narrbench_plugin_signals import Lexicon, Narrative, Sentence, smoothed

#: A word in more sentences than this is a subject of the book, and no plant. A prop may be
#: talked over at length each time that it comes up.
_MOST_MENTIONS, _MOST_PROP_MENTIONS = 6, 30
#: It must be out of sight for this share of the book, and planted before this share is told.
_ABSENCE, _PLANTED_BY = 0.15, 0.6
#: A word this common (Zipf) recurs by chance. Each step rarer counts 1 as evidence.
_COMMON = 5.2
#: What it counts for that the thing is a prop, such as a key or a gun.
_PROP = 2.5
#: The evidence needed for each tenfold of the book's sentences, as chance echoes grow with it.
_EVIDENCE = 1.25
#: A saying comes back with this many of its words, and the rarest of them name the pair.
_SAYING = 3
_MOST_PAIRS = 5
#: The sentences on each side of a payoff that show whether something is happening.
_SCENE = 3


@frozen
class _Echo:
    plant: Sentence
    payoff: Sentence
    #: What the two share, the most telling first.
    words: Sequence[str]
    evidence: float


def foreshadowing(narrative: Narrative, context: Context) -> Iterator[Foreshadowing]:
    sentences = narrative.sentences
    omens = Lexicon.load(context, __name__, narrative.language, "omens")
    heat = smoothed([min(s.danger + s.emotion, 2) for s in sentences], _SCENE, _SCENE)
    needed = _EVIDENCE * (math.log10(len(sentences)) - 1)

    def worth(echo: _Echo) -> float:
        distance = (echo.payoff.index - echo.plant.index) / len(sentences)
        return (
            echo.evidence
            + 2 * heat[echo.payoff.index]
            + distance
            + bool(omens.find(echo.plant.key))
        )

    echoes = [*_of_words(narrative), *_of_props(narrative, context)]
    chosen: list[_Echo] = []
    for echo in sorted(echoes, key=worth, reverse=True):
        if len(chosen) < _MOST_PAIRS and echo.evidence >= needed and not _repeats(echo, chosen):
            chosen.append(echo)
    for echo in sorted(chosen, key=lambda echo: echo.plant.index):
        words = sorted(echo.words, key=echo.plant.folded.find)
        label = ", ".join(narrative.as_written(word, echo.plant) for word in words)
        yield Foreshadowing(echo.plant.quote, echo.payoff.quote, label)


def _of_words(narrative: Narrative) -> Iterator[_Echo]:
    rare = {
        word: mentions
        for word, mentions in narrative.concordance.items()
        if 1 < len(mentions) <= _MOST_MENTIONS and narrative.zipf(word) < _COMMON
    }
    for word, plant, payoff in _returns(rare, len(narrative.sentences)):
        shared = _shared(narrative, plant, payoff)
        saying = sum(other in rare for other in shared) >= _SAYING
        if saying or narrative.names_a_thing(word):
            words = [word, *(other for other in shared if other != word)][:_SAYING]
            yield _Echo(plant, payoff, words, _rarity(narrative, words, plant, payoff))


def _of_props(narrative: Narrative, context: Context) -> Iterator[_Echo]:
    props = context.word_list(__name__, narrative.language, "props.txt")
    lexicon = Lexicon({prop: [prop] for prop in props}, narrative.pack)
    mentions: dict[str, list[Sentence]] = {}
    for sentence in narrative.sentences:
        for prop in dict(lexicon.find(sentence.key)):
            mentions.setdefault(prop, []).append(sentence)
    few = {prop: found for prop, found in mentions.items() if 1 < len(found) <= _MOST_PROP_MENTIONS}
    for prop, plant, payoff in _returns(few, len(narrative.sentences)):
        others = [w for w in _shared(narrative, plant, payoff) if prop not in w][: _SAYING - 1]
        # Two keys are more likely one key if the same person, or the same words, go with both.
        same = bool(set(plant.cast) & set(payoff.cast)) + _rarity(narrative, others, plant, payoff)
        yield _Echo(plant, payoff, [prop, *others], _PROP + same)


def _returns(
    mentions: Mapping[str, Sequence[Sentence]], count: int
) -> Iterator[tuple[str, Sentence, Sentence]]:
    """Each mention before a word's longest absence, with each one after it."""
    for word, found in mentions.items():
        gap, back = max((b.index - a.index, b.index) for a, b in pairwise(found))
        if gap >= _ABSENCE * count:
            usable = [sentence for sentence in found if sentence.quotable]
            plants = [s for s in usable if s.index < min(back, _PLANTED_BY * count)]
            yield from ((word, a, b) for a in plants for b in usable if b.index >= back)


def _shared(narrative: Narrative, a: Sentence, b: Sentence) -> list[str]:
    shared = (word for word in set(a.words) & set(b.words) if narrative.zipf(word) < _COMMON)
    return sorted(shared, key=lambda word: (len(narrative.concordance[word]), word))


def _rarity(narrative: Narrative, words: Sequence[str], a: Sentence, b: Sentence) -> float:
    """A word counts for less the more the book uses it, and the longer the two sentences are."""
    steps = (
        (_COMMON - narrative.zipf(word)) / math.sqrt(max(1, len(narrative.concordance[word]) / 3))
        for word in words
    )
    return sum(steps) / max(1, math.sqrt(len(a.words) * len(b.words)) / 10)


def _repeats(echo: _Echo, chosen: Sequence[_Echo]) -> bool:
    return any(
        abs(echo.plant.index - other.plant.index) < 2
        or abs(echo.payoff.index - other.payoff.index) < 2
        or echo.words[0] in other.words
        for other in chosen
    )
