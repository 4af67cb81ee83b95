"""Finding a quote in a chapter.

Only spacing and quotation marks may differ, since a score rests on the place. The search in
`narrbench_plugin_judging` is looser on purpose.
"""

import re
from collections.abc import Iterator

from narrbench_core import Span
from narrbench_plugin_book.types import Book

ALIKE = ("'‘’ʼ", '"“”「」', "-‐‑–—")
_PATTERN_OF = {mark: f"[{re.escape(group)}]" for group in ALIKE for mark in group}
#: A longer quote must be exact: its pattern would be slow, and no finding is that long.
_LONGEST_LOOSE = 5000


def occurrences(text: str, quote: str) -> Iterator[Span]:
    """Each place of the quote. Failing any, its places with other spacing or quotation marks."""
    quote = quote.strip()
    position = text.find(quote) if quote else -1
    if position < 0 and 0 < len(quote) <= _LONGEST_LOOSE:
        words = (
            "".join(_PATTERN_OF.get(c) or re.escape(c) for c in word) for word in quote.split()
        )
        yield from (match.span() for match in re.finditer(r"\s+".join(words), text))
    while position >= 0:
        yield position, position + len(quote)
        position = text.find(quote, position + 1)


def locate(text: str, quote: str, start: int | None = None) -> Span | None:
    """The place of the quote that is nearest to `start`, or its first."""
    if start is None:
        return next(occurrences(text, quote), None)
    if start >= 0 and quote.strip() and text.startswith(quote, start):
        return start, start + len(quote)
    return min(occurrences(text, quote), key=lambda span: abs(span[0] - start), default=None)


def locate_in(
    book: Book, chapter_id: str | None, quote: str, start: int | None = None
) -> Span | None:
    chapter = book.chapter(chapter_id)
    return None if chapter is None else locate(chapter.content, quote, start)
