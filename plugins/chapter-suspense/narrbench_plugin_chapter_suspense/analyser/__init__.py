"""`local.chapter-suspense`: reads with word lists, and needs no model."""

from typing import ClassVar

from attrs import frozen

from narrbench_core import Context, Request, from_json
from narrbench_plugin_book import Book
from narrbench_plugin_chapter_suspense.analyser.detectors.chapter_type import chapter_types
from narrbench_plugin_chapter_suspense.analyser.detectors.endings import cliffhanger_warnings
from narrbench_plugin_chapter_suspense.analyser.detectors.openings import opening_errors
from narrbench_plugin_chapter_suspense.analyser.detectors.tension import tension_curve
from narrbench_plugin_chapter_suspense.analyser.detectors.threads import threads
from narrbench_plugin_chapter_suspense.types import ChapterReading, Suspense
from narrbench_plugin_signals import Narrative, read_narrative


def find_suspense(narrative: Narrative, context: Context) -> Suspense:
    """Every quote is a whole sentence, with its `start`. A chapter with no words gets no entry."""
    chapters = [chapter for chapter in narrative.chapters if chapter]
    tension = tension_curve(chapters)
    types = chapter_types(chapters, tension, narrative.language, context)
    return Suspense(
        tuple(
            ChapterReading(chapter[0].chapter_id, kind, value)
            for chapter, kind, value in zip(chapters, types, tension, strict=True)
        ),
        tuple(threads(narrative, context)),
        tuple(cliffhanger_warnings(narrative, context)),
        tuple(opening_errors(narrative, context)),
    )


@frozen
class SuspenseAnalyser:
    tasks: ClassVar[tuple[str, ...]] = ("chapter-suspense",)
    offline: ClassVar[bool] = True

    def generate(self, request: Request, context: Context) -> Suspense:
        book = from_json(Book, request.input)
        return find_suspense(read_narrative(book, request.language, context), context)
