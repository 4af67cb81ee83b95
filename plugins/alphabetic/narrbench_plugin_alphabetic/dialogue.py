"""Quoted speech: between quotation marks, or after a dash that opens a paragraph."""

from __future__ import annotations

import re
from functools import cache
from itertools import islice

from narrbench_core import Span
from narrbench_plugin_alphabetic.conventions import Conventions

_APOSTROPHES = "'’"
_WORD = re.compile(r"\w*")
_PARAGRAPH_END = re.compile(r"""[.!?…:"”»][^\S\n]*(?=\n)|\n(?=[^\S\n]*\n)""")
_NEXT_MARK = re.compile(r"\s*(\S)")
_ASIDE = re.compile(r"(?P<opens>(?<=\s)[—―–-](?=[^\W\d_]))|(?<=\S)[—―–-](?!\w)[.,;:]?")
#: A closing mark more paragraphs away than this belongs to something else.
_LONGEST_SPEECH = 6
#: How far back to look for the line before; a bound keeps the work linear.
_DEEPEST_INDENT = 40


def dialogue(text: str, conventions: Conventions) -> list[Span]:
    spans: list[Span] = []
    opening = _opening(conventions)
    # Where a search found nothing to close a mark, the next one like it need not look again.
    unclosed_until: dict[str, int] = {}
    position = 0
    while found := opening.search(text, position):
        start, position = found.span()
        mark = found[0]
        if mark in conventions.dashes:
            if _starts_paragraph(text, start):
                position = _paragraph_end(text, start, len(text))
                spans += _without_asides(text, start, position)
        elif start >= unclosed_until.get(mark, 0) and not _elides(text, found, conventions):
            end, is_speech = _quotation(text, start, conventions.quotes[mark])
            if is_speech:
                spans.append(_trimmed(text, start, end))
                position = end
            else:
                unclosed_until[mark] = end
    return spans


@cache
def _opening(conventions: Conventions) -> re.Pattern[str]:
    marks = re.escape("".join(conventions.quotes) + conventions.dashes)
    # Only a guillemet or a dash may stand apart from the speech that it opens.
    return re.compile(rf"""[{marks}](?<![^\W_].)(?<![.!?]["'])(?:(?=\S)|(?<!["']))""")


@cache
def _stops(mark: str, closers: str) -> re.Pattern[str]:
    """Whatever may end a quotation: a mark that is not inside a word, or a blank line."""
    marks = re.escape(mark + closers)
    inside_word = r"(?<=[^\W_][" + _APOSTROPHES + r"‘])[^\W_]"
    return re.compile(rf"[{marks}\n](?:(?<!\n)(?!{inside_word})|(?<=\n)[^\S\n]*\n)")


def _elides(text: str, opening: re.Match[str], conventions: Conventions) -> bool:
    found = _WORD.match(text, opening.end())
    word = found[0] if found else ""
    return opening[0] in "'‘" and (word.lower() in conventions.elisions or word[:2].isdigit())


def _quotation(text: str, start: int, closers: str) -> tuple[int, bool]:
    """Where the quotation that opens here ends, and whether it is one at all."""
    mark = text[start]
    single = closers[0] in _APOSTROPHES
    doubtful = 0
    end = len(text)
    for stop in _stops(mark, closers).finditer(text, start + 1):
        at = stop.start()
        if stop[0][0] == "\n" or _opens(text, at, mark, closers):
            end = at
            break
        if not single:
            return stop.end(), True
        if text[at - 1].isalnum():
            doubtful = doubtful or stop.end()  # the dogs' bowls, or the end of a 'word'
        elif not text[at - 1].isspace():
            return stop.end(), True
    if doubtful:
        return doubtful, True
    following = _NEXT_MARK.match(text, end)
    goes_on = bool(
        following and following[1] == mark and _starts_paragraph(text, following.start(1))
    )
    if goes_on and text[start + 1 : start + 2].isupper():
        return end, True
    if single:
        return end, False
    return _late_close(text, end, mark, closers) or _paragraph_end(text, start, end), True


def _opens(text: str, at: int, mark: str, closers: str) -> bool:
    if text[at] != mark:
        return False
    return mark not in closers or (text[at - 1].isspace() and text[at + 1 : at + 2].isalnum())


def _late_close(text: str, position: int, mark: str, closers: str) -> int | None:
    """The end of a speech over several paragraphs that opens only once."""
    for stop in islice(_stops(mark, closers).finditer(text, position), _LONGEST_SPEECH):
        if stop[0][0] != "\n":
            at = stop.start()
            if text[at] != mark and _starts_paragraph(text, at):
                continue  # French repeats the closing mark to carry a speech on
            opens = text[at] == mark and (mark not in closers or text[at + 1 : at + 2].strip())
            return None if opens else stop.end()
    return None


def _starts_paragraph(text: str, at: int) -> bool:
    """Whether the dash at this offset opens a paragraph.

    A line of hard-wrapped text can begin with a dash, but rarely after a sentence's end.
    """
    before = text[max(at - _DEEPEST_INDENT, 0) : at]
    previous = before.rstrip()
    breaks = before.count("\n", len(previous))
    return not previous or breaks > 1 or (breaks == 1 and previous[-1] in ".!?…:\"”»'’")


def _paragraph_end(text: str, start: int, limit: int) -> int:
    """At a blank line, or at the end of a line that ends a sentence."""
    found = _PARAGRAPH_END.search(text, start, limit)
    return found.end() if found else limit


def _without_asides(text: str, start: int, end: int) -> list[Span]:
    """In dash dialogue, further dashes set the narrator's words apart: —Sí —dijo—. Voy."""
    spans = []
    speech: int | None = start
    for dash in _ASIDE.finditer(text, start + 1, end):
        if speech is not None and dash["opens"]:
            spans.append(_trimmed(text, speech, dash.start()))
            speech = None
        elif speech is None and not dash["opens"]:
            speech = dash.end()
    if speech is not None:
        spans.append(_trimmed(text, speech, end))
    return [(left, right) for left, right in spans if right - left > 1]


def _trimmed(text: str, start: int, end: int) -> Span:
    piece = text[start:end]
    return end - len(piece.lstrip()), start + len(piece.rstrip())
