"""Markup, escapes and wrongly decoded text, which are faults even inside quoted speech."""

import re
from collections.abc import Iterator

from narrbench_core import Note, Span
from narrbench_plugin_leftovers.part import Part
from narrbench_plugin_leftovers.rules import Rules

#: Characters shown on each side of a mark that says little by itself.
_CONTEXT = 12
_BEFORE = re.compile(r"\S*\Z")
_AFTER = re.compile(r"\S*")
#: Text that was read as Latin-1 or Windows-1252 always has one of these.
_LATIN = re.compile("[\x80-\xff]")
#: Four Chinese characters or marks in UTF-8. Sound text in GBK does not form so many by chance.
_UTF8_IN_GBK = re.compile(rb"(?:[\xe3-\xe9\xef][\x80-\xbf]{2}){4,}")


def residue(part: Part, rules: Rules) -> Iterator[Note]:
    for found in rules.residue.finditer(part.text):
        yield part.fault(str(found.lastgroup), _with_word(part.text, found.span()))
    if not part.text.isascii() and (span := _read_as_latin(part.text) or _read_as_gbk(part.text)):
        yield part.fault("mojibake", _with_word(part.text, span))


def _read_as_latin(text: str) -> Span | None:
    if not _LATIN.search(text):
        return None
    from ftfy.badness import BADNESS_RE

    found = BADNESS_RE.search(text)
    return found.span() if found else None


def _read_as_gbk(text: str) -> Span | None:
    # Windows reads the byte 0x80 as a euro sign.
    encoded = b"\x80".join(piece.encode("gbk", "replace") for piece in text.split("€"))
    found = _UTF8_IN_GBK.search(encoded)
    if not found:
        return None
    start = min(len(encoded[: found.start()].decode("gbk", "ignore")), len(text) - 1)
    return start, min(start + len(found[0]) // 2, len(text))


def _with_word(text: str, span: Span) -> Span:
    before = _BEFORE.search(text, max(span[0] - _CONTEXT, 0), span[0])
    after = _AFTER.match(text, span[1], span[1] + _CONTEXT)
    return before.start() if before else span[0], after.end() if after else span[1]
