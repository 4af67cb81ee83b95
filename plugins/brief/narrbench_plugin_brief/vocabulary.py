"""What the check knows of one language, from `words.toml`. The README describes the keys."""

import re
from collections.abc import Iterable, Mapping
from functools import cached_property, lru_cache

from attrs import field, frozen

from narrbench_core import UNSPACED, Context, InputError, merge_settings

_UNSPACED = re.compile(f"[{UNSPACED}]")
_FILE = "words.toml"


@frozen
class Pronouns:
    """Regular expressions for one set of pronouns, and the words for those who take it."""

    subject: str
    possessive: str
    reflexive: str
    #: Any use that the three above do not match.
    object: str
    #: What a child who takes them may be called, such as "boy".
    child: str = ""
    #: Others who always take them, such as "dad".
    people: str = ""
    #: They may also stand for a group, and so are never wrong.
    plural: bool = False


@frozen
class Species:
    names: str
    #: What no other pet does, such as "barked".
    sounds: str = ""


@frozen(eq=False, slots=False)
class Vocabulary:
    #: By set of pronouns, the ways in which a case may ask for it.
    asked: Mapping[str, str] = field(factory=dict)
    pronouns: Mapping[str, Pronouns] = field(factory=dict)
    species: Mapping[str, Species] = field(factory=dict)
    #: Lists of words, and regular expressions, by their job.
    words: Mapping[str, str] = field(factory=dict)
    patterns: Mapping[str, str] = field(factory=dict)
    #: Each holds words for one thing, so that avoiding one avoids all.
    families: tuple[str, ...] = ()
    #: Sentences that `narrbench audit` adds to a good story.
    spoilers: Mapping[str, str] = field(factory=dict)

    def listed(self, job: str) -> frozenset[str]:
        return self._listed.get(job, frozenset())

    def pattern(self, job: str) -> re.Pattern[str]:
        return compiled(self.patterns.get(job, "(?!)"))

    @cached_property
    def species_of(self) -> dict[str, str]:
        return {name: key for key, each in self.species.items() for name in entries(each.names)}

    @cached_property
    def animals(self) -> re.Pattern[str]:
        return compiled(any_word(self.species_of))

    @cached_property
    def _listed(self) -> dict[str, frozenset[str]]:
        return {job: frozenset(entries(words)) for job, words in self.words.items()}


def load_vocabulary(context: Context, language: str) -> Vocabulary:
    folders = ("any", language)
    files = [path for folder in folders for path in context.data_files(__name__, folder, _FILE)]
    return merge_settings(Vocabulary, files)


def entries(words: str) -> list[str]:
    return [word.replace("_", " ") for word in words.split()]


def is_unspaced(text: str) -> bool:
    return bool(_UNSPACED.search(text))


def any_word(words: Iterable[str]) -> str:
    """A pattern for the longest of these that stands as a word."""
    ordered = sorted(words, key=lambda word: (-len(word), word))
    either = "|".join(map(re.escape, ordered)) or "(?!)"
    return (
        f"(?:{either})"
        if all(map(is_unspaced, ordered))
        else rf"(?<![a-zß-ÿ])(?:{either})(?![a-zß-ÿ])"
    )


@lru_cache(256)
def compiled(pattern: str) -> re.Pattern[str]:
    try:
        return re.compile(pattern, re.MULTILINE)
    except re.error as error:
        problem = f"mend the regular expression {pattern[:60]!r}: {error.msg}."
        raise InputError(f"brief/*/{_FILE}: {problem}") from None
