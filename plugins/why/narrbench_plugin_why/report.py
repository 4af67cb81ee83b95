"""A report, as `--json` writes it. Offsets count code points in a chapter's `content`."""

from typing import Literal, get_args

from attrs import field, frozen

from narrbench_core import SPARSE

Head = Literal["rhythm", "skeleton", "suspense", "arcs", "causes", "lessons"]
HEADS: tuple[Head, ...] = get_args(Head)
#: The top of the scale of `Tension.value`.
TOP_TENSION = 5


@frozen
class Citation:
    chapter_id: str
    start: int
    end: int
    #: The chapter's content from `start` to `end`.
    quote: str
    #: The chapter or passage, as the report names it.
    place: str


@frozen
class Claim:
    text: str
    #: Never empty.
    citations: tuple[Citation, ...]


@frozen
class Section:
    head: Head
    title: str
    claims: tuple[Claim, ...]


@frozen
class Tension:
    """A chapter, or a passage of a story that has too few. `at` and `until` are shares of it."""

    chapter_id: str
    #: A model's rating, or the rate of words for danger and fear: see `Report.tension_source`.
    value: float
    start: int
    place: str
    at: float
    until: float
    #: The moment that shows the value best.
    citation: Citation | None = field(default=None, metadata=SPARSE)


@frozen
class Point:
    """A turning point."""

    kind: str
    chapter_id: str
    start: int
    quote: str
    at: float
    #: What happens there.
    label: str = ""
    place: str = ""

    @property
    def citation(self) -> Citation:
        end = self.start + len(self.quote)
        return Citation(self.chapter_id, self.start, end, self.quote, self.place)


@frozen
class Band:
    """An act or a thread."""

    kind: str
    label: str
    chapter_id: str
    at: float
    until: float
    #: Where a thread opens and, if it does, where it closes.
    citations: tuple[Citation, ...] = field(default=(), metadata=SPARSE)


@frozen
class Line:
    """An arc: a fortune from -1 to 1 at each of several shares of the book."""

    entity: str
    arc_type: str
    fortunes: tuple[tuple[float, float], ...]
    #: What happens at each of the fortunes.
    beats: tuple[Claim, ...] = ()


@frozen
class Mentions:
    """How many sentences hold a name, in each chapter or passage that has words."""

    name: str
    counts: tuple[int, ...]


@frozen
class Author:
    """The LLM that wrote the claims."""

    model: str
    #: Claims, notes and marks on the charts that were left out, mostly for a false quote.
    dropped: int
    #: False if it wrote from its notes on each part, and not from the whole text at once.
    read_whole: bool
    #: How many parts the book was read in.
    parts: int = 1


@frozen
class Report:
    id: str
    title: str
    #: Of the book, and of the report.
    language: str
    locale: str
    summary: str
    sections: tuple[Section, ...]
    tension: tuple[Tension, ...]
    turning_points: tuple[Point, ...]
    acts: tuple[Band, ...]
    arcs: tuple[Line, ...]
    threads: tuple[Band, ...]
    llm: Author | None = field(default=None, metadata=SPARSE)
    #: Under "words", 5 is this book's highest rate of words for danger and fear.
    tension_source: Literal["words", "model"] = "words"
    mentions: tuple[Mentions, ...] = ()
