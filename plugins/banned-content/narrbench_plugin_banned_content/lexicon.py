"""Finds every term of every rule in one pass over a text."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import pairwise

from narrbench_core import LanguageModule, Span
from narrbench_plugin_banned_content.rules import CAPITAL, CAST
from narrbench_plugin_story import UNSPACED

Places = dict[str, list[Span]]

#: Many stories' vocabulary, yet bounded in a process that runs for days.
_CACHED_WORDS = 1 << 16
_UNSPACED = re.compile(f"[{UNSPACED}]")
_STRETCHED = re.compile(r"(.)\1{2,}")


class Lexicon:
    def __init__(
        self, terms: Iterable[str], language: LanguageModule, endings: Iterable[str]
    ) -> None:
        self._endings = [line.partition(" ") for line in endings]
        self._language = language
        self._phrases: dict[str, list[tuple[str, list[str]]]] = defaultdict(list)
        single = set()
        for term in set(terms) - {CAST, CAPITAL}:
            first, *rest = term.split("-")
            single.update([first, *rest])
            if rest:
                self._phrases[first].append((term, rest))
        unspaced = set(filter(_UNSPACED.search, single))
        self._in_text = _Search((term.strip("=*"), term) for term in unspaced)
        self._in_word = _Search((_padded(term), term) for term in single - unspaced)
        self._terms_of = lru_cache(_CACHED_WORDS)(self._look_up)

    def find(self, folded: str, words: Sequence[Span]) -> Places:
        places: Places = defaultdict(list)
        for span in words:
            for term in self._terms_of(folded[span[0] : span[1]]):
                places[term].append(span)
        for first in places.keys() & self._phrases.keys():
            for phrase, rest in self._phrases[first]:
                if all(term in places for term in rest):
                    places[phrase] += _phrase_spans(folded, places, first, rest)
        if _UNSPACED.search(folded):
            edges = sorted({edge for span in words for edge in span})
            for term, start, end in self._in_text.find(folded):
                if _respects_words(term, start, end, edges):
                    places[term].append((start, end))
        return places

    def _look_up(self, word: str) -> tuple[str, ...]:
        if _UNSPACED.match(word):
            return ()
        spellings = {word, _STRETCHED.sub(r"\1", word), _STRETCHED.sub(r"\1\1", word)}
        terms = {term for term, _, _ in self._in_word.find(f" {' '.join(spellings)} ".casefold())}
        stems = [
            word.removesuffix(old) + new for old, _, new in self._endings if word.endswith(old)
        ]
        lemmas = " ".join([*map(self._language.lemma, spellings), *stems])
        inflected = self._in_word.find(f" {lemmas} ".casefold())
        return tuple(terms.union(term for term, _, _ in inflected if term[0] != "="))


class _Search:
    """Finds many strings in one pass, and gives each one's terms. A string may have several."""

    def __init__(self, pairs: Iterable[tuple[str, str]]) -> None:
        from ahocorasick_rs import AhoCorasick

        listed = list(pairs)
        self._terms = [term for _, term in listed]
        self._automaton = AhoCorasick([string for string, _ in listed])

    def find(self, text: str) -> Iterator[tuple[str, int, int]]:
        for index, start, end in self._automaton.find_matches_as_indexes(text, overlapping=True):
            yield self._terms[index], start, end


def _padded(term: str) -> str:
    """With a space on each side where the word must end."""
    return f" {term.lstrip('=')} ".replace(" *", "").replace("* ", "")


def _phrase_spans(folded: str, places: Places, first: str, rest: list[str]) -> list[Span]:
    spans = places[first]
    for term in rest:
        ends = dict(places[term])
        spans = [
            (start, ends[end + 1])
            for start, end in spans
            if end + 1 in ends and folded[end].isspace()
        ]
    return spans


def _respects_words(term: str, start: int, end: int, edges: Sequence[int]) -> bool:
    """A term is a run of whole words, or lies in one compound. It never joins two words' halves."""
    first = max(bisect_right(edges, start) - 1, 0)
    touched = edges[first : bisect_right(edges, end - 1) + 1]
    if (term[0] == "*" or start in touched) and (term[-1] == "*" or end in touched):
        return True
    in_one_word = any(left <= start and end <= right for left, right in pairwise(touched))
    return in_one_word and end - start > 1 and term[0] != "="
