"""JUnit XML. It has a failure or an error exactly when the exit code is not 0."""

from collections.abc import Iterator, Sequence
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from attrs import frozen

from narrbench_core import CaseChange, Decision, MetricChange, Result, Scorecard, format_preference
from narrbench_plugin_report.checks import Check, checks
from narrbench_plugin_report.wording import (
    change_detail,
    count,
    evidence,
    failure,
    line,
    repeats,
    visible,
)

#: CI services cut or refuse long bodies. The HTML report has the rest.
_MOST_NOTES = 50
_LONGEST_REASON = 4000
_GATE = "narrbench.gate"


@frozen
class JUnitReport:
    def render(self, scorecard: Scorecard, decision: Decision) -> str:
        tasks = {info.name: info.task for info in scorecard.evaluators}
        seconds: dict[tuple[str, str, str], float] = {}
        for output in scorecard.outputs:
            key = output.generator, output.task, output.case_id
            seconds[key] = seconds.get(key, 0) + output.seconds
        suites: dict[str, list[Element]] = {}
        for check in checks(scorecard, decision):
            name = f"{check.generator}.{check.evaluator}"
            took = seconds.get((check.generator, tasks[check.evaluator], check.case_id), 0)
            suites.setdefault(name, []).extend(_cases(name, check, took))
        if gate := [*_gate(decision), *_preference(scorecard, decision)]:
            suites.setdefault(_GATE, []).extend(gate)
        root = Element("testsuites", name="narrbench", time=f"{scorecard.seconds:.3f}")
        for name, cases in suites.items():
            suite = SubElement(root, "testsuite", name=visible(name))
            suite.extend(cases)
            suite.set("time", f"{sum(float(case.attrib['time']) for case in cases):.3f}")
            _total(suite)
        _total(root)
        del root.attrib["skipped"]  # The JUnit schema that Jenkins checks has it on a suite only.
        indent(root)
        return f'<?xml version="1.0" encoding="UTF-8"?>\n{tostring(root, "unicode")}\n'


def _cases(suite: str, check: Check, seconds: float) -> Iterator[Element]:
    """One test for a case. Repeats that ended in an error, beside others that did not, get one."""
    errors = [result for result in check.results if result.outcome == "error"]
    answered = [result for result in check.results if result.answered]
    case = _case(suite, check.case_id, seconds)
    if check.verdict and "failed" in check.states:
        message = ": ".join(filter(None, (repeats(check.verdict), failure(check.verdict))))
        kind = "invalid" if "invalid" in check.states else "failed"
        _mark(case, "failure", kind, message or "failed", _body(answered))
    elif answered:
        head = ["failed, and accepted by [gate]"] * ("accepted" in check.states)
        head += [repeats(check.verdict)] if check.verdict else []
        SubElement(case, "system-out").text = "\n".join([*filter(None, head), _body(answered)])
    elif not errors:
        SubElement(case, "skipped", message=line(check.results[0].reason or "skipped"))
    if errors and answered:
        yield case
        case = _case(suite, f"{check.case_id} ({count(len(errors), 'repeat')} in error)")
    if errors:
        _mark(case, "error", "error", errors[0].reason or "error", _body(errors))
    yield case


def _gate(decision: Decision) -> Iterator[Element]:
    if comparison := decision.comparison:
        for change in comparison.regressions:
            case = _case(_GATE, f"regression: {_subject(change)}")
            _mark(case, "failure", "regression", str(change), change_detail(change, comparison))
            yield case
        if not comparison.regressions and not comparison.problems:
            yield _case(_GATE, "no regression")
    for shortfall in decision.shortfalls:
        case = _case(_GATE, f"floor: {line(shortfall)}")
        _mark(case, "failure", "floor", shortfall, shortfall)
        yield case
    for problem in decision.problems:
        case = _case(_GATE, f"no answer: {line(problem)}")
        _mark(case, "error", "no-answer", problem, problem)
        yield case


def _preference(scorecard: Scorecard, decision: Decision) -> Iterator[Element]:
    if scorecard.preference is not None:
        findings = format_preference(scorecard.preference)
        body = "\n".join(line(text) for finding, facts in findings for text in (finding, *facts))
        case = _case(_GATE, "preference")
        if decision.losses:
            _mark(case, "failure", "preference", "; ".join(decision.losses), body)
        else:
            SubElement(case, "system-out").text = body
        yield case


def _subject(change: MetricChange | CaseChange) -> str:
    """A name without figures, so that a CI service can follow the test from run to run."""
    what = change.metric.name if isinstance(change, MetricChange) else f"case {change.case_id}"
    return f"{change.generator} {change.evaluator} {what}"


def _case(suite: str, name: str, seconds: float = 0) -> Element:
    return Element("testcase", classname=visible(suite), name=visible(name), time=f"{seconds:.3f}")


def _mark(case: Element, tag: str, kind: str, message: str, body: str) -> None:
    SubElement(case, tag, type=kind, message=line(message)).text = visible(body)


def _body(results: Sequence[Result]) -> str:
    lines = []
    for result in results:
        figures = ", ".join(f"{name} {value:.1f}" for name, value in result.metrics.items())
        lines += [line(result.reason, _LONGEST_REASON), line(figures, _LONGEST_REASON)]
        notes = [note for note in result.notes if note.kind not in ("hit", "context")]
        lines += map(evidence, notes[:_MOST_NOTES])
        if len(notes) > _MOST_NOTES:
            lines.append(f"and {len(notes) - _MOST_NOTES:,} more")
    return "\n".join(filter(None, lines))


def _total(element: Element) -> None:
    tags = {"tests": "testcase", "failures": "failure", "errors": "error", "skipped": "skipped"}
    for attribute, tag in tags.items():
        element.set(attribute, str(sum(1 for _ in element.iter(tag))))
