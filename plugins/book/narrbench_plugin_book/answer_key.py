"""A fixture's gold and traps for one task, placed in the text."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from attrs import frozen

from narrbench_core import Case, Claims, Span, overlaps
from narrbench_plugin_book.findings_task import FindingsTask
from narrbench_plugin_book.gold import ExpectedIssue, Fixture, Trap
from narrbench_plugin_book.quotes import locate, occurrences


@frozen
class Gold:
    issue: ExpectedIssue
    claimed: bool
    chapter_id: str
    #: Any one of these is its place. With none, it is unlocated.
    spans: tuple[Span, ...]


@frozen
class PlacedTrap:
    trap: Trap
    spans: tuple[Span, ...]


@frozen
class AnswerKey:
    gold: tuple[Gold, ...]
    traps: tuple[PlacedTrap, ...]
    optional: tuple[Gold, ...] = ()


def has_gold_for(task: FindingsTask, case: Case[Fixture]) -> bool:
    fixture = case.data
    named = [issue.detector_id for issue in fixture.expected_issues or ()]
    named += [trap.detector_id for trap in fixture.traps if trap.detector_id]
    if named:
        return any(map(task.owns, named))
    if fixture.traps or fixture.expected_non_issues:
        return task.owns_unnamed
    other = (key for key, value in case.record.items() if key.startswith("expected") and value)
    return fixture.expected_issues is not None and not any(other)


def answer_key(task: FindingsTask, fixture: Fixture, claims: Claims) -> AnswerKey:
    issues = [issue for issue in fixture.expected_issues or () if task.owns(issue.detector_id)]
    gold = tuple(
        Gold(issue, _claimed(task, issue, claims), chapter_id, spans)
        for issue, (chapter_id, spans) in zip(issues, _places(fixture, issues), strict=True)
    )
    own = [trap for trap in fixture.traps if not trap.detector_id or task.owns(trap.detector_id)]
    traps = []
    for trap, (chapter_id, spans) in zip(own, _places(fixture, own), strict=True):
        if len(spans) > 1:  # Where the same words are also an error, they are not the trap.
            errors = [g.spans[0] for g in gold if g.chapter_id == chapter_id and len(g.spans) == 1]
            spans = tuple(s for s in spans if not any(overlaps(s, e) for e in errors)) or spans
        traps.append(PlacedTrap(trap, spans))
    required = tuple(each for each in gold if not each.issue.optional)
    return AnswerKey(required, tuple(traps), tuple(each for each in gold if each.issue.optional))


def _places(
    fixture: Fixture, labels: Sequence[ExpectedIssue | Trap]
) -> Iterator[tuple[str, tuple[Span, ...]]]:
    """Labels that repeat one quote without a `start` share out its occurrences."""
    keys = [(each.chapter_id, each.detector_id, each.substring, each.start) for each in labels]
    total = Counter(keys)
    seen: Counter[object] = Counter()
    for label, key in zip(labels, keys, strict=True):
        quote = label.substring or ""
        chapter = fixture.chapter(label.chapter_id)
        if quote and label.chapter_id is None:
            chapter = next((c for c in fixture.chapters if locate(c.content, quote)), None)
        if chapter is None:
            yield label.chapter_id or "", ()
        elif label.start is not None:
            span = locate(chapter.content, quote, label.start)
            yield chapter.id, (span,) if span else ()
        else:
            spans = tuple(occurrences(chapter.content, quote))
            yield chapter.id, spans[seen[key] :: total[key]] or spans
            seen[key] += 1


def _claimed(task: FindingsTask, issue: ExpectedIssue, claims: Claims) -> bool:
    if issue.detector_id:
        return claims.cover(issue.detector_id)
    pattern = issue.description_pattern
    if meant := [d for d in task.detector_ids if pattern and re.search(pattern, d, re.IGNORECASE)]:
        return any(map(claims.cover, meant))
    # Nothing says whose it is, so no system with a claim on this task may pass it over.
    return claims.detectors is None or any(map(claims.cover, task.detector_ids))
