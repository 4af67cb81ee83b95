"""EPUB 2 and 3, in the order of the spine."""

import re
from collections.abc import Iterator
from urllib.parse import unquote
from xml.etree.ElementTree import Element

from attrs import evolve, frozen

from narrbench_core import InputError, decode
from narrbench_plugin_manuscript.account import Account, Omission
from narrbench_plugin_manuscript.blocks import Block, Document
from narrbench_plugin_manuscript.formats.archive import Archive, attribute, resolve, tag
from narrbench_plugin_manuscript.formats.html import Page
from narrbench_plugin_manuscript.headings import letters

CONTAINER = "META-INF/container.xml"
_ENCRYPTION = "META-INF/encryption.xml"
#: What an EPUB 2 guide calls the pages that are not the story.
_APPARATUS = ("cover", "toc", "title-page", "copyright-page", "colophon", "loi")
#: A longer page holds text as well, whatever the guide calls it.
_LONGEST_APPARATUS = 2000


@frozen
class _Entry:
    """A line of the book's own table of contents."""

    member: str
    anchor: str
    label: str


def read_epub(archive: Archive, account: Account) -> Document:
    roots = [root.get("full-path") for root in _all(archive.xml(CONTAINER), "rootfile")]
    if not roots or not roots[0]:
        raise archive.damaged(f"{CONTAINER} names no package")
    path, package = roots[0], archive.xml(roots[0])
    items = {item.get("id"): item for item in _all(package, "item")}
    spine: list[str] = []
    aside: list[str] = []
    for reference in _all(package, "itemref"):
        item = items.get(reference.get("idref"))
        if item is None:
            raise archive.damaged(f"its spine lists {reference.get('idref')!r}, which is missing")
        if "html" in item.get("media-type", "html"):
            member = resolve(path, item.get("href", ""))
            (aside if reference.get("linear") == "no" else spine).append(member)
    _refuse_drm(archive, spine)

    def read(member: str) -> Page:
        place = f"{archive.name}: {member}"
        data = archive.read(member)
        if not data and member in spine:
            raise archive.damaged(f"{member} is empty")
        return Page(decode(data, place), place, account)

    pages = {member: read(member) for member in dict.fromkeys(spine)}
    for member in dict.fromkeys(aside):
        if member not in pages and archive.has(member):
            account.omit(Omission.OUTSIDE, _text(read(member)))
    for reference in _all(package, "reference"):
        member = resolve(path, reference.get("href", ""))
        if reference.get("type") in _APPARATUS and "#" not in reference.get("href", ""):
            size = sum(len(block.text) for block in pages[member].blocks) if member in pages else 0
            if 0 < size <= _LONGEST_APPARATUS and len(pages) > 1:
                why = Omission.CONTENTS if reference.get("type") == "toc" else Omission.TITLE_PAGE
                account.omit(why, _text(pages.pop(member)))
    _mark_headings(pages, list(_entries(archive, path, list(items.values()))))
    title = next(("".join(e.itertext()).strip() for e in _all(package, "title")), "")
    return Document([block for page in pages.values() for block in page.blocks], title)


def _text(page: Page) -> str:
    return "\n".join(block.text for block in page.blocks)


def _all(root: Element, name: str) -> Iterator[Element]:
    return (element for element in root.iter() if tag(element) == name)


def _refuse_drm(archive: Archive, spine: list[str]) -> None:
    """Only encrypted text counts: many free books scramble their fonts."""
    if archive.has(_ENCRYPTION):
        locked = _all(archive.xml(_ENCRYPTION), "CipherReference")
        if {resolve("", element.get("URI", "")) for element in locked}.intersection(spine):
            raise InputError(f"{archive.name}: locked with DRM. Use a copy without it.")


def _entries(archive: Archive, path: str, items: list[Element]) -> Iterator[_Entry]:
    tables = [i for i in items if "nav" in i.get("properties", "").split()]
    tables += [i for i in items if "dtbncx" in i.get("media-type", "")]
    for table in tables:
        member = resolve(path, table.get("href", ""))
        try:
            links = list(_links(archive.xml(member)))
        except InputError:
            continue  # The text is whole without it, and its headings may well do.
        for link, label in links:
            anchor = unquote(link.partition("#")[2])
            yield _Entry(resolve(member, link), anchor, " ".join(label.split()))
        if links:
            return


def _links(root: Element) -> Iterator[tuple[str, str]]:
    for point in _all(root, "navPoint"):
        parts = {tag(child): child for child in point}
        if "content" in parts and "navLabel" in parts:
            yield parts["content"].get("src", ""), "".join(parts["navLabel"].itertext())
    for nav in _all(root, "nav"):
        if re.search(r"\btoc\b", attribute(nav, "type") or "toc"):
            yield from ((a.get("href", ""), "".join(a.itertext())) for a in _all(nav, "a"))


def _mark_headings(pages: dict[str, Page], entries: list[_Entry]) -> None:
    """Where headings are mere paragraphs or pictures, the table of contents gives the chapters."""
    targets = {}
    for entry in entries:
        if (page := pages.get(entry.member)) and entry.label:
            index = page.anchors.get(entry.anchor, None if entry.anchor else 0)
            if index is not None and index < len(page.blocks):
                targets[entry.member, index] = entry.label
    marked = sum(any(b.level for b in pages[m].blocks[i : i + 2]) for m, i in targets)
    if len(targets) < 2 or 2 * marked > len(targets):
        return
    for (member, index), label in sorted(targets.items(), reverse=True):
        blocks = pages[member].blocks
        # "Chapter 1" and "The Kite" may be two paragraphs under the label "Chapter 1: The Kite".
        said = next((n for n in (1, 2) if _said(blocks[index : index + n]) == letters(label)), 0)
        if blocks[index].level and not said:
            blocks[index] = evolve(blocks[index], level=1)
        else:
            blocks[index : index + said] = [Block(label, 1, file=blocks[index].file)]


def _said(blocks: list[Block]) -> str:
    return letters("".join(block.text for block in blocks))
