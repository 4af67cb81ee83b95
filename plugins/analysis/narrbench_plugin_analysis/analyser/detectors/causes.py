"""Causal links: those that the text states, and those that it recalls from far back."""

import math
import re
from collections.abc import Iterator
from typing import Literal

from attrs import evolve, frozen

from narrbench_core import Context, LanguageModule
from narrbench_plugin_analysis.analyser.detectors.events import Events, words_in_characters
from narrbench_plugin_signals import Narrative, Quote, Sentence, cues

#: One link of each kind for this many sentences, within these bounds.
_SENTENCES_PER_LINK, _FEWEST, _MOST = 40, 2, 6
#: A clause of fewer content words is a pleasantry or a reference, not an event.
_CLAUSE_WORDS = 2
#: A reason names its event within this many words of the connective.
_REASON_WORDS = 3
#: Nearer than this many sentences, a second mention of an event is still its telling.
_FAR = 3
#: What a death or the like adds to a link's weight, and the stakes that make up for having none.
_GRAVE, _FELT = 3, 2
#: An event is sought among so many mentions, in the last tenth of the book or so many sentences.
_TELLINGS, _RECENT = 3, 300
#: An anecdote is one chain of events, which ends in its last sentence.
_ANECDOTE_SENTENCES = 12
_TRIM = ' \t\r\n,;:，；：、—-"“”「」'


@frozen
class Cause:
    """`cause` and `effect` are clauses of their sentences, or the whole of them."""

    basis: Literal["stated", "recalled", "outcome"]
    cause: Quote
    effect: Quote
    sentences: tuple[Sentence, Sentence]
    #: As written: the connective, the event recalled, or the words that the two share.
    words: tuple[str, ...]
    #: How much seems to hang on it. It ranks links of one basis.
    weight: float = 0
    #: Whether it tells of a death, a marriage or the like, or of strong feeling in a character.
    weighty: bool = True


def causes(narrative: Narrative, context: Context) -> list[Cause]:
    """The weightiest of each kind, in the order of their effects."""
    size = len(narrative.sentences)
    most = max(_FEWEST, min(_MOST, size // _SENTENCES_PER_LINK))
    found: dict[tuple[int, int], Cause] = {}
    events = Events(narrative, context)
    for kind in (_recalled(narrative, events, context), _stated(narrative, events, context)):
        taken: set[int] = set()
        for weight, link in sorted(kind, key=lambda weighed: -weighed[0]):
            first, second = (sentence.index for sentence in link.sentences)
            # One link for each stretch of the book, so that a single scene cannot take them all.
            stretch = second * 2 * most // size
            if len(taken) < most and stretch not in taken:
                taken.add(stretch)
                found.setdefault((second, first), evolve(link, weight=weight))
    for link in _outcome(narrative) if size <= _ANECDOTE_SENTENCES else ():
        found.setdefault((link.sentences[1].index, link.sentences[0].index), link)
    return [found[key] for key in sorted(found)]


def _stakes(sentence: Sentence) -> float:
    return min(3, sentence.danger + abs(sentence.fortune) + sentence.emotion / 2)


def _weight(narrative: Narrative, *sentences: Sentence) -> float:
    """How much a link matters: more if it is narrated, changes a fortune, and names the leads."""
    most = max(narrative.cast.values(), default=1)
    names = {name for sentence in sentences for name in sentence.cast}
    leads = min(1.5, sum(math.sqrt(narrative.cast[name] / most) for name in names))
    return sum(_stakes(s) - s.spoken for s in sentences) / len(sentences) + 2 * leads


def _stated(
    narrative: Narrative, events: Events, context: Context
) -> Iterator[tuple[float, Cause]]:
    within, after = (
        cues(context, __name__, narrative.language, name)
        for name in ("cause-within", "cause-before")
    )
    for chapter in narrative.chapters:
        for n, sentence in enumerate(chapter):
            if not sentence.quotable or events.unreal.search(sentence.folded):
                continue
            folded = narrative.pack.fold(sentence.text).replace("\n", " ")
            link = (match := within.match(folded)) and _clauses(sentence, match, narrative.pack)
            if not link and n and (match := after.match(folded)) and chapter[n - 1].quotable:
                word = sentence.text[: match.end()].strip(_TRIM)
                pair = chapter[n - 1], sentence
                link = Cause("stated", pair[0].quote, sentence.quote, pair, (word,))
            if link:
                grave = min(2, sum(map(events.count, set(link.sentences))))
                felt = sentence.fortune < 0 and sentence.spoken < 0.5 and _stakes(sentence) >= _FELT
                weighty = bool(grave or felt) and any(s.cast for s in link.sentences)
                yield (
                    _GRAVE * (grave + weighty) + _weight(narrative, *link.sentences),
                    evolve(link, weighty=weighty),
                )


def _clauses(sentence: Sentence, match: re.Match[str], pack: LanguageModule) -> Cause | None:
    """Each pattern's groups are named cause, effect and word, with a number to keep them apart."""
    spans = {
        name.rstrip("0123456789"): match.span(name)
        for name, text in match.groupdict().items()
        if text is not None
    }
    quotes = []
    for start, end in (spans.get(name, (0, 0)) for name in ("cause", "effect")):
        text = sentence.text[start:end].strip(_TRIM)
        lemmas = {pack.lemma(text[a:b]) for a, b in pack.words(text)}
        if len(lemmas.intersection(sentence.words)) < _CLAUSE_WORDS:
            return None
        at = sentence.start + sentence.text.index(text, start)
        quotes.append(Quote(sentence.chapter_id, text, at))
    word = sentence.text[slice(*spans.get("word", (0, 0)))]
    return Cause("stated", quotes[0], quotes[1], (sentence, sentence), (word,))


def _recalled(
    narrative: Narrative, events: Events, context: Context
) -> Iterator[tuple[float, Cause]]:
    """A sentence gives as its reason what befell someone earlier: "since Ann's death, ..."."""
    recalling = cues(context, __name__, narrative.language, "recalling")
    size = len(narrative.sentences)
    tellings: dict[tuple[str, str], list[Sentence]] = {}
    best: dict[tuple[str, str], tuple[float, Cause]] = {}
    for effect in narrative.sentences:
        if not effect.quotable or events.unreal.search(effect.folded):
            continue
        for event in events.of(effect):
            key, (start, end) = (event.name, event.kind), event.span
            told = tellings.setdefault(key, [])
            reach = max(0, start - words_in_characters(_REASON_WORDS + 1, effect))
            if not recalling.search(effect.folded, reach, end):
                told.append(effect)
                continue
            # A death happens once, and is among its first mentions. Anything else can happen again.
            likely = told[:_TELLINGS] if event.kind == "death" else told[-_TELLINGS:]
            oldest = 0 if event.kind == "death" else effect.index - max(_RECENT, size // 10)
            if earlier := [s for s in likely if oldest <= s.index <= effect.index - _FAR]:
                cause = max(earlier, key=lambda s: (-round(s.spoken), _stakes(s)))
                link = Cause("recalled", cause.quote, effect.quote, (cause, effect), (event.words,))
                weighed = _weight(narrative, cause, effect), link
                best[key] = max(best.get(key, weighed), weighed, key=lambda pair: pair[0])
    yield from best.values()


def _outcome(narrative: Narrative) -> Iterator[Cause]:
    """Two causes of the last sentence: the one before it, and the one with most words in common."""
    if not (told := narrative.sentences[:-1]):
        return
    end = narrative.sentences[-1]
    shared = {s.index: [w for w in dict.fromkeys(end.words) if w in s.words] for s in told}
    closest = max(reversed(told), key=lambda s: len(shared[s.index]))
    for cause in dict.fromkeys((closest, told[-1])):
        yield Cause("outcome", cause.quote, end.quote, (cause, end), tuple(shared[cause.index]))
