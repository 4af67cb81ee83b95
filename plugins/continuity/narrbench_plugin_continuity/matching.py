"""Which tests a system's findings flag."""

from collections.abc import Mapping, Sequence

from attrs import frozen

from narrbench_core import Claims, Span, overlaps
from narrbench_plugin_book import (
    ContinuityTest,
    Finding,
    Fixture,
    locate_in,
    pair_off,
    place_findings,
)

_COUNTED = "l1."
#: The tests of each chapter, by their index in the fixture.
_Tests = Mapping[str, Mapping[int, Span]]


@frozen
class Matched:
    """Numbers are indexes into `findings`, and into the fixture's tests."""

    findings: Sequence[Finding]
    #: Of each finding's own quote. None if that is not in its chapter.
    spans: Sequence[Span | None]
    #: The tests that each finding flags.
    flags: Sequence[set[int]]
    #: The findings that flag no sound test, and have a broken one to themselves.
    right: frozenset[int]

    @property
    def flagged(self) -> set[int]:
        return set().union(*self.flags)


def match(fixture: Fixture, findings: Sequence[Finding], claims: Claims) -> Matched:
    tests = fixture.continuity_tests
    places: dict[str, dict[int, Span]] = {}
    for number, place in enumerate(test.test for test in tests):
        if span := locate_in(fixture, place.chapter_id, place.substring, place.start):
            places.setdefault(place.chapter_id, {})[number] = span
    halves = {
        number: Finding(f.against.chapter_id, f.detector_id, f.against.quote)
        for number, f in enumerate(findings)
        if f.against
    }
    own = _spans(fixture, dict(enumerate(findings)), places)
    other = _spans(fixture, halves, places)
    flags = [
        _under(places, finding, own.get(n)) | _under(places, halves.get(n), other.get(n))
        if counts(finding, claims)
        else set()
        for n, finding in enumerate(findings)
    ]
    spans = [own.get(number) for number in range(len(findings))]
    return Matched(findings, spans, flags, _right(tests, flags))


def counts(finding: Finding, claims: Claims) -> bool:
    return claims.rename(finding.detector_id).startswith(_COUNTED)


def _spans(fixture: Fixture, findings: Mapping[int, Finding], tests: _Tests) -> dict[int, Span]:
    by_chapter: dict[str, list[int]] = {}
    for number, finding in findings.items():
        by_chapter.setdefault(finding.chapter_id, []).append(number)
    spans = {}
    for chapter_id, numbers in by_chapter.items():
        if (chapter := fixture.chapter(chapter_id)) is None:
            continue
        placed = place_findings(chapter.content, [findings[n] for n in numbers])
        for number, span in zip(numbers, placed, strict=True):
            if span is not None and findings[number].start is None:
                span = _in_a_test(chapter.content, span, tests.get(chapter_id, {}))
            if span is not None:
                spans[number] = span
    return spans


def _in_a_test(text: str, span: Span, tests: Mapping[int, Span]) -> Span:
    """Words that occur in a test and elsewhere mean the test, whether it is broken or sound."""
    if not any(overlaps(span, test) for test in tests.values()):
        quote = text[span[0] : span[1]]
        for start, end in sorted(tests.values()):
            if (found := text.find(quote, start, end)) >= 0:
                return found, found + len(quote)
    return span


def _under(tests: _Tests, finding: Finding | None, span: Span | None) -> set[int]:
    if finding is None or span is None:
        return set()
    return {n for n, test in tests.get(finding.chapter_id, {}).items() if overlaps(span, test)}


def _right(tests: Sequence[ContinuityTest], flags: Sequence[set[int]]) -> frozenset[int]:
    finders: dict[int, list[int]] = {}
    for number, flagged in enumerate(flags):
        if all(tests[test].broken for test in flagged):
            for test in flagged:
                finders.setdefault(test, []).append(number)
    return frozenset(pair_off(finders))
