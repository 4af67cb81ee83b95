"""The audit's controls."""

from collections import Counter
from collections.abc import Callable, Sequence
from random import Random

from narrbench_core import Context, Control, Json, JsonObject, to_json
from narrbench_plugin_book import (
    Fixture,
    KindAt,
)
from narrbench_plugin_chapter_suspense.types import (
    CHAPTER_TYPES,
    OPENING_KINDS,
    THREAD_KINDS,
    TOP_TENSION,
    WARNING_KINDS,
)
from narrbench_plugin_signals import Places, Spot, ranks, reading_controls

#: About as many threads and faults as a labelled story has.
_THREADS, _FAULTS = 5, 2


def suspense_controls(context: Context) -> list[Control]:
    non_readers = {
        "silent": lambda gold, places, random: {"chapters": []},
        "flag-everything": _everything,
        "random": _at_random,
        "position": _by_position,
        "majority": _majority,
    }
    return reading_controls(context, _oracle, non_readers)


def _oracle(gold: Fixture, places: Places, random: Random) -> Json:
    def faults(planted: Sequence[KindAt] | None, kinds: Sequence[str]) -> list[JsonObject]:
        spots = (
            (fault.kind, places.of_gold(fault)) for fault in planted or () if not fault.optional
        )
        return [_fault(kind, at) for kind, at in spots if at and kind in kinds]

    labels = gold.expected_chapters or ()
    # By rank, since a user's own scale may run past 5.
    order = ranks([label.tension or 0 for label in labels])
    return {
        "chapters": [
            {
                "chapterId": label.chapter_id,
                "type": label.type if label.type in CHAPTER_TYPES else CHAPTER_TYPES[0],
                "tension": TOP_TENSION * rank / len(labels),
            }
            for label, rank in zip(labels, order, strict=True)
        ],
        "threads": [
            _thread(thread.kind, spot) | {"closesIn": thread.closes_in}
            for thread in gold.expected_threads or ()
            if not thread.optional
            if thread.kind in THREAD_KINDS and (spot := places.of_gold(thread.opens_at))
        ],
        "cliffhangerWarnings": faults(gold.expected_cliffhanger_warnings, WARNING_KINDS),
        "openingErrors": faults(gold.expected_opening_errors, OPENING_KINDS),
    }


def _majority(gold: Fixture, places: Places, random: Random) -> JsonObject:
    return {"chapters": _chapters(gold, lambda n: TOP_TENSION / 2)}


def _everything(gold: Fixture, places: Places, random: Random) -> Json:
    return _majority(gold, places, random) | {
        "threads": [_thread("main", places.sentence(n)) for n in range(len(places))],
        "cliffhangerWarnings": [_fault(k, at) for at in _edges(places, -1) for k in WARNING_KINDS],
        "openingErrors": [_fault(k, at) for at in _edges(places, 0) for k in OPENING_KINDS],
    }


def _by_position(gold: Fixture, places: Places, random: Random) -> Json:
    """Tension rises, threads open with the first chapters, and the faults are in the middle."""
    starts, ends = _edges(places, 0), _edges(places, -1)
    middle = slice(len(starts) // 2, len(starts) // 2 + _FAULTS)
    return {
        "chapters": _chapters(gold, lambda n: TOP_TENSION * n / len(gold.chapters)),
        "threads": [_thread("main", spot) for spot in starts[:_THREADS]],
        "cliffhangerWarnings": [_fault("false_cliffhanger", spot) for spot in ends[middle]],
        "openingErrors": [_fault("weather", spot) for spot in starts[middle]],
    }


def _at_random(gold: Fixture, places: Places, random: Random) -> Json:
    def faults(kinds: Sequence[str], edge: int) -> list[JsonObject]:
        spots = _edges(places, edge)
        chosen = random.sample(spots, min(_FAULTS, len(spots)))
        return [_fault(random.choice(kinds), spot) for spot in chosen]

    chapters = _chapters(gold, lambda n: random.uniform(0, TOP_TENSION))
    numbers = random.sample(range(len(places)), min(_THREADS, len(places)))
    return {
        "chapters": [chapter | {"type": random.choice(CHAPTER_TYPES)} for chapter in chapters],
        "threads": [_thread(random.choice(THREAD_KINDS), places.sentence(n)) for n in numbers],
        "cliffhangerWarnings": faults(WARNING_KINDS, -1),
        "openingErrors": faults(OPENING_KINDS, 0),
    }


def _chapters(gold: Fixture, tension: Callable[[int], float]) -> list[JsonObject]:
    counts = Counter(kind for c in gold.expected_chapters or () for kind in (c.type, *c.also_types))
    usual = max(CHAPTER_TYPES, key=counts.__getitem__)
    return [
        {"chapterId": chapter.id, "type": usual, "tension": tension(n)}
        for n, chapter in enumerate(gold.chapters)
    ]


def _edges(places: Places, edge: int) -> list[Spot]:
    """Each chapter's first sentence (0) or last (-1)."""
    chapters = map(places.numbers, places.book.order)
    return [places.sentence(numbers[edge]) for numbers in chapters if numbers]


def _thread(kind: str, spot: Spot) -> JsonObject:
    return {"kind": kind, "label": "", "opensAt": to_json(spot.quote)}


def _fault(kind: str, spot: Spot) -> JsonObject:
    return {"kind": kind, **to_json(spot.quote)}
