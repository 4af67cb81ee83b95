"""Counting once a contradiction that two windows saw, each from its own side."""

import re
from collections.abc import Sequence

from narrbench_plugin_book import Book, Finding, locate_in

#: A chapter's position in the book, and a span of that chapter.
_Place = tuple[int, int, int]
_SENTENCE_END = re.compile(r"[.!?。！？\n]")


def distinct(findings: Sequence[Finding], book: Book) -> list[Finding]:
    """In their order. Of two reports, the one that quotes the later passage is kept."""
    halves: dict[int, tuple[_Place, _Place]] = {}
    for index, finding in enumerate(findings):
        if against := finding.against:
            own = _place(book, finding.chapter_id, finding.quote, finding.start)
            if own and (other := _place(book, against.chapter_id, against.quote)):
                halves[index] = own, other
    kept: list[list[_Place]] = []
    repeats = set()
    for index in sorted(halves, key=lambda n: halves[n][0] < halves[n][1]):
        pair = sorted(halves[index])
        if any(_same(book, pair, seen) for seen in kept):
            repeats.add(index)
        else:
            kept.append(pair)
    return [finding for index, finding in enumerate(findings) if index not in repeats]


def _place(book: Book, chapter_id: str, quote: str, start: int | None = None) -> _Place | None:
    span = locate_in(book, chapter_id, quote, start)
    return span and (book.order[chapter_id], *span)


def _same(book: Book, one: list[_Place], other: list[_Place]) -> bool:
    """Whether two reports are of one error: their last places overlap, or all share sentences.

    An error that takes several steps is reported from each, against the same later words.
    """
    (chapter, start, end), (other_chapter, other_start, other_end) = one[-1], other[-1]
    if chapter == other_chapter and start < other_end and other_start < end:
        return True
    return all(_in_one_sentence(book, a, b) for a, b in zip(one, other, strict=True))


def _in_one_sentence(book: Book, one: _Place, other: _Place) -> bool:
    (chapter, _, end), (later_chapter, start, _) = sorted((one, other))
    text = book.chapters[chapter].content
    return chapter == later_chapter and (
        start < end or not _SENTENCE_END.search(text, end - 1, start)
    )
