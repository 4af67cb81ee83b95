"""The passages that a page's links lead to: each quote among the sentences around it."""

import re
from collections.abc import Iterator, Sequence

from attrs import frozen

from narrbench_plugin_why.report import Citation, Report, Tension
from narrbench_plugin_why.study import Study

#: The sentences shown on each side of a quote, and the most characters that they may add there.
_AROUND, _REACH = 3, 800
_PARAGRAPH = re.compile(r"[^\n]+")


@frozen
class Excerpt:
    anchor: str
    heading: str
    #: What the charts say of this place.
    labels: Sequence[str]
    #: Each is the text before, inside and after the quote.
    paragraphs: Sequence[tuple[str, str, str]]


class Excerpts:
    """Gives a link's anchor as a page is written, and at its end the passages that were linked."""

    def __init__(self, study: Study, book: int) -> None:
        self._study, self._book = study, book
        self._linked: dict[Citation, list[str]] = {}

    def of(self, citation: Citation, label: str = "") -> str:
        self._linked.setdefault(citation, []).extend(filter(None, [label]))
        return self._anchor(citation)

    def of_tension(self, tension: Tension) -> str:
        opening = self._study.sentence(tension.chapter_id, tension.start)
        return self.of(tension.citation or self._study.cite(opening))

    def of_passage(self, report: Report, number: int) -> str:
        """Where the curve leads for this passage, or else its opening."""
        study = self._study
        rated = (t for t in report.tension if t.place == study.place(number))
        return self.of_tension(next(rated, study.tension(number, 0, None)))

    def linked(self) -> Iterator[Excerpt]:
        """In the book's order."""
        study = self._study
        for citation in sorted(self._linked, key=lambda c: (study.at(c), c.start)):
            heading = citation.place if study.is_cut else study.names.full[citation.chapter_id]
            labels = list(dict.fromkeys(self._linked[citation]))
            yield Excerpt(self._anchor(citation), heading, labels, list(self._paragraphs(citation)))

    def _anchor(self, citation: Citation) -> str:
        chapter = self._study.story.book.order[citation.chapter_id]
        return f"passage-{self._book}-{chapter}-{citation.start}-{citation.end}"

    def _paragraphs(self, cited: Citation) -> Iterator[tuple[str, str, str]]:
        study, content = self._study, self._study.content(cited.chapter_id)
        first, last = (study.sentence(cited.chapter_id, at) for at in (cited.start, cited.end - 1))
        near = study.story.sentences[max(0, first.index - _AROUND) : last.index + _AROUND + 1]
        near = [sentence for sentence in near if sentence.chapter_id == cited.chapter_id]
        start = min(cited.start, *(max(s.start, cited.start - _REACH) for s in near))
        end = max(cited.end, *(min(s.end, cited.end + _REACH) for s in near))
        for paragraph in _PARAGRAPH.finditer(content, start, end):
            left, right = paragraph.span()
            opens, closes = (min(right, max(left, at)) for at in (cited.start, cited.end))
            yield content[left:opens], content[opens:closes], content[closes:right]
