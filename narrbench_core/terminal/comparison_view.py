"""What changed against a baseline."""

from collections.abc import Iterable, Iterator

from rich.text import Text

from narrbench_core.scoring.compare import CaseChange, Comparison
from narrbench_core.scoring.metric_changes import MetricChange
from narrbench_core.terminal.console import one_line
from narrbench_core.terminal.figures import format_case_figures, format_difference

_COLOURS = {"regression": "red", "improvement": "green", "same": ""}
#: A smaller move prints as 0.0.
_VISIBLE = 0.05


def comparison_blocks(
    comparison: Comparison, verbose: bool
) -> Iterator[tuple[str, Iterable[Text], int]]:
    """Titles, lines and their number: regressions, improvements, then tolerated moves."""
    others: list[MetricChange | CaseChange] = [
        change
        for change in comparison.metrics
        if change.status == "same"
        and not change.undecided
        and (verbose or change.metric.higher_is_better is not None)
        and (verbose or abs(change.difference.after - change.difference.before) >= _VISIBLE)
    ]
    others += [change for change in comparison.cases if change.status == "same"]
    blocks: dict[str, list[MetricChange | CaseChange]] = {
        "Regressions": comparison.regressions,
        "Too few cases to tell from noise": [
            change for change in comparison.metrics if change.undecided
        ],
        "Improvements": comparison.improvements,
        "Within the gate": others,
    }
    yield "", [Text(one_line(note), "dim") for note in comparison.notes], len(comparison.notes)
    for title, changes in blocks.items():
        yield title, (_line(comparison, change) for change in changes), len(changes)
    if not any(blocks.values()) and comparison.metrics:
        yield "", [Text("No change from the baseline in any figure.")], 1


def _line(comparison: Comparison, change: MetricChange | CaseChange) -> Text:
    if isinstance(change, MetricChange):
        detail = format_difference(change)
    else:
        info = next(i for i in comparison.after.evaluators if i.name == change.evaluator)
        detail = format_case_figures(change, info)
    who = f"{change.generator}: " if len(comparison.pairs) > 1 else ""
    return Text.assemble((one_line(f"{who}{change}"), _COLOURS[change.status]), "  ", detail)
