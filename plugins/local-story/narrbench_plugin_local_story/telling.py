"""Putting a story together for one child."""

import re
from collections.abc import Mapping
from zlib import crc32

from attrs import field, frozen, validators

from narrbench_plugin_story import Scene, StoryCase

#: A longer name, said in every scene, would by itself lift a first reader's grade past its limit.
_LONG_NAME = 7
#: The age from which a child gets each of a page's passages.
_PASSAGE_FROM = (0, 8, 11)
_TEENAGE = 13
_PLACE = re.compile(r"\{(child|Child|pet|Pet)\}")


@frozen
class Page:
    #: Passages for every age, from 8 and from 11. A child gets those up to their own.
    text: tuple[str, ...]
    #: Added when there is a pet.
    pet: str
    picture: str


@frozen
class OlderStory:
    """Another story of the same kind, so that an older child does not get a younger one's."""

    from_age: int
    title: str
    pages: tuple[Page, ...]


@frozen
class Adventure:
    title: str
    #: Parts of words that ask for this adventure in a free-text template.
    keywords: tuple[str, ...]
    pages: tuple[Page, ...]
    older: tuple[OlderStory, ...] = ()


@frozen
class Storybook:
    #: What stands between two sentences.
    space: str
    #: What a long-named "child" or "pet" is called in the scenes that rest the name.
    unnamed: Mapping[str, str]
    adventures: Mapping[str, Adventure] = field(validator=validators.min_len(1))
    #: For each page, a further passage which suits any adventure, for a child who has outgrown it.
    reflections: tuple[str, ...] = ()
    #: Added to the first page for each sibling.
    sibling: str = ""


def tell(book: Storybook, case: StoryCase) -> tuple[str, tuple[Scene, ...]]:
    """The title and the scenes."""
    chosen = _choose(book.adventures, case.adventure_template)
    older = [story for story in chosen.older if story.from_age <= case.child_age]
    adventure: Adventure | OlderStory = max(older, key=lambda s: s.from_age) if older else chosen
    names = {"child": case.child_name, "pet": case.pet_name or ""}
    rested = {role: book.unnamed[role] for role, name in names.items() if len(name) > _LONG_NAME}
    scenes = []
    for index, page in enumerate(adventure.pages):
        first, *later = page.text[: sum(case.child_age >= age for age in _PASSAGE_FROM)]
        passages = [first, *([page.pet] if case.pet_name else []), *later]
        if case.child_age >= (_TEENAGE if older else _PASSAGE_FROM[-1]):
            passages += book.reflections[index : index + 1]
        named = index in (0, len(adventure.pages) // 2, len(adventure.pages) - 1)
        text = _fill(book.space.join(passages), names, {} if named else rested)
        for name in case.siblings if book.sibling and index == 0 else ():
            text += book.space + book.sibling.replace("{sibling}", name)
        scenes.append(Scene(index + 1, text, _fill(page.picture, names, {})))
    return _fill(adventure.title, names, {}), tuple(scenes)


def _choose(adventures: Mapping[str, Adventure], template: str) -> Adventure:
    """By name, else by keywords, else any one, but always the same for the same template."""
    if template in adventures:
        return adventures[template]
    asked = template.casefold()
    matches = {name: sum(k in asked for k in a.keywords) for name, a in adventures.items()}
    most = max(matches.values())
    best = [name for name, count in matches.items() if count == most]
    return adventures[best[crc32(asked.encode("utf-8", "replace")) % len(best)]]


def _fill(text: str, names: Mapping[str, str], rested: Mapping[str, str]) -> str:
    def called(place: re.Match[str]) -> str:
        role = place[1].lower()
        if role not in rested:
            return names[role]
        return rested[role].capitalize() if place[1].istitle() else rested[role]

    return _PLACE.sub(called, text)
