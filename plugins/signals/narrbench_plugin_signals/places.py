"""Where a quote stands in a book, counted in sentences. Scorers rest on this."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Sequence
from itertools import accumulate
from typing import TypeVar

from attrs import field, frozen

from narrbench_core import SPARSE, Context, Note, Span
from narrbench_plugin_book import Book, KindAt, Passage, Place, Trap, locate, locate_in, pair_off

#: A longer quote points at nothing in particular, and would match by its size.
LONGEST_QUOTE = 3

Gold = TypeVar("Gold")
Found = TypeVar("Found")


@frozen
class Quote:
    """A place in a system's output."""

    chapter_id: str
    #: Copied from the chapter.
    quote: str
    #: Which occurrence is meant, where the quote stands more than once.
    start: int | None = field(default=None, metadata=SPARSE)


@frozen
class Spot:
    """A quote that was found in the book."""

    chapter_id: str
    start: int
    end: int
    text: str
    #: The numbers, in the whole book, of the first and last sentences that it touches.
    first: int
    last: int

    @property
    def middle(self) -> float:
        return (self.first + self.last) / 2

    @property
    def quote(self) -> Quote:
        return Quote(self.chapter_id, self.text, self.start)

    def near(self, other: "Spot | None", sentences: int) -> bool:
        """In one chapter, and at most this many sentences apart. At 0 they share a sentence."""
        if other is None or other.chapter_id != self.chapter_id:
            return False
        return max(self.first - other.last, other.first - self.last) <= sentences

    def note(self, kind: str, message: str, label: str = "") -> Note:
        return Note(kind, message, self.text, self.chapter_id, self.start, self.end, label)


class Places:
    """A book's sentences, numbered from its first to its last."""

    def __init__(self, book: Book, sentences: Sequence[Sequence[Span]]) -> None:
        self.book = book
        self._spans = sentences
        self._before = list(accumulate(map(len, sentences), initial=0))

    @classmethod
    def of(cls, book: Book, language: str, context: Context) -> "Places":
        texts = (context.segment(c.content, language, book.names) for c in book.chapters)
        return cls(book, [text.sentences for text in texts])

    def __len__(self) -> int:
        return self._before[-1]

    def numbers(self, chapter_id: str) -> range:
        """The numbers of a chapter's sentences."""
        order = self.book.order[chapter_id]
        return range(self._before[order], self._before[order + 1])

    def sentence(self, number: int) -> Spot:
        order = bisect_right(self._before, number) - 1
        chapter = self.book.chapters[order]
        start, end = self._spans[order][number - self._before[order]]
        return Spot(chapter.id, start, end, chapter.content[start:end], number, number)

    def around(self, spot: Spot, sentences: int) -> str:
        """The spot's sentences with their neighbours, across chapter breaks."""
        numbers = range(max(0, spot.first - sentences), min(len(self), spot.last + sentences + 1))
        return " ".join(self.sentence(number).text for number in numbers)

    def of_gold(self, place: Place | KindAt | Trap) -> Spot | None:
        """A label that is too long for an answer to quote stands for its middle sentence."""
        spot = self._find(place.chapter_id, place.substring, place.start)
        too_long = spot is not None and spot.last - spot.first >= LONGEST_QUOTE
        return self.sentence(int(spot.middle)) if spot and too_long else spot

    def of_passages(self, passages: Sequence[Passage]) -> tuple[Spot, ...]:
        """Those that are in the book. `validate` reports the others."""
        spots = []
        for passage in passages:
            spot = self._find(passage.chapter_id, passage.substring, passage.start)
            if spot and passage.through:
                rest = self.book.chapters[self.book.order[spot.chapter_id]].content[spot.start :]
                _, end = locate(rest, passage.through) or (0, len(spot.text))
                spot = self._find(spot.chapter_id, rest[:end], spot.start)
            spots += [spot] if spot else []
        return tuple(spots)

    def of_quote(self, quote: Quote) -> Spot | None:
        """None for a quote that is not in its chapter, or is over three sentences long."""
        spot = self._find(quote.chapter_id, quote.quote, quote.start)
        return spot if spot and spot.last - spot.first < LONGEST_QUOTE else None

    def _find(self, chapter_id: str, quote: str, near: int | None) -> Spot | None:
        span = locate_in(self.book, chapter_id, quote, near)
        if span is None or not (numbers := self.numbers(chapter_id)):
            return None
        order = self.book.order[chapter_id]
        first, last = (
            numbers[max(0, bisect_left(self._spans[order], (edge,)) - 1)]
            for edge in (span[0] + 1, span[1])
        )
        text = self.book.chapters[order].content[span[0] : span[1]]
        return Spot(chapter_id, *span, text, first, last)


def pair_up(
    gold: Sequence[Gold], found: Sequence[Found], fits: Callable[[Gold, Found], bool]
) -> dict[int, int]:
    """As many one-to-one pairs as there can be: an index of `found` by an index of `gold`."""
    fitting = {i: [j for j, f in enumerate(found) if fits(g, f)] for i, g in enumerate(gold)}
    return {i: j for j, i in pair_off(fitting).items()}
