"""The findings of a check, placed in the book."""

from attrs import frozen

from narrbench_core import Span, overlaps
from narrbench_plugin_book import Book, occurrences
from narrbench_plugin_manuscript.blocks import Position

ISSUE, SUGGESTION = "issue", "suggestion"


@frozen
class Passage:
    chapter_id: str
    start: int
    end: int
    quote: str
    position: Position | None = None


@frozen
class Remark:
    """A finding with every field filled."""

    #: It lasts until the sentence itself is edited.
    id: str
    chapter_id: str
    detector_id: str
    lane: str
    start: int
    end: int
    quote: str
    message: str
    position: Position | None = None
    #: The other half of a contradiction.
    against: Passage | None = None
    #: As `id`, but the same for any quote from the sentence.
    sentence_id: str = ""


@frozen
class Known:
    """What `--since` keeps of a finding."""

    id: str
    sentence_id: str = ""


@frozen
class Checked:
    findings: tuple[Remark, ...]
    words: int
    ignored: int = 0
    #: Why a task has no answer. With any, the lack of findings proves nothing.
    errors: tuple[str, ...] = ()
    #: The findings that `--since` left out.
    known: tuple[Known, ...] = ()

    def count(self, lane: str) -> int:
        return sum(finding.lane == lane for finding in self.findings)


def find_passage(
    book: Book, chapter_id: str, quote: str, apart_from: tuple[str, Span] | None = None
) -> Passage | None:
    """The quote's first place in that chapter, or else in any: models mistake the chapter."""
    for chapter in sorted(book.chapters, key=lambda chapter: chapter.id != chapter_id):
        for start, end in occurrences(chapter.content, quote):
            if not (
                apart_from and apart_from[0] == chapter.id and overlaps(apart_from[1], (start, end))
            ):
                return Passage(chapter.id, start, end, chapter.content[start:end])
    return None
