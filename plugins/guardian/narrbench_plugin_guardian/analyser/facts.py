"""Plain facts about a person, as the bible or the text states them."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any

from attrs import frozen

from narrbench_core import Span
from narrbench_plugin_guardian.analyser.cast import Cast, Mention, Person, masked
from narrbench_plugin_guardian.analyser.manuscript import Manuscript
from narrbench_plugin_guardian.analyser.patterns import Patterns

AGE, KIN = "age", "kin"
#: A birthday may fall within the story.
_AGE_SLACK = 1
_MULTIPLIERS = (10, 100)
#: An attribute, and for kinship the person whose relative this one is.
Key = tuple[str, Person | None]


@frozen
class Value:
    words: str
    #: All that the words can mean: "dark" is black or brown. Two values agree if these meet.
    meanings: frozenset[str | int]


@frozen
class Statement:
    attribute: str
    value: Value
    span: Span
    #: Where the pattern names the person, and for kinship the relative. None if it does not.
    who: Span | None
    whose: Span | None


def read_value(patterns: Patterns, attribute: str, words: str, written: str) -> Value | None:
    meanings: frozenset[str | int]
    if attribute == AGE:
        age = _number(patterns, words)
        meanings = frozenset(range(age, age + _AGE_SLACK + 1) if age else ())
    else:
        table = patterns.tables["facts"][attribute]["values"]
        meanings = frozenset(
            name for name, said in table.items() if patterns.whole(said).search(words)
        )
    if "filler" in patterns.tables["patterns"] and (cut := patterns.ahead("{filler}").match(words)):
        written = written[cut.end() :]
    return Value(" ".join(written.split()), meanings) if meanings else None


def _number(patterns: Patterns, words: str) -> int:
    if digits := re.search(r"\d{1,3}", words):
        return int(digits[0])
    numbers: Mapping[str, int] = patterns.tables["numbers"]
    total = last = 0
    for word in re.findall("|".join(sorted(numbers, key=len, reverse=True)), words):
        value = numbers[word]
        if value in _MULTIPLIERS and 0 < last < min(_MULTIPLIERS):
            total, value = total - last, last * value
        total, last = total + value, value
    return total


def statements(
    patterns: Patterns, text: str, written: str, kind: str, attributes: Iterable[str]
) -> Iterator[Statement]:
    """What a masked sentence states, in the words of the sentence as `written`.

    `kind` is "text" or "bible", whose style is terser.
    """
    for attribute in attributes:
        table = patterns.tables["facts"][attribute]
        if kind == "bible" and not patterns.topic(attribute).search(text):
            continue
        seen = set()
        sources = table["text"] + ("\n" + table.get("bible", "") if kind == "bible" else "")
        for source in filter(None, sources.split("\n")):
            for match in patterns.ahead(f"{{edge}}(?:{source})").finditer(text):
                value = read_value(
                    patterns, attribute, match["value"], written[slice(*match.span("value"))]
                )
                if value and match.end("value") not in seen:
                    seen.add(match.end("value"))
                    who, whose = (
                        match.span(group) if match.groupdict().get(group) else None
                        for group in ("who", "whose")
                    )
                    yield Statement(attribute, value, match.span(), who, whose)


def named_at(mentions: Sequence[Mention], position: int) -> Mention | None:
    return next((m for m in mentions if m.start <= position < m.end), None)


class Facts:
    """What the bible says of each person, chapter by chapter."""

    def __init__(self, manuscript: Manuscript, cast: Cast) -> None:
        self._manuscript, self._cast, self._patterns = manuscript, cast, manuscript.patterns
        self._first: dict[tuple[Person, Key], Value] = {}
        self._changes: dict[tuple[Person, Key], list[tuple[int, Value | None]]] = {}
        for person in cast.people:
            for key, value in self._from_keys(person.entry.metadata):
                if value:
                    self._first[person, key] = value
            self._read_content(person)
            self._read_changes(person)
        inverse = self._patterns.tables["facts"][KIN]["inverse"]
        for (person, (_, whose)), value in list(self._first.items()):
            if whose:
                kinds = " ".join(inverse.get(kind, "") for kind in value.meanings).split()
                words = self._manuscript.say(
                    "{name} is their {kin}", name=person.entry.title, kin=value.words
                )
                self._first.setdefault((whose, (KIN, person)), Value(words, frozenset(kinds)))

    @cached_property
    def attributes(self) -> list[str]:
        return sorted({key[0] for _, key in (*self._first, *self._changes)})

    def at(self, person: Person, key: Key, chapter: int) -> list[Value]:
        """The values that hold in a chapter: in that of a change, both the old and the new."""
        held = [self._first.get((person, key))]
        for index, value in self._changes.get((person, key), ()):
            if index <= chapter:
                held = [*held, value] if index == chapter else [value]
        return [value for value in held if value] if all(held) else []

    def _from_keys(self, metadata: Mapping[str, Any]) -> Iterator[tuple[Key, Value | None]]:
        fold = self._manuscript.language.fold
        for name, stated in metadata.items():
            for attribute, table in self._patterns.tables["facts"].items():
                if self._patterns.ahead(table["keys"]).fullmatch(fold(name)) and attribute != KIN:
                    yield (
                        (attribute, None),
                        read_value(self._patterns, attribute, fold(str(stated)), str(stated)),
                    )

    def _read_changes(self, person: Person) -> None:
        listed = person.entry.metadata.get("changes")
        changes = [c for c in (listed if isinstance(listed, list) else [listed]) if type(c) is dict]
        for change in changes:
            index = self._manuscript.book.order.get(str(change.get("chapterId")))
            for key, value in self._from_keys(change):
                # A window of the book may lack the chapter: then the fact cannot be judged at all.
                found = self._changes.setdefault((person, key), [])
                found.append((-1, None) if index is None else (index, value))
                found.sort(key=lambda item: item[0])

    def _read_content(self, person: Person) -> None:
        kin = self._patterns.ahead("{kin}")
        keyed = [
            f"{self._patterns.tables['facts'][KIN]['keyed'].format(relation=name, name=other)}\n\n"
            for name, other in person.entry.metadata.items()
            if isinstance(other, str) and kin.fullmatch(self._manuscript.language.fold(name))
        ]
        content = self._manuscript.segment("".join([*keyed, person.entry.content]))
        mentions = self._cast.find(content)
        for start, end in content.sentences:
            inside = [m for m in mentions if start <= m.start < end]
            text = masked(content.folded, (start, end), inside)
            written, attributes = content.text[start:end], self._patterns.tables["facts"]
            for stated in statements(self._patterns, text, written, "bible", attributes):
                who, whose = (
                    found.person
                    if span and (found := named_at(inside, start + span[0]))
                    else person
                    for span in (stated.who, stated.whose)
                )
                if stated.attribute == KIN:
                    if who and whose and who is not whose:
                        self._first.setdefault((who, (KIN, whose)), stated.value)
                elif who is person and not self._patterns.behind("{not_own_fact}").match(
                    text, 0, stated.span[0]
                ):
                    self._first.setdefault((person, (stated.attribute, None)), stated.value)
