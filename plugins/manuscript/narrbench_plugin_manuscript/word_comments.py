"""`check --docx`: a copy of a Word document with each finding as a comment on its words."""

import io
import re
import unicodedata
import zipfile
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from copy import deepcopy
from itertools import accumulate
from pathlib import Path
from typing import Any

import docx
from docx.document import Document
from docx.oxml.ns import qn
from docx.text.run import Run

from narrbench_core import InputError, Messages, Span, paragraphs, read_bytes
from narrbench_plugin_manuscript.formats import MAX_ARCHIVE_BYTES
from narrbench_plugin_manuscript.formats.docx import read_elements
from narrbench_plugin_manuscript.loading import Manuscript
from narrbench_plugin_manuscript.remarks import Remark

AUTHOR = "narrbench"
#: python-docx unpacks every picture, and pictures hardly shrink in an archive.
_MOST_UNPACKED = 2 * MAX_ARCHIVE_BYTES
#: What reading a document may add, drop or change: spaces, hyphens and invisible characters.
_NOT_INK = re.compile("[\\s\x00-\x1f\x7f\xad\u200b\u200e\u200f\u2060\ufeff-]+")
_NOT_XML = re.compile("[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]")
_TEXT, _RUN, _PARAGRAPH = qn("w:t"), qn("w:r"), qn("w:p")
_BREAKS = (_PARAGRAPH, qn("w:br"), qn("w:cr"))
#: An lxml element.
_Element = Any


def open_docx(path: Path) -> Document:
    """Raises InputError for any other kind of book."""
    advice = "Save the book from Word as a .docx file, or use --html."
    if path.is_dir() or not zipfile.is_zipfile(path):
        raise InputError(f"{path}: --docx copies a Word document, and this is not one. {advice}")
    data = io.BytesIO(read_bytes(path, MAX_ARCHIVE_BYTES))
    try:
        if sum(member.file_size for member in zipfile.ZipFile(data).infolist()) > _MOST_UNPACKED:
            raise InputError(
                f"{path}: unpacks to more than the limit of {_MOST_UNPACKED // 2**20} MB for "
                "--docx. Take the pictures out, or use --html."
            )
        return docx.Document(data)
    except (KeyError, ValueError, SyntaxError, zipfile.BadZipFile):
        raise InputError(f"{path}: --docx cannot copy this kind of file. {advice}") from None


def with_comments(
    document: Document, manuscript: Manuscript, remarks: Sequence[Remark], say: Messages
) -> bytes:
    """The document, with the comments that it does not have from an earlier check."""
    spans = _spans(_VisibleText(document), manuscript, remarks)
    _VisibleText(document).cut_runs((start for start, _ in spans), after=False)
    _VisibleText(document).cut_runs((end - 1 for _, end in spans), after=True)
    visible_text = _VisibleText(document)
    present = [c.text for c in document.comments if c.author == AUTHOR] if remarks else []
    for remark, span in zip(remarks, spans, strict=True):
        if earlier := next((text for text in present if f"[{remark.id}]" in text), None):
            present.remove(earlier)
            continue
        text = _NOT_XML.sub(" ", _comment(remark, manuscript, say))
        runs = [Run(run, document) for run in visible_text.first_and_last_run(span)]
        document.add_comment(runs, text, AUTHOR, "nb")
    saved = io.BytesIO()
    document.save(saved)
    return saved.getvalue()


def _comment(remark: Remark, manuscript: Manuscript, say: Messages) -> str:
    lines = [remark.message]
    if other := remark.against:
        chapter = manuscript.names.short[other.chapter_id]
        lines.append(say("Against {chapter}: “{quote}”", chapter=chapter, quote=other.quote))
    return "\n".join([*lines, f"{say(remark.lane)} · {remark.detector_id} [{remark.id}]"])


def _visible_characters(text: str) -> str:
    return _NOT_INK.sub("", unicodedata.normalize("NFD", text))


class _VisibleText:
    """The document's visible characters as one string, and the text elements that hold them."""

    def __init__(self, document: Document) -> None:
        self._elements: list[_Element] = []
        pieces: list[str] = []
        breaks = []
        for element in read_elements(document.element.body, deep=True):
            if element.tag in _BREAKS:
                breaks.append(len(pieces))
            elif element.tag == _TEXT and (piece := _visible_characters(element.text or "")):
                self._elements.append(element)
                pieces.append(piece)
        self.text = "".join(pieces)
        self._starts = list(accumulate(map(len, pieces), initial=0))
        #: Where a paragraph or a line begins or ends.
        self.breaks = {self._starts[index] for index in breaks} | {len(self.text)}

    def find_paragraph(self, wanted: str, start: int) -> int | None:
        found = self.text.find(wanted, start)
        while found >= 0 and not {found, found + len(wanted)} <= self.breaks:
            found = self.text.find(wanted, found + 1)
        return found if found >= 0 else None

    def cut_runs(self, positions: Iterable[int], after: bool) -> None:
        """Before or after each of these characters. From the back, so that the rest stay put."""
        for position in sorted(set(positions), reverse=True):
            index = bisect_right(self._starts, position) - 1
            element = self._elements[index]
            counts = list(accumulate(map(len, map(_visible_characters, element.text))))
            at = bisect_right(counts, position - self._starts[index]) + after
            if 0 < at < len(element.text):
                _cut(element, at)

    def first_and_last_run(self, span: Span) -> list[_Element]:
        first, last = bisect_right(self._starts, span[0]), bisect_left(self._starts, span[1])
        return [self._elements[index - 1].getparent() for index in (first, last)]


def _spans(
    visible_text: _VisibleText, manuscript: Manuscript, remarks: Sequence[Remark]
) -> list[Span]:
    """Paragraphs are found in order, so that words which recur get the right place."""
    by_chapter: dict[str, list[Remark]] = {}
    for remark in remarks:
        by_chapter.setdefault(remark.chapter_id, []).append(remark)
    spans: dict[Remark, Span] = {}
    cursor = 0
    for chapter in manuscript.case.data.chapters:
        text, blocks, places = chapter.content, paragraphs(chapter.content), []
        for start, end in blocks:
            wanted = _visible_characters(text[start:end])
            found = visible_text.find_paragraph(wanted, cursor)
            places.append((cursor, False) if found is None else (found, True))
            cursor = cursor if found is None else found + len(wanted)
        for remark in by_chapter.get(chapter.id, ()):
            index = max(bisect_right(blocks, (remark.start, len(text))) - 1, 0)
            (at, exact), quote = places[index], _visible_characters(remark.quote)
            if exact:
                at += len(_visible_characters(text[blocks[index][0] : remark.start]))
            else:  # Import left something out of this paragraph, such as a picture's caption.
                at = max(visible_text.text.find(quote, at), at)
            at = min(at, len(visible_text.text) - 1)
            spans[remark] = at, min(at + max(len(quote), 1), len(visible_text.text))
    return [spans[remark] for remark in remarks]


def _cut(element: _Element, at: int) -> None:
    """Moves all that follows this place in a text element to a run of its own, styled alike."""
    text, run = element.text, element.getparent()
    rest = run.makeelement(_RUN, run.attrib)
    if run.rPr is not None:
        rest.append(deepcopy(run.rPr))
    element.text, tail = text[:at], rest.add_t(text[at:])
    for each in (element, tail):
        each.set(qn("xml:space"), "preserve")
    rest.extend(list(element.itersiblings()))
    run.addnext(rest)
