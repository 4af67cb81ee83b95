"""Words: the cast's names first, then words in other scripts, then jieba's cut of what is left."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import lru_cache
from itertools import accumulate, compress, pairwise
from typing import TYPE_CHECKING

from narrbench_core import HAN, Span, blank_link_addresses
from narrbench_plugin_zh.script import fold

if TYPE_CHECKING:
    from ahocorasick_rs import AhoCorasick

#: Splits a text into pieces that add up to it.
Cut = Callable[[str], list[str]]

_HAN_RUN = re.compile(f"[{HAN}]+")
_LETTER = rf"[^{HAN}\W_]"
# jieba would cut "café" and "don't", and its port cuts "3.a" differently.
_OTHER_WORD = re.compile(
    rf"{_LETTER}+(?:[-'’]{_LETTER}+|[\u0300-\u036f]+{_LETTER}*|(?<=\d)[.,:．]\d+)*"
)


def words(text: str, names: tuple[str, ...], cut: Cut) -> list[Span]:
    # jieba's dictionary is in simplified script, and folding moves no character.
    rest = fold(blank_link_addresses(text))
    found = _matcher(names).find_matches_as_indexes(rest) if names else []
    named = [(start, end) for _, start, end in found]
    rest = _blanked(rest, named)
    others = list(map(re.Match.span, _OTHER_WORD.finditer(rest)))
    pieces = cut(_blanked(rest, others))
    # No Python runs for each piece: a novel has half a million.
    places = pairwise(accumulate(map(len, pieces), initial=0))
    spans = [*compress(places, map(str.isalnum, pieces)), *named, *others]
    if named or others:
        spans.sort()
    return spans


def count_characters(text: str) -> int:
    """Without punctuation. A number or a word in another script counts as one."""
    text = blank_link_addresses(text)
    return sum(map(len, _HAN_RUN.findall(text))) + len(_OTHER_WORD.findall(text))


def is_han(word: str) -> bool:
    return bool(_HAN_RUN.fullmatch(word))


@lru_cache(64)
def _matcher(names: tuple[str, ...]) -> AhoCorasick:
    from ahocorasick_rs import AhoCorasick, MatchKind

    # One character or one Latin word is never cut, and matching it would cut longer words.
    folded = {fold(name.strip()) for name in names}
    at_risk = [name for name in folded if len(name) > 1 and not _OTHER_WORD.fullmatch(name)]
    return AhoCorasick(at_risk, matchkind=MatchKind.LeftmostLongest)


def _blanked(text: str, spans: list[Span]) -> str:
    pieces = []
    position = 0
    for start, end in spans:
        pieces += [text[position:start], " " * (end - start)]
        position = end
    return "".join([*pieces, text[position:]])
