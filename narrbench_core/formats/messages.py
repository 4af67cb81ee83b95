"""What a plugin says to an author, in the language of the book."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path

from attrs import field, frozen

from narrbench_core.formats.data_files import merge_settings

_PLACEHOLDER = re.compile(r"\{(\w+)\}")


@frozen
class Messages:
    """The `[messages]` of `messages.toml` files: translations, by their English text."""

    messages: Mapping[str, str] = field(factory=dict)

    @classmethod
    def read(cls, files: Sequence[Path]) -> "Messages":
        return merge_settings(cls, files)

    def __call__(self, english: str, /, **values: object) -> str:
        """The translation, or else the English, with each `{name}` filled in."""
        text = self.messages.get(english, english)
        return _PLACEHOLDER.sub(lambda found: str(values.get(found[1], found[0])), text)
