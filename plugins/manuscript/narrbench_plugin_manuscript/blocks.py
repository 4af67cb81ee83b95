"""What every format is read into: blocks of text that remember where they came from."""

import re
import unicodedata
from array import array
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from itertools import accumulate

from attrs import frozen

from narrbench_core import WIDE

#: Markup is overwritten with these, never cut out, so every character keeps its line and column.
HIDDEN, PARAGRAPH_BREAK, LINE_BREAK = "\x00", "\x01", "\x02"

_WIDE_RUN = re.compile(f"[{WIDE}]+")
_INVISIBLE = re.compile("[\x00-\x08\x0c\x0e-\x1f\x7f\xad\u200b\u200e\u200f\u2060\ufeff]")
#: Left in text that was copied from a terminal.
_COLOUR_CODE = re.compile(r"\x1b\[[\d;]{0,20}m")
_INK = re.compile(r"[^\s\x00-\x02]")
_BREAKS = re.compile(r" ?[\x01\x02][\x01\x02\s]*")
_CLOSERS = "\"'”’»«」』）)]﹞》_* "
_STOPS = tuple(".!?…。！？．")


@frozen
class Position:
    file: str
    line: int
    column: int


@frozen
class Block:
    """A paragraph, a heading or a line of verse."""

    text: str
    #: A heading's depth by its markup or style, from 1. It is 0 for all else.
    level: int = 0
    #: Blank lines above it.
    gap: int = 1
    indent: int = 0
    #: A further line of the stanza or speech above.
    continues: bool = False
    #: Bold, centred or on a new page.
    prominent: bool = False
    file: str = ""
    #: The number and the masked text of each source line, if the source has lines.
    lines: Sequence[tuple[int, str]] = ()


class Marks:
    """Where a block's visible characters stand, in its text and in its source."""

    def __init__(self, block: Block) -> None:
        self._block = block
        sources = [line for _, line in block.lines]
        self._line_starts = list(accumulate(map(len, sources), initial=0))
        self._in_text, self._in_source = (
            array("L", map(re.Match.start, _INK.finditer(text if sources else "")))
            for text in (block.text, "".join(sources))
        )

    def position(self, offset: int) -> Position | None:
        """Reading changes only white space and masks, so the nth mark is the source's nth."""
        nth = bisect_left(self._in_text, offset)
        if nth >= len(self._in_source):
            return None
        at = self._in_source[nth]
        line = bisect_right(self._line_starts, at) - 1
        return Position(
            self._block.file, self._block.lines[line][0], at - self._line_starts[line] + 1
        )


@frozen
class Document:
    blocks: Sequence[Block]
    title: str = ""


def masked(text: str) -> str:
    """Composed text with plain line ends and spaces, and with invisible characters hidden."""
    text = unicodedata.normalize("NFC", text)
    for old, new in (("\r\r\n", "\n"), ("\r\n", "\n"), ("\r", "\n"), ("\xa0", " ")):
        text = text.replace(old, new)
    text = _COLOUR_CODE.sub(lambda code: HIDDEN * len(code[0]), text)
    text = _INVISIBLE.sub(HIDDEN, text)
    return text.replace("\u2028", LINE_BREAK).replace("\u2029", PARAGRAPH_BREAK)


def visible(text: str) -> str:
    """Masked text as a reader sees it."""
    text = text.replace(HIDDEN, "")
    if PARAGRAPH_BREAK in text or LINE_BREAK in text:
        text = _BREAKS.sub(lambda run: "\n\n" if PARAGRAPH_BREAK in run[0] else "\n", text)
    return text.strip()


def width(text: str) -> int:
    """In columns, of which a Chinese character takes two."""
    return len(text) if text.isascii() else 2 * len(text) - len(_WIDE_RUN.sub("", text))


def is_wide(character: str) -> bool:
    return _WIDE_RUN.match(character) is not None


def ends_sentence(text: str) -> bool:
    return text.rstrip(_CLOSERS).endswith(_STOPS)


def has_words(text: str) -> bool:
    return any(map(str.isalnum, text))
