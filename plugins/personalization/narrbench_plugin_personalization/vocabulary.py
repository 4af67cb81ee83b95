"""The word lists that tell a name from a word, and a friend from a mistake."""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

from attrs import fields, frozen

from narrbench_core import InputError, LanguageModule, choices, read_text
from narrbench_plugin_story import plain_text

Words = frozenset[str]


@frozen(eq=False, slots=False)
class Vocabulary:
    """Each field is a [section] of `names.txt`, with - for _. The README describes them."""

    given_names: Words = frozenset()
    pet_names: Words = frozenset()
    slot_words: Words = frozenset()
    unfilled: Words = frozenset()
    introductions: Words = frozenset()
    namings: Words = frozenset()
    relatives: Words = frozenset()
    roles: Words = frozenset()
    pets: Words = frozenset()
    determiners: Words = frozenset()
    possessives: Words = frozenset()
    place_words: Words = frozenset()
    copulas: Words = frozenset()
    subjects: Words = frozenset()
    stand_ins: Words = frozenset()
    endings: Words = frozenset()
    surnames: Words = frozenset()
    name_characters: Words = frozenset()
    name_prefixes: Words = frozenset()
    particles: Words = frozenset()
    traits: Words = frozenset()
    indefinites: Words = frozenset()
    people: Words = frozenset()
    form_cues: Words = frozenset()

    @property
    def nouns_too(self) -> bool:
        """Whether every noun has a capital, so that a capital is no sign of a name."""
        return "capitalised-nouns" in self.traits

    @cached_property
    def newcomer(self) -> re.Pattern[str]:
        """Somebody who has no name yet, such as "a new girl"."""
        articles, people = (
            "|".join(map(re.escape, sorted(words))) or "(?!)"
            for words in (self.indefinites, self.people)
        )
        return re.compile(rf"(?<![a-z])(?:{articles})(?![a-z])[\w ]{{0,14}}?(?:{people})(?![a-z])")

    @cached_property
    def other_words(self) -> Words:
        """Words that often have a capital without being anybody's name."""
        return self.roles | self.pets | self.slot_words


def read_vocabulary(files: Sequence[Path], language: LanguageModule) -> Vocabulary:
    known = {section.name.replace("_", "-"): section.name for section in fields(Vocabulary)}
    sections: dict[str, set[str]] = defaultdict(set)
    for path in files:
        name = "given-names"
        for number, line in enumerate(map(str.strip, read_text(path).splitlines()), 1):
            if line.startswith("["):
                name = line.strip("[]").lower()
                if name not in known:
                    problem = f"there is no section {line}. {choices(name, known)}"
                    raise InputError(f"{path}, line {number}: {problem}")
            elif not line.startswith("#"):
                words = language.fold(plain_text(line).text).split()
                sections[known[name]].update(word.replace("_", " ") for word in words)
    return Vocabulary(**{name: frozenset(words) for name, words in sections.items()})
