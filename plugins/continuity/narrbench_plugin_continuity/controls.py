"""The audit's controls for `continuity`."""

from collections.abc import Iterable
from random import Random

from narrbench_core import Case, Context, Control, Json, NonReader, Oracle, Waiver, to_json
from narrbench_plugin_book import EMPTY, Finding, Findings, Fixture, Place

_DETECTOR = "l1.entity-contradiction"
_ORDER = "two passages contradict each other in any order"


def continuity_controls(context: Context) -> list[Control]:
    def every_sentence(case: Case[Fixture], random: Random) -> Json:
        return _flagging(
            Place(chapter.id, chapter.content[start:end], start)
            for chapter in case.data.chapters
            for start, end in context.segment(chapter.content, case.language).sentences
        )

    return [
        Oracle(lambda case: _flagging(t.test for t in case.data.continuity_tests if t.broken)),
        NonReader("silent", lambda case, random: _flagging([])),
        NonReader("flag-everything", every_sentence),
        NonReader("every-test", lambda case, _: _flagging(_tests(case))),
        NonReader("random", _half_of_the_tests),
        EMPTY,
        Waiver(
            "words-shuffled", "no sentence is left to quote, and every-test is the harder trial"
        ),
        Waiver("sentences-shuffled", _ORDER),
        Waiver("chapters-shuffled", _ORDER),
    ]


def _tests(case: Case[Fixture]) -> list[Place]:
    """The places of the test sentences: all that a system knows if it reads no setup."""
    return [test.test for test in case.data.continuity_tests]


def _half_of_the_tests(case: Case[Fixture], random: Random) -> Json:
    tests = _tests(case)
    return _flagging(random.sample(tests, len(tests) // 2))


def _flagging(places: Iterable[Place]) -> Json:
    findings = (Finding(p.chapter_id, _DETECTOR, p.substring, start=p.start) for p in places)
    return to_json(Findings(tuple(findings)))
