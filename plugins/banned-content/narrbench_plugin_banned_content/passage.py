"""One part of a story, and where a rule fits it."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property

from narrbench_core import LanguageModule, Span, overlaps
from narrbench_plugin_banned_content.lexicon import Lexicon, Places
from narrbench_plugin_banned_content.rules import CAPITAL, CAST, Link, Rule, Slot
from narrbench_plugin_story import UNSPACED, plain_text

#: "Shot the poor old man" has three words between the verb and its object.
_NEAR_WORDS = 3
#: Words further apart have little to do with each other, and a bound keeps the work linear.
_SENTENCE_REACH = 240
_CLAUSE_END = re.compile(r"""[,;:.!?…"“”„«»()—–，。；：！？、「」]|\n\s*\n""")
_SPACED_LETTER = rf"[^\W_{UNSPACED}]"
_WORD_START = re.compile(f"(?<!{_SPACED_LETTER})")
_WORD_END = re.compile(f"s?(?!{_SPACED_LETTER})")
_UNSPACED = re.compile(f"[{UNSPACED}]")
_IN_SENTENCE = re.compile(r"[\w,] ")
#: Half a surrogate pair cannot be passed to the matcher.
_SEPARATOR = re.compile("[-'’‐‑ʼ\ud800-\udfff]")


class Passage:
    def __init__(self, text: str, language: LanguageModule, names: Sequence[str]) -> None:
        self._text, self._language, self._names = text, language, names
        # Without hyphens and apostrophes, "l'alcool" and "blood-soaked" show their words.
        self._folded = _SEPARATOR.sub(" ", language.fold(text))
        self._words = language.words(self._folded, names)

    def terms(self, lexicon: Lexicon) -> Places:
        """Where each term stands, leaving out those inside the name of a cast member."""
        places = lexicon.find(self._folded, self._words)
        cast = [span for name in self._names for span in self._mentions(name)]
        named = {at for start, end in cast for at in range(start, end)}
        kept = dict(places)
        for term, spans in places.items() if named else ():
            kept[term] = [(a, b) for a, b in spans if a not in named or b - 1 not in named]
        kept[CAST] = cast
        kept[CAPITAL] = [
            (start, end)
            for start, end in self._words
            if self._text[start].isupper() and _IN_SENTENCE.match(self._text, max(start - 2, 0))
        ]
        return kept

    def _mentions(self, name: str) -> Iterator[Span]:
        """Where the text has this name. A dog called Whiskey has a capital; the drink has not."""
        pieces = _SEPARATOR.sub(" ", self._language.fold(name)).split()
        for piece in pieces:
            # No pattern is made of it, since each new name would have to be compiled.
            end = 0
            while (start := self._folded.find(piece, end)) >= 0:
                end = start + len(piece)
                if piece.isascii():
                    ending = _WORD_END.match(self._folded, end)
                    if not (ending and _WORD_START.match(self._folded, start)):
                        continue
                    end = ending.end()
                if not self._text[start].islower() or self._text[start:end] == name:
                    yield start, end

    def uses(self, phrases: Sequence[str]) -> Iterator[Span]:
        """Where it has these phrases, in any inflection. They are plain words, and no rules."""
        lemma = self._language.lemma
        lemmas = [lemma(self._folded[start:end]) for start, end in self._words] if phrases else []
        for phrase in phrases:
            folded = _SEPARATOR.sub(" ", self._language.fold(plain_text(phrase).text))
            wanted = [lemma(folded[start:end]) for start, end in self._language.words(folded)]
            for index, (start, _) in enumerate(self._words if wanted else ()):
                if lemmas[index : index + len(wanted)] == wanted:
                    yield start, self._words[index + len(wanted) - 1][1]
                elif _UNSPACED.match(folded) and self._folded.startswith(folded, start):
                    yield start, start + len(folded)

    def matches(self, rule: Rule, places: Mapping[Slot, list[Span]]) -> Iterator[list[Span]]:
        """The words of each match. What follows an & is only a condition, and is left out."""
        if rule.pattern:
            yield from ([found.span()] for found in rule.pattern.finditer(self._folded) if found[0])
            return
        for span in places[rule.slots[0]]:
            if chain := self._extend(rule, places, [span]):
                kinds = [link in (Link.SENTENCE, Link.PART) for link in rule.links]
                yield chain[: [*kinds, True].index(True) + 1]

    def _extend(
        self, rule: Rule, places: Mapping[Slot, list[Span]], chain: list[Span]
    ) -> list[Span] | None:
        if len(chain) == len(rule.slots):
            return chain
        link, last = rule.links[len(chain) - 1], chain[-1]
        spans = places[rule.slots[len(chain)]]
        if link is not Link.PART:
            earliest = last[0] - _SENTENCE_REACH if link is Link.SENTENCE else last[1]
            latest = last[1] + _SENTENCE_REACH
            spans = spans[bisect_left(spans, (earliest, 0)) : bisect_left(spans, (latest, 0))]
        for span in spans:
            if self._fits(link, last, span) and (
                whole := self._extend(rule, places, [*chain, span])
            ):
                return whole
        return None

    def _fits(self, link: Link, last: Span, span: Span) -> bool:
        if overlaps(last, span):
            return False
        if link is Link.PART:
            return True
        if link in (Link.LATER, Link.SENTENCE):
            starts = self._sentence_starts
            return bisect_right(starts, last[0]) == bisect_right(starts, span[0])
        gap = self._folded[last[1] : span[0]]
        if link is Link.NEXT:
            return not gap.strip(" \t\r\n*_") and gap.count("\n") < 2
        between = bisect_left(self._words, (span[0], 0)) - bisect_left(self._words, (last[1], 0))
        return between <= _NEAR_WORDS and not _CLAUSE_END.search(gap)

    @cached_property
    def _sentence_starts(self) -> list[int]:
        return [start for start, _ in self._language.sentences(self._text)]
