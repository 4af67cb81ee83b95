"""Marking a system's findings against the answer key."""

import re
from collections.abc import Callable, Sequence

from attrs import frozen

from narrbench_core import Segmented, Span
from narrbench_plugin_book.answer_key import AnswerKey, Gold, PlacedTrap
from narrbench_plugin_book.findings import Finding
from narrbench_plugin_book.findings_task import FindingsTask, by_chapter
from narrbench_plugin_book.gold import Fixture
from narrbench_plugin_book.matching import overlapping, pair_off, touched
from narrbench_plugin_book.placing import place_findings

#: In a `background` book, one finding in so many sentences is excused. Excusing all of them would
#: leave a system that flags every sentence with only its flags on the planted errors.
SENTENCES_PER_EXCUSE = 10

Segment = Callable[[str], Segmented]


@frozen
class Mark:
    finding: Finding
    span: Span | None
    #: Why it can match nothing.
    fault: str = ""


@frozen
class Marked:
    """Numbers are indexes into `marks`, and into the key's gold and traps."""

    marks: Sequence[Mark]
    #: The gold that each matching finding found.
    hits: dict[int, int]
    false_alarms: Sequence[int]
    #: The first false alarm on each flagged trap.
    tripped: dict[int, int]
    excused: int = 0


def mark(
    task: FindingsTask,
    fixture: Fixture,
    key: AnswerKey,
    findings: Sequence[Finding],
    segment: Segment,
) -> Marked:
    marks = _placed(task, fixture, key, findings, segment)
    sound = [n for n, each in enumerate(marks) if not each.fault]
    candidates = _candidates(key.gold, marks, sound)
    hits = pair_off(dict(sorted(candidates.items(), key=lambda c: not key.gold[c[0]].claimed)))
    rest = [n for n in range(len(marks)) if n not in hits]
    hits |= pair_off(
        {
            g: [n for n in rest if _describes(marks[n], gold)]
            for g, gold in sorted(enumerate(key.gold), key=lambda each: not each[1].claimed)
            if not gold.spans
        }
    )
    defensible = pair_off(_candidates(key.optional, marks, [n for n in sound if n not in hits]))
    wrong = [n for n in rest if n not in hits and n not in defensible]
    traps = [(each.trap.chapter_id, each.spans) for each in key.traps]
    tripped = dict(reversed(_overlaps(traps, marks, wrong)))
    excused = _excused(fixture, key, marks, wrong, segment) if fixture.background else set()
    return Marked(marks, hits, [n for n in wrong if n not in excused], tripped, len(excused))


def _candidates(
    gold: Sequence[Gold], marks: Sequence[Mark], among: Sequence[int]
) -> dict[int, list[int]]:
    """For each issue, those of these marks that have its place and a detector that it accepts."""
    candidates: dict[int, list[int]] = {}
    for g, n in _overlaps([(each.chapter_id, each.spans) for each in gold], marks, among):
        issue, detector = gold[g].issue, marks[n].finding.detector_id
        if issue.detector_id in (None, "", detector) or detector in issue.also_detectors:
            candidates.setdefault(g, []).append(n)
    return candidates


def all_wrong(key: AnswerKey) -> Marked:
    """The marks of an output that broke the task's types: nothing found, every trap flagged."""
    traps: list[tuple[int, PlacedTrap]] = [each for each in enumerate(key.traps) if each[1].spans]
    marks = [
        Mark(Finding(p.trap.chapter_id, p.trap.detector_id or "", p.trap.substring), p.spans[0])
        for _, p in traps
    ]
    return Marked(marks, {}, range(len(marks)), {t: n for n, (t, _) in enumerate(traps)})


def _placed(
    task: FindingsTask,
    fixture: Fixture,
    key: AnswerKey,
    findings: Sequence[Finding],
    segment: Segment,
) -> list[Mark]:
    gold_at: dict[str, dict[str | None, list[Span]]] = {}
    for gold in key.gold:
        by_detector = gold_at.setdefault(gold.chapter_id, {})
        by_detector.setdefault(gold.issue.detector_id, []).extend(gold.spans)
    most, unit = task.quote_limit
    marks = []
    for chapter_id, indexes in sorted(by_chapter(findings).items()):
        own, chapter = [findings[n] for n in indexes], fixture.chapter(chapter_id)
        if chapter is None:
            marks += [Mark(finding, None, "there is no such chapter") for finding in own]
            continue
        units = getattr(segment(chapter.content), unit)
        spans = place_findings(chapter.content, own, gold_at.get(chapter_id))
        # In the order of the text, so that the order of an output never changes its score.
        pairs = zip(own, spans, strict=True)
        for finding, span in sorted(pairs, key=lambda p: (p[1] or (0, 0), p[0].detector_id)):
            if span is None:
                marks.append(Mark(finding, None, "the quote is not in the chapter"))
            elif (length := len(touched(units, span))) > most:
                fault = f"the quote spans {length} {unit}, and the limit is {most}"
                marks.append(Mark(finding, span, fault))
            else:
                marks.append(Mark(finding, span))
    return marks


def _overlaps(
    labels: Sequence[tuple[str, Sequence[Span]]], marks: Sequence[Mark], among: Sequence[int]
) -> list[tuple[int, int]]:
    """Each label with each of these marks that overlaps one of its spans."""
    labelled: dict[str, list[tuple[int, Span]]] = {}
    for index, (chapter_id, spans) in enumerate(labels):
        labelled.setdefault(chapter_id, []).extend((index, span) for span in spans)
    found: dict[str, list[tuple[int, Span]]] = {}
    for n in among:
        if span := marks[n].span:
            found.setdefault(marks[n].finding.chapter_id, []).append((n, span))
    pairs = set()
    for chapter_id, left in labelled.items():
        right = found.get(chapter_id, [])
        for i, j in overlapping([span for _, span in left], [span for _, span in right]):
            pairs.add((left[i][0], right[j][0]))
    return sorted(pairs)


def _describes(mark: Mark, gold: Gold) -> bool:
    """Whether a finding answers gold that has no place."""
    finding, issue = mark.finding, gold.issue
    if issue.detector_id and issue.detector_id != finding.detector_id:
        return False
    if issue.chapter_id and issue.chapter_id != finding.chapter_id:
        return False
    if issue.substring and issue.substring == finding.quote:
        return True  # The misquotation is the fixture's, not the system's.
    if mark.fault:
        return False
    if issue.substring and issue.substring.casefold() in finding.quote.casefold():
        return True
    if pattern := issue.description_pattern:
        said = finding.detector_id, finding.message or ""
        return any(re.search(pattern, text, re.IGNORECASE) for text in said)
    return not issue.substring


def _excused(
    fixture: Fixture, key: AnswerKey, marks: Sequence[Mark], wrong: Sequence[int], segment: Segment
) -> set[int]:
    """The unlabelled findings that are not held against a system, up to an allowance.

    They lie in sentences that no planted edit touched, where the book's own faults have no labels.
    """
    sentences = {chapter.id: segment(chapter.content).sentences for chapter in fixture.chapters}
    labels = [(gold.chapter_id, gold.spans) for gold in key.gold]
    labels += [(each.trap.chapter_id, each.spans) for each in key.traps]
    edited = [
        (
            chapter_id,
            [span, *(sentences[chapter_id][s] for s in touched(sentences[chapter_id], span))],
        )
        for chapter_id, spans in labels
        for span in spans
    ]
    near = {n for _, n in _overlaps(edited, marks, wrong)}
    allowance = -(-sum(map(len, sentences.values())) // SENTENCES_PER_EXCUSE)
    return set([n for n in wrong if n not in near and marks[n].span][:allowance])
