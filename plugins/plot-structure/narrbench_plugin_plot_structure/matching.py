"""An answer laid beside the gold, with every quote placed and matched."""

from collections.abc import Iterable, Mapping

from attrs import frozen

from narrbench_plugin_book import Fixture
from narrbench_plugin_plot_structure.types import ACTS, POINT_KINDS, USUAL_POSITIONS, Structure
from narrbench_plugin_signals import Claim, Matching, Places, Quote

#: A turning point is found within this share of the book: about how far TRIPOD's labellers differ.
CLOSE = 0.05
#: A plant or a payoff may be quoted by the sentence next to the labelled one.
NEAR = 1


@frozen
class Sheet:
    places: Places
    points: Matching
    #: The kinds of turning point that a judge found told at two places.
    retold: frozenset[str]
    #: The order of the chapter in which each act begins.
    gold_acts: Mapping[int, int]
    acts: Mapping[int, int]
    #: None where the fixture has no labels.
    foreshadowing: Matching | None

    def answer_to(self, point: Claim) -> Claim | None:
        """Of several answers of one kind, the first counts."""
        return next((found for found in self.points.found if found.kind == point.kind), None)


def match(gold: Fixture, answer: Structure, places: Places) -> Sheet:
    wanted = {
        point.kind: Claim(point.kind, point.kind, (spot,))
        for point in reversed(gold.expected_turning_points or ())
        if point.kind in POINT_KINDS and (spot := places.of_gold(point))
    }
    found = [
        Claim.answered(places, p.kind, p.label, Quote(p.chapter_id, p.quote, p.start))
        for p in answer.turning_points
        if p.kind in wanted
    ]
    first = {claim.kind: claim for claim in reversed(found)}

    def close(point: Claim, claim: Claim) -> bool:
        counts = claim is first.get(point.kind) and bool(claim.spots)
        return counts and point.gap(claim) <= CLOSE * len(places)

    setups = [
        Claim("foreshadowing", pair.label, (plant, payoff))
        for pair in gold.expected_foreshadowing or ()
        if (plant := places.of_gold(pair.plant)) and (payoff := places.of_gold(pair.payoff))
    ]
    given = [
        Claim.answered(places, "foreshadowing", pair.label, pair.plant, pair.payoff)
        for pair in answer.foreshadowing
    ]
    foreshadowing = Matching.of(setups, given, lambda a, b: a.near(b, NEAR))
    return Sheet(
        places,
        Matching.of([wanted[kind] for kind in POINT_KINDS if kind in wanted], found, close),
        frozenset(),
        _beginnings(gold, ((act.act, act.chapter_id) for act in gold.expected_acts or ())),
        _beginnings(gold, ((act.act, act.chapter_id) for act in answer.acts)),
        None if gold.expected_foreshadowing is None else foreshadowing,
    )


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
