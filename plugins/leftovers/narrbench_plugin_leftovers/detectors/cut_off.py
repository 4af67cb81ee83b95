"""A text that stops in the middle of a sentence."""

import re
import unicodedata
from collections.abc import Iterator, Sequence

from narrbench_core import Note
from narrbench_plugin_leftovers.part import Part
from narrbench_plugin_leftovers.rules import Rules

_STOPS = ".!?…。！？．｡‼⁉؟।~～—–"
#: German closes a quotation with the marks that open one in English and French.
_CLOSERS = "\"'”’“‘»«」』)）]】》>}"
_QUOTES = '"“«„「『'
_NO_PART_OF_THE_TEXT = " \t\r\n\u3000\xa0*_`#\u200b\u200d\ufe0f\ufeff"
#: Enough of the ending to find it by, in characters.
_QUOTED = 60
_LAST_SENTENCE = re.compile(rf"[^{_STOPS}\n]*\Z")
_EMOTICON = re.compile(r"(?:[:;]-?[)DP]|<3|\^_?\^|-{2,})\Z")


def cut_off(scenes: Sequence[Part], rules: Rules) -> Iterator[Note]:
    ends = [len(part.text.rstrip(_NO_PART_OF_THE_TEXT)) for part in scenes]
    closed = [_is_closed(part.text[:end]) for part, end in zip(scenes, ends, strict=True)]
    for index, (part, end) in enumerate(zip(scenes, ends, strict=True)):
        is_last = index == len(scenes) - 1
        if closed[index]:
            is_cut = is_last and _ends_inside_speech(part, end)
        elif is_last:
            # Some verse has no full stops, so only its last word can tell.
            uses_stops = 2 * sum(closed) >= len(scenes) - 1
            is_cut = _is_unfinished(part, end, rules) or (
                uses_stops and not _is_sign_off(part, end, rules)
            )
        else:
            # A sentence may run on over the page, after a comma or into a small letter.
            runs_on = not part.text[end - 1].isalnum() or scenes[index + 1].text[:1].islower()
            is_cut = not runs_on and _is_unfinished(part, end, rules)
        if is_cut:
            start = max(end - _QUOTED, 0)
            start = part.text.find(" ", start, end - 1) + 1 or start if start else 0
            yield part.fault("cut-off", (start, end))


def _is_closed(text: str) -> bool:
    if not text or text[-1] in _STOPS or _EMOTICON.search(text[-4:]):
        return True
    if text[-1] in _CLOSERS:
        opens_speech = text[-1] in _QUOTES and text[:-1].rstrip()[-1:] in ",:，："
        return not opens_speech
    return unicodedata.category(text[-1]) in ("So", "Sk", "Cn")  # An emoji, or a new one.


def _ends_inside_speech(part: Part, end: int) -> bool:
    if not part.dialogue:
        return False
    start, stop = part.dialogue[-1]
    speech = part.text[start:end]
    return stop >= end and speech[:1] in _QUOTES and not any(c in _CLOSERS for c in speech[1:])


def _is_unfinished(part: Part, end: int, rules: Rules) -> bool:
    return bool(rules.cues["unfinished"].search(part.folded, max(end - _QUOTED, 0), end))


def _is_sign_off(part: Part, end: int, rules: Rules) -> bool:
    """ "The End", the name under a letter, or the words on a sign."""
    if rules.cues["ending"].search(part.folded, max(end - 2 * _QUOTED, 0), end):
        return True
    found = _LAST_SENTENCE.search(part.text, max(end - _QUOTED, 0), end)
    last = found[0].strip(_CLOSERS + " ") if found else ""
    before = part.text[: found.start() if found else 0]
    is_own_line = before.endswith("\n") and before.rstrip()[-1:] in ",:，："
    is_signed = before.endswith(("—", "–")) and before.rstrip("—– ")[-1:] in f"\n{_STOPS}{_CLOSERS}"
    return (is_own_line and last.istitle()) or is_signed or (last.isupper() and len(last) > 2)
