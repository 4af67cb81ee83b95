"""Each headline over time, with its interval."""

from collections.abc import Sequence

from attrs import frozen

from narrbench_core import SummaryRow
from narrbench_plugin_report.history import SavedRun, Series
from narrbench_plugin_report.page import render_page


@frozen
class Point:
    #: The run's place in the history, from 1.
    number: int
    run: SavedRun
    row: SummaryRow
    #: Percentages of the chart, from its top left.
    x: float
    y: float
    top: float
    bottom: float


@frozen
class Chart:
    series: Series
    least: float
    most: float
    points: list[Point]


def render_history(runs: Sequence[SavedRun]) -> str:
    series = dict.fromkeys(series for run in reversed(runs) for series in run.headlines)
    charts = [_chart(one, runs) for one in sorted(series, key=lambda one: one.evaluator)]
    return render_page("history.html", None, runs=runs, charts=charts)


def _chart(series: Series, runs: Sequence[SavedRun]) -> Chart:
    rows = {n: run.headlines[series] for n, run in enumerate(runs) if series in run.headlines}
    ends = [end for row in rows.values() for end in _ends(row)] + [0, 100 * series.is_rate]
    least, most = min(ends), max(ends)

    def height(value: float) -> float:
        return round(100 * (most - value) / (most - least or 1), 1)

    points = [
        Point(n + 1, runs[n], row, round(100 * (n + 0.5) / len(runs), 1), *map(height, _ends(row)))
        for n, row in rows.items()
    ]
    return Chart(series, least, most, points)


def _ends(row: SummaryRow) -> tuple[float, float, float]:
    """The value, and the top and bottom of its interval."""
    if row.low is None or row.high is None:
        return row.value, row.value, row.value
    return row.value, row.high, row.low
