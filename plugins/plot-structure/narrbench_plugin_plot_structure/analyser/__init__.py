"""`local.plot-structure`: reads with word lists, and needs no model."""

from typing import ClassVar

from attrs import frozen

from narrbench_core import Context, Request, from_json
from narrbench_plugin_book import Book
from narrbench_plugin_plot_structure.analyser.detectors.foreshadowing import foreshadowing
from narrbench_plugin_plot_structure.analyser.detectors.turning_points import turning_points
from narrbench_plugin_plot_structure.types import Act, Structure, TurningPoint
from narrbench_plugin_signals import Narrative, read_narrative


def find_structure(narrative: Narrative, context: Context) -> Structure:
    """Every quote is a whole sentence, with its `start`. Under five sentences, nothing is found."""
    points = turning_points(narrative, context)
    if not points:
        return Structure(())
    return Structure(
        tuple(
            TurningPoint(kind, s.chapter_id, s.text, start=s.start) for kind, s in points.items()
        ),
        (
            Act(1, narrative.sentences[0].chapter_id),
            Act(2, points["first-turn"].chapter_id),
            Act(3, points["second-turn"].chapter_id),
        ),
        tuple(foreshadowing(narrative, context)),
    )


@frozen
class PlotAnalyser:
    tasks: ClassVar[tuple[str, ...]] = ("plot-structure",)
    offline: ClassVar[bool] = True

    def generate(self, request: Request, context: Context) -> Structure:
        narrative = read_narrative(from_json(Book, request.input), request.language, context)
        return find_structure(narrative, context)
