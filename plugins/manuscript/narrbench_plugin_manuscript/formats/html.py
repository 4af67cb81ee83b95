"""A web page, or one file of an EPUB."""

import re
from collections import Counter
from html.parser import HTMLParser

from narrbench_core import WIDE, InputError
from narrbench_plugin_manuscript.blocks import (
    LINE_BREAK,
    Block,
    Document,
    masked,
    visible,
)
from narrbench_plugin_manuscript.formats.archive import entities_refused

_HEADINGS = {f"h{level}": level for level in range(1, 7)}
_BLOCKS = {"p", "div", "li", "tr", "dt", "dd", "pre", "hr", "blockquote", "section", "article"}
_BLOCKS |= {"body", "aside", "header", "footer", "figure", "figcaption", "center", *_HEADINGS}
_EMPTY = {"br", "hr", "img", "meta", "link", "col", "input", "wbr"}
_UNREAD = {"title", "style", "script", "nav", "rt", "rp", "del", "svg"}
#: Values of `epub:type`, `role` and `class` that mark what is not the story.
_APPARATUS = {"toc", "landmarks", "loi", "titlepage", "halftitlepage", "copyright-page", "imprint"}
_APPARATUS |= {"colophon", "pagebreak", "pagenum", "pageno", "noteref", "pg-boilerplate"}
#: An author may give a scene break or a whole page either of these as a class.
_NOT_AS_CLASSES = {"pagebreak", "imprint"}
_WRAP_IN_WIDE = re.compile(f"(?<=[{WIDE}])[ \t]*\n[ \t\n]*(?=[{WIDE}])")
_SPACES = re.compile(r"[ \t\n]+")


class Page(HTMLParser):
    """Tolerant of broken markup, as e-readers are. It expands only HTML's own entities."""

    def __init__(self, text: str, file: str) -> None:
        super().__init__()
        self.blocks: list[Block] = []
        #: The index of the block at or after each id.
        self.anchors: dict[str, int] = {}
        self._file = file
        self._pieces: list[str] = []
        self._level = 0
        self._open: Counter[str] = Counter()
        self._unread: tuple[str, int] | None = None
        if "<!ENTITY" in text:
            raise entities_refused(file)
        try:
            # An unfinished tag at the end would be scanned again from each "<" in it.
            end = text.rfind(">") + 1
            self.feed(masked(text[:end] + text[end:].replace("<", "&lt;")))
            self.close()
        except AssertionError as error:
            raise InputError(f"{file}: broken markup ({error}). Export it again.") from None
        self._end_block()

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        values = {name: value or "" for name, value in attrs}
        if tag in _BLOCKS and self._unread is None:
            self._end_block()
            self._level = _HEADINGS.get(tag, self._level)
        if anchor := values.get("id") or values.get("name"):
            self.anchors[anchor] = len(self.blocks)
        if tag in ("br", "td", "th") and self._unread is None:
            self._pieces.append(LINE_BREAK if tag == "br" else " ")
        if tag in _EMPTY:
            return
        self._open[tag] += 1
        roles = f"{values.get('epub:type', '')} {values.get('role', '').removeprefix('doc-')}"
        kinds = {*roles.split()} | ({*values.get("class", "").split()} - _NOT_AS_CLASSES)
        if self._unread is None and (tag in _UNREAD or kinds & _APPARATUS):
            self._unread = tag, self._open[tag]

    def handle_endtag(self, tag: str) -> None:
        if self._unread == (tag, self._open[tag]):
            self._unread = None
        elif tag in _BLOCKS and self._unread is None:
            self._end_block()
        if tag in _HEADINGS:
            self._level = 0
        if self._open[tag]:
            self._open[tag] -= 1

    def handle_data(self, data: str) -> None:
        if self._unread is None:
            self._pieces.append(data.replace("\n", LINE_BREAK) if self._open["pre"] else data)

    def _end_block(self) -> None:
        # Two line breaks are how many converters end a paragraph.
        text = "".join(self._pieces).replace("\xa0", " ").replace("\xad", "")
        text = _WRAP_IN_WIDE.sub("", text)
        text = _SPACES.sub(" ", text)
        for part in [text] if self._level else re.split(f"{LINE_BREAK} ?{LINE_BREAK}", text):
            if part := visible(part):
                self.blocks.append(Block(part, self._level, file=self._file))
        self._pieces.clear()


def read_html(text: str, file: str) -> Document:
    return Document(Page(text, file).blocks)
