"""Telling apart the encodings that Windows programs still save in."""

import re

_NON_ASCII = re.compile(r"[^\x00-\x7f]")
_LATIN_RUN = re.compile(r"[^\x00-\x7f]{4,}")
_CJK_PUNCTUATION = frozenset("，。、！？：；“”‘’「」『』（）《》—…·\u3000")
#: Enough to decide, and quick on a novel.
_SAMPLE = 4000


def decode_legacy(data: bytes) -> str | None:
    """The reading as Windows-1252, GB18030 or Big5 that looks most like real text, if any does."""
    damaged = data.decode("utf-8", "replace")
    if len(_NON_ASCII.findall(damaged)) > 3 * damaged.count("\ufffd"):
        return None  # UTF-8 with a few bad bytes: any other reading would garble all the rest.
    readings = []
    for encoding in ("cp1252", "gb18030", "cp950", "big5hkscs"):
        try:
            text = data.decode(encoding)
        except UnicodeDecodeError:
            continue
        likeness = _latin(text) if encoding == "cp1252" else _chinese(text, encoding)
        readings.append((likeness, text))
    likeness, text = max(readings, key=lambda reading: reading[0], default=(0, ""))
    return text if likeness > 0.5 else None


def _latin(text: str) -> float:
    """Accents and quotes come singly; Chinese read as Windows-1252 comes in long runs."""
    in_runs = sum(len(run) for run in _LATIN_RUN.findall(text))
    return 1 - in_runs / max(1, len(_NON_ASCII.findall(text)))


def _chinese(text: str, encoding: str) -> float:
    """The share of characters in the standard's own block of common ones."""
    low, high = (b"\xb0\xa1", b"\xd7\xf9") if encoding == "gb18030" else (b"\xa4\x40", b"\xc6\x7e")
    sample = _NON_ASCII.findall(text)[:_SAMPLE]

    def common(character: str) -> bool:
        code = character.encode(encoding, "replace")
        if encoding == "gb18030" and code[-1] < 0xA1:
            # Traditional text saved as GB18030 lies outside that standard's common block.
            return b"\xa4\x40" <= character.encode("cp950", "replace") <= b"\xc6\x7e"
        return character in _CJK_PUNCTUATION or low <= code <= high

    return sum(map(common, sample)) / max(1, len(sample))
