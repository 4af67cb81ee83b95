"""Words that every format shares."""

import re
from collections import Counter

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
    format_preference,
    one_line,
    printable,
)

# What `printable` lets through: direction marks, and two code points that XML forbids.
_UNSEEN = re.compile("[\u061c\u200e\u200f\ufffe\uffff]")
#: A smaller move prints as 0.0.
VISIBLE_MOVE = 0.05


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
    """What stands behind the verdict, in one sentence."""
    comparison = decision.comparison
    verdicts = list(scorecard.verdicts(comparison.gate if comparison else None))
    blocking = {info.name for info in scorecard.evaluators if info.blocking}
    blocked = Counter(case.evaluator for case in decision.failures if case.evaluator in blocking)
    parts = [f"{count(number, 'case')} blocked by {name}" for name, number in blocked.items()]
    if comparison is not None and (comparison.regressions or not comparison.problems):
        found = len(comparison.regressions)
        parts.append(count(found, "regression") if found else "no regressions")
    if verdicts:
        passed = sum(verdict.passed for verdict in verdicts)
        parts.append(f"{passed:,} of {count(len(verdicts), 'check')} passed")
    if decision.accepted:
        parts.append(f"{count(len(decision.accepted), 'failure')} accepted by the gate")
    if measured := sum(r.outcome == "scored" and r.passed is None for r in scorecard.results):
        parts.append(f"{count(measured, 'result')} measured")
    if skipped := sum(result.outcome == "skipped" for result in scorecard.results):
        parts.append(f"{skipped:,} skipped")
    if decision.shortfalls:
        parts.append(f"{count(len(decision.shortfalls), 'floor')} not reached")
    if decision.problems:
        parts.append("the answer is incomplete")
    sentence = ", ".join(parts)
    if scorecard.preference is not None:
        sentence += "; " + (
            "; ".join(decision.losses) or format_preference(scorecard.preference)[0][0]
        )
    return f"{sentence[:1].upper()}{sentence[1:]}."


def repeats(verdict: CaseVerdict) -> str:
    """How a case did over its repeats. Nothing, if it ran once."""
    if len(verdict.results) == 1:
        return ""
    return f"passed {verdict.passes} of {len(verdict.results)}" + ", flaky" * verdict.flaky


def evidence(note: Note) -> str:
    quote = f"“{line(note.quote, 200)}”" if note.quote else ""
    return line(
        " ".join(filter(None, (note.kind, note.part, note.label, quote, note.message))), 600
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
