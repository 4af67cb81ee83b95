"""The evidence behind a score: each test with the passages that decide it."""

from collections.abc import Iterator

from narrbench_core import Claims, Note
from narrbench_plugin_book import ContinuityTest, Fixture, Place
from narrbench_plugin_continuity.matching import Matched, counts

#: More than anyone reads. The rest are counted, and the saved output has them all.
_MOST_FALSE_ALARMS = 500
#: A quote of a whole chapter would swamp a report. Its span is kept whole.
_LONGEST_QUOTE = 2000


def notes(fixture: Fixture, matched: Matched, claims: Claims) -> Iterator[Note]:
    flagged, tests = matched.flagged, fixture.continuity_tests
    for number, test in enumerate(tests):
        if test.broken:
            yield from _both_passages(fixture, test, "hit" if number in flagged else "miss")
        elif number in flagged:
            yield from _both_passages(fixture, test, "trap")
    others = [
        number
        for number, flags in enumerate(matched.flags)
        if number not in matched.right and all(tests[test].broken for test in flags)
    ]
    for number in others[:_MOST_FALSE_ALARMS]:
        finding, span = matched.findings[number], matched.spans[number]
        chapter, (start, end) = fixture.chapter(finding.chapter_id), span or (None, None)
        quote = chapter.content[start:end] if chapter and span else finding.quote
        if matched.flags[number]:
            message = "another finding flags the same test"
        elif span is None:
            message = "the quote is not in the chapter" if chapter else "there is no such chapter"
        else:
            why = "flags no test" if counts(finding, claims) else "not an l1 detector"
            message = f"{why}: {finding.message}" if finding.message else why
        where = finding.chapter_id, start, end
        yield Note("false-alarm", message, quote[:_LONGEST_QUOTE], *where, finding.detector_id)
    if len(others) > _MOST_FALSE_ALARMS:
        yield Note("info", f"and {len(others) - _MOST_FALSE_ALARMS:,} more false alarms")


def _both_passages(book: Fixture, test: ContinuityTest, kind: str) -> Iterator[Note]:
    relation = "contradicts" if test.broken else "flagged, but it agrees with"
    setup = f"{relation} {book.cite(test.setup.chapter_id)}: “{test.setup.substring}”"
    where = book.cite(test.test.chapter_id)
    label = f"{test.id} ({test.level})"
    why = f" {test.why}" if test.why and test.broken else ""
    yield _note(kind, setup + why, test.test, label)
    # The label differs with the outcome, so that a comparison of two runs shows both passages.
    label += {"hit": ", found", "miss": ", missed", "trap": ", wrongly flagged"}[kind]
    yield _note("context", f"the setup of the test in {where}", test.setup, label)
    for bridge in test.bridges if kind != "hit" else ():
        yield _note("context", f"a bridge to the test in {where}", bridge, label)


def _note(kind: str, message: str, place: Place, label: str) -> Note:
    end = None if place.start is None else place.start + len(place.substring)
    return Note(kind, message, place.substring, place.chapter_id, place.start, end, label)
