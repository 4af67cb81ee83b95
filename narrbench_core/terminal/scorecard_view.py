"""The scorecard: figures with one column per generator, then the cases that need a look."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import IO

from rich.console import Console
from rich.table import Table
from rich.text import Text

from narrbench_core.records.results import EvaluatorInfo, Outcome, Result, SummaryRow
from narrbench_core.records.scores import COVERAGE, PASS_RATE, Note
from narrbench_core.scoring.compare import Comparison
from narrbench_core.scoring.gate import decide
from narrbench_core.scoring.scorecard import CaseVerdict, Scorecard
from narrbench_core.terminal.comparison_view import comparison_blocks
from narrbench_core.terminal.console import console, one_line, print_indented
from narrbench_core.terminal.figures import by_number, format_interval, format_usage
from narrbench_core.terminal.preference_view import format_preference
from narrbench_core.terminal.summary import DEMO, format_summary

#: Without --verbose, a list stops here.
_LISTED = 15
#: With more evaluators, each gets one line.
_SHOWN_IN_FULL = 3
#: A measuring evaluator shows its headline along these.
_USUAL_SLICES = ("language", "detector", "level", "distance")
_LABEL_WIDTH, _COLUMN_WIDTH, _BRIEF_WIDTH = 30, 23, 33
_UNSCORED: dict[Outcome, str] = {"invalid": "red", "error": "yellow", "skipped": "dim"}
_COLOURS = {"PASS": "green", "FAIL": "red"}

_Rows = dict[tuple[str, str, str, str | None], SummaryRow]


def print_scorecard(
    scorecard: Scorecard,
    comparison: Comparison | None = None,
    *,
    verbose: bool = False,
    by: Sequence[str] = (),
    file: IO[str] | None = None,
) -> None:
    """`verbose` lists every case, miss and false alarm. `by` names dimensions to slice along."""
    out, decision = console(file), decide(scorecard, comparison)
    names = [info.name for info in scorecard.generators]
    gate = comparison.gate if comparison else None
    checked = Counter((c.generator, c.evaluator, c.passed) for c in scorecard.verdicts(gate))
    brief = len(scorecard.evaluators) > _SHOWN_IN_FULL and not (verbose or by)
    fit = max(1, (out.width - _LABEL_WIDTH) // (_BRIEF_WIDTH if brief else _COLUMN_WIDTH))
    for first in range(0, len(names) if scorecard.evaluators else 0, fit):
        table = _table(scorecard, names[first : first + fit], checked, by, brief)
        for segments in out.render_lines(table, pad=False):
            print_indented(out, Text.assemble(*((s.text, s.style or "") for s in segments)), 0)
    if brief:
        hint = "--evaluator NAME or --verbose gives the other figures, and slices."
        _section(out, "", [Text(hint, "dim")], True)
    _section(out, "", list(_llm_lines(scorecard)), True)
    _section(out, "Not scored", list(_unscored(scorecard)), verbose)
    listed = [case for case in scorecard.verdicts(gate) if verbose or not case.passed or case.flaky]
    accepted = {(case.generator, case.evaluator, case.case_id) for case in decision.accepted}
    lines = _sharing_a_line(listed, accepted)
    cases = (_case(scorecard, alike, accepted) for alike in lines)
    _long_section(out, "Cases", cases, len(lines), verbose)
    if verbose:
        _section(out, "Evidence", list(_evidence(scorecard)), True)
    if comparison is not None:
        for block in comparison_blocks(comparison, verbose):
            _long_section(out, *block, verbose)
    _section(out, "Advice", [Text(one_line(line, 600)) for line in scorecard.advice()], True)
    for finding, facts in format_preference(scorecard.preference) if scorecard.preference else ():
        _section(out, one_line(finding), [Text(one_line(fact)) for fact in facts], True)
    stops = (*decision.shortfalls, *decision.losses)
    _section(out, "Gate", [Text(one_line(stop), "red") for stop in stops], True)
    _section(out, "No answer", [Text(one_line(p, 600), "yellow") for p in decision.problems], True)
    _section(out, "", [Text(DEMO, "yellow")] * scorecard.demo, True)
    verdict = decision.verdict, f"bold {_COLOURS.get(decision.verdict, 'yellow')}"
    summary = one_line(format_summary(scorecard, decision), 1000)
    out.print()
    out.print(Text.assemble(verdict, ": " * bool(summary), summary), soft_wrap=True)


def _section(out: Console, title: str, lines: list[Text], whole: bool) -> None:
    _long_section(out, title, lines, len(lines), whole)


def _long_section(out: Console, title: str, lines: Iterable[Text], count: int, whole: bool) -> None:
    """Only the lines that are shown are ever made."""
    if not count:
        return
    out.print()
    if title:
        out.print(Text(title, "bold"))
    if not whole and count > _LISTED + 1:
        lines = [*islice(lines, _LISTED), Text(f"and {count - _LISTED} more: see --verbose", "dim")]
    for line in lines:
        print_indented(out, line, 2 if title else 0)


def _table(
    card: Scorecard,
    names: list[str],
    checked: Counter[tuple[str, str, bool]],
    by: Sequence[str],
    brief: bool,
) -> Table:
    rows: _Rows = {(r.generator, r.evaluator, r.metric, r.slice): r for r in card.summary}
    outcomes = Counter((r.generator, r.evaluator, r.outcome) for r in card.results)
    table = Table(box=None, pad_edge=False)
    table.add_column("evaluator [95% interval]", overflow="fold")
    for name in names:
        table.add_column(Text(one_line(name)), overflow="fold")
    for info in card.evaluators:
        title = Text(one_line(info.name), "bold")
        figures = {name: _headline(info, name, rows) if brief else [] for name in names}
        table.add_row(title, *(_status(n, info, outcomes, checked, figures[n]) for n in names))
        for label, metric, part in () if brief else _lines(card, info, by):
            found = [rows.get((name, info.name, metric, part)) for name in names]
            if any(found):
                table.add_row(Text(f"  {label}"), *map(_figure, found))
    return table


def _headline(info: EvaluatorInfo, name: str, rows: _Rows) -> list[Text]:
    """A measuring evaluator's headline, with the coverage that it rests on if that is partial."""
    headline = rows.get((name, info.name, info.headline.name, None))
    if headline is None or info.headline.name == PASS_RATE:
        return []
    figure = f"{one_line(headline.metric)} {headline.value:.1f} "
    parts = [Text.assemble(figure, (format_interval(headline), "dim"))]
    if (coverage := rows.get((name, info.name, COVERAGE, None))) and coverage.value < 100:
        parts.append(Text(f"{COVERAGE} {coverage.value:.0f}", "dim"))
    return parts


def _lines(
    card: Scorecard, info: EvaluatorInfo, by: Sequence[str]
) -> Iterator[tuple[str, str, str | None]]:
    """A label, a metric and a slice for each line of an evaluator."""
    for metric in info.metrics:
        yield one_line(metric.name), metric.name, None
    slices: dict[str, list[str]] = {}
    for row in card.summary:
        if row.evaluator == info.name and row.slice is not None:
            slices.setdefault(row.slice, []).append(row.metric)
    usual = _USUAL_SLICES if info.headline.name != PASS_RATE else ()
    for dimension in by or usual:
        parts = sorted((part for part in slices if part.startswith(f"{dimension}=")), key=by_number)
        for part in parts if by or len(parts) > 1 else ():
            headline = [info.headline.name] if info.headline.name in slices[part] else []
            for name in dict.fromkeys(slices[part]) if by else headline:
                shown = part if len(by) > 1 else part.partition("=")[2]
                yield one_line(f"{name}, {shown}"), name, part


def _figure(row: SummaryRow | None) -> Text:
    if row is None:
        return Text(f"{'-':>6}", "dim")
    return Text.assemble(f"{row.value:6.1f} ", (format_interval(row), "dim"))


def _status(
    name: str,
    info: EvaluatorInfo,
    outcomes: Counter[tuple[str, str, Outcome]],
    checked: Counter[tuple[str, str, bool]],
    figures: list[Text],
) -> Text:
    passed, failed = checked[name, info.name, True], checked[name, info.name, False]
    parts = list(figures)
    if info.headline.name == PASS_RATE and passed + failed:
        if failed:
            parts.append(Text(f"FAIL: {failed} of {passed + failed} failed", "red"))
        elif outcomes[name, info.name, "error"]:
            parts.append(Text(f"{passed} passed"))
        else:
            parts.append(Text(f"PASS: {passed} of {passed} passed", "green"))
    elif not figures and (scored := outcomes[name, info.name, "scored"]):
        parts.append(Text(f"{scored} scored"))
    for outcome, colour in _UNSCORED.items():
        if count := outcomes[name, info.name, outcome]:
            parts.append(Text(f"{count} {outcome}", colour))
    return Text(", ").join(parts)


def _llm_lines(card: Scorecard) -> Iterator[Text]:
    for info in card.evaluators:
        for judge in info.judges:
            yield Text(
                one_line(f"{info.name} is judged by {judge.name} ({judge.model or 'no LLM'})")
            )
    for generator in card.generators:
        if (usage := card.usage(generator.name)).calls or usage.cached:
            yield Text(one_line(f"{generator.name}: {format_usage(usage)}"))


def _who(card: Scorecard, item: Result | CaseVerdict) -> str:
    return item.evaluator + (f" ({item.generator})" if len(card.generators) > 1 else "")


def _unscored(card: Scorecard) -> Iterator[Text]:
    groups: dict[tuple[str, str, str, str], dict[str, None]] = {}
    for result in (result for result in card.results if not result.answered):
        if f"the run stopped: {result.reason.removeprefix('not run: ')}" in card.problems:
            continue  # Said once, under "No answer".
        key = result.outcome, result.evaluator, result.generator, result.reason
        groups.setdefault(key, {})[result.case_id] = None
    # Generators that lack the same cases for the same reason share a line.
    shared: dict[tuple[str, str, str, tuple[str, ...]], list[str]] = {}
    for (outcome, evaluator, generator, reason), found in groups.items():
        shared.setdefault((outcome, evaluator, reason, tuple(found)), []).append(generator)
    for (outcome, evaluator, reason, ids), names in sorted(shared.items(), key=lambda s: s[0][0]):
        who = evaluator + (f" ({', '.join(names)})" if len(card.generators) > 1 else "")
        cases = ", ".join(ids[:3]) + (f" and {len(ids) - 3} more" if len(ids) > 3 else "")
        colour = "yellow" if outcome == "error" else "dim"
        yield Text.assemble((outcome, colour), " ", one_line(f"{who} {cases}: {reason}", 600))


def _sharing_a_line(
    cases: list[CaseVerdict], accepted: set[tuple[str, str, str]]
) -> list[list[CaseVerdict]]:
    """An invalid output fails every check for one reason, which is given once."""
    lines: dict[object, list[CaseVerdict]] = {}
    for case in cases:
        key: object = case.generator, case.evaluator, case.case_id
        if all(result.outcome == "invalid" for result in case.results):
            key = case.generator, case.case_id, case.reason, key in accepted
        lines.setdefault(key, []).append(case)
    return list(lines.values())


def _case(card: Scorecard, alike: list[CaseVerdict], accepted: set[tuple[str, str, str]]) -> Text:
    *others, case = alike
    word = "PASS" if case.passed else "FAIL"
    marks = ["invalid"] * any(result.outcome == "invalid" for result in case.results)
    marks += [f"passed {case.passes} of {len(case.results)}"] * (len(case.results) > 1)
    marks += ["flaky"] * case.flaky
    marks += ["accepted by [gate]"] * ((case.generator, case.evaluator, case.case_id) in accepted)
    who = ", ".join([*(other.evaluator for other in others), _who(card, case)])
    line = f" {who} {case.case_id}" + (f" ({', '.join(marks)})" if marks else "")
    reason = f": {case.reason}" if case.reason else ""
    return Text.assemble((word, _COLOURS[word]), " ", one_line(line + reason, 600 + len(who)))


def _evidence(card: Scorecard) -> Iterator[Text]:
    for result in card.results:
        if notes := [note for note in result.notes if note.kind not in ("hit", "context")]:
            yield Text(one_line(f"{_who(card, result)} {result.case_id}"), "bold")
            yield from map(_note, notes)


def _note(note: Note) -> Text:
    quote = f"“{one_line(note.quote, 200)}”" if note.quote else ""
    detail = " ".join(filter(None, (note.part, note.label, quote, note.message)))
    return Text.assemble("  ", (one_line(note.kind), "cyan"), " ", one_line(detail, 600))
