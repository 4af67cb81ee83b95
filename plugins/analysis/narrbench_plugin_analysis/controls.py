"""The audit's controls."""

from collections.abc import Callable, Sequence
from itertools import cycle, pairwise
from random import Random

from attrs import evolve

from narrbench_core import Context, Control, Json, to_json
from narrbench_plugin_analysis.gold import ARROW, place_gold
from narrbench_plugin_analysis.types import (
    ARC_TYPES,
    DIMENSIONS,
    FLAW_KINDS,
    Analysis,
    Arc,
    ArcType,
    Beat,
    Flaw,
    Link,
    Quality,
)
from narrbench_plugin_book import (
    Fixture,
)
from narrbench_plugin_signals import Claim, Places, Quote, reading_controls

#: About as many arcs, beats to an arc, and qualities or links as a labelled story has.
_ARCS, _BEATS, _CLAIMS = 4, 4, 8


def analysis_controls(context: Context) -> list[Control]:
    def plain(answer: Callable[[Fixture, Places, Random], Analysis]) -> Callable[..., Json]:
        return lambda gold, places, random: to_json(answer(gold, places, random))

    non_readers = {
        "silent": plain(lambda gold, places, random: Analysis((), (), ())),
        "flag-everything": plain(_everything),
        "random": plain(_at_random),
        "position": plain(_by_position),
        "name-search": plain(_by_name_search),
    }
    return reading_controls(context, plain(_oracle), non_readers)


def _oracle(gold: Fixture, places: Places, random: Random) -> Analysis:
    def at(claim: Claim, end: int = 0) -> Quote:
        """A label without a place is matched by its wording, so any real quote will do."""
        return (claim.spots[end] if claim.spots else places.sentence(0)).quote

    def required(claims: Sequence[Claim] | None) -> list[Claim]:
        return [claim for claim in claims or () if not claim.optional]

    key = place_gold(gold, places)
    dimensions = {str(name): name for name in DIMENSIONS}
    return Analysis(
        tuple(
            Quality(dimensions.get(q.kind, "plot"), q.label, at(q)) for q in required(key.qualities)
        ),
        tuple(
            Arc(
                arc.entity,
                arc.arc_type or "flat",
                tuple(Beat(b.label, at(b)) for b in required(arc.beats)),
            )
            for arc in key.arcs or ()
            if not arc.optional
        ),
        tuple(
            Link(link.label.split(ARROW)[0], at(link), link.label.split(ARROW)[1], at(link, 1))
            for link in required(key.links)
        ),
    )


def _guess(
    gold: Fixture, places: Places, pick: Callable[[int], Sequence[int]], arc_type: ArcType
) -> Analysis:
    """`pick` gives the numbers of so many sentences. Each is caused by the one before it."""

    def quotes(count: int) -> list[Quote]:
        return [places.sentence(number).quote for number in pick(min(count, len(places)))]

    names = [entry.title for entry in gold.knowledge_base if entry.is_character][:_ARCS]
    effects = [number for number in pick(min(_CLAIMS, len(places))) if number]
    return Analysis(
        tuple(Quality(name, "", at) for name, at in zip(cycle(DIMENSIONS), quotes(_CLAIMS))),
        tuple(Arc(n, arc_type, tuple(Beat("", at) for at in quotes(_BEATS))) for n in names),
        tuple(
            Link("", places.sentence(n - 1).quote, "", places.sentence(n).quote) for n in effects
        ),
    )


def _by_position(gold: Fixture, places: Places, random: Random) -> Analysis:
    """Evenly spaced sentences, and the commonest type of arc."""

    def spaced(count: int) -> list[int]:
        return [(len(places) - 1) * n // max(1, count - 1) for n in range(count)]

    return _guess(gold, places, spaced, "fall")


def _by_name_search(gold: Fixture, places: Places, random: Random) -> Analysis:
    """Beats are sentences that name the character, and qualities are the longest and the last."""
    spots = [places.sentence(number) for number in range(len(places))]
    arcs: list[Arc] = []
    for entry in [entry for entry in gold.knowledge_base if entry.is_character][:_ARCS]:
        names = [*entry.names, *entry.title.split()[:1]]
        named = [spot for spot in spots if any(name in spot.text for name in names)] or spots
        picked = dict.fromkeys((len(named) - 1) * n // (_BEATS - 1) for n in range(_BEATS))
        beats = tuple(Beat("", named[n].quote) for n in picked if named)
        # A lead mostly recovers, and the others mostly fall.
        arcs.append(Arc(entry.title, "fall" if arcs else "fall-rise", beats))
    longest = sorted(spots, key=lambda spot: -len(spot.text))[:_BEATS]
    qualities = [Quality("character", "", spot.quote) for spot in longest]
    qualities += [Quality("style", "", spot.quote) for spot in spots[1:2]]
    qualities += [Quality("structure", "", spot.quote) for spot in spots[-1:]]
    qualities += [Quality("theme", "", spot.quote) for spot in spots[-3:-2]]
    guess = _by_position(gold, places, random)
    return evolve(guess, qualities=tuple(qualities), arcs=tuple(arcs))


def _at_random(gold: Fixture, places: Places, random: Random) -> Analysis:
    def drawn(count: int) -> list[int]:
        return sorted(random.sample(range(len(places)), count))

    return _guess(gold, places, drawn, random.choice(ARC_TYPES))


def _everything(gold: Fixture, places: Places, random: Random) -> Analysis:
    quotes = [places.sentence(number).quote for number in range(len(places))]
    beats = tuple(Beat("", at) for at in quotes)
    return Analysis(
        tuple(Quality(name, "", at) for at in quotes for name in DIMENSIONS),
        tuple(evolve(arc, beats=beats) for arc in _by_position(gold, places, random).arcs),
        tuple(Link("", cause, "", effect) for cause, effect in pairwise(quotes)),
        tuple(Flaw(kind, "", at) for at in quotes[:1] for kind in FLAW_KINDS),
    )
