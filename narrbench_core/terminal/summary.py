"""What stands behind a verdict, in a reader's words."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator

from narrbench_core.records.results import Result
from narrbench_core.running.run_info import DEFAULT_TASK
from narrbench_core.scoring.compare import CaseChange, Comparison
from narrbench_core.scoring.gate import Decision
from narrbench_core.scoring.scorecard import Scorecard
from narrbench_core.terminal.preference_view import format_preference

DEMO = "This scored the built-in demo, not a system of yours. `narrbench init` plugs yours in."


def format_summary(scorecard: Scorecard, decision: Decision) -> str:
    """Clauses that follow the verdict, the most pressing first."""
    comparison = decision.comparison
    verdicts = Counter(
        v.passed for v in scorecard.verdicts(comparison.gate if comparison else None)
    )
    parts = [*_failures(scorecard, decision), *_errors(scorecard)]
    if verdicts and not decision.failures:
        parts.append(f"{verdicts[True]:,} of {verdicts.total():,} checks passed")
    elif not verdicts and (scored := {r.case_id for r in scorecard.results if r.answered}):
        parts.append(f"{_number(len(scored), 'case')} measured")
    if decision.accepted:
        parts.append(f"{_number(len(decision.accepted), 'failure')} accepted by the gate")
    if comparison is not None and (comparison.regressions or not comparison.problems):
        parts.append(_regressions(scorecard, comparison))
    if decision.shortfalls:
        parts.append(f"{_number(len(decision.shortfalls), 'floor')} not reached")
    if scorecard.preference is not None:
        parts += decision.losses or [format_preference(scorecard.preference)[0][0]]
    tried = {result.evaluator for result in scorecard.results if result.outcome != "skipped"}
    if idle := [info.name for info in scorecard.evaluators if info.name not in tried]:
        parts.append(f"{', '.join(idle)} never ran")
    return "; ".join(parts + ["the answer is incomplete"] * bool(decision.problems))


def _number(count: int, noun: str) -> str:
    return f"{count:,} {noun if count == 1 else noun.replace('story', 'storie') + 's'}"


def _noun(scorecard: Scorecard, evaluators: Collection[str]) -> str:
    tasks = {info.task for info in scorecard.evaluators if info.name in evaluators}
    return DEFAULT_TASK if tasks == {DEFAULT_TASK} else "case"


def _failures(scorecard: Scorecard, decision: Decision) -> Iterator[str]:
    """For each generator, the cases that failed and the checks that failed them."""
    blocking = {info.name for info in scorecard.evaluators if info.blocking}
    for generator in (info.name for info in scorecard.generators):
        if failed := [case for case in decision.failures if case.generator == generator]:
            invalid = {c.case_id for c in failed if all(r.outcome == "invalid" for r in c.results)}
            checks = Counter(case.evaluator for case in failed if case.case_id not in invalid)
            causes = [f"{len(invalid):,} of the wrong shape"] * bool(invalid) + [
                f"{count:,} {'blocked by' if name in blocking else 'on'} {name}"
                for name, count in checks.most_common()
            ]
            checked = {case.case_id for case in scorecard.verdicts() if case.generator == generator}
            whole = _number(len(checked), _noun(scorecard, {case.evaluator for case in failed}))
            count = len({case.case_id for case in failed})
            yield f"{generator} failed {count:,} of {whole} ({', '.join(causes)})"


def _errors(scorecard: Scorecard) -> Iterator[str]:
    """An error is the generator's unless it answered, and then the evaluator's."""
    errors: list[Result] = [result for result in scorecard.results if result.outcome == "error"]
    outputs = scorecard.outputs if errors else ()
    answered = {(o.generator, o.task, o.case_id, o.repeat) for o in outputs if o.error is None}
    tasks = {info.name: info.task for info in scorecard.evaluators}
    cases = defaultdict(set)
    for r in errors:
        is_evaluators = (r.generator, tasks[r.evaluator], r.case_id, r.repeat) in answered
        fault = (
            f"{r.evaluator} could not score"
            if is_evaluators
            else f"{r.generator} gave no answer to"
        )
        cases[fault].add(r.case_id)
    return (f"{fault} {_number(len(ids), 'case')}" for fault, ids in cases.items())


def _regressions(scorecard: Scorecard, comparison: Comparison) -> str:
    flips = [change for change in comparison.regressions if isinstance(change, CaseChange)]
    cases = len({(flip.generator, flip.case_id) for flip in flips})
    noun = _noun(scorecard, {flip.evaluator for flip in flips})
    figures = [change for change in comparison.metrics if change.status == "regression"]
    named = ", ".join(
        dict.fromkeys(
            change.evaluator + (f" of {change.generator}" if len(comparison.pairs) > 1 else "")
            for change in figures
        )
    )
    what = [_number(cases, noun)] * bool(cases)
    what += [f"{_number(len(figures), 'figure')} ({named})"] * bool(figures)
    return f"{' and '.join(what)} regressed" if what else "no regressions"
