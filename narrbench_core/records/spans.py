"""Places in a text, and a text that is segmented once for all who read it."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from attrs import frozen

if TYPE_CHECKING:
    from narrbench_core.protocols import LanguageModule

#: Start and end, in code points of the original text. A plain tuple: a novel has a million.
Span = tuple[int, int]

# Ranges of characters, to go between the brackets of a regular expression.
HAN = "\u3007\u3400-\u9fff\uf900-\ufaff\U00020000-\U000323af"
#: The scripts that put no spaces between words: Thai, kana and Han.
UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff" + HAN
#: Han and kana with their punctuation. Each takes two columns, and a line may break after any.
WIDE = "\u2e80-\u9fff\uf900-\ufaff\ufe10-\ufe6f\uff00-\uff60\U00020000-\U000323af"

_LINE = re.compile(r"\S(?:[^\r\n]*\S)?")
_BLANK_LINE = re.compile(r"\n[^\S\n]*\n")
# With its brackets in Markdown. A bare one does not take the punctuation that follows it.
_LINK_ADDRESS = re.compile(
    r"""(?<=\])\([^\s()./]*[./][^\s()]*(?:\([^\s()]*\)[^\s()]*)?(?:\ "[^"\n]*")?\)
    | (?<![A-Za-z])(?:https?://|www\.(?=\w+\.))[\w!#-'*-/:;=?@~]*[\w/]""",
    re.VERBOSE | re.ASCII,
)


@frozen
class Reading:
    """How hard a text is to read, and the counts behind it."""

    #: A school grade, where 1 is the first year of reading. None for a text with no words.
    grade: float | None
    sentences: int
    words: int
    syllables: int | None = None


def overlaps(a: Span, b: Span) -> bool:
    return a[0] < b[1] and b[0] < a[1]


def span_at(spans: Sequence[Span], position: int) -> Span | None:
    """The one of these sorted, disjoint spans that holds the position."""
    index = bisect_right(spans, (position, float("inf"))) - 1
    return spans[index] if index >= 0 and position < spans[index][1] else None


def blank_link_addresses(text: str) -> str:
    """The text with spaces in place of link addresses, which nobody reads. Spans still hold."""
    if "://" in text or "](" in text or "www." in text:
        return _LINK_ADDRESS.sub(lambda address: " " * len(address[0]), text)
    return text


def paragraphs(text: str) -> list[Span]:
    """Blocks between blank lines; in a text with no blank line, each line."""
    lines = list(map(re.Match.span, _LINE.finditer(text)))
    if not lines or not _BLANK_LINE.search(text, lines[0][0], lines[-1][1]):
        return lines
    blocks = [lines[0]]
    for start, end in lines[1:]:
        if text.count("\n", blocks[-1][1], start) > 1:
            blocks.append((start, end))
        else:
            blocks[-1] = (blocks[-1][0], end)
    return blocks


class Segmented:
    """A text with its spans. Each kind is computed on first use, and then shared."""

    def __init__(self, text: str, language: LanguageModule, names: Sequence[str] = ()) -> None:
        self.text = text
        self.language = language
        self.names = names

    @cached_property
    def sentences(self) -> Sequence[Span]:
        return self.language.sentences(self.text)

    @cached_property
    def words(self) -> Sequence[Span]:
        return self.language.words(self.text, self.names)

    @cached_property
    def tokens(self) -> Sequence[str]:
        """The text of each of `words`."""
        text = self.text
        return [text[start:end] for start, end in self.words]

    @cached_property
    def dialogue(self) -> Sequence[Span]:
        return self.language.dialogue(self.text)

    @cached_property
    def paragraphs(self) -> Sequence[Span]:
        return paragraphs(self.text)

    @cached_property
    def folded(self) -> str:
        """The text in the form that word lists use. Spans hold for it too."""
        return self.language.fold(self.text)
