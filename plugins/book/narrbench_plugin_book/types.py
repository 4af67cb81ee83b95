"""A book as a reading system sees it: chapters and the story bible."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any

from attrs import field, frozen

_DEAD = ("dead", "deceased")


@frozen
class Chapter:
    id: str
    content: str
    title: str = ""
    order_index: int | None = None


@frozen
class Entry:
    """A character, place, event or piece of lore in the story bible."""

    title: str
    id: str = ""
    type: str = "character"
    content: str = ""
    #: `status`, `aliases` and `diesIn`, and whatever else the author records.
    metadata: Mapping[str, Any] = field(factory=dict)

    @property
    def is_character(self) -> bool:
        return self.type.lower() == "character"

    @property
    def names(self) -> tuple[str, ...]:
        """Its title, then its aliases."""
        aliases = self.metadata.get("aliases") or ()
        return self.title, *([aliases] if isinstance(aliases, str) else aliases)

    @property
    def dies_in(self) -> str | None:
        """The id of the chapter in which it dies."""
        chapter = self.metadata.get("diesIn")
        return None if chapter is None else str(chapter)

    @property
    def dead_from_start(self) -> bool:
        status = str(self.metadata.get("status", "")).strip().lower()
        return status in _DEAD and self.dies_in is None


@frozen
class Constraint:
    content: str
    id: str = ""
    kind: str = "rule"
    title: str = ""


@frozen(slots=False)
class Book:
    """The `input` of every reading task. `from_json(Book, request.input)` builds one."""

    chapters: tuple[Chapter, ...]
    knowledge_base: tuple[Entry, ...] = ()
    world_constraints: tuple[Constraint, ...] = ()

    @cached_property
    def names(self) -> tuple[str, ...]:
        """Every title and alias in the bible. Pass it to `context.segment`, to share the spans."""
        found = (name for entry in self.knowledge_base for name in entry.names)
        return tuple(dict.fromkeys(name for name in found if name.strip()))

    @cached_property
    def order(self) -> Mapping[str, int]:
        """Each chapter's position, by id."""
        return {chapter.id: index for index, chapter in enumerate(self.chapters)}

    def cite(self, chapter_id: str) -> str:
        """A chapter as a message names it: by its title, and by its place only if none has one."""
        index = self.order.get(chapter_id)
        if index is None:
            return f"chapter {chapter_id}"
        if title := " ".join(self.chapters[index].title.split()):
            return f"chapter {title}" if title.isdecimal() else f"“{title}”"
        if not any(chapter.title for chapter in self.chapters):
            return f"chapter {index + 1}"
        return "an untitled section" if index else "the opening pages"

    def chapter(self, chapter_id: str | None) -> Chapter | None:
        index = self.order.get(chapter_id or "")
        return None if index is None else self.chapters[index]
