"""Words that every format shares."""

import re

from narrbench_core import (
    CaseChange,
    CaseVerdict,
    Comparison,
    Decision,
    MetricChange,
    Note,
    Scorecard,
    format_case_figures,
    format_difference,
    format_summary,
    one_line,
    printable,
)

# What `printable` lets through: direction marks, and two code points that XML forbids.
_UNSEEN = re.compile("[\u061c\u200e\u200f\ufffe\uffff]")
#: A smaller move prints as 0.0.
VISIBLE_MOVE = 0.05
_MOST_PAGES = 3
_SCENE = re.compile(r"(?:\$\.)?scenes\[(\d{1,6})\]\.(text|sceneDescription)")


def visible(text: str) -> str:
    """The text with control characters, terminal escapes and direction marks spelled out."""
    if text.isprintable():
        return text
    return _UNSEEN.sub(lambda match: ascii(match[0])[1:-1], printable(text))


def line(text: str, most: int = 300) -> str:
    return visible(one_line(text, most))


def count(number: int, noun: str) -> str:
    plural = noun + ("es" if noun.endswith("s") else "s")
    return f"{number:,} {noun if number == 1 else plural}"


def summary(scorecard: Scorecard, decision: Decision) -> str:
    """What stands behind the verdict. It may begin with a name, so it keeps its case."""
    demo = " This is the built-in demo, not a system of yours." * scorecard.demo
    return f"{format_summary(scorecard, decision)}.{demo}"


def in_pages(text: str) -> str:
    """With "page 2" for `scenes[1].text`."""
    return _SCENE.sub(lambda m: f"{'the picture of ' * (m[2] != 'text')}page {int(m[1]) + 1}", text)


def failure(case: CaseVerdict) -> str:
    """Why a case failed, and on which page. An invalid output keeps its paths, for an engineer."""
    result = next((result for result in case.results if result.passed is False), case.results[0])
    if result.outcome == "invalid" or result.passed is not False:
        return result.reason
    reason = in_pages(result.reason)
    pages = dict.fromkeys(in_pages(n.part) for n in result.notes if _SCENE.fullmatch(n.part))
    unsaid = ", ".join(page for page in list(pages)[:_MOST_PAGES] if page not in reason)
    return f"{unsaid}: {reason}" if unsaid else reason


def repeats(verdict: CaseVerdict) -> str:
    """How a case did over its repeats. Nothing, if it ran once."""
    if len(verdict.results) == 1:
        return ""
    return f"passed {verdict.passes} of {len(verdict.results)}" + ", flaky" * verdict.flaky


def evidence(note: Note) -> str:
    quote = f"“{line(note.quote, 200)}”" if note.quote else ""
    return line(
        " ".join(filter(None, (note.kind, in_pages(note.part), note.label, quote, note.message))),
        600,
    )


def change_detail(change: MetricChange | CaseChange, comparison: Comparison) -> str:
    if isinstance(change, MetricChange):
        return format_difference(change)
    info = next(info for info in comparison.after.evaluators if info.name == change.evaluator)
    reason = next((result.reason for result in change.after if result.passed is False), "")
    return ": ".join(filter(None, (format_case_figures(change, info), reason)))


def moved(comparison: Comparison) -> list[MetricChange]:
    """The gated figures that moved and did not regress. Improvements come first."""
    changes = [
        change
        for change in comparison.metrics
        if change.status != "regression" and change.metric.higher_is_better is not None
        if abs(change.difference.after - change.difference.before) >= VISIBLE_MOVE
    ]
    return sorted(changes, key=lambda change: change.status != "improvement")
