"""What a Word paragraph gets from its style: a heading's level, an automatic number, hiding."""

import re
from collections import defaultdict
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from narrbench_plugin_manuscript.formats.archive import Archive, attribute, tag
from narrbench_plugin_manuscript.numerals import chinese, roman

#: The level of an entry in a table of contents.
CONTENTS = -1

_HEADING = re.compile(r"heading ?([1-9])")
_CHAPTER_STYLE = re.compile(r"chapter(?:[ _-]?(?:title|heading|head|name|number))?")
_CONTENTS_STYLE = re.compile(r"toc ?(?:\d|heading)")
#: Word's outline levels run from 0 to 8, and 9 is body text.
_OUTLINE_LEVELS = {str(level): (level + 1) % 10 for level in range(10)}
#: Styles are based on one another a few deep, and a broken file may make that a circle.
_DEEPEST_STYLE = 10
_COUNTER = re.compile(r"%([1-9])")


def child(element: Element | None, path: str) -> Element | None:
    for name in path.split("/"):
        if element is None:
            break
        element = next((each for each in element if tag(each) == name), None)
    return element


def value(element: Element | None, path: str) -> str | None:
    return attribute(child(element, path), "val")


def switch(element: Element | None, path: str) -> bool | None:
    """None if the property is absent. Google Docs writes those that are off as well."""
    found = child(element, path)
    return None if found is None else attribute(found, "val") not in ("0", "false", "off")


def _parts(archive: Archive, member: str, name: str, key: str) -> dict[str | None, Element]:
    root = archive.xml(member) if archive.has(member) else ()
    return {attribute(each, key) or "": each for each in root if tag(each) == name}


class Styles:
    def __init__(self, archive: Archive) -> None:
        self._styles = _parts(archive, "word/styles.xml", "style", "styleId")
        self._levels: dict[str | None, int] = {}
        #: The ids of the styles whose text is hidden.
        self.hidden = {name for name in self._styles if name and self._hides(name)}

    def chain(self, name: str | None) -> Iterator[Element]:
        """A style, then those that it is based on."""
        for _ in range(_DEEPEST_STYLE):
            if (style := self._styles.get(name)) is None:
                return
            yield style
            name = value(style, "basedOn")

    def name(self, style: str | None) -> str:
        """Ids are translated with Word's interface, but names are not."""
        return (value(self._styles.get(style), "name") or style or "").lower()

    def level(self, paragraph: Element, style: str | None) -> int:
        if style not in self._levels:
            self._levels[style] = self._style_level(style)
        inherited = self._levels[style]
        own = _OUTLINE_LEVELS.get(value(paragraph, "pPr/outlineLvl") or "")
        # Word does not let a paragraph overrule the level of a built-in heading.
        fixed = own == 0 and _level_by_name(self.name(style))
        return inherited if own is None or fixed else own

    def _style_level(self, name: str | None) -> int:
        for style in self.chain(name):
            if level := _level_by_name(value(style, "name") or ""):
                return level
            if (outline := value(style, "pPr/outlineLvl")) in _OUTLINE_LEVELS:
                return _OUTLINE_LEVELS[outline] or _level_by_name(name or "")
        return _level_by_name(name or "")

    def _hides(self, name: str) -> bool:
        switches = (switch(style, "rPr/vanish") for style in self.chain(name))
        return next((on for on in switches if on is not None), False)


def _level_by_name(name: str) -> int:
    name = name.lower()
    if _CONTENTS_STYLE.fullmatch(name):
        return CONTENTS
    heading = _HEADING.fullmatch(name)
    return int(heading[1]) if heading else int(_CHAPTER_STYLE.fullmatch(name) is not None)


class Numbering:
    """Counts numbered paragraphs as Word does, so it must see each of them, in order."""

    def __init__(self, archive: Archive, styles: Styles) -> None:
        self._styles = styles
        self._lists = _parts(archive, "word/numbering.xml", "num", "numId")
        self._shapes = _parts(archive, "word/numbering.xml", "abstractNum", "abstractNumId")
        self._counts: dict[str | None, dict[int, int]] = defaultdict(dict)
        self._started: set[tuple[str, int]] = set()

    def label(self, paragraph: Element, style: str | None) -> str:
        """What Word shows before the paragraph, such as "Chapter 3". Nothing for a bullet."""
        sources = [paragraph, *self._styles.chain(style)] if self._lists else []
        name = next(filter(None, (value(each, "pPr/numPr/numId") for each in sources)), "")
        if (own := self._lists.get(name)) is None:
            return ""
        shape = value(own, "abstractNumId")
        levels, restarts = _levels(self._shapes.get(shape), own)
        linked = (
            str(n) for n, level in levels.items() if style and value(level, "pStyle") == style
        )
        given = (value(each, "pPr/numPr/ilvl") for each in sources)
        depth = _integer(next(filter(None, given), None) or next(linked, None), 0)

        def start(n: int) -> int:
            return restarts.get(n, _integer(value(levels.get(n), "start"), 1))

        counts = self._counts[shape]
        if depth in restarts and (name, depth) not in self._started:
            counts.pop(depth, None)
        self._started.add((name, depth))
        counts[depth] = counts.get(depth, start(depth) - 1) + 1
        for deeper in [n for n in counts if n > depth]:
            if value(levels.get(deeper), "lvlRestart") != "0":
                del counts[deeper]

        def counter(found: re.Match[str]) -> str:
            n = int(found[1]) - 1
            return _written(counts.get(n, start(n)), value(levels.get(n), "numFmt") or "")

        if value(levels.get(depth), "numFmt") == "bullet":
            return ""
        return _COUNTER.sub(counter, (value(levels.get(depth), "lvlText") or "")[:100])


def _levels(shape: Element | None, own: Element) -> tuple[dict[int, Element], dict[int, int]]:
    """By depth: each level's definition, and the numbers at which this list starts again."""
    shared = (each for each in (() if shape is None else shape) if tag(each) == "lvl")
    levels = {_integer(attribute(each, "ilvl"), 0): each for each in shared}
    restarts = {}
    for override in (each for each in own if tag(each) == "lvlOverride"):
        depth = _integer(attribute(override, "ilvl"), 0)
        if (level := child(override, "lvl")) is not None:
            levels[depth] = level
        if start := value(override, "startOverride"):
            restarts[depth] = _integer(start, 1)
    return levels, restarts


def _integer(text: str | None, default: int) -> int:
    return int(text) if text and text.isdecimal() and len(text) < 6 else default


def _written(number: int, style: str) -> str:
    """Styles that spell a number out, such as "Twenty-One", get digits."""
    if style == "none":
        return ""
    if style.endswith("Roman"):
        return roman(number)
    return chinese(number) if "Counting" in style else str(number)
