"""An answer laid beside the gold, with every quote placed and matched."""

from collections.abc import Collection, Sequence

from attrs import frozen

from narrbench_plugin_book import ExpectedThread, Fixture, KindAt
from narrbench_plugin_chapter_suspense.types import (
    OPENING_KINDS,
    THREAD_KINDS,
    WARNING_KINDS,
    CliffhangerWarning,
    OpeningError,
    Suspense,
)
from narrbench_plugin_signals import Claim, Matching, Places, Quote

#: A hook, an opening or the raising of a question runs over a few sentences, and any may be quoted.
NEAR = 2
CLIFFHANGER, OPENING = "l4.cliffhanger", "l4.opening-quality"


@frozen
class Faults:
    """Cliffhanger warnings, or opening errors."""

    matching: Matching
    traps: Sequence[Claim]
    #: False if only traps are labelled: then a report anywhere else is neither right nor wrong.
    labelled: bool
    #: The indexes of unlabelled reports that a judge took for real faults.
    upheld: Collection[int] = ()

    def trap_under(self, claim: Claim) -> Claim | None:
        return next((trap for trap in self.traps if trap.near(claim, NEAR)), None)


@frozen
class Alignment:
    gold: Fixture
    answer: Suspense
    #: None where the fixture has no labels.
    threads: Matching | None
    #: The chapter that closes each of the gold threads.
    closings: Sequence[str | None]
    cliffhangers: Faults
    openings: Faults


def match(gold: Fixture, answer: Suspense, places: Places) -> Alignment:
    placed = [
        (claim, thread.closes_in)
        # In the order that a matching keeps them in.
        for thread in sorted(gold.expected_threads or (), key=lambda thread: thread.optional)
        if thread.kind in THREAD_KINDS and (claim := _thread(thread, places)).spots
    ]
    found = [Claim.answered(places, t.kind, t.label, t.opens_at) for t in answer.threads]
    threads = Matching.of([claim for claim, _ in placed], found, lambda a, b: a.near(b, NEAR))
    warnings = gold.expected_cliffhanger_warnings, answer.cliffhanger_warnings
    errors = gold.expected_opening_errors, answer.opening_errors
    return Alignment(
        gold,
        answer,
        None if gold.expected_threads is None else threads,
        [closing for _, closing in placed],
        _faults(gold, places, CLIFFHANGER, WARNING_KINDS, *warnings),
        _faults(gold, places, OPENING, OPENING_KINDS, *errors),
    )


def _thread(thread: ExpectedThread, places: Places) -> Claim:
    return Claim.labelled(
        places,
        thread.kind,
        thread.label,
        thread.opens_at,
        also_kinds=thread.also_kinds,
        optional=thread.optional,
    )


def _faults(
    gold: Fixture,
    places: Places,
    detector: str,
    kinds: Collection[str],
    planted: Sequence[KindAt] | None,
    reported: Sequence[CliffhangerWarning | OpeningError],
) -> Faults:
    labels = (
        Claim.labelled(places, f.kind, f.kind, f, also_kinds=f.also_kinds, optional=f.optional)
        for f in planted or ()
        if f.kind in kinds
    )
    wanted = [claim for claim in labels if claim.spots]
    found = [
        Claim.answered(places, f.kind, f.kind, Quote(f.chapter_id, f.quote, f.start))
        for f in reported
    ]
    traps = [
        Claim(detector, trap.device, (spot,))
        for trap in gold.traps
        if trap.detector_id == detector and (spot := places.of_gold(trap))
    ]
    matching = Matching.of(wanted, found, lambda a, b: a.accepts(b.kind) and a.near(b, NEAR))
    return Faults(matching, traps, planted is not None)
