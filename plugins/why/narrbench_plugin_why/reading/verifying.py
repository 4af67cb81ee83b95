"""From a model's reply to the report, keeping only what has true quotes."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import get_args

from attrs import evolve

from narrbench_core import CaseError
from narrbench_plugin_book import locate_in
from narrbench_plugin_why.reading.replies import (
    Arc,
    Cited,
    Note,
    PointKind,
    Rating,
    Reply,
    Thread,
    TurningPoint,
    WrittenClaim,
)
from narrbench_plugin_why.report import Band, Citation, Claim, Line, Point, Report, Tension
from narrbench_plugin_why.study import Study

#: A shorter quote stands anywhere, and a longer one points at nothing in particular.
_FEWEST_WORDS, _LONGEST_QUOTE = 2, 1000


class Verifier:
    """Reads one reply. What it leaves out is counted in `reply.dropped`."""

    def __init__(self, reply: Reply, study: Study) -> None:
        self._reply, self._study = reply, study

    def report(self, counted: Report) -> Report:
        """The report with the model's claims and charts. Raises CaseError if no claim is left."""
        written = self._reply.items("claims", WrittenClaim)
        kept = [(item.head, claim) for item in written if (claim := self._claim(item))]
        if not kept:
            raise CaseError(f"none of its {self._reply.dropped} claims has a quote from the book.")
        points = self._points()
        return evolve(
            counted,
            sections=tuple(
                evolve(section, claims=tuple(claim for head, claim in kept if head == section.head))
                for section in counted.sections
            ),
            turning_points=tuple(points),
            acts=tuple(self._acts(points)),
            arcs=tuple(self._arcs()),
            threads=tuple(self._threads()),
        )

    def notes(self) -> list[Claim]:
        """Raises CaseError if none is left, since that part would go unread."""
        notes = list(filter(None, map(self._claim, self._reply.items("notes", Note))))
        if not notes:
            raise CaseError(f"none of its {self._reply.dropped} notes has a quote from the book.")
        return notes

    def ratings(self) -> Iterator[Tension]:
        study = self._study
        chapters = {passage[0].chapter_id: n for n, passage in enumerate(study.passages)}
        for rating in self._reply.items("tension", Rating):
            if citation := self._citation(rating):
                number = study.number(study.sentence(citation.chapter_id, citation.start))
                yield study.tension(number, rating.value, citation)
            elif not study.is_cut and rating.chapter_id in chapters:
                # The rating is of the chapter, and does not rest on the quote.
                yield study.tension(chapters[rating.chapter_id], rating.value, None)

    def _citation(self, cited: Cited) -> Citation | None:
        story = self._study.story
        span = locate_in(story.book, cited.chapter_id, cited.quote)
        fair = len(cited.quote) <= _LONGEST_QUOTE
        if span and fair and len(story.pack.words(cited.quote)) >= _FEWEST_WORDS:
            return self._study.cite_span(cited.chapter_id, *span)
        self._reply.dropped += 1
        return None

    def _citations(self, given: Iterable[Cited]) -> tuple[Citation, ...]:
        """All or none: what is said may lean on the one quote that is false."""
        found = []
        for cited in given:
            if (citation := self._citation(cited)) is None:
                return ()
            found.append(citation)
        return tuple(found)

    def _claim(self, note: Note) -> Claim | None:
        if not (note.text.strip() and note.citations):
            self._reply.dropped += 1
        elif citations := self._citations(note.citations):
            return Claim(note.text.strip(), citations)
        return None

    def _points(self) -> list[Point]:
        found: dict[str, Point] = {}
        for point in self._reply.items("turningPoints", TurningPoint):
            if point.kind not in found and (c := self._citation(point)):
                at = self._study.at(c)
                found[point.kind] = Point(
                    point.kind, c.chapter_id, c.start, c.quote, at, point.label, c.place
                )
        return [found[kind] for kind in get_args(PointKind) if kind in found]

    def _acts(self, points: Sequence[Point]) -> Iterator[Band]:
        """Three, if both turns are known and in order."""
        turns = [(p.chapter_id, p.at) for p in points if p.kind in ("first-turn", "second-turn")]
        if len(turns) == 2 and turns[0][1] < turns[1][1]:
            edges = [(self._study.passages[0][0].chapter_id, 0.0), *turns, ("", 1.0)]
            for n, ((chapter_id, at), (_, until)) in enumerate(pairwise(edges), 1):
                yield Band(f"act-{n}", self._study.say("act", n=n), chapter_id, at, until)

    def _arcs(self) -> Iterator[Line]:
        for arc in self._reply.items("arcs", Arc):
            # Without one of its beats, an arc could show the opposite of what happens.
            cited = zip(self._citations(arc.beats), arc.beats, strict=False)
            beats = sorted(cited, key=lambda pair: self._study.at(pair[0]))
            if len(beats) > 1:
                fortunes = tuple((self._study.at(c), beat.fortune) for c, beat in beats)
                events = tuple(Claim(beat.label, (c,)) for c, beat in beats)
                yield Line(arc.entity, arc.arc_type, fortunes, events)

    def _threads(self) -> Iterator[Band]:
        for thread in self._reply.items("threads", Thread):
            if ends := self._citations(filter(None, (thread.opens, thread.closes))):
                at, until = [*map(self._study.at, ends), 1.0][:2]
                if at <= until:
                    yield Band(thread.kind, thread.label, ends[0].chapter_id, at, until, ends)
                else:
                    self._reply.dropped += 1
