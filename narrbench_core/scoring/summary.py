"""Pooling results into the scorecard's figures, overall and by slice."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any

from attrs import evolve

from narrbench_core.errors import (
    CaseError,
)
from narrbench_core.records.results import CaseInfo, Counts, EvaluatorInfo, Result, SummaryRow
from narrbench_core.records.scores import PASS_RATE, Evaluation, Metric, Score
from narrbench_core.scoring.intervals import Pair, Sums, estimate_from
from narrbench_core.scoring.scorecard import Scorecard

#: Results by generator and evaluator, then by case: one for each repeat.
Grouped = dict[tuple[str, str], dict[str, list[Result]]]
#: A share that was added up from fractions may pass its bound by this much.
_ROUNDING = 1e-6
_PASS_RATE = Metric(PASS_RATE, description="The share of outputs that pass.")


def group(results: Iterable[Result]) -> Grouped:
    grouped: Grouped = {}
    for result in results:
        cases = grouped.setdefault((result.generator, result.evaluator), {})
        cases.setdefault(result.case_id, []).append(result)
    return grouped


def over_repeats(repeats: Sequence[Counts]) -> Counts:
    """One case's counts, averaged, so that repeating a case gives it no more weight."""
    repeats = [counts for counts in repeats if counts]
    if len(repeats) == 1:
        return repeats[0]
    total = together(repeats)
    return {name: (y / len(repeats), d / len(repeats)) for name, (y, d) in total.items()}


def together(cases: Sequence[Counts]) -> Counts:
    """The counts of the cases of one unit, added up."""
    if len(cases) == 1:
        return cases[0]
    total: dict[str, Pair] = {}
    for counts in cases:
        for name, (numerator, denominator) in counts.items():
            old = total.get(name, (0, 0))
            total[name] = old[0] + numerator, old[1] + denominator
    return total


def summarise(scorecard: Scorecard) -> Scorecard:
    """The scorecard with its summary computed from its results. Overall rows come first."""
    distinct: dict[frozenset[str], frozenset[str]] = {}
    cases = {c.id: distinct.setdefault(found := _slices_of(c), found) for c in scorecard.cases}
    units = {case.id: case.unit for case in scorecard.cases if case.unit}
    columns: dict[tuple[str, str], list[Result]] = defaultdict(list)
    for result in scorecard.results:
        columns[result.generator, result.evaluator].append(result)

    def by_case(generator: str, evaluator: str) -> dict[str, list[Result]]:
        """One evaluator's at a time: all at once take more memory than the results do."""
        return next(iter(group(columns[generator, evaluator]).values()), {})

    rows = [
        row
        for generator in scorecard.generators
        for info in scorecard.evaluators
        for row in _rows(generator.name, info, by_case(generator.name, info.name), cases, units)
    ]
    return evolve(scorecard, summary=tuple(sorted(rows, key=lambda row: row.slice is not None)))


def _slices_of(case: CaseInfo) -> frozenset[str]:
    """The slices that a whole case belongs to. "" is all cases."""
    facets = [f"{facet}={value}" for facet, value in case.facets.items()]
    return frozenset(["", f"language={case.language}", *[f"tag={t}" for t in case.tags], *facets])


def _rows(
    generator: str,
    info: EvaluatorInfo,
    results: Mapping[str, list[Result]],
    cases: Mapping[str, frozenset[str]],
    units: Mapping[str, str],
) -> Iterator[SummaryRow]:
    # Cases that share all their slices are added up once, and not once for each slice.
    cells: dict[frozenset[str], list[Counts]] = defaultdict(list)
    joint: dict[tuple[str, str], list[Counts]] = defaultdict(list)
    for case_id, repeats in results.items():
        if len(repeats) == 1:
            counts, parts = repeats[0].counts, repeats[0].slices
        else:
            counts = over_repeats([result.counts for result in repeats])
            names = {part for result in repeats for part in result.slices}
            parts = {n: over_repeats([r.slices.get(n, {}) for r in repeats]) for n in names}
        if case_id in units:
            for part, own in {**dict.fromkeys(cases[case_id], counts), **parts}.items():
                joint[units[case_id], part].append(own)
            continue
        cells[cases[case_id]].append(counts)
        for part in parts:
            cells[frozenset([part])].append(parts[part])
    for (_, part), members in joint.items():
        cells[frozenset([part])].append(together(members))
    slices: dict[tuple[str, int], list[Sums]] = defaultdict(list)
    for cell, members in cells.items():
        for index, name in enumerate(metric.name for metric in info.metrics):
            if sums := Sums.of([counts[name] for counts in members if name in counts]):
                for part in cell:
                    slices[part, index].append(sums)
    for part, index in sorted(slices):
        metric = info.metrics[index]
        found = estimate_from(metric, Sums.joined(slices[part, index]))
        figures = found.value, found.low, found.high, found.n
        yield SummaryRow(generator, info.name, metric.name, *figures, part or None)


def metrics_of(evaluator: Any) -> dict[str, Metric]:
    """An evaluator's metrics by name, after the pass rate that the harness adds."""
    return {PASS_RATE: _PASS_RATE} | {metric.name: metric for metric in evaluator.metrics}


def is_check(metrics: Mapping[str, Metric]) -> bool:
    """An evaluator passes or fails its cases unless it has a headline metric of its own."""
    return not any(metric.headline and name != PASS_RATE for name, metric in metrics.items())


def worst_scores(metrics: Mapping[str, Metric]) -> Callable[..., Evaluation]:
    worst = {
        name: Score(0 if metric.higher_is_better else 1)
        for name, metric in metrics.items()
        if metric.unit == "rate" and metric.higher_is_better is not None and name != PASS_RATE
    }
    return lambda *_: Evaluation(worst)


def checked_counts(
    scores: Mapping[str, Score | float], declared: Mapping[str, Metric]
) -> dict[str, tuple[float, float]]:
    counts = {}
    for name, score in scores.items():
        numerator, denominator = score if isinstance(score, tuple | list) else (score, 1)
        if name not in declared:
            raise CaseError(f"the evaluator gave {name!r}, which is not among its metrics")
        if not math.isfinite(numerator) or not 0 <= denominator < math.inf:
            raise CaseError(f"the evaluator gave {numerator}/{denominator} for {name!r}")
        if (metric := declared[name]).unit == "rate" and denominator:
            share = numerator / denominator
            if share > 1 + _ROUNDING or (share < -_ROUNDING and not metric.chance_corrected):
                raise CaseError(
                    f"the evaluator gave {numerator:g}/{denominator:g} for the rate {name!r}, "
                    f"which would be {100 * share:g}%. Give a share of 1, as in 0.85 or "
                    "Score(85, 100), or give the Metric another `unit`"
                )
        counts[name] = (numerator + 0, denominator)
    return counts
