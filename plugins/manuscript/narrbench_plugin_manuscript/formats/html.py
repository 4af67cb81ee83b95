"""A web page, or one file of an EPUB, parsed as the HTML standard says and as a browser does."""

import html
import re
from collections import Counter
from collections.abc import Mapping

from selectolax.lexbor import LexborHTMLParser, LexborNode

from narrbench_core import WIDE, InputError
from narrbench_plugin_manuscript.account import Account, Omission, size
from narrbench_plugin_manuscript.blocks import LINE_BREAK, Block, Document, masked, visible
from narrbench_plugin_manuscript.formats.archive import entities_refused

#: The parser's time grows with the square of the depth, and is about half a second here.
MAX_DEPTH = 20_000

_HEADINGS = {f"h{level}": level for level in range(1, 7)}
_BLOCKS = {"p", "div", "li", "tr", "dt", "dd", "pre", "hr", "blockquote", "section", "article"}
_BLOCKS |= {"body", "aside", "header", "footer", "figure", "figcaption", "center", *_HEADINGS}
_BLOCKS |= {"main", "nav", "address", "caption", "details", "summary", "hgroup", "ul", "ol"}
_VOID = {"br", "hr", "img", "meta", "link", "col", "input", "wbr", "area", "base", "source"}
_END_OPTIONAL = {"p", "li", "dt", "dd", "rb", "rt", "rp", "tr", "td", "th", "option", "tbody"}
#: Their content is not parsed, so without an end tag they take in the rest of the file.
_RAW = {"title", "style", "script", "textarea", "iframe", "xmp", "noframes", "noembed", "template"}
_NOT_TEXT = {"head", "title", "style", "script", "iframe", "noframes", "noembed"}
_BY_TAG = {"nav": Omission.CONTENTS, "del": Omission.DELETED, "svg": Omission.PICTURES}
_BY_TAG |= {"rt": Omission.GLOSSES, "rp": Omission.GLOSSES}
#: Values of `epub:type`, `role` and `class` that mark what is not the story.
_BY_KIND = {
    kind: why
    for why, kinds in {
        Omission.CONTENTS: "toc landmarks loi",
        Omission.TITLE_PAGE: "titlepage halftitlepage copyright-page imprint colophon dedication",
        Omission.PAGE_MARKS: "pagebreak pagenum pageno noteref fnanchor backlink",
        Omission.NOTES: "footnote footnotes endnote endnotes rearnote rearnotes",
        Omission.GUTENBERG: "pg-boilerplate",
    }.items()
    for kind in kinds.split()
}
#: An author may give a scene break or a whole page either of these as a class.
_NOT_AS_CLASSES = {"pagebreak", "imprint"}
#: A page number or a gloss that is longer than this has run on over the text after it.
_LONGEST_MARK = 24

_TAG = re.compile(r"<(/?)([a-zA-Z][\w:-]{0,40})(?=[\s/>])[^<>]{0,4000}>")
_CDATA = re.compile(r"<!\[CDATA\[([^\]<]*(?:(?:\](?!\]>)|<(?!!\[))[^\]<]*)*)\]\]>")
_UNDISPLAYED = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.I)
_NOTE_MARK = re.compile(r"[\[(（〔]?(?:\d{1,4}|[*†‡]{1,3})[\])）〕]?")
_INITIAL = re.compile(r"[\"'“‘]?[A-ZÀ-Þ]")
_DROP_CAP = re.compile(r"drop[-_]?cap", re.I)
_WRAP_IN_WIDE = re.compile(f"(?<=[{WIDE}])[ \t]*\n[ \t\n]*(?=[{WIDE}])")
_SPACES = re.compile(r"[ \t\n]+")
_BREAK = "\u2028"
#: Follows a drop cap that has a block of its own, until the rest of its word comes.
_INITIAL_ENDS = "\ufdd0"
_AFTER_INITIAL = re.compile(rf"{_INITIAL_ENDS}\s*")

_Attributes = Mapping[str, str | None]


class Page:
    def __init__(self, text: str, file: str, account: Account) -> None:
        self.blocks: list[Block] = []
        #: The index of the block at or after each id.
        self.anchors: dict[str, int] = {}
        self._file, self._account = file, account
        self._pieces: list[str] = []
        self._level = self._preformatted = 0
        if "<!ENTITY" in text:
            raise entities_refused(file)
        text, self._unclosed = _prepared(text, file)
        body = LexborHTMLParser(text).body
        self._last = _open_at_the_end(body)
        # Without recursion: nesting is as deep as the file says. A name stands for an end tag.
        stack: list[LexborNode | str | None] = [body]
        while stack:
            node = stack.pop()
            if isinstance(node, str):
                self._leave(node)
            elif node is not None:
                stack.append(node.next)
                if name := self._enter(node):
                    stack += [name, node.first_child]
        self._end_block()

    def _enter(self, node: LexborNode) -> str:
        """What to call the element when it ends, or nothing if its content is not to be read."""
        if node.is_text_node:
            text = node.text_content or ""
            self._pieces.append(text.replace("\n", _BREAK) if self._preformatted else text)
        elif node.is_comment_node:
            self._account.omit(Omission.COMMENTS, _TAG.sub("", node.comment_content or ""))
        name = node.tag or ""
        if not node.is_element_node or name in _NOT_TEXT:
            return ""
        attributes = node.attributes
        if name in _BLOCKS and _is_drop_cap(node, attributes):
            self._end_block()
            self._pieces.append(node.text().strip() + _INITIAL_ENDS)
            return ""
        if name in _BLOCKS:
            self._end_block()
        if anchor := attributes.get("id") or attributes.get("name"):
            self.anchors[anchor] = len(self.blocks)
        if why := self._why_omitted(node, name, attributes):
            self._account.omit(why, node.text())
            return ""
        if name == "hgroup" and self._read_heading_group(node):
            return ""
        if name == "img":
            self._read_picture(node, attributes.get("alt") or "")
        elif name in ("br", "td", "th"):
            self._pieces.append(_BREAK if name == "br" else " ")
        self._level = _HEADINGS.get(name, self._level)
        self._preformatted += name == "pre"
        return name

    def _leave(self, name: str) -> None:
        if name in _BLOCKS:
            self._end_block()
        self._preformatted -= name == "pre"
        if name in _HEADINGS:
            self._level = 0

    def _why_omitted(self, node: LexborNode, name: str, attributes: _Attributes) -> Omission | None:
        why = _BY_TAG.get(name) or (_marked_as(node, attributes) if attributes else None)
        if why in (Omission.PAGE_MARKS, Omission.GLOSSES):
            return why if _is_short(node) else None
        # An element that nobody closed holds the rest of the book, which is not what it marks.
        return None if why and name in self._unclosed and node.mem_id in self._last else why

    def _read_heading_group(self, node: LexborNode) -> bool:
        """A number and its title are one heading."""
        levels = [_HEADINGS[child.tag] for child in node.iter() if child.tag in _HEADINGS]
        if not levels or "hgroup" in self._unclosed:
            return False
        parts = [" ".join(child.text().split()) for child in node.iter() if child.is_element_node]
        self._pieces, self._level = [": ".join(filter(None, parts))], levels[0]
        self._leave("h1")
        return True

    def _read_picture(self, node: LexborNode, description: str) -> None:
        """A picture may be a word's first letter, or the whole of a heading."""
        is_first = not any(piece.strip() for piece in self._pieces[:1] + self._pieces[-4:])
        is_heading = is_first and self._level and node.parent and _is_blank(node.parent)
        if is_heading or (is_first and _INITIAL.fullmatch(description)):
            self._pieces.append(description)
        else:
            self._account.omit(Omission.PICTURES, description)

    def _end_block(self) -> None:
        text = "".join(self._pieces)
        if text.rstrip().endswith(_INITIAL_ENDS):
            self._pieces = [text.strip()]
            return
        self._pieces.clear()
        text = _AFTER_INITIAL.sub("", text).replace("\xad", "")
        text = _SPACES.sub(" ", _WRAP_IN_WIDE.sub("", masked(text)))
        # Two line breaks are how many converters end a paragraph.
        for part in [text] if self._level else re.split(f"{LINE_BREAK} ?{LINE_BREAK}", text):
            if part := visible(part):
                self.blocks.append(Block(part, self._level, file=self._file))
        # A heading whose end tag is missing ends with its first line.
        if text.strip():
            self._level = 0


def read_html(text: str, file: str, account: Account) -> Document:
    return Document(Page(text, file, account).blocks)


def _prepared(text: str, file: str) -> tuple[str, set[str]]:
    """The page with XHTML's `<title/>` spelt out for HTML, and the tags that it leaves open."""
    open_tags: Counter[str] = Counter()
    depth = 0

    def spelt_out(tag: re.Match[str]) -> str:
        nonlocal depth
        name = tag[2].lower()
        if name not in _VOID and tag[0].endswith("/>"):
            return f"{tag[0][:-2]}></{name}>"
        if name not in _VOID and name not in _END_OPTIONAL:
            step = -min(1, open_tags[name]) if tag[1] else 1
            open_tags[name] += step
            depth += step
            if depth > MAX_DEPTH:
                raise InputError(
                    f"{file}: its tags nest deeper than the limit of {MAX_DEPTH:,}. "
                    "Close them, or export the book again."
                )
        return tag[0]

    text = _TAG.sub(spelt_out, _CDATA.sub(lambda data: html.escape(data[1]), text))
    unclosed = set(+open_tags)
    for name in unclosed & _RAW:
        closed = max((end.end() for end in re.finditer(f"</{name}", text, re.I)), default=0)
        text = text[:closed] + re.sub(rf"<{name}\b[^<>]*>", "", text[closed:], flags=re.I)
    closed = max(0, text.rfind("-->"))
    return text[:closed] + text[closed:].replace("<!--", ""), unclosed


def _marked_as(node: LexborNode, attributes: _Attributes) -> Omission | None:
    roles = f"{attributes.get('epub:type') or ''} {attributes.get('role') or ''}".split()
    classes = (attributes.get("class") or "").split()
    kinds = [role.removeprefix("doc-") for role in roles]
    kinds += [name for name in classes if name not in _NOT_AS_CLASSES]
    if why := next((_BY_KIND[kind] for kind in kinds if kind in _BY_KIND), None):
        return why
    if "hidden" in attributes or _UNDISPLAYED.search(attributes.get("style") or ""):
        return Omission.HIDDEN
    if node.tag == "a" and "#" in (attributes.get("href") or "") and _is_short(node):
        mark = node.text().strip()
        raised = "sup" in (
            node.parent and node.parent.tag,
            node.first_child and node.first_child.tag,
        )
        if (raised and size(mark) <= 6) or (_NOTE_MARK.fullmatch(mark) and not mark.isdigit()):
            return Omission.PAGE_MARKS
    return None


def _is_short(node: LexborNode) -> bool:
    """Looks no further than it must, since unclosed elements may each hold the whole book."""
    length = 0
    for count, inner in enumerate(node.traverse(include_text=True)):
        length += size(inner.text_content or "") if inner.is_text_node else 0
        if length > _LONGEST_MARK or count > _LONGEST_MARK:
            return False
    return True


def _is_blank(node: LexborNode) -> bool:
    return _is_short(node) and not node.text().strip()


def _is_drop_cap(node: LexborNode, attributes: _Attributes) -> bool:
    marked = _DROP_CAP.search(attributes.get("class") or "") and _is_short(node)
    return bool(marked and _INITIAL.fullmatch(node.text().strip()))


def _open_at_the_end(body: LexborNode | None) -> set[int]:
    """The `mem_id` of each element that nothing follows."""
    found = set()
    node = body
    while node is not None:
        if node.is_element_node:
            found.add(node.mem_id)
            node = node.last_child
        else:
            node = None if (node.text_content or "").strip() else node.prev
    return found
