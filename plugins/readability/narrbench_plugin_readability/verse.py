"""Verse is taken in a line at a time, so each line counts as a sentence."""

import re
from bisect import bisect_right
from copy import copy
from itertools import pairwise

from narrbench_core import WIDE, Segmented, Span

_LINE = re.compile(r"\S(?:[^\r\n]*\S)?")
_FIRST_WORD = re.compile(rf"[{WIDE}]|\S+")
_WIDE = re.compile(f"[{WIDE}]")
#: In columns. Even a line of seven beats is shorter.
_LONGEST_LINE = 80
#: Nobody wraps prose to fewer columns.
_NARROWEST_WRAP = 30
#: A word that would have ended this near the margin may have been moved down by a wrapper.
_MARGIN_SHARE = 0.9
#: In wrapped prose nearly every break is forced by the margin.
_FORCED_SHARE = 0.8
#: Of a poem's breaks, at least this share come at punctuation or before a capital.
_MARKED_SHARE = 0.4
#: Of the breaks that are forced by the margin, a poem of even lines still marks nearly all.
_ALL_MARKED = 0.9


def by_lines(text: Segmented) -> Segmented:
    """The text with its sentences cut at the ends of its lines of verse, if it has any."""
    if not (breaks := _verse_breaks(text.text)):
        return text
    ends = [end for end, _ in breaks]
    pieces: list[Span] = []
    for start, end in text.sentences:
        for line_end, next_start in breaks[bisect_right(ends, start) : bisect_right(ends, end - 1)]:
            pieces.append((start, line_end))
            start = next_start
        pieces.append((start, end))
    lined = copy(text)
    lined.sentences = [(a, b) for a, b in pieces if any(map(str.isalnum, text.text[a:b]))]
    return lined


def _verse_breaks(text: str) -> list[Span]:
    """The gaps between lines of one stanza. Prose that was wrapped to a width has none."""
    pairs = [
        (line, following)
        for line, following in pairwise(_LINE.finditer(text))
        if text.count("\n", line.end(), following.start()) == 1
        and _columns(line[0]) <= _LONGEST_LINE
    ]
    if not pairs:
        return []
    width = max(_columns(line[0]) for line, _ in pairs)
    forced = punctuated = capitalised = marked = 0
    for line, following in pairs:
        word = _FIRST_WORD.findall(following[0])[0]
        forced += _columns(f"{line[0]} {word}") > _MARGIN_SHARE * width
        punctuated += not line[0][-1].isalnum()
        capitalised += not word[0].islower() and not _WIDE.match(word)
        marked += not (line[0][-1].isalnum() and word[0].islower())
    wrapped = width >= _NARROWEST_WRAP and forced >= _FORCED_SHARE * len(pairs)
    if wrapped and max(punctuated, capitalised) < _ALL_MARKED * len(pairs):
        return []
    if marked < _MARKED_SHARE * len(pairs):
        return []
    return [(line.end(), following.start()) for line, following in pairs]


def _columns(line: str) -> int:
    return len(line) + len(_WIDE.findall(line))
