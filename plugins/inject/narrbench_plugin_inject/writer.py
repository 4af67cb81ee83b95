"""Writing the planted sentences. Every template gives both an error and a trap."""

import re
from collections.abc import Callable, Sequence
from random import Random
from typing import Any, TypeVar

from attrs import define, field, frozen

from narrbench_core import JsonObject
from narrbench_plugin_book import Book
from narrbench_plugin_inject.people import Namer, Person, entry, filled
from narrbench_plugin_inject.slots import Slot

T = TypeVar("T")

#: One of the book's people is on the scene if named so few characters before.
NEARBY = 1500
#: How often the book's own people are used where they can be. The rest keep invented names from
#: marking a kind.
_OWN_SHARE = 0.6
#: The rest of an invented name's traps are spelt just as its typos are.
_NICKNAME_SHARE = 0.5
_CHOICE = re.compile(r"\[([^\[\]]*)\]")
SIDES = re.compile(r"<([^<>/]*)/([^<>/]*)>")


@frozen
class Sentence:
    text: str
    #: Of a trap.
    device: str
    #: Why it is an error, or why it is not.
    note: str
    #: What it needs in the bible.
    entries: Sequence[JsonObject | None]


@define
class Writer:
    book: Book
    namer: Namer
    own: Sequence[Person]
    invented: Sequence[Person]
    _decks: dict[tuple[str, bool], list[Any]] = field(factory=dict)
    #: The person who bears each variant of a name. A typo has none, and must never get one.
    _bearers: dict[str, Person | None] = field(factory=dict)

    def name_typo(self, slot: Slot, wrong: bool) -> Sentence | None:
        before = self.book.chapters[slot.chapter].content[max(0, slot.at - NEARBY) : slot.at]
        nearby = [person for person in self.own if person.name in before]
        person = self._own_or(nearby, self._invented("alive"))
        template = self._draw("mentions", wrong, self.namer.templates.mentions)
        if not wrong and person.nickname and self.namer.random.random() < _NICKNAME_SHARE:
            note = f"{person.nickname} is an alias of {person.name}."
            return Sentence(
                self._say(template, name=person.nickname), "nickname", note, [person.entry]
            )
        name = self.namer.variant(person)
        if name is None or any(name == other.nickname for other in self.invented):
            return None
        bearer = self._bearers.setdefault(
            name, None if wrong else self.namer.describe(name, unlike=person.name)
        )
        if wrong != (bearer is None):
            return None
        note = f"{name} should be {person.name}." if wrong else f"{name} is not {person.name}."
        entries = [person.entry, bearer.entry if bearer else None]
        return Sentence(self._say(template, name=name), "similar-name", note, entries)

    def dead_character(self, slot: Slot, wrong: bool) -> Sentence:
        own = [
            Person(each.title)
            for each in self.book.knowledge_base
            if each.is_character and each.title.strip()
            if each.dead_from_start
            or (each.dies_in and self.book.order[each.dies_in] < slot.chapter)
        ]
        dead = self._own_or(own, self._invented("dead"))
        living = self.namer.random.choice(self._invented("alive"))
        actor, absent = (dead, living) if wrong else (living, dead)
        template = self._draw("deaths", wrong, self.namer.templates.deaths)
        text = self._say(template.text, actor=actor.name, absent=absent.name)
        note = f"{dead.name} is dead, and {'acts' if wrong else 'does not act'} in the scene."
        return Sentence(text, template.device, note, [dead.entry, living.entry])

    def contradiction(self, slot: Slot, wrong: bool) -> Sentence | None:
        random, templates = self.namer.random, self.namer.templates
        template = self._draw("contradictions", wrong, templates.contradictions)
        a, b = random.sample(self._invented("alive"), 2)
        fact, odd = template.fact, a if wrong else b
        other = random.choice([v for v in templates.facts[fact].values if v != odd.facts[fact]])
        values = {
            "is": other if wrong else a.facts[fact],
            "seems": b.facts[fact] if wrong else other,
        }
        if values["is"] == values["seems"]:
            return None  # The sentence draws a contrast.
        text = self._say(template.text, a=a.name, b=b.name, **values)
        note = f"{odd.name}, {fact}: the bible has {odd.facts[fact]}, and the narration "
        note += f"states {other}." if wrong else f"does not vouch for {other}."
        return Sentence(text, template.device, note, [a.entry, b.entry])

    def proofread(self, slot: Slot, wrong: bool) -> Sentence:
        template = self._draw("oddities", wrong, self.namer.templates.oddities)
        slip = self._draw("slips", wrong, self.namer.templates.slips)
        person = self.namer.random.choice(self._invented("alive"))
        both = filled(template.text, slip=slip)
        text = self._say(SIDES.sub(r"\1" if wrong else r"\2", both), name=person.name)
        if wrong:
            note = "{} should be {}.".format(*map(repr, SIDES.findall(slip)[0]))
            return Sentence(text, template.device, note, [person.entry])
        lore = [entry(word, meaning, kind="lore") for word, meaning in template.lore.items()]
        note = f"{SIDES.findall(template.text)[0][1]!r} is meant."
        return Sentence(text, template.device, note, [person.entry, *lore])

    def _invented(self, status: str) -> list[Person]:
        return [person for person in self.invented if person.facts["status"] == status]

    def _own_or(self, own: Sequence[Person], invented: Sequence[Person]) -> Person:
        random = self.namer.random
        return random.choice(own if own and random.random() < _OWN_SHARE else invented)

    def _draw(self, name: str, wrong: bool, templates: Sequence[T]) -> T:
        """A random template. None repeats as an error, or as a trap, until all have been used."""
        deck: list[T] = self._decks.setdefault((name, wrong), [])
        if not deck:
            deck += self.namer.random.sample(templates, len(templates))
        return deck.pop()

    def _say(self, template: str, **fields: str) -> str:
        text = filled(with_choices_made(template, self.namer.random), **fields)
        return text[0].upper() + text[1:]


def with_choices_made(template: str, random: Random) -> str:
    return _CHOICE.sub(lambda choice: random.choice(choice[1].split("|")), template)


#: How each detector's sentences are written. None means: try again.
KINDS: dict[str, Callable[[Writer, Slot, bool], Sentence | None]] = {
    "l1.name-typo": Writer.name_typo,
    "l1.dead-character": Writer.dead_character,
    "l1.entity-contradiction": Writer.contradiction,
    "l2.proofread": Writer.proofread,
}
