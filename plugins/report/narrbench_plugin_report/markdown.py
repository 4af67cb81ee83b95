"""A summary for a pull request or a job, in GitHub's Markdown."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence

from attrs import frozen

from narrbench_core import (
    CaseVerdict,
    Decision,
    MetricChange,
    Scorecard,
    SummaryRow,
    format_difference,
    format_interval,
    format_preference,
)
from narrbench_plugin_report.checks import checks
from narrbench_plugin_report.figures import digest, overall
from narrbench_plugin_report.passages import titles
from narrbench_plugin_report.spending import COLUMNS, spending
from narrbench_plugin_report.wording import failure, line, moved, repeats, summary

#: A comment on GitHub holds 65,536 characters. There are at most eleven blocks.
_BLOCK_BYTES = 5500
#: What a reviewer reads before opening the HTML report.
_MOST_ITEMS = 10
_MOST_ROWS = 60
_MOST_GENERATORS = 6
_LONGEST_NAME = 60
_LONGEST_SUMMARY = 400
_SIGNS = {"PASS": "✅", "FAIL": "❌"}

_WORD = re.compile(r"([A-Za-z0-9_@#$:/.+=?%~-]+)")
# GitHub makes mentions, links, emoji and formulas of these even when they are escaped.
_LIVE = re.compile(r"[@$]|#\d|://|www\.|:[\w+-]+:|GH-\d", re.I)
_MARKUP = re.compile(r"[\\*_\[\]~#<>&|`]")
_ENTITIES = {"<": "&lt;", ">": "&gt;", "&": "&amp;", "|": "&#124;", "`": "&#96;"}
_LIST_MARK = re.compile(r"^(\d*)([-+.)])(?=[ -]|$)")


def _text(text: str, most: int = 300) -> str:
    """Users' text on one line, such that none of it is read as Markdown, HTML or a mention."""
    escaped = "".join(
        f"`{piece}`"
        if _LIVE.search(piece)
        else _MARKUP.sub(lambda match: _ENTITIES.get(match[0], f"\\{match[0]}"), piece)
        for piece in _WORD.split(line(text, most))
    )
    return _LIST_MARK.sub(r"\1\\\2", escaped)


def _name(text: str) -> str:
    return _text(text, _LONGEST_NAME)


@frozen
class MarkdownReport:
    def render(self, scorecard: Scorecard, decision: Decision) -> str:
        sign, comparison = _SIGNS.get(decision.verdict, "⚠️"), decision.comparison
        regressed = (
            [c for c in comparison.metrics if c.status == "regression"] if comparison else []
        )
        blocks = [
            f"## {sign} narrbench: {decision.verdict}",
            _text(summary(scorecard, decision), _LONGEST_SUMMARY),
            _list("No answer", [_text(problem) for problem in decision.problems]),
            _list("Floors not reached", [_text(shortfall) for shortfall in decision.shortfalls]),
            _changes("Regressions", regressed, scorecard),
            _failures(scorecard, decision),
            _preference(scorecard),
            _scores(scorecard),
            _changes("Other changes", moved(comparison) if comparison else [], scorecard),
            _cases("Accepted by the gate", decision.accepted, scorecard),
            _cases("Flaky", [v for v in scorecard.verdicts() if v.flaky], scorecard),
            _list("Not scored", list(_unscored(scorecard))),
            _table(
                "Time and cost",
                ["Generator", *COLUMNS],
                [[_name(name), *cells] for name, cells in spending(scorecard)],
            ),
        ]
        return "\n\n".join(filter(None, blocks)) + "\n"


def _failures(scorecard: Scorecard, decision: Decision) -> str:
    """Blocking failures, then new ones, so that a long list cannot hide them.

    A case that regressed is among them even if `[gate]` accepts its failure.
    """
    blocking = {info.name for info in scorecard.evaluators if info.blocking}
    failed = [c for c in checks(scorecard, decision) if {"failed", "regressed"} & {*c.states}]
    failed.sort(key=lambda c: (c.evaluator not in blocking, "regressed" not in c.states))
    new = [check.verdict for check in failed[:_MOST_ITEMS] if "regressed" in check.states]
    return _cases("Failed checks", [c.verdict for c in failed if c.verdict], scorecard, new)


def _who(scorecard: Scorecard, generator: str, evaluator: str) -> str:
    return _name(evaluator) + (f" ({_name(generator)})" if len(scorecard.generators) > 1 else "")


def _case(scorecard: Scorecard, case: CaseVerdict) -> str:
    key = case.generator, case.case_id
    title = titles(scorecard, {key}).get(key)
    which = f"“{_name(title)}” ({_name(case.case_id)})" if title else _name(case.case_id)
    head = f"{_who(scorecard, case.generator, case.evaluator)}, {which}"
    return ": ".join(filter(None, (head, repeats(case), _text(failure(case), 200))))


def _cases(
    title: str, cases: Sequence[CaseVerdict], scorecard: Scorecard, new: Collection[object] = ()
) -> str:
    """Only those that fit are worded."""
    shown = [
        "**PASS → FAIL** " * (case in new) + _case(scorecard, case) for case in cases[:_MOST_ITEMS]
    ]
    return _list(title, shown + [""] * (len(cases) - len(shown)))


def _changes(title: str, changes: Sequence[MetricChange], scorecard: Scorecard) -> str:
    rows = [
        [
            f"{_who(scorecard, change.generator, change.evaluator)} {_name(change.metric.name)}",
            f"{change.difference.before:.1f}",
            f"{change.difference.after:.1f}",
            format_difference(change),
        ]
        for change in changes
    ]
    return _table(title, ["Figure", "Before", "After", "Change [95% interval]"], rows)


def _preference(scorecard: Scorecard) -> str:
    lines = []
    for finding, facts in format_preference(scorecard.preference) if scorecard.preference else ():
        lines += [f"- **{_text(finding)}**", *(f"  - {_text(fact)}" for fact in facts)]
    return _block("Which is better", [], lines, _MOST_ROWS)


def _scores(scorecard: Scorecard) -> str:
    rows = []
    for group in digest(overall(scorecard)):
        for figure in group.lines:
            name = f"{_name(group.evaluator)} {_name(figure.metric.name)}"
            rows.append([name, *map(_figure, figure.cells)])
        if not group.lines:
            rows.append([_name(group.evaluator), *(words or "–" for words in group.unscored)])
    width = _MOST_GENERATORS + 1
    head = ["Figure [95% interval]", *(_name(info.name) for info in scorecard.generators)]
    table = _table("Scores", head[:width], [cells[:width] for cells in rows])
    return table + _more(len(head) - width, "generators")


def _figure(row: SummaryRow | None) -> str:
    return "–" if row is None else f"**{row.value:.1f}** {format_interval(row)}"


def _unscored(scorecard: Scorecard) -> Iterator[str]:
    reasons = Counter(
        (result.outcome, result.generator, result.evaluator, result.reason)
        for result in scorecard.results
        if not result.answered
    )
    for (outcome, generator, evaluator, reason), number in sorted(reasons.items()):
        head = f"{_who(scorecard, generator, evaluator)}, {number:,} {outcome}"
        yield ": ".join(filter(None, (head, _text(reason))))


def _list(title: str, items: Sequence[str]) -> str:
    return _block(title, [], [f"- {item}" for item in items], _MOST_ITEMS)


def _row(cells: Sequence[str]) -> str:
    return f"| {' | '.join(cells)} |"


def _table(title: str, head: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    rule = ["---", *["---:"] * (len(head) - 1)]
    return _block(title, [_row(head), _row(rule)], [_row(row) for row in rows], _MOST_ROWS)


def _block(title: str, head: list[str], lines: list[str], most: int) -> str:
    if not lines:
        return ""
    kept: list[str] = []
    room = _BLOCK_BYTES - len("".join(head).encode())
    for item in lines[:most]:
        room -= len(item.encode())
        if room < 0:
            break
        kept.append(item)
    return "\n".join([f"### {title}", "", *head, *kept]) + _more(len(lines) - len(kept), "")


def _more(number: int, what: str) -> str:
    rest = f"{number:,} more {what}".strip()
    return f"\n\nAnd {rest}, in the HTML report and the result file." if number > 0 else ""
