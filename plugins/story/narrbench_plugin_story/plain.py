"""A text as a reader sees it, with the way back to the text as it was written."""

import unicodedata
from collections.abc import Sequence
from functools import lru_cache

from attrs import frozen

from narrbench_core import Span


@frozen
class PlainText:
    """Accents are composed, letters have one width and style, and invisible marks are gone."""

    text: str
    #: Where each character came from. None when nothing changed.
    _sources: Sequence[Span] | None = None

    def original(self, span: Span) -> Span:
        if self._sources is None:
            return span
        return self._sources[span[0]][0], self._sources[span[1] - 1][1]


def plain_text(written: str) -> PlainText:
    if written.isascii() or not any(map(_is_disguised, set(written))):
        return PlainText(written)
    characters: list[str] = []
    sources: list[Span] = []
    for at, character in enumerate(written):
        if not _is_disguised(character):
            characters.append(character)
            sources.append((at, at + 1))
        elif not _is_invisible(character):
            start = at
            if characters and unicodedata.combining(character):
                character, start = characters.pop() + character, sources.pop()[0]
            plain = unicodedata.normalize("NFKC", character)
            characters += plain
            sources += [(start, at + 1)] * len(plain)
    return PlainText("".join(characters), sources)


def _is_invisible(character: str) -> bool:
    return unicodedata.category(character) == "Cf" or "\ufe00" <= character <= "\ufe0f"


@lru_cache(1 << 14)
def _is_disguised(character: str) -> bool:
    if _is_invisible(character) or unicodedata.combining(character):
        return True
    plain = unicodedata.normalize("NFKC", character)
    return plain != character and plain.isalnum()
