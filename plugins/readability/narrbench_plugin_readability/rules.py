"""What this check knows of a language, from its data files."""

from collections.abc import Mapping
from functools import cache
from pathlib import Path

from attrs import frozen

from narrbench_core import Context, language_code
from narrbench_plugin_readability.difficulty import Scale

_PACKAGE = "narrbench_plugin_readability"
#: The languages that are recognised even when their pack is not installed.
_SHIPPED = tuple(
    sorted(file.parent.name for file in Path(__file__).parent.glob("data/*/common.txt"))
)

Words = frozenset[str]


@frozen
class Rules:
    code: str
    scale: Scale
    #: Each language's commonest words, by which a sentence is recognised as its own.
    common: Mapping[str, Words]
    #: Words that need a word after them, such as "the".
    leaders: Words
    #: Words that cannot be that word, such as "of".
    non_followers: Words
    #: Words that need a word before them, so that no clause starts with one.
    trailers: Words


def load_rules(context: Context, language: str) -> Rules:
    def listed(code: str, name: str) -> Words:
        return _as_set(context.word_list(_PACKAGE, code, name))

    code = language_code(language)
    return Rules(
        code,
        context.settings(Scale, _PACKAGE, code, "scale.toml"),
        {other: listed(other, "common.txt") for other in (code, *_SHIPPED)},
        listed(code, "leaders.txt"),
        listed(code, "non-followers.txt"),
        listed(code, "trailers.txt"),
    )


@cache
def _as_set(lines: tuple[str, ...]) -> Words:
    return frozenset(word for line in lines for word in line.lower().split())
