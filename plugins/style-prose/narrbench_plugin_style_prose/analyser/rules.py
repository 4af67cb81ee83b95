"""One language's thresholds, patterns and word lists, read from its data files."""

import re
from collections.abc import Iterator, Mapping

from ahocorasick_rs import AhoCorasick
from attrs import field, frozen

from narrbench_core import (
    Context,
    InputError,
    Skip,
    merge_settings,
    read_toml,
    unknown_keys,
)

_PACKAGE = "narrbench_plugin_style_prose"
#: Searched for together, in one pass over a chapter.
PHRASE_LISTS = (
    "cliches",
    "literal-cliches",
    "emotions",
    "gestures",
    "glosses",
    "weak-glosses",
    "attitudes",
    "exposition",
    "sequence",
    "signposts",
)
#: Looked up once for each distinct word.
WORD_LISTS = ("modifiers", "not-modifiers", "crutch-words")
_NOTHING = re.compile(r"\A(?!)")
_CHOICE = re.compile(r"\(([^()]*)\)")


@frozen
class Lengths:
    """In characters. `data/en/rules.toml` gives the reason for each."""

    clipped_sentence: int
    plain_sentence: int
    long_sentence: int
    endless_sentence: int
    wall: int
    exposition: int
    clause: int


@frozen
class Settings:
    #: What stands between two words: a space, or nothing.
    joiner: str
    lengths: Lengths
    patterns: Mapping[str, str] = field(factory=dict)
    #: Patterns, by the message that each one gives.
    punctuation: Mapping[str, str] = field(factory=dict)
    #: `{name}` in a word list stands for each of these.
    placeholders: Mapping[str, str] = field(factory=dict)


class Rules:
    def __init__(self, context: Context, language: str) -> None:
        settings = _settings(context, language)
        self.fold = context.language(language).fold
        self.say = context.messages(_PACKAGE, language)
        self.joiner, self.lengths = settings.joiner, settings.lengths
        self._placeholders = settings.placeholders
        self._patterns = {name: re.compile(p) for name, p in settings.patterns.items() if p}
        self.punctuation = {say: re.compile(p) for say, p in settings.punctuation.items() if p}

        def entries(name: str) -> list[str]:
            lines = context.word_list(_PACKAGE, language, f"{name}.txt")
            return list(dict.fromkeys(entry for line in lines for entry in self._expand(line)))

        self.words = {name: frozenset(entries(name)) for name in WORD_LISTS}
        phrases = [(name, phrase) for name in PHRASE_LISTS for phrase in entries(name)]
        #: The list that each of the automaton's phrases came from.
        self.list_of = [name for name, _ in phrases]
        self.automaton = AhoCorasick([phrase for _, phrase in phrases])

    def pattern(self, name: str) -> re.Pattern[str]:
        """A pattern that a language leaves out matches nothing."""
        return self._patterns.get(name) or _NOTHING

    def modifiers_among(self, words: set[str]) -> set[str]:
        """Those of these folded words that are adjectives or adverbs."""
        shaped = set(filter(self.pattern("modifier").search, words))
        return (words & self.words["modifiers"]) | (shaped - self.words["not-modifiers"])

    def _expand(self, line: str) -> Iterator[str]:
        """Every phrase that a line with `(this|that)` and `{name}` stands for."""
        if "{" in line:
            for name, forms in self._placeholders.items():
                line = line.replace(f"{{{name}}}", f"({forms})")
        phrases = (self.joiner.join(choice.split()) for choice in _choices(self.fold(line)))
        return filter(None, phrases)


def _choices(line: str) -> Iterator[str]:
    if (group := _CHOICE.search(line)) is None:
        yield line
        return
    for choice in group[1].split("|"):
        yield from _choices(line[: group.start()] + choice + line[group.end() :])


def _settings(context: Context, language: str) -> Settings:
    files = context.data_files(_PACKAGE, language, "rules.toml")
    if not files:
        raise Skip(
            f"no style rules for {language!r}: add style-prose/{language}/rules.toml to [run] data"
        )
    settings = merge_settings(Settings, files)
    for path in files:
        data = read_toml(path)
        if unknown := unknown_keys(Settings, data):
            raise InputError(f"{path}: {unknown[0]}")
        for name, pattern in {**data.get("patterns", {}), **data.get("punctuation", {})}.items():
            try:
                re.compile(pattern)
            except re.error as error:
                raise InputError(
                    f"{path}: {name!r} is not a regular expression ({error}). Escape it."
                ) from None
    return settings
