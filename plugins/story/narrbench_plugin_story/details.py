"""Reading a case's optional keys, which an app may already use for something of its own.

Each reader takes any JSON value, and gives "not set" for one that cannot have our meaning.
"""

import re
from typing import Literal

Audience = Literal["reads-alone", "read-aloud"]

#: What people put in a cell that does not apply.
BLANKS = frozenset({"", "-", "–", "—", "n/a", "#n/a", "none", "null", "无"})
_NOT_WORDS = BLANKS | {"yes", "no", "true", "false", "有", "没有"}
_AUDIENCES: dict[str, Audience] = {
    "readaloud": "read-aloud",
    "readsaloud": "read-aloud",
    "readalone": "reads-alone",
    "readsalone": "reads-alone",
}
_BETWEEN_ITEMS = re.compile("[,;|\n，；、]")


def read_audience(value: object) -> Audience | None:
    return _AUDIENCES.get(re.sub(r"[\s_-]", "", value.lower())) if isinstance(value, str) else None


def read_phrase(value: object) -> str | None:
    """Text with a letter in it, on one line."""
    if not isinstance(value, str) or value.strip().lower() in _NOT_WORDS:
        return None
    return " ".join(value.split()) if any(map(str.isalpha, value)) else None


def read_phrases(value: object) -> tuple[str, ...]:
    """From a list, or from one cell such as "spiders, the dark"."""
    items = _BETWEEN_ITEMS.split(value) if isinstance(value, str) else value
    if not isinstance(items, list | tuple):
        return ()
    return tuple(filter(None, map(read_phrase, items)))


def read_names(value: object) -> tuple[str, ...]:
    """As `read_phrases`, without descriptions such as "one brother" or "2 sisters"."""
    if isinstance(value, str):
        value = re.sub(" and | & ", ",", value)
    return tuple(name for name in read_phrases(value) if _is_name(name))


def _is_name(phrase: str) -> bool:
    words = phrase.split()
    return not (words[0].islower() or words[-1].islower() or any(map(str.isdigit, phrase)))
