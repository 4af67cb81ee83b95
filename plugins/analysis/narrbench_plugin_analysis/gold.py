"""A fixture's labels as claims. A claim without spots is known by its wording alone."""

from collections.abc import Sequence
from itertools import islice, zip_longest

from attrs import frozen

from narrbench_plugin_analysis.types import DIMENSIONS, ArcType, known_arc_type
from narrbench_plugin_book import ExpectedArc, ExpectedQuality, Fixture, Place, occurrences
from narrbench_plugin_signals import Claim, Places, Spot

#: Joins a link's two labels into one.
ARROW = " ⟶ "


@frozen
class ArcKey:
    entity: str
    #: None for a type that no answer could give.
    arc_type: ArcType | None
    beats: Sequence[Claim]


@frozen
class Key:
    """A list that is None was not labelled."""

    qualities: Sequence[Claim] | None
    arcs: Sequence[ArcKey] | None
    links: Sequence[Claim] | None
    #: Where given, only links that end here are scored.
    causes_of: Sequence[Spot] | None
    absent_flaws: Sequence[str]


def read_key(gold: Fixture, places: Places) -> Key:
    qualities = [_quality(quality, places) for quality in gold.expected_qualities or ()]
    arcs = [_arc(arc, places) for arc in gold.expected_arcs or ()]
    links = [
        Claim(
            "link",
            link_label(link.event, link.consequence),
            _spots(places, link.event_at, link.consequence_at),
        )
        for chain in gold.expected_causal_chains or ()
        for link in chain.links
    ]
    return Key(
        None if gold.expected_qualities is None else qualities,
        None if gold.expected_arcs is None else arcs,
        # Two chains may share a link.
        None if gold.expected_causal_chains is None else list(dict.fromkeys(links)),
        None if gold.causes_of is None else [s for p in gold.causes_of for s in _spots(places, p)],
        gold.expected_absent_flaws or (),
    )


def link_label(event: str, consequence: str) -> str:
    return ARROW.join(label.replace(ARROW, " ") for label in (event, consequence))


def _spots(places: Places, *labelled: Place | None) -> tuple[Spot, ...]:
    spots = tuple(spot for place in labelled if place and (spot := places.of_gold(place)))
    return spots if len(spots) == len(labelled) else ()


def _quality(quality: ExpectedQuality, places: Places) -> Claim:
    place: Place | None = Place(quality.chapter_id or "", quality.evidence)
    if quality.chapter_id is None:
        # Evidence that stands in several places, such as a name, points at none of them.
        everywhere = (
            Place(chapter.id, quality.evidence)
            for chapter in places.book.chapters
            for _ in occurrences(chapter.content, quality.evidence)
        )
        found = list(islice(everywhere, 2))
        place = found[0] if len(found) == 1 else None
    dimension = quality.dimension if quality.dimension in DIMENSIONS else ""
    return Claim(dimension, quality.quality, _spots(places, place))


def _arc(arc: ExpectedArc, places: Places) -> ArcKey:
    beats = [
        Claim("beat", label or "", _spots(places, place))
        for label, place in zip_longest(arc.beats, arc.beats_at)
    ]
    return ArcKey(arc.entity, known_arc_type(arc.arc_type), beats)
