"""Checking a judge's quotes against the text.

Case, spacing and punctuation may differ, since models retype what they quote. The search in
`narrbench_plugin_book`, on which scores rest, is stricter on purpose.
"""

import re
import unicodedata
from collections.abc import Sequence
from functools import cached_property

_ELLIPSIS = re.compile(r"\.{3,}|…+")


def check_quotes(text: str, quotes: Sequence[str]) -> tuple[tuple[str, ...], int]:
    """The quotes as the text itself spells them, and how many are not in it."""
    source = _Source(text)
    found = [source.pieces(quote.strip()) for quote in quotes if quote.strip()]
    kept = dict.fromkeys(piece for pieces in found for piece in pieces)
    return tuple(kept), found.count([])


class _Source:
    def __init__(self, text: str) -> None:
        self._text = text

    @cached_property
    def _letters(self) -> tuple[str, list[int]]:
        return _letters(self._text)

    def pieces(self, quote: str) -> list[str]:
        """One passage, or one for each side of an ellipsis. None if any is not in the text."""
        if whole := self._find(quote):
            return [whole]
        found = [self._find(p.strip()) for p in _ELLIPSIS.split(quote) if _letters(p)[0]]
        return found if all(found) else []

    def _find(self, quote: str) -> str:
        wanted = _letters(quote)[0]
        if not wanted:
            return ""
        if quote in self._text:
            return quote
        letters, offsets = self._letters
        at = letters.find(wanted)
        return "" if at < 0 else self._text[offsets[at] : offsets[at + len(wanted) - 1] + 1]


def _letters(text: str) -> tuple[str, list[int]]:
    """The text without what models retype (case, spacing, punctuation), and where each was."""
    kept = [
        (letter, offset)
        for offset, character in enumerate(text)
        for letter in unicodedata.normalize("NFKD", character).casefold()
        if unicodedata.category(letter)[0] in "LNM"
    ]
    return "".join(letter for letter, _ in kept), [offset for _, offset in kept]
