"""How books mark their parts, gathered from every language's `headings.toml`."""

import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, TypeVar

from attrs import field, frozen

from narrbench_core import Context, InputError, merge_settings, read_toml

T = TypeVar("T")
PACKAGE = "narrbench_plugin_manuscript"
_OWN = Path(__file__).with_name("data")


@frozen
class Conventions:
    """The keys of `headings.toml`. All but `numbers` are lists of regular expressions."""

    #: A heading's label, with `{n}` in place of the number.
    part: tuple[str, ...] = ()
    chapter: tuple[str, ...] = ()
    scene: tuple[str, ...] = ()
    #: Unnumbered headings, by where they stand in a book.
    opening: tuple[str, ...] = ()
    middle: tuple[str, ...] = ()
    closing: tuple[str, ...] = ()
    contents: tuple[str, ...] = ()
    #: Headings of pages that are not counted among the chapters.
    uncounted: tuple[str, ...] = ()
    #: Found in the lines of a title page that only look like prose.
    imprint: tuple[str, ...] = ()
    #: How a dedication begins.
    dedication: tuple[str, ...] = ()
    #: Words that join number words, as in "hundred and one".
    joiners: tuple[str, ...] = ()
    numbers: Mapping[str, int] = field(factory=dict)


def known_languages(context: Context) -> list[str]:
    """More than those with a pack: a book in another language must be named, and not misread."""
    own = (path.name for path in _OWN.iterdir() if path.is_dir())
    return sorted({*own, *context.languages()})


def read_conventions(context: Context) -> Conventions:
    """Of all languages at once, since a Chinese book may well say "Chapter 1"."""
    paths = [
        path
        for language in known_languages(context)
        for path in context.data_files(PACKAGE, language, "headings.toml")
    ]
    return merged(Conventions, paths)


def merged(record: type[T], paths: Sequence[Path]) -> T:
    """One record from TOML files whose lists and tables add up."""
    settings = merge_settings(record, paths)
    # Compiling our own patterns, which the tests hold, would slow every start.
    for path in (path for path in paths if not path.is_relative_to(_OWN)):
        try:
            for pattern in _patterns(read_toml(path)):
                re.compile(pattern)
        except re.error as error:
            raise InputError(f"{path}: {error}. Mend the file there.") from None
    return settings


def _patterns(data: Mapping[str, Any]) -> Iterator[str]:
    return (item for value in data.values() if isinstance(value, list) for item in value)


def any_of(patterns: Sequence[str]) -> str:
    return "(?:" + ("|".join(patterns) or "(?!)") + ")"
