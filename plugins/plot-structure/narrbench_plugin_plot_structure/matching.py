"""An answer laid beside the gold, with every quote placed and matched."""

from collections.abc import Iterable, Mapping, Sequence

from attrs import frozen

from narrbench_plugin_book import ExpectedForeshadowing, Fixture
from narrbench_plugin_plot_structure.types import ACTS, POINT_KINDS, USUAL_POSITIONS, Structure
from narrbench_plugin_signals import Claim, Matching, Places, Quote

#: A turning point is found within this share of the book: about how far TRIPOD's labellers differ.
CLOSE = 0.05
#: A plant or a payoff may be quoted by the sentence next to the labelled one.
NEAR = 1


@frozen
class Alignment:
    places: Places
    points: Matching
    #: The kinds of turning point that a judge found told at two places.
    retold: frozenset[str]
    #: The order of the chapter in which each act begins.
    gold_acts: Mapping[int, int]
    acts: Mapping[int, int]
    #: None where the fixture has no labels.
    foreshadowing: Matching | None
    #: The other defensible turning points, and pairs of an act and a chapter's order.
    other_points: Sequence[Claim] = ()
    other_acts: frozenset[tuple[int, int]] = frozenset()

    def distance(self, point: Claim, sentence: float) -> float:
        """To the nearest defensible answer for this kind of point, as a share of the book."""
        return _sentences_off([point, *self.other_points], point.kind, sentence) / len(self.places)

    def answer_to(self, point: Claim) -> Claim | None:
        """Of several answers of one kind, the first counts."""
        return next((found for found in self.points.found if found.kind == point.kind), None)


def match(gold: Fixture, answer: Structure, places: Places) -> Alignment:
    labels = [
        Claim.labelled(places, point.kind, point.kind, point, optional=point.optional)
        for point in gold.expected_turning_points or ()
        if point.kind in POINT_KINDS
    ]
    wanted = {c.kind: c for c in reversed(labels) if c.spots and not c.optional}
    others = [claim for claim in labels if claim.spots and claim.optional]
    found = [
        Claim.answered(places, p.kind, p.label, Quote(p.chapter_id, p.quote, p.start))
        for p in answer.turning_points
        if p.kind in wanted
    ]
    first = {claim.kind: claim for claim in reversed(found)}

    def close(point: Claim, claim: Claim) -> bool:
        if claim is not first.get(point.kind) or not claim.spots:
            return False
        off = _sentences_off([point, *others], point.kind, claim.spots[0].middle)
        return off <= CLOSE * len(places)

    given = [
        Claim.answered(places, "foreshadowing", pair.label, pair.plant, pair.payoff)
        for pair in answer.foreshadowing
    ]
    setups = _setups(gold.expected_foreshadowing or (), places)
    foreshadowing = Matching.of_pairs(
        setups, _setups(gold.wrong_foreshadowing, places), given, NEAR
    )
    acts = [act for act in gold.expected_acts or () if act.chapter_id in gold.order]
    return Alignment(
        places,
        Matching.of([wanted[kind] for kind in POINT_KINDS if kind in wanted], found, close),
        frozenset(),
        _beginnings(gold, ((act.act, act.chapter_id) for act in acts if not act.optional)),
        _beginnings(gold, ((act.act, act.chapter_id) for act in answer.acts)),
        None if gold.expected_foreshadowing is None else foreshadowing,
        others,
        frozenset((act.act, gold.order[act.chapter_id]) for act in acts if act.optional),
    )


def _sentences_off(points: Iterable[Claim], kind: str, sentence: float) -> float:
    """Anywhere in a passage that tells the event is no distance at all."""
    return min(
        gap
        for point in points
        if point.kind == kind
        for gap in (
            abs(point.spots[0].middle - sentence),
            *(max(0, told.first - sentence, sentence - told.last) for told in point.passages[0]),
        )
    )


def _setups(pairs: Iterable[ExpectedForeshadowing], places: Places) -> list[Claim]:
    claims = (
        Claim.labelled(places, "foreshadowing", p.label, p.plant, p.payoff, optional=p.optional)
        for p in pairs
    )
    return [claim for claim in claims if claim.spots]


def _beginnings(book: Fixture, acts: Iterable[tuple[int, str]]) -> dict[int, int]:
    known = [(act, book.order[name]) for act, name in acts if act in ACTS and name in book.order]
    return dict(reversed(known))


def usual_sentences(count: int) -> dict[str, int]:
    """The guess from position alone, in a book of this many sentences."""
    return {kind: min(count - 1, round(share * count)) for kind, share in USUAL_POSITIONS.items()}


def usual_acts(places: Places) -> dict[int, str]:
    """The same guess for the acts, which begin at the two turns."""
    usual = usual_sentences(len(places))
    numbers = (0, usual["first-turn"], usual["second-turn"]) if len(places) else ()
    return {act: places.sentence(n).chapter_id for act, n in zip(ACTS, numbers, strict=False)}
