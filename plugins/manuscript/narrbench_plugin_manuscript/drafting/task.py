"""Asking a model who is in a book, and what the text says of each."""

from collections.abc import Sequence
from typing import Literal

from attrs import frozen

from narrbench_core import InvalidOutput, Json, JsonObject, ShapeError, from_json, to_json
from narrbench_plugin_book import ReadingTask, chapter_windows

Kind = Literal[
    "alias", "narrator", "dies", "dead", "eyes", "hair", "age", "handedness", "kin", "fact"
]

_INSTRUCTIONS = """\
Draft a story bible from this manuscript, which may be one part of a book. List its named \
characters and its main places, the most important first, with one entry for each however many \
names it goes by. `name` is the fullest name that the text uses. Call a narrator who is never \
named by the word for "narrator" in the book's language.

Each entry has `claims`. A claim has a `kind`, a `value` in the book's language, and as its \
evidence a `chapterId` and a short `quote` copied exactly from that chapter. The kinds are:
- `alias`: another name, nickname or title that means this one alone, spelt as in the text. Not a \
pronoun, a common noun or a misspelling.
- `narrator`: this character tells the story as "I". No value.
- `dies`: this character really dies, in the quoted chapter. Not a rumour or a faked death. \
No value.
- `dead`: this character died before the story's present begins. No value.
- `eyes` and `hair`: the colour. `age`: the years in digits, in the story's present. `handedness`: \
left or right.
- `kin`: a relative, as "relation: name". "sister: Ada" says that Ada is this character's sister.
- `fact`: any other lasting particular that a later passage could get wrong, in a few words.

Claim only what the text says. Where it says two things, give both. Give every entry at least one \
claim, and at most 100 claims in all.\
"""


@frozen
class Claim:
    kind: Kind
    chapter_id: str
    quote: str
    value: str = ""


@frozen
class Subject:
    name: str
    type: Literal["character", "place"]
    claims: tuple[Claim, ...]


@frozen
class Draft:
    entries: tuple[Subject, ...]


@frozen(slots=False, eq=False)
class _DraftTask(ReadingTask[Draft]):
    def windows(self, input: JsonObject, max_chars: int) -> Sequence[JsonObject]:
        return chapter_windows(input, max_chars)

    def merge(
        self, input: JsonObject, windows: Sequence[JsonObject], outputs: Sequence[Json]
    ) -> Json:
        """One list. Entries for one person are joined later, once their aliases are verified."""
        try:
            drafts = [from_json(Draft, output) for output in outputs]
        except ShapeError as error:
            raise InvalidOutput(error.faults, list(outputs)) from None
        return to_json(Draft(tuple(entry for draft in drafts for entry in draft.entries)))


DRAFT_BIBLE = _DraftTask("bible", "1", _INSTRUCTIONS, Draft)
