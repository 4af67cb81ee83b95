"""`local.analysis`: reads with word lists, and needs no model. It alleges no flaws."""

from typing import ClassVar

from attrs import frozen

from narrbench_core import Context, Request, from_json, merge_settings, one_line
from narrbench_plugin_analysis.analyser.detectors.arcs import courses
from narrbench_plugin_analysis.analyser.detectors.causes import causes
from narrbench_plugin_analysis.analyser.detectors.devices import devices
from narrbench_plugin_analysis.types import Analysis, Arc, Beat, Link, Quality
from narrbench_plugin_book import Book
from narrbench_plugin_judging import FALLBACK
from narrbench_plugin_signals import Narrative, read_narrative


def find_analysis(narrative: Narrative, context: Context) -> Analysis:
    files = [*context.data_files(__name__, FALLBACK, "qualities.toml")]
    files += context.data_files(__name__, narrative.language, "qualities.toml")
    labels = merge_settings(dict[str, str], files)
    return Analysis(
        tuple(
            Quality(
                d.dimension, labels[d.dimension].replace("{}", d.subject), d.sentences[-1].quote
            )
            for d in devices(narrative, context)
        ),
        tuple(
            Arc(c.name, c.arc_type, tuple(Beat(one_line(s.text), s.quote) for s in c.beats))
            for c in courses(narrative, context)
        ),
        tuple(
            Link(one_line(c.cause.quote), c.cause, one_line(c.effect.quote), c.effect)
            for c in causes(narrative, context)
        ),
    )


@frozen
class StoryAnalyser:
    tasks: ClassVar[tuple[str, ...]] = ("analysis",)
    offline: ClassVar[bool] = True

    def generate(self, request: Request, context: Context) -> Analysis:
        story = read_narrative(from_json(Book, request.input), request.language, context)
        return find_analysis(story, context)
