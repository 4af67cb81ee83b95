"""A report as Markdown."""

import re
from collections.abc import Iterator, Sequence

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

#: What could start markup, a link or a mention within a line, and a list or rule at its start.
_MARKUP = re.compile(r"[\\`*_\[\]<>&|~#$@]|:(?=//)|(?<=www)\.|^[-+=]")
_NUMBERED = re.compile(r"^(\d+)(?=[.)] )")


def as_markdown(pages: Sequence[tuple[Report, Study]]) -> str:
    return "\n\n".join(block for page in pages for block in _blocks(*page)) + "\n"


def _text(text: str) -> str:
    return _NUMBERED.sub(r"\1\\", _MARKUP.sub(r"\\\g<0>", flat(text)))


def _blocks(report: Report, study: Study) -> Iterator[str]:
    say = study.say
    yield f"# {_text(say('title', title=report.title))}"
    yield _text(report.summary)
    yield f"{_text(curve_title(report, say))} `{sparkline(report, study)}`"
    if report.turning_points:
        yield "\n".join(f"1. {_text(point)}" for point in turning_points(report, say))
    for section in report.sections:
        yield f"## {_text(section.title)}"
        if not section.claims:
            yield _text(empty_head(report, say))
        for claim in section.claims:
            yield f"- {_text(claim.text)}"
            yield from (f"  > {_text(c.quote)} — *{_text(c.place)}*" for c in claim.citations)
    yield f"*{_text(method(report, say))}*"
