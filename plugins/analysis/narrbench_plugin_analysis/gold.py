"""A fixture's labels as claims. A claim with no place in the text is matched by its wording."""

from collections.abc import Sequence
from itertools import islice, zip_longest

from attrs import frozen

from narrbench_plugin_analysis.types import DIMENSIONS, ArcType, known_arc_type
from narrbench_plugin_book import (
    ExpectedArc,
    ExpectedLink,
    ExpectedQuality,
    Fixture,
    KindAt,
    Place,
    occurrences,
)
from narrbench_plugin_signals import Claim, Places, Spot

#: Joins a link's two labels into one.
ARROW = " ⟶ "


@frozen
class GoldArc:
    entity: str
    #: None for a type that no answer could give.
    arc_type: ArcType | None
    beats: Sequence[Claim]
    also_types: Sequence[ArcType | None] = ()
    optional: bool = False


@frozen
class Gold:
    """A fixture's labels, placed in its text. A list that is None was not labelled."""

    qualities: Sequence[Claim] | None
    arcs: Sequence[GoldArc] | None
    links: Sequence[Claim] | None
    wrong_links: Sequence[Claim]
    #: Where given, only links that end here are scored, and the gold has all of their causes.
    causes_of: Sequence[Spot] | None
    absent_flaws: Sequence[Claim]


def place_gold(gold: Fixture, places: Places) -> Gold:
    qualities = [_quality(quality, places) for quality in gold.expected_qualities or ()]
    arcs = [_arc(arc, places) for arc in gold.expected_arcs or ()]
    chains = gold.expected_causal_chains or ()
    links = [_link(link, places) for chain in chains for link in chain.links]
    ends = [spot for place in gold.causes_of or () if (spot := places.of_gold(place))]
    flaws = zip_longest(gold.expected_absent_flaws or (), gold.absent_flaws_at)
    return Gold(
        None if gold.expected_qualities is None else qualities,
        None if gold.expected_arcs is None else arcs,
        # Two chains may share a link.
        None if gold.expected_causal_chains is None else list(dict.fromkeys(links)),
        [_link(link, places) for link in gold.wrong_links],
        None if gold.causes_of is None else ends,
        [_absent_flaw(label, at, places) for label, at in flaws if label is not None],
    )


def link_label(event: str, consequence: str) -> str:
    return ARROW.join(label.replace(ARROW, " ") for label in (event, consequence))


def _link(link: ExpectedLink, places: Places) -> Claim:
    label, ends = link_label(link.event, link.consequence), (link.event_at, link.consequence_at)
    return Claim.labelled(places, "link", label, *ends, optional=link.optional)


def _quality(quality: ExpectedQuality, places: Places) -> Claim:
    chapter_id = quality.chapter_id
    if chapter_id is None:
        # Evidence that stands in several places, such as a name, points at none of them.
        everywhere = (
            chapter.id
            for chapter in places.book.chapters
            for _ in occurrences(chapter.content, quality.evidence)
        )
        found = list(islice(everywhere, 2))
        chapter_id = found[0] if len(found) == 1 else None
    return Claim.labelled(
        places,
        quality.dimension if quality.dimension in DIMENSIONS else "",
        quality.quality,
        Place(chapter_id, quality.evidence, passages=quality.passages) if chapter_id else None,
        also_kinds=quality.also_dimensions,
        optional=quality.optional,
    )


def _arc(arc: ExpectedArc, places: Places) -> GoldArc:
    beats = [
        Claim.labelled(
            places, "beat", label or "", at, optional=arc.optional or bool(at and at.optional)
        )
        for label, at in zip_longest(arc.beats, arc.beats_at)
    ]
    also = [known_arc_type(name) for name in arc.also_types]
    return GoldArc(arc.entity, known_arc_type(arc.arc_type), beats, also, arc.optional)


def _absent_flaw(label: str, at: KindAt | None, places: Places) -> Claim:
    if at is None:
        return Claim("", label, ())
    return Claim.labelled(places, at.kind, label, at, also_kinds=at.also_kinds)
