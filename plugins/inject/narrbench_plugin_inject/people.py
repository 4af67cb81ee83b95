"""The people whom planted sentences name: the book's own, and invented ones."""

import re
from collections.abc import Iterator, Mapping
from random import Random

from attrs import frozen

from narrbench_core import Context, InputError, JsonObject, LanguageModule
from narrbench_plugin_book import Book
from narrbench_plugin_inject.templates import Templates
from narrbench_plugin_manuscript import infer_cast

#: Below its first third, an inferred cast starts to hold words that are no names.
_TRUSTED_SHARE = 3
#: "The Scarecrow" has an article at most mentions, and would need one in a template.
_MENTIONS_PER_ARTICLE = 5
#: On the Zipf scale. A commoner form is a word or a name in its own right, and so no typo.
_ORDINARY = 2.5
#: One dead person, two living ones and one to spare.
_FEWEST = 4


@frozen
class Person:
    name: str
    nickname: str = ""
    #: The bible entry to add if the person is used. None for one whom the bible has.
    entry: JsonObject | None = None

    @property
    def facts(self) -> Mapping[str, str]:
        return self.entry["metadata"] if self.entry else {}


@frozen
class Namer:
    """Makes names that neither the book nor its bible has."""

    templates: Templates
    language: LanguageModule
    #: The book and its bible, folded.
    known: str
    random: Random

    def is_new(self, name: str) -> bool:
        return self.language.fold(name) not in self.known

    def invent(self, wanted: int) -> list[Person]:
        """Make up people whom the book never names, and so never contradicts. A third are dead."""
        t = self.templates
        given = [pair for pair in t.given_names.items() if self.is_new(pair[0])]
        # One character is a surname only at the head of a name, so the book may well have it.
        surnames = [name for name in t.surnames if len(name) == 1 or self.is_new(name)]
        self.random.shuffle(given)
        self.random.shuffle(surnames)
        names = [
            (
                filled(t.full_name, given=full, surname=last),
                filled(t.nickname, given=short, surname=last),
            )
            for (full, short), last in zip(given, surnames, strict=False)
        ]
        names = [pair for pair in names if self.is_new(pair[1])][: max(wanted, _FEWEST)]
        if len(names) < _FEWEST:
            raise InputError("the book has nearly all the names in names.toml. Add some there.")
        return [
            self.describe(name, nickname, dead=number < len(names) // 3)
            for number, (name, nickname) in enumerate(names)
        ]

    def describe(
        self, name: str, nickname: str = "", dead: bool = False, unlike: str = ""
    ) -> Person:
        t = self.templates
        facts = {key: self.random.choice(fact.values) for key, fact in t.facts.items()}
        notes = [self.random.choice(t.roles), *[t.dead_entry] * dead]
        notes += [filled(t.similar_entry, name=unlike)] * bool(unlike)
        notes += [filled(t.facts[key].entry, value=value) for key, value in facts.items()]
        metadata: JsonObject = {"status": "dead" if dead else "alive", **facts}
        if nickname:
            metadata["aliases"] = [nickname]
        return Person(name, nickname, entry(name, t.space.join(notes), metadata))

    def variant(self, person: Person) -> str | None:
        """The name with one slip, such that it could be someone else's."""
        words = person.name.split()
        # The book's own names may open with a title, and a slip in that is not one in a name.
        index = self.random.randrange(len(words)) if person.nickname else len(words) - 1
        forms = list(dict.fromkeys(self._respelt(words[index])))
        self.random.shuffle(forms)
        for form in forms:
            same = self.language.fold(form) == self.language.fold(words[index])
            if not same and self.is_new(form) and self.language.frequency(form) < _ORDINARY:
                return " ".join([*words[:index], form, *words[index + 1 :]])
        return None

    def _respelt(self, word: str) -> Iterator[str]:
        for pattern, replacement in self.templates.misspellings.items():
            for match in re.finditer(pattern, word):
                yield word[: match.start()] + match.expand(replacement) + word[match.end() :]
        for index, character in enumerate(word):
            for group in self.templates.alike:
                if character in group:
                    yield from (word[:index] + other + word[index + 1 :] for other in group)


def own_cast(book: Book, language: str, templates: Templates, context: Context) -> list[Person]:
    """The bible's living characters, or else the surest of those that the text suggests."""
    characters = [each for each in book.knowledge_base if each.is_character]
    text = "\n".join(chapter.content for chapter in book.chapters)
    living = [each for each in characters if not each.dead_from_start and not each.dies_in]
    people = [Person(name) for each in living for name in each.names if name.strip()]
    if not characters:
        inferred = list(infer_cast(book, language, context))
        for cued in inferred[: max(2, len(inferred) // _TRUSTED_SHARE)]:
            name = cued.title() if cued.isupper() else cued  # A play's speakers are in capitals.
            people.append(Person(name, entry=None if name in book.names else entry(name)))

    def stands_bare(name: str) -> bool:
        articles = len(re.findall(templates.article + re.escape(name), text))
        return _MENTIONS_PER_ARTICLE * articles < text.count(name)

    return [
        person for person in people if not person.name[0].islower() and stands_bare(person.name)
    ]


def entry(
    title: str, content: str = "", metadata: JsonObject | None = None, kind: str = "character"
) -> JsonObject:
    return {"title": title, "type": kind, "content": content, "metadata": metadata or {}}


def filled(template: str, **fields: str) -> str:
    return re.sub(r"\{(\w+)\}", lambda place: fields.get(place[1], place[0]), template)
