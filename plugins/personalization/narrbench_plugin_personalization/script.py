"""What differs between names written with spaces and capitals, and names written without."""

from collections.abc import Iterator, Sequence
from typing import Protocol

from narrbench_plugin_personalization.page import Mention, Page


class Script(Protocol):
    """Reads one story for one cast member's name."""

    def mentions(self, page: Page) -> Iterator[Mention]:
        """Where the name, or a usual short form of it, names somebody."""

    def is_whole(self, mention: Mention) -> bool:
        """False for a mention that may only be a piece of other words."""

    def other_names(self, pages: Sequence[Page]) -> Iterator[Mention]:
        """Whatever else looks like a name. It may overlap the cast's mentions."""

    def is_misspelling(self, mention: Mention) -> bool:
        """Whether one of `other_names` is close enough to be this name gone wrong."""

    def is_introduced(self, mention: Mention) -> bool:
        """Whether the words around one of `other_names` say who that is."""

    def is_plain_name(self, mention: Mention) -> bool:
        """Whether one of `other_names` could hardly be anything but a person's name."""


class EitherName:
    """A name and a nickname, of which the story may use either. The name's script leads."""

    def __init__(self, scripts: Sequence[Script]) -> None:
        self._scripts = scripts

    def mentions(self, page: Page) -> Iterator[Mention]:
        found = {mention for script in self._scripts for mention in script.mentions(page)}
        return iter(sorted(found, key=lambda mention: (mention.start, mention.end)))

    def is_whole(self, mention: Mention) -> bool:
        return any(script.is_whole(mention) for script in self._scripts)

    def other_names(self, pages: Sequence[Page]) -> Iterator[Mention]:
        order = {page: index for index, page in enumerate(pages)}
        found = {mention for script in self._scripts for mention in script.other_names(pages)}
        return iter(sorted(found, key=lambda m: (order[m.page], m.start, m.end)))

    def is_misspelling(self, mention: Mention) -> bool:
        return any(script.is_misspelling(mention) for script in self._scripts)

    def is_introduced(self, mention: Mention) -> bool:
        return self._scripts[0].is_introduced(mention)

    def is_plain_name(self, mention: Mention) -> bool:
        return self._scripts[0].is_plain_name(mention)
