"""A report in the terminal."""

import re

from narrbench_core import WIDE, console
from narrbench_plugin_why.report import Report
from narrbench_plugin_why.study import Study
from narrbench_plugin_why.views.text import (
    curve_title,
    empty_head,
    flat,
    method,
    sparkline,
    turning_points,
)

#: Longer lines of prose are hard to follow.
_WIDEST = 100
#: Where a line may break: after a spaced word, or after a wide character and its punctuation.
_WIDE = WIDE + "▁-█"
_UNIT = re.compile(
    rf"[“‘「『（《]*(?:[{_WIDE}]|[^\s{_WIDE}]{{1,40}})[，。．；：！？、”’」』）》]* ?"
)


def print_report(report: Report, study: Study) -> None:
    from rich.cells import cell_len

    out, say = console(), study.say

    def show(text: str, lead: str = "", style: str = "") -> None:
        # Rich breaks lines at spaces alone, which leaves Chinese ragged.
        rows = [lead]
        for unit in _UNIT.findall(flat(text)):
            if cell_len(rows[-1] + unit.rstrip()) > min(out.width, _WIDEST):
                rows.append(" " * len(lead))
            rows[-1] += unit
        out.print("\n".join(map(str.rstrip, rows)), style=style, soft_wrap=True)

    show(say("title", title=report.title), style="bold")
    show(report.summary)
    show(f"{curve_title(report, say)} {sparkline(report, study)}")
    for point in turning_points(report, say):
        show(point, "  ")
    for section in report.sections:
        out.print()
        show(section.title, style="bold cyan")
        if not section.claims:
            show(empty_head(report, say), "  ", "dim")
        for claim in section.claims:
            show(claim.text, "  • ")
            for citation in claim.citations:
                show(f"[{citation.place}] {citation.quote}", "      ", "dim")
    out.print()
    show(method(report, say), style="dim")
    out.print()
