"""From the controls' figures to a verdict."""

from collections.abc import Sequence

from attrs import evolve

from narrbench_core import PASS_RATE, Metric
from narrbench_plugin_audit.types import EvaluatorAudit, Trial, Verdict

#: The most that an answer made without reading, or a spoiled output, may get.
MOST_UNEARNED = 25
#: The least that a capable reader's answers may get. Under it, the gold or the scoring is unfair.
LEAST_EARNED = 60
#: A smaller lead is within one random control's luck, so half of it cannot be measured.
LEAST_LEAD = 5
NO_LEAD = "no better than not reading"
_EPSILON = 1e-6
_UNEARNED = ("non-reader", "spoiled-output")


def weigh(evaluator: str, metric: Metric, trials: Sequence[Trial]) -> EvaluatorAudit:
    """An evaluator's verdict from its trials. Only unmeasured ones come with a status."""
    reason = ""
    if metric.unit == "rate" and metric.higher_is_better is not None:
        weighed = [_against_limits(trial, metric, trials) for trial in trials]
        if metric.name == PASS_RATE:
            weighed = _spare_unrelated(weighed)
    else:
        weighed, reason = _without_scale(trials)
    verdict = _verdict(weighed)
    if verdict == "not audited" and not reason:
        reason = "no control could show that its score must be earned"
    return EvaluatorAudit(evaluator, verdict, metric.name, reason, tuple(weighed))


def _against_limits(trial: Trial, metric: Metric, trials: Sequence[Trial]) -> Trial:
    def upright(value: float) -> float:
        return value if metric.higher_is_better else 100 - value

    def at_most(limit: float, fault: str) -> Trial:
        # What is unscored has earned nothing.
        held = trial.value is None or upright(trial.value) <= limit + _EPSILON
        reason = "" if held else fault
        return evolve(trial, status="pass" if held else "fail", limit=upright(limit), reason=reason)

    def figures(kind: str) -> list[float]:
        return [upright(t.value) for t in trials if t.kind == kind and t.value is not None]

    if trial.status != "measured":
        return trial
    if trial.kind == "oracle":
        if trial.value is not None and abs(upright(trial.value) - 100) <= _EPSILON:
            return evolve(trial, status="pass", limit=upright(100))
        reason = "the gold does not get full marks"
        return evolve(trial, status="fail", limit=upright(100), reason=reason)
    if trial.kind == "reference":
        # An unscored answer says nothing either way, as on a clean book that is left alone.
        if trial.value is None:
            return trial
        if upright(trial.value) >= LEAST_EARNED - _EPSILON:
            return evolve(trial, status="pass", limit=upright(LEAST_EARNED))
        reason = "a sound answer does not earn its marks"
        return evolve(trial, status="fail", limit=upright(LEAST_EARNED), reason=reason)
    if trial.kind == "non-reader":
        return at_most(MOST_UNEARNED, "it scores without reading")
    if trial.kind == "spoiled-output":
        return at_most(MOST_UNEARNED, "spoiled outputs get through")
    unread = max(figures("non-reader"), default=0)
    lead = max(figures("system"), default=unread) - unread
    if trial.kind == "system":
        return (
            evolve(trial, reason=NO_LEAD) if figures("non-reader") and lead < LEAST_LEAD else trial
        )
    halved = at_most(unread + lead / 2, "the system keeps over half of its lead on spoiled text")
    return halved if lead >= LEAST_LEAD or (lead > 0 and halved.status == "pass") else trial


def _spare_unrelated(trials: list[Trial]) -> list[Trial]:
    """Excuse the generic controls that a check passed, if it rejected some other control.

    A check need not reject what it does not exist to catch, but it must reject something.
    """
    if not any(trial.status == "pass" and trial.kind in _UNEARNED for trial in trials):
        reason = "nothing shows that it can fail: give it controls() with what it exists to catch"
        return [evolve(t, reason=reason) if t.generic and t.status == "fail" else t for t in trials]
    reason = "it passes these, which it may not exist to catch"
    return [
        evolve(t, status="not audited", reason=reason) if t.generic and t.status == "fail" else t
        for t in trials
    ]


def _without_scale(trials: Sequence[Trial]) -> tuple[list[Trial], str]:
    scored = [trial for trial in trials if trial.value is not None]
    if len(scored) > 1 and len({trial.value for trial in scored}) == 1:
        failed = [evolve(t, status="fail") if t in scored else t for t in trials]
        return failed, "every answer gets the same score"
    return list(trials), "its headline is not a rate with a better end, so no limit applies"


def _verdict(trials: Sequence[Trial]) -> Verdict:
    statuses = {trial.status for trial in trials}
    if "fail" in statuses:
        return "fail"
    if "error" in statuses:
        return "error"
    guesses = (t for t in trials if t.kind not in ("oracle", "reference") and t.value is not None)
    if not any(trial.status == "pass" for trial in guesses):
        return "not audited"
    return "partly audited" if "not audited" in statuses else "pass"
