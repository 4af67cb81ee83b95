"""What every view prints alike."""

from collections.abc import Iterator

from narrbench_core import printable
from narrbench_plugin_why.phrases import Phrases
from narrbench_plugin_why.report import TOP_TENSION, Report
from narrbench_plugin_why.study import Study

_BARS = "▁▂▃▄▅▆▇█"
_UNRATED = "·"


def flat(text: str) -> str:
    """On one line, with control characters spelled out, and never cut."""
    return " ".join(printable(text).split())


def curve_title(report: Report, say: Phrases) -> str:
    return say("chart-rated" if report.tension_source == "model" else "chart-alarm")


def sparkline(report: Report, study: Study) -> str:
    bars = {t.place: _BARS[round(t.value / TOP_TENSION * (len(_BARS) - 1))] for t in report.tension}
    return "".join(bars.get(study.place(n), _UNRATED) for n in study.body)


def turning_points(report: Report, say: Phrases) -> Iterator[str]:
    for point in report.turning_points:
        yield say("point", kind=say(point.kind), label=point.label, place=point.place)


def empty_head(report: Report, say: Phrases) -> str:
    return say("no-evidence" if report.llm else "needs-llm")


def method(report: Report, say: Phrases) -> str:
    """Who wrote the claims, and how far to trust them."""
    if (llm := report.llm) is None:
        return say("by-counts")
    key = "by-model" if llm.read_whole else "by-model-notes"
    return say(key, model=llm.model, dropped=llm.dropped, parts=llm.parts)
