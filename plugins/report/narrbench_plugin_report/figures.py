"""The summary as tables with one column for each generator."""

from collections import Counter
from collections.abc import Iterator, Sequence

from attrs import evolve, frozen

from narrbench_core import COVERAGE, Metric, Scorecard, SummaryRow, by_number

#: About a screenful.
_MOST_LINES = 24


@frozen
class Line:
    """One figure, for each generator."""

    evaluator: str
    metric: Metric
    headline: bool
    #: The slice's value, such as "zh". Empty for all cases.
    part: str
    cells: tuple[SummaryRow | None, ...]

    def position(self, value: float) -> float:
        """Where a value lies on the axis that the line's cells share, from 0 to 100."""
        ends = [0.0, 100.0] if self.metric.unit == "rate" else [0.0]
        for cell in filter(None, self.cells):
            ends += [end for end in (cell.value, cell.low, cell.high) if end is not None]
        low, high = min(ends), max(ends)
        return round(100 * (value - low) / (high - low or 1), 1)


@frozen
class Group:
    """One evaluator's figures."""

    evaluator: str
    lines: tuple[Line, ...]
    #: For each generator, the results that were not scored, such as "2 skipped".
    unscored: tuple[str, ...]


def overall(scorecard: Scorecard) -> list[Group]:
    lines = list(_lines(scorecard, [row for row in scorecard.summary if row.slice is None]))
    outcomes = Counter((r.generator, r.evaluator, r.outcome) for r in scorecard.results)
    return [
        Group(
            info.name,
            tuple(line for line in lines if line.evaluator == info.name),
            tuple(
                ", ".join(
                    f"{number:,} {outcome}"
                    for outcome in ("invalid", "error", "skipped")
                    if (number := outcomes[generator.name, info.name, outcome])
                )
                for generator in scorecard.generators
            ),
        )
        for info in scorecard.evaluators
    ]


def digest(groups: list[Group]) -> list[Group]:
    """Every figure if they are few. Otherwise each headline, with the coverage that it rests on."""
    if sum(len(group.lines) for group in groups) <= _MOST_LINES:
        return groups
    return [
        evolve(g, lines=g.lines[:1] + tuple(x for x in g.lines[1:] if x.metric.name == COVERAGE))
        for g in groups
    ]


def slices(scorecard: Scorecard) -> dict[str, list[Line]]:
    """By dimension: each slice's headline figure, or all that it has if the headline is not one."""
    rows: dict[str, list[SummaryRow]] = {}
    for row in scorecard.summary:
        if row.slice is not None:
            rows.setdefault(row.slice.partition("=")[0], []).append(row)
    tables = {}
    for dimension in sorted(rows):
        lines = list(_lines(scorecard, rows[dimension]))
        led = {(line.evaluator, line.part) for line in lines if line.headline}
        tables[dimension] = [
            line for line in lines if line.headline or (line.evaluator, line.part) not in led
        ]
    return tables


def _lines(scorecard: Scorecard, rows: Sequence[SummaryRow]) -> Iterator[Line]:
    found = {(row.generator, row.evaluator, row.metric, row.slice or ""): row for row in rows}
    for info in (info for info in scorecard.evaluators if info.metrics):
        metrics = sorted(info.metrics, key=lambda metric: metric != info.headline)
        parts = {row.slice or "" for row in rows if row.evaluator == info.name}
        for part in sorted(parts, key=by_number):
            for metric in metrics:
                key = info.name, metric.name, part
                cells = tuple(found.get((g.name, *key)) for g in scorecard.generators)
                if any(cells):
                    value = part.partition("=")[2]
                    yield Line(info.name, metric, metric == info.headline, value, cells)
