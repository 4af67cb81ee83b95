"""How one language punctuates, as its pack's `conventions.toml` states it."""

from __future__ import annotations

from functools import cache
from importlib.resources import files
from typing import Any

import tomli
from attrs import field, frozen

from narrbench_plugin_alphabetic.numbers import NumberNames


def _words(listed: str) -> frozenset[str]:
    return frozenset(listed.split())


def _number_names(table: dict[str, Any] | None) -> NumberNames | None:
    return None if table is None else NumberNames(**table)


@frozen(eq=False)
class Conventions:
    """Word lists are given as one string, with white space between the words."""

    #: Each opening quotation mark, and the marks that can close it.
    quotes: dict[str, str]
    #: The dashes that open speech at the start of a paragraph.
    dashes: str = "—―"
    #: Abbreviations that never end a sentence (Dr). A capital letter must match.
    titles: frozenset[str] = field(default="", converter=_words)
    #: Abbreviations that end a sentence only before one of `starters` (etc). In lower case.
    abbreviations: frozenset[str] = field(default="", converter=_words)
    #: Ordinary words that are abbreviations before a number (No. 5). In lower case.
    before_numbers: frozenset[str] = field(default="", converter=_words)
    #: Words that, with a capital, are a new sentence and not a name. In lower case.
    starters: frozenset[str] = field(default="", converter=_words)
    #: Verbs of a dialogue tag that begins with the speaker's name ("Why?" Tom asked).
    speech_verbs: frozenset[str] = field(default="", converter=_words)
    #: Words that begin with an apostrophe, which opens no quotation ('tis).
    elisions: frozenset[str] = field(default="", converter=_words)
    #: Whether a full stop makes a number an ordinal (3. Mai).
    dotted_ordinals: bool = False
    #: A pattern for what is joined to a word without being part of its lemma ('s, l').
    clitics: str = "['’]s$"
    #: Without them, a number has one syllable.
    numbers: NumberNames | None = field(default=None, converter=_number_names)


@cache
def load_conventions(package: str) -> Conventions:
    """The `conventions.toml` of this import package."""
    return Conventions(**tomli.loads((files(package) / "conventions.toml").read_text("utf-8")))
