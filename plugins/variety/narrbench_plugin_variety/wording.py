"""A story's words as they are compared: folded, and with the names masked."""

import re
from collections.abc import Sequence
from functools import cached_property, lru_cache
from itertools import islice

from attrs import frozen

from narrbench_core import UNSPACED, Context, InputError, LanguageModule, Note, Span
from narrbench_plugin_story import Story, StoryCase, fault_at

#: It stands for every name and pronoun, since a copy for another child changes both.
MASK = "_"
_UNIT = re.compile(rf"[{UNSPACED}]|[^\W{UNSPACED}]+")
_ASCII_UNIT = re.compile(r"\w+", re.ASCII)
_UNSPACED = re.compile(f"[{UNSPACED}]")
#: It fills the rest of a masked name's place, and is in no word, so that spans stay true.
_FILLER = "\0"
#: A word of Chinese has about this many characters.
_CHARACTERS_A_WORD = 1.5


@frozen(eq=False)
class Conventions:
    """What the check knows of one language. The README describes the files."""

    language: LanguageModule
    invented_names: Sequence[re.Pattern[str]]
    not_names: frozenset[str]
    pronouns: frozenset[str]
    stock_phrases: re.Pattern[str]


def load_conventions(context: Context, code: str) -> Conventions:
    def lines(name: str) -> tuple[str, ...]:
        return context.word_list(__name__, code, f"{name}.txt")

    language = context.language(code)
    try:
        return Conventions(
            language,
            [re.compile(line) for line in lines("names")],
            frozenset(language.fold(" ".join(lines("not-names"))).split()),
            frozenset(language.fold(" ".join(lines("pronouns"))).split()),
            re.compile("|".join(lines("stock-phrases")) or "(?!)"),
        )
    except re.error as error:
        raise InputError(
            f"variety/{code}: mend the regular expression in names.txt or stock-phrases.txt: "
            f"{error}."
        ) from None


class Wording:
    """The scenes' text as units: words, or characters in a script without spaces."""

    def __init__(self, case: StoryCase, story: Story, conventions: Conventions) -> None:
        self.story, self._conventions = story, conventions
        self.text = story.text
        self.folded = conventions.language.fold(self.text)
        cast = _forms(tuple(map(conventions.language.fold, case.cast)))
        #: Where the story first has each name that its case did not give.
        self.invented = self._invented_names(cast)
        names = {*cast, *self.invented}
        self._masked = self.folded
        # A name of several units becomes one.
        long_names = (name for name in names if name[1:] and not _UNIT.fullmatch(name))
        for name in sorted(long_names, key=lambda name: (-len(name), name)):
            mask = "〇" if _UNSPACED.match(name) else MASK
            self._masked = self._masked.replace(name, mask.ljust(len(name), _FILLER))
        self._unit = _ASCII_UNIT if self._masked.isascii() else _UNIT
        masks = dict.fromkeys([*names, *conventions.pronouns, "〇"], MASK)
        written = self._unit.findall(self._masked)
        self.units: list[str] = list(map(masks.get, written, written))

    def _invented_names(self, cast: frozenset[str]) -> dict[str, Span]:
        found: dict[str, Span] = {}
        for pattern in self._conventions.invented_names:
            for match in pattern.finditer(self.text):
                start, end = match.span(match.lastindex or 0)
                name = self.folded[start:end]
                # "Moon" is no name in a story that also has a moon.
                is_word = name != self.text[start:end].upper() and f" {name}" in self.text
                if not (is_word or name in cast or name in self._conventions.not_names):
                    found.setdefault(name, (start, end))
        return found

    def size(self, words: int) -> int:
        """How many units make about this many words."""
        return round(words * self._units_a_word)

    @cached_property
    def _units_a_word(self) -> float:
        sample = self.units[:40]
        unspaced = len(_UNSPACED.findall("".join(sample)))
        return _CHARACTERS_A_WORD if 2 * unspaced > len(sample) else 1

    def runs(self, words: int) -> list[tuple[str, ...]]:
        """Every run of about this many words, by the index of its first unit."""
        return list(zip(*(self.units[n:] for n in range(self.size(words))), strict=False))

    def span(self, first: int, count: int) -> Span:
        found = list(islice(self._unit.finditer(self._masked), first, first + count))
        end = found[-1].end()
        return found[0].start(), len(self._masked) - len(self._masked[end:].lstrip(_FILLER))

    def note(self, kind: str, span: Span, message: str, label: str) -> Note:
        at = fault_at(self.story, span, message, label)
        return Note(kind, message, at.quote, at.part, at.start, at.end, label)


@lru_cache(1 << 10)
def _forms(names: tuple[str, ...]) -> frozenset[str]:
    """A name, each word of it, and a three-character name without its surname."""
    pieces = [piece for name in names for piece in re.findall(r"\w+", name)]
    return frozenset(
        [*names, *pieces, *(p[1:] for p in pieces if len(p) == 3 and _UNSPACED.match(p))]
    )


def longest_stretch(flags: Sequence[bool]) -> tuple[int, int]:
    """The start and the length of the first longest run of true flags."""
    marks = bytes(flags)
    longest = max(marks.split(b"\0"), key=len)
    return marks.find(longest), len(longest)
