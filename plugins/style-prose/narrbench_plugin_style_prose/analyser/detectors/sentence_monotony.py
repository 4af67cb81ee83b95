"""A run of sentences with one opening, shape or length."""

import re
from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby

from narrbench_core import Span
from narrbench_plugin_style_prose.analyser.page import Flaw, Page

#: Three alike are a figure of speech. Four with one opening, or five of one shape, are a habit.
_FIGURE, _SAME_OPENING, _SAME_SHAPE = 3, 4, 5
#: How many times longer than the shortest the longest may be, and still sound the same.
_SPREAD_WITH_OPENING, _SPREAD_WITH_SHAPE = 2.0, 1.6
#: Anaphora repeats a whole phrase and builds on it, so its last sentence is this much the longer.
_BUILD = 1.35
_PAUSE = re.compile("[,;:，；：—]")


def find(page: Page) -> Iterator[Flaw]:
    for run in page.runs:
        # Lengths are the cheapest test, and most runs fail it.
        if len(run) < _SAME_OPENING or not _has_even_stretch(run):
            continue
        meant = set(_anaphora(page, run))
        for in_anaphora, group in groupby(run, meant.__contains__):
            if not in_anaphora:
                yield from _monotonous(page, list(group))


def _has_even_stretch(run: Sequence[Span]) -> bool:
    sizes = [end - start for start, end in run]
    windows = zip(*(sizes[n:] for n in range(_SAME_OPENING)), strict=False)
    return any(max(window) <= _SPREAD_WITH_OPENING * min(window) for window in windows)


def _monotonous(page: Page, run: Sequence[Span]) -> Iterator[Flaw]:
    for alike in _alike(run, lambda span: _opening(page, span), _SAME_OPENING):
        for even in _even(page, alike, _SAME_OPENING, _SPREAD_WITH_OPENING):
            yield _flaw(page, even, "open the same way")
    for alike in _alike(run, lambda span: len(_PAUSE.findall(page.text, *span)), _SAME_SHAPE):
        for even in _even(page, alike, _SAME_SHAPE, _SPREAD_WITH_SHAPE):
            lines = (page.rules.pattern("verse").fullmatch(page.plain(*span)) for span in even)
            if 2 * sum(map(bool, lines)) <= len(even):  # Verse is even on purpose.
                yield _flaw(page, even, "have one shape")


def _alike(run: Sequence[Span], key: Callable[[Span], object], least: int) -> list[list[Span]]:
    """The groups of at least `least` sentences in a row that share a key."""
    groups = [list(group) for _, group in groupby(run, key)] if len(run) >= least else []
    return [group for group in groups if len(group) >= least]


def _flaw(page: Page, sentences: Sequence[Span], how: str) -> Flaw:
    return Flaw(
        page.passage(sentences),
        page.rules.say(
            "{count} sentences in a row {how} and are of much the same length. "
            "Join some, or vary how they begin.",
            count=len(sentences),
            how=page.rules.say(how),
        ),
    )


def _first_words(page: Page, sentence: Span, count: int) -> tuple[str, ...]:
    first = bisect_left(page.segmented.words, (sentence[0], 0))
    return tuple(page.segmented.tokens[first : first + count])


def _opening(page: Page, sentence: Span) -> str:
    word = "".join(_first_words(page, sentence, 1))
    return "" if page.rules.pattern("participle").search(word) else word


def _even(
    page: Page, sentences: Sequence[Span], least: int, spread: float
) -> Iterator[Sequence[Span]]:
    """The stretches of at least `least` sentences of like length. Clipped action is left alone."""
    first = 0
    while first + least <= len(sentences):
        last = first
        shortest = longest = sentences[first][1] - sentences[first][0]
        for last in range(first + 1, len(sentences) + 1):
            if last < len(sentences):
                size = sentences[last][1] - sentences[last][0]
                shortest, longest = min(shortest, size), max(longest, size)
                if longest > spread * shortest:
                    break
        stretch = sentences[first:last]
        if len(stretch) < least:
            first += 1
            continue
        if sum(end - start for start, end in stretch) > page.lengths.clipped_sentence * len(
            stretch
        ):
            yield stretch
        first = last


def _anaphora(page: Page, run: Sequence[Span]) -> Iterator[Span]:
    for sentences in _alike(run, lambda span: _first_words(page, span, 2), _FIGURE):
        sizes = [end - start for start, end in sentences]
        if sizes[-1] >= _BUILD * min(sizes):
            yield from sentences
