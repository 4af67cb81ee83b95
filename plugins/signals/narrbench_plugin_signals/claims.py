"""Labels and answers as places in a book, and when one stands where another does."""

from collections.abc import Sequence
from itertools import repeat

from attrs import evolve, frozen

from narrbench_core import Note
from narrbench_plugin_book import KindAt, Place
from narrbench_plugin_signals.places import Places, Quote, Spot

#: Enough of a quote that was not found to recognise it by.
_SHOWN = 200


@frozen
class Claim:
    """A label or an answer: a kind of thing, at one place or more."""

    kind: str
    #: In its author's words.
    label: str
    #: Empty if any of its quotes is not in the book, so that it matches nothing.
    spots: tuple[Spot, ...]
    #: The quote that was not found.
    lost: Quote | None = None
    #: For each of a label's spots, the passages from which any quote stands for it.
    passages: tuple[tuple[Spot, ...], ...] = ()
    #: A label's other kinds that are just as right.
    also_kinds: tuple[str, ...] = ()
    #: A label that is sound, but that an answer need not have.
    optional: bool = False

    @classmethod
    def labelled(
        cls,
        places: Places,
        kind: str,
        label: str,
        *at: Place | KindAt | None,
        also_kinds: Sequence[str] = (),
        optional: bool = False,
    ) -> "Claim":
        """It has no spots unless all of its places are in the book."""
        spots = tuple(spot for place in at if place and (spot := places.of_gold(place)))
        passages = tuple(places.of_passages(place.passages) for place in at if place)
        if len(spots) < len(at):
            spots, passages = (), ()
        return cls(kind, label, spots, None, passages, tuple(also_kinds), optional)

    @classmethod
    def answered(cls, places: Places, kind: str, label: str, *quotes: Quote) -> "Claim":
        spots = []
        for quote in quotes:
            if (spot := places.of_quote(quote)) is None:
                return cls(kind, label, (), quote)
            spots.append(spot)
        return cls(kind, label, tuple(spots))

    def near(self, other: "Claim", sentences: int) -> bool:
        """Whether each of the other's spots is this close to ours, or in one of its passages."""
        ends = zip(self.spots, self.passages or repeat(()), other.spots, strict=False)
        return bool(self.spots and other.spots) and all(
            own.near(spot, sentences) or any(passage.near(spot, 0) for passage in passages)
            for own, passages, spot in ends
        )

    def accepts(self, kind: str) -> bool:
        return kind == self.kind or kind in self.also_kinds

    def leads_like(self, other: "Claim", sentences: int) -> bool:
        """For claims with two ends: whether the other is near at both, and runs the same way."""
        if not self.near(other, sentences):
            return False
        # Where the two ends lie close together, only the order of the quotes shows the direction.
        either_way = self.near(other.turned_round(), sentences)
        return not either_way or _order(*self.spots) == _order(*other.spots)

    def turned_round(self) -> "Claim":
        return evolve(self, spots=self.spots[::-1], passages=self.passages[::-1])

    def gap(self, other: "Claim") -> float:
        """In sentences, over all of its places."""
        return sum(abs(a.middle - b.middle) for a, b in zip(self.spots, other.spots, strict=True))

    def notes(self, kind: str, message: str) -> list[Note]:
        message += f": {self.label}" if self.label else ""
        if self.lost is not None:
            message += " (the quote is not in that chapter, or is over three sentences long)"
            return [Note(kind, message, self.lost.quote[:_SHOWN], self.lost.chapter_id)]
        return [spot.note(kind, message, self.kind) for spot in self.spots]


def _order(a: Spot, b: Spot) -> int:
    here, there = ((spot.middle, spot.start + spot.end) for spot in (a, b))
    return (here < there) - (there < here)
