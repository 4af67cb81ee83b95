"""One part of a story, read for names."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import cached_property

from attrs import frozen

from narrbench_core import LanguageModule, Note, Span, span_at
from narrbench_plugin_story import UNSPACED, plain_text

LETTER = rf"[^\W\d_{UNSPACED}]"
_SPACED_WORD = re.compile(f"{LETTER}+")
_UNSPACED = re.compile(f"[{UNSPACED}]")
_CLAUSE_END = re.compile(r"""[.!?…:;"“”„«»—–。！？：；「」\n]""")
#: No cue to who somebody is lies further from the name, in characters.
_REACH = 48


def is_unspaced(text: str) -> bool:
    return bool(_UNSPACED.search(text))


class Page:
    def __init__(self, part: str, written: str, scene: int | None, language: LanguageModule):
        self.part, self.language = part, language
        #: The index of the scene whose text this is. None for a title or a description.
        self.scene = scene
        self._written, self._plain = written, plain_text(written)
        self.text = self._plain.text
        self.folded = language.fold(self.text)

    @cached_property
    def capitalised(self) -> list["Mention"]:
        words = _SPACED_WORD.finditer(self.text)
        return [Mention(self, *word.span()) for word in words if word[0][0].isupper()]

    @cached_property
    def lower_case(self) -> set[str]:
        return set(filter(str.islower, _SPACED_WORD.findall(self.text)))

    @cached_property
    def words(self) -> list[Span]:
        return list(self.language.words(self.text))

    @cached_property
    def sentence_starts(self) -> list[int]:
        return [start for start, _ in self.language.sentences(self.text)]

    def find(self, pattern: str) -> Iterator["Mention"]:
        return (Mention(self, *found.span()) for found in re.finditer(pattern, self.folded))

    def find_word(self, pattern: str) -> Iterator["Mention"]:
        """As `find` between two edges of LETTER, which takes milliseconds to compile for a name."""
        whole = re.finditer(rf"(?<![^\W\d_])(?:{pattern})(?![^\W\d_])", self._spaced_only)
        return (Mention(self, *found.span()) for found in whole)

    @cached_property
    def _spaced_only(self) -> str:
        return _UNSPACED.sub("\0", self.folded)

    def note(self, span: Span, label: str, message: str) -> Note:
        start, end = self._plain.original(span)
        return Note("fault", message, self._written[start:end], self.part, start, end, label)


@frozen
class Mention:
    """A name, or what may be one."""

    page: Page
    start: int
    end: int

    @property
    def text(self) -> str:
        return self.page.text[self.start : self.end]

    @property
    def folded(self) -> str:
        return self.page.folded[self.start : self.end]

    @property
    def scene(self) -> int:
        return self.page.scene or 0

    @property
    def sentence(self) -> tuple[str, int]:
        return self.page.part, bisect_right(self.page.sentence_starts, self.start)

    @property
    def is_spoken(self) -> bool:
        return span_at(self.page.language.dialogue(self.page.text), self.start) is not None

    @property
    def before(self) -> str:
        """What leads up to it in its clause, folded."""
        return _CLAUSE_END.split(self.page.folded[max(self.start - _REACH, 0) : self.start])[-1]

    @property
    def after(self) -> str:
        return _CLAUSE_END.split(self.page.folded[self.end : self.end + _REACH])[0]

    @property
    def words_before(self) -> list[str]:
        return _SPACED_WORD.findall(self.before)

    @property
    def words_after(self) -> list[str]:
        return _SPACED_WORD.findall(self.after)

    @property
    def next_word(self) -> str:
        """Empty if punctuation comes first."""
        found = _SPACED_WORD.match(self.after.removeprefix(" "))
        return found[0] if found else ""

    @property
    def opens_sentence(self) -> bool:
        return not any(map(str.isalnum, self.before))

    def note(self, label: str, message: str) -> Note:
        return self.page.note((self.start, self.end), label, message)
