"""From blocks to chapters, each of which can say where any of its characters came from."""

import re
from bisect import bisect_right
from collections.abc import Collection, Iterator, Sequence
from functools import cached_property
from itertools import accumulate, pairwise

from attrs import evolve, frozen

from narrbench_plugin_manuscript.account import Account, Omission
from narrbench_plugin_manuscript.blocks import Block, Marks, Position, has_words
from narrbench_plugin_manuscript.contents import without_contents
from narrbench_plugin_manuscript.headings import (
    PART,
    WIDEST_TITLE,
    Headings,
    letters,
    looks_like_prose,
    looks_like_title,
)
from narrbench_plugin_manuscript.outline import Outline

#: The line under a bare "Chapter 1" is its title if this share of the chapters have such a line.
_SUBTITLED_SHARE = 0.6
#: In characters, besides the imprint. More short lines than this are a poem or a list.
_LONGEST_TITLE_PAGE = 600
#: In lines. A subtitle and an author's name are two.
_SHORTEST_POEM = 3
#: A title, a subtitle, a byline, a copyright page and a dedication may each have a heading.
_FRONT_SECTIONS = 5
_ADDRESS = re.compile(r"[\d@]|www\.")


@frozen(slots=False)
class Section:
    title: str
    blocks: Sequence[Block]
    #: Of its heading.
    level: int = 0

    @cached_property
    def _pieces(self) -> list[str]:
        breaks = ["\n" if block.continues else "\n\n" for block in self.blocks[1:]]
        return [block.text + end for block, end in zip(self.blocks, [*breaks, ""], strict=True)]

    @cached_property
    def _starts(self) -> list[int]:
        return list(accumulate(map(len, self._pieces[:-1]), initial=0))

    @cached_property
    def _marks(self) -> dict[int, Marks]:
        """A cache by block, since one paragraph may be a whole book, with hundreds of findings."""
        return {}

    @property
    def content(self) -> str:
        return "".join(self._pieces)

    def position(self, offset: int) -> Position | None:
        index = bisect_right(self._starts, offset) - 1
        if index not in self._marks:
            self._marks[index] = Marks(self.blocks[index])
        return self._marks[index].position(offset - self._starts[index])


def sections_of(
    blocks: Sequence[Block], headings: Headings, one_file_of_many: bool, account: Account
) -> list[Section]:
    """A file in a folder is one chapter, unless it has labelled chapters of its own."""
    body, listed = without_contents(blocks, headings)
    sections = _divided(body, headings, listed, one_file_of_many)
    _enter_missing(blocks, body, sections, account)
    return sections


def _enter_missing(
    blocks: Sequence[Block], body: Sequence[Block], sections: Sequence[Section], account: Account
) -> None:
    """By comparing what went in with what came out, so that no rule can drop text unseen."""
    in_body = set(map(id, body))
    kept = {id(block) for section in sections for block in section.blocks}
    titles = "\n".join(letters(section.title) for section in sections)
    why = Omission.TITLE_PAGE
    for block in blocks:
        if id(block) in kept:
            why = Omission.EMPTY_HEADINGS if len(block.text) > WIDEST_TITLE else why
        elif id(block) not in in_body:
            account.omit(Omission.CONTENTS, block.text)
        elif letters(block.text) not in titles:
            account.omit(why, block.text)


def _divided(
    blocks: Sequence[Block], headings: Headings, listed: Collection[str], one_file_of_many: bool
) -> list[Section]:
    if not blocks:
        return []
    cuts = Outline(blocks, headings, listed).cuts(labelled_only=one_file_of_many)
    first = blocks[0]
    if not cuts and (first.level or (one_file_of_many and _is_title(first, headings))):
        cuts = [0]
    lead = _lead(blocks[: cuts[0]] if cuts else blocks, headings, whole=not cuts)
    parts = [Section("", lead)]
    for start, end in pairwise([*cuts, len(blocks)]):
        titled = _is_title(blocks[start], headings)
        title = " ".join(blocks[start].text.split()).strip("*_ ") if titled else ""
        parts.append(Section(title, _trimmed(blocks[start + titled : end]), blocks[start].level))
    return list(_joined(_subtitled(parts, headings), headings)) or _whole(blocks, one_file_of_many)


def _whole(blocks: Sequence[Block], one_file_of_many: bool) -> list[Section]:
    """One untitled section, for a text that would otherwise be taken for nothing but headings."""
    plain = _trimmed([block for block in blocks if not block.level])
    return [Section("", plain)] if plain and not one_file_of_many else []


def _is_title(block: Block, headings: Headings) -> bool:
    return bool(block.level or headings.parse(block.text) or looks_like_title(block.text))


def _trimmed(blocks: Sequence[Block]) -> Sequence[Block]:
    """Without the rules and ornaments at either end."""
    worded = [index for index, block in enumerate(blocks) if has_words(block.text)]
    return blocks[worded[0] : worded[-1] + 1] if worded else ()


def _lead(blocks: Sequence[Block], headings: Headings, whole: bool) -> Sequence[Block]:
    """The text above the first heading, unless it is only a title page."""
    if not whole and _is_title_page(blocks, headings):
        return ()
    for index, block in enumerate(blocks):
        if looks_like_prose(block.text) and not headings.is_imprint(block.text):
            above = [b for b in blocks[:index] if not headings.is_imprint(b.text)]
            return _trimmed([*above, *blocks[index:]])
    return _trimmed(blocks)


def _is_title_page(blocks: Sequence[Block], headings: Headings, among_equals: bool = False) -> bool:
    """`among_equals` says that its heading is like those of the chapters, so less will do."""
    texts = [block.text for block in blocks if not headings.is_imprint(block.text)]
    lines = [line.strip() for text in texts for line in text.split("\n") if has_words(line)]
    if sum(map(len, lines)) > _LONGEST_TITLE_PAGE:
        return False
    own = [text for text in texts if not headings.is_dedication(text)]
    if any(map(looks_like_prose, own)):
        return False
    verse = [line for line in lines if not looks_like_title(line) and not _ADDRESS.search(line)]
    if among_equals and len(own) == len(blocks):
        return not verse and len(lines) < _SHORTEST_POEM
    return len(verse) < _SHORTEST_POEM or len(own) < len(texts)


def _subtitled(sections: list[Section], headings: Headings) -> list[Section]:
    def has_subtitle(section: Section) -> bool:
        first, rest = section.blocks[0], section.blocks[1:2]
        return bool(rest) and not rest[0].continues and looks_like_title(first.text)

    bare = {
        index: has_subtitle(section)
        for index, section in enumerate(sections)
        if section.blocks and (heading := headings.parse(section.title)) and not heading.title
        if heading.number is not None
    }
    if sum(bare.values()) < _SUBTITLED_SHARE * len(bare):
        return sections
    return [
        evolve(
            s,
            title=f"{s.title} {' '.join(s.blocks[0].text.split())}",
            blocks=_trimmed(s.blocks[1:]),
        )
        if bare.get(index)
        else s
        for index, s in enumerate(sections)
    ]


def _heads_title_page(sections: list[Section], index: int, headings: Headings) -> bool:
    """Whether this section is a title page.

    Only the first can be, or one whose heading says so, such as a byline or "Dedication".
    """
    section, following = sections[index], sections[index + 1 : index + 2]
    if not following or index > _FRONT_SECTIONS:
        return False
    says_so = headings.is_imprint(section.title) or headings.is_front_matter(section.title)
    if index != 1 and not says_so:
        return False
    alike = section.level == following[0].level and not headings.parse(following[0].title)
    return _is_title_page(section.blocks, headings, among_equals=alike and not says_so)


def _joined(sections: list[Section], headings: Headings) -> Iterator[Section]:
    """Headings with no text of their own lend their titles to what follows."""
    part = label = ""
    for index, section in enumerate(sections):
        heading = headings.parse(section.title)
        blocks = section.blocks
        if blocks and section.title and letters(blocks[0].text[:200]) == letters(section.title):
            blocks = _trimmed(blocks[1:])
        prose = any(looks_like_prose(b.text) and not headings.is_imprint(b.text) for b in blocks)
        if heading and heading.kind == PART:
            part = section.title
            if prose or len(blocks) > 1:
                yield evolve(section, blocks=blocks)
        elif not blocks:
            label = section.title if heading and not heading.title else ""
        elif heading or not _heads_title_page(sections, index, headings):
            title = f"{label} {section.title}" if label and not heading else section.title
            numbered = part and (label or (heading and heading.number is not None))
            yield Section(f"{part}, {title}" if numbered else title, blocks)
            label = ""
