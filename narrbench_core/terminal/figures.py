"""Numbers as people read them, in the terminal and in reports."""

import re

from narrbench_core.records.llm import Usage
from narrbench_core.records.results import EvaluatorInfo, SummaryRow
from narrbench_core.scoring.compare import CaseChange
from narrbench_core.scoring.metric_changes import MetricChange
from narrbench_core.scoring.summary import over_repeats


def format_interval(row: SummaryRow) -> str:
    if row.low is None or row.high is None:
        return f"n={row.n}"
    digits = 0 if row.high - row.low >= 10 else 1
    return f"[{row.low:.{digits}f}, {row.high:.{digits}f}] n={row.n}"


def format_difference(change: MetricChange) -> str:
    found = change.difference
    moved = f"{found.after - found.before:+.1f}"
    if found.low is None or found.high is None:
        return f"{moved} (n={found.n}: too few cases to tell)"
    return f"{moved} [{found.low:+.1f}, {found.high:+.1f}] n={found.n}"


def format_case_figures(change: CaseChange, info: EvaluatorInfo) -> str:
    """The figures behind a case's flip, such as "grade 1.2 → 14.3"."""
    old = over_repeats([result.counts for result in change.before])
    new = over_repeats([result.counts for result in change.after])
    return ", ".join(
        f"{m.name} {m.value(*old[m.name]):.1f} → {m.value(*new[m.name]):.1f}"
        for m in info.metrics
        if m.higher_is_better is not None and m.unit != "rate"
        if old.get(m.name, (0, 0))[1] and new.get(m.name, (0, 0))[1]
    )


def format_usage(usage: Usage) -> str:
    cost = "unknown" if usage.cost is None else f"${usage.cost:.4f}"
    return (
        f"{usage.calls} LLM calls, {usage.cached} cached answers, "
        f"{usage.input_tokens:,} tokens in and {usage.output_tokens:,} out, cost {cost}"
        + (f"; {usage.pending} waiting for an answer" if usage.pending else "")
    )


def by_number(part: str) -> tuple[str, str]:
    """A sort key for slices, which puts "5-7" before "11-12"."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(12), part), part
