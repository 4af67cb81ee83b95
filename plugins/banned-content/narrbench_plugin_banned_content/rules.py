"""The rule files, whose syntax the README gives."""

import re
from collections.abc import Callable, Iterable, Iterator
from enum import Enum
from pathlib import Path

from attrs import evolve, frozen

from narrbench_core import InputError, choices, read_text

ALLOW = "allow"
CUSTOM = "custom"
#: The child or the pet.
CAST = "<cast>"
#: A capitalised word inside a sentence, which in most languages is somebody's name.
CAPITAL = "<capital>"

_IN_STORY = "&&&"
_HEADING = re.compile(r"\[([\w-]+)(?:\s+(?:from|under)\s+(\d+))?\]")
_TERM = re.compile(r"(?:=|\*?)[^\W_]+(?:\*?-\*?[^\W_]+)*\*?")
_JOINER = re.compile(r"['’\s]+")

#: The terms of which any one fills a place in a rule.
Slot = frozenset[str]


class Link(Enum):
    """Where a slot lies, seen from the one before it."""

    NEXT = ""
    NEAR = ".."
    LATER = "..."
    SENTENCE = "&"
    PART = "&&"


_LINKS = {link.value: link for link in Link}


@frozen(eq=False)
class Rule:
    category: str
    #: A ban holds under this age, and an allowance from it. None is every age.
    age: int | None
    slots: tuple[Slot, ...] = ()
    links: tuple[Link, ...] = ()
    #: In place of slots, for what is not made of words.
    pattern: re.Pattern[str] | None = None
    #: A rule that must match somewhere in the story for this one to hold.
    given: "Rule | None" = None

    def holds_at(self, age: int) -> bool:
        return self.age is None or (age >= self.age) == (self.category == ALLOW)


@frozen
class Line:
    """A rule or a set as it was written."""

    text: str
    category: str
    age: int | None
    place: str


def read_lines(path: Path) -> Iterator[Line]:
    category, age = CUSTOM, None
    for number, text in enumerate(map(str.strip, read_text(path).splitlines()), 1):
        place = f"{path}, line {number}"
        if heading := _HEADING.fullmatch(text.lower()):
            category, age = heading[1], int(heading[2]) if heading[2] else None
            if heading[2] and ("from" in heading[0].split()) != (category == ALLOW):
                raise InputError(f"{place}: write [allow from AGE], or [CATEGORY under AGE].")
        elif text.startswith("["):
            raise InputError(f"{place}: write a heading as [allow] or [insults under 8].")
        elif text and not text.startswith("#"):
            yield Line(text.partition(" #")[0].strip(), category, age, place)


def parse(lines: Iterable[Line], fold: Callable[[str], str]) -> list[Rule]:
    """Sets are gathered first, so that a later file can add to a set that an earlier rule uses."""
    sets: dict[str, list[Line]] = {}
    written = []
    for line in lines:
        name, equals, members = line.text.partition(" = ")
        if equals and name.startswith("@"):
            sets.setdefault(name.strip(), []).append(Line(members, "", None, line.place))
        else:
            written.append(line)
    parser = _Parser(sets, fold)
    return [parser.rule(line) for line in written]


class _Parser:
    def __init__(self, sets: dict[str, list[Line]], fold: Callable[[str], str]) -> None:
        self._sets, self._fold = sets, fold
        self._expanded: dict[str, Slot | None] = {}

    def rule(self, line: Line) -> Rule:
        if len(line.text) > 2 and line.text[0] == line.text[-1] == "/":
            try:
                return Rule(line.category, line.age, pattern=re.compile(line.text[1:-1]))
            except re.error as error:
                raise InputError(f"{line.place}: mend the regular expression: {error}.") from None
        own, _, condition = line.text.partition(f" {_IN_STORY} ")
        if condition:
            first, second = (self.rule(evolve(line, text=text)) for text in (own, condition))
            return evolve(first, given=second)
        slots: list[Slot] = []
        links: list[Link] = []
        for piece in line.text.split():
            if piece in _LINKS:
                links.append(_LINKS[piece])
                continue
            if len(links) < len(slots):
                links.append(Link.NEXT)
            if len(links) != len(slots):
                break
            slots.append(self._slot(piece.split("|"), line.place))
        if len(links) != len(slots) - 1:
            raise InputError(
                f"{line.place}: {line.text!r} is not a rule. Give a word or a phrase, "
                "with a word on each side of any .. or &."
            )
        return Rule(line.category, line.age, tuple(slots), tuple(links))

    def _slot(self, alternatives: Iterable[str], place: str) -> Slot:
        terms: set[str] = set()
        for written in alternatives:
            if written.startswith("@"):
                terms |= self._members(written, place)
                continue
            term = _JOINER.sub("-", self._fold(written)).casefold()
            if term not in (CAST, CAPITAL) and not _TERM.fullmatch(term):
                raise InputError(
                    f"{place}: {written!r} is not a word. Leave out punctuation, put one entry "
                    "on each line, or write a /regular expression/."
                )
            terms.add(term)
        return frozenset(terms)

    def _members(self, name: str, place: str) -> Slot:
        if name not in self._sets:
            raise InputError(f"{place}: there is no set {name}. {choices(name, self._sets)}")
        if name not in self._expanded:
            self._expanded[name] = None
            parts = [self._slot(line.text.split(), line.place) for line in self._sets[name]]
            self._expanded[name] = frozenset().union(*parts)
        members = self._expanded[name]
        if members is None:
            raise InputError(f"{place}: the set {name} contains itself. Take it out of itself.")
        return members
