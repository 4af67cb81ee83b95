"""The audit's controls."""

from collections.abc import Iterable
from random import Random

from narrbench_core import Context, Control, Json, JsonObject, to_json
from narrbench_plugin_book import Fixture
from narrbench_plugin_plot_structure.matching import match, usual_acts, usual_sentences
from narrbench_plugin_plot_structure.types import ACTS, POINT_KINDS, Structure
from narrbench_plugin_signals import Places, Spot, reading_controls

#: About as many plants as a labelled story has.
_PAIRS = 4


def structure_controls(context: Context) -> list[Control]:
    non_readers = {
        "silent": lambda gold, places, random: _answer((), ()),
        "flag-everything": _everything,
        "random": _at_random,
        "position": _by_position,
    }
    return reading_controls(context, _oracle, non_readers)


def _oracle(gold: Fixture, places: Places, random: Random) -> Json:
    key = match(gold, Structure(()), places)
    pairs = key.foreshadowing.gold if key.foreshadowing else ()
    return _answer(
        ((point.kind, point.spots[0]) for point in key.points.gold),
        ((pair.spots[0], pair.spots[1]) for pair in pairs if not pair.optional),
        ((act, gold.chapters[at].id) for act, at in key.gold_acts.items()),
    )


def _everything(gold: Fixture, places: Places, random: Random) -> Json:
    spots = [places.sentence(n) for n in range(len(places))]
    return _answer(
        ((kind, spot) for spot in spots for kind in POINT_KINDS),
        zip(spots[: len(spots) // 2], reversed(spots), strict=False),
        ((act, chapter.id) for chapter in gold.chapters for act in ACTS),
    )


def _at_random(gold: Fixture, places: Places, random: Random) -> Json:
    if not len(places):
        return _answer((), ())

    def drawn(count: int) -> list[Spot]:
        return [places.sentence(n) for n in sorted(random.choices(range(len(places)), k=count))]

    points, ends = drawn(len(POINT_KINDS)), drawn(2 * _PAIRS)
    return _answer(
        zip(POINT_KINDS, points, strict=True),
        zip(ends[:_PAIRS], ends[_PAIRS:], strict=True),
        zip(ACTS, (spot.chapter_id for spot in drawn(len(ACTS))), strict=True),
    )


def _by_position(gold: Fixture, places: Places, random: Random) -> Json:
    """The textbook's places, and an ending that answers the opening."""
    if not (count := len(places)):
        return _answer((), ())
    return _answer(
        ((kind, places.sentence(n)) for kind, n in usual_sentences(count).items()),
        [(places.sentence(0), places.sentence(count - 1))],
        usual_acts(places).items(),
    )


def _answer(
    points: Iterable[tuple[str, Spot]],
    pairs: Iterable[tuple[Spot, Spot]],
    acts: Iterable[tuple[int, str]] = (),
) -> JsonObject:
    return {
        "turningPoints": [{"kind": kind, **to_json(spot.quote)} for kind, spot in points],
        "acts": [{"act": act, "chapterId": chapter} for act, chapter in acts],
        "foreshadowing": [
            {"plant": to_json(a.quote), "payoff": to_json(b.quote)} for a, b in pairs
        ],
    }
