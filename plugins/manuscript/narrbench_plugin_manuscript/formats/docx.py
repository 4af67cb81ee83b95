"""Word documents, as they read with all tracked changes accepted.

python-docx leaves out inserted text and content controls, so this walks the XML itself.
"""

import re
from collections.abc import Callable, Collection, Iterator
from xml.etree.ElementTree import Element

from narrbench_plugin_manuscript.account import Account, Omission
from narrbench_plugin_manuscript.blocks import Block, Document, masked, visible
from narrbench_plugin_manuscript.formats.archive import Archive, attribute, resolve, tag
from narrbench_plugin_manuscript.formats.docx_styles import (
    CONTENTS,
    Numbering,
    Styles,
    child,
    switch,
    value,
)
from narrbench_plugin_manuscript.headings import CHAPTER, PART, Headings

_PROPERTIES = {"pPr", "rPr", "sdtPr", "tblPr", "sectPr"}
_OMITTED = {"del": Omission.DELETED, "moveFrom": Omission.DELETED, "rt": Omission.GLOSSES}
_MARKS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
#: The parts beside the body, by the start of their names.
_OTHER_PARTS = {
    "word/footnotes": Omission.NOTES,
    "word/endnotes": Omission.NOTES,
    "word/comments.": Omission.MARGIN,
    "word/header": Omission.PAGE_MARKS,
    "word/footer": Omission.PAGE_MARKS,
}
#: WPS and old Word write a phonetic guide as a field that overstrikes the text with its gloss.
_RUBY_FIELD = re.compile(r"EQ\b.{0,200}?\\o[^(]{0,9}\(\\s\\up ?\d+\(([^()]*)\)[,;]([^()]*)\)")


def main_part(archive: Archive) -> str | None:
    links = archive.xml("_rels/.rels") if archive.has("_rels/.rels") else ()
    targets = [k.get("Target", "") for k in links if k.get("Type", "").endswith("/officeDocument")]
    parts = [*(resolve("", target) for target in targets), "word/document.xml"]
    return next((part for part in parts if part.startswith("word/") and archive.has(part)), None)


def read_docx(
    archive: Archive,
    part: str,
    headings: Headings,
    account: Account,
    read_member: Callable[[str], Document],
) -> Document:
    """`read_member` reads a file that was merged into the document whole."""
    styles = Styles(archive)
    numbering = Numbering(archive, styles)
    blocks: list[Block] = []
    title, gap, carried = "", 0, ""
    for element in _body(archive.xml(part), account):
        if tag(element) == "altChunk":
            blocks += read_member(_target(archive, part, attribute(element, "id"))).blocks
            continue
        style = value(element, "pPr/pStyle")
        level = styles.level(element, style)
        text, carried = carried + text_of(element, styles.hidden, account), ""
        if _runs_on(element):
            carried = text
            continue
        label = numbering.label(element, style)
        heading = headings.parse(label) if label and not level else None
        # The numbers of a list are not the author's words, but a chapter's are.
        if level > 0 or (heading and heading.kind in (CHAPTER, PART)):
            text = f"{label} {text}"
        text = visible(masked(text))
        if level == CONTENTS:
            account.omit(Omission.CONTENTS, text)
        if not text or level == CONTENTS:
            gap += 1
            continue
        if styles.name(style) == "title" and not title:
            title = " ".join(text.split())
        prominent = _is_prominent(element)
        for index, line in enumerate([text] if level else re.split(r"\n\s*\n", text)):
            blocks.append(Block(line, level, 1 if index else gap, prominent=prominent))
        gap = 0
    if text := visible(masked(carried)):
        blocks.append(Block(text))
    for start, why in _OTHER_PARTS.items():
        for member in archive.members(start):
            account.omit(why, _all_text(archive.xml(member)) if member.endswith(".xml") else "")
    return Document(blocks, title)


def text_of(element: Element, hidden: Collection[str] = (), account: Account | None = None) -> str:
    """Of a paragraph or a run, without the text boxes in it. `hidden` is `Styles.hidden`."""
    pieces, field = [], ""
    for inner in read_elements(element, hidden, account):
        name = tag(inner)
        if name == "t":
            pieces.append(inner.text or "")
        elif name == "instrText":
            field += inner.text or ""
        elif name in ("fldChar", "fldSimple"):
            code, field = attribute(inner, "instr") or field, ""
            if ruby := _RUBY_FIELD.search(code[:1000]):
                pieces.append(ruby[2])
                if account:
                    account.omit(Omission.GLOSSES, ruby[1])
        elif name in _MARKS:
            pieces.append(_MARKS[name])
    return "".join(pieces)


def read_elements(
    root: Element, hidden: Collection[str] = (), account: Account | None = None, deep: bool = False
) -> Iterator[Element]:
    """An element and what a reader sees in it, in order. Only `deep` enters inner paragraphs."""
    hidden_by_style = value(root, "pPr/pStyle") in hidden
    stack = [root]  # Not recursion: nesting is as deep as the file says.
    while stack:
        element = stack.pop()
        name = tag(element)
        why = _OMITTED.get(name)
        if name == "r" and _is_hidden(element, hidden, hidden_by_style):
            why = Omission.HIDDEN
        if why and account:
            account.omit(why, _all_text(element))
        if why or name in _PROPERTIES:
            continue
        yield element
        if name == "AlternateContent":
            # Each holds the same text, unless it is in a form that only a newer Word knows.
            stack += [each for each in element if _all_text(each)][:1]
        elif deep or name != "p" or element is root:
            stack.extend(reversed(element))


def _body(root: Element, account: Account) -> Iterator[Element]:
    """The paragraphs and merged files. A text box follows the paragraph that holds it."""

    def inside(element: Element, account: Account | None) -> list[Element]:
        inner = read_elements(element, (), account)
        return [e for e in inner if e is not element and tag(e) in ("p", "altChunk")][::-1]

    stack = inside(root, account)
    boxed = any(tag(element) == "txbxContent" for element in root.iter())
    while stack:
        yield (element := stack.pop())
        stack += inside(element, None) if boxed else []


def _is_hidden(run: Element, hidden: Collection[str], by_style: bool) -> bool:
    properties = child(run, "rPr")
    own = switch(properties, "vanish")
    return by_style or value(properties, "rStyle") in hidden if own is None else own


def _all_text(element: Element) -> str:
    return "".join(each.text or "" for each in element.iter() if tag(each) in ("t", "delText"))


def _runs_on(paragraph: Element) -> bool:
    """Whether a paragraph joins the next: it is a drop cap, or its paragraph mark was deleted."""
    is_drop_cap = attribute(child(paragraph, "pPr/framePr"), "dropCap") in ("drop", "margin")
    return is_drop_cap or child(paragraph, "pPr/rPr/del") is not None


def _is_prominent(paragraph: Element) -> bool:
    marked = any(switch(paragraph, path) for path in ("r/rPr/b", "pPr/pageBreakBefore"))
    return marked or value(paragraph, "pPr/jc") == "center"


def _target(archive: Archive, part: str, link: str | None) -> str:
    folder, _, name = part.rpartition("/")
    for relationship in archive.xml(f"{folder}/_rels/{name}.rels"):
        if relationship.get("Id") == link:
            return resolve(part, relationship.get("Target", ""))
    raise archive.damaged("a file that was merged into it is missing")
