"""Finding tables of contents, so that they are neither chapters nor prose."""

from collections.abc import Iterator, Sequence

from narrbench_plugin_manuscript.blocks import Block, ends_sentence
from narrbench_plugin_manuscript.headings import (
    BARE,
    PART,
    WIDEST_TITLE,
    WORD,
    Headings,
    looks_like_prose,
    looks_like_title,
)

#: A part, a chapter, its title and a dateline may all stand above the first paragraph.
_HEADING_LINES = 4


def without_contents(blocks: Sequence[Block], headings: Headings) -> tuple[list[Block], set[str]]:
    """The other blocks, and the keys of the entries that were dropped."""
    keys = [_key(block.text, headings) for block in blocks]
    last = {key: index for index, key in enumerate(keys) if key}
    recurs = [last.get(key, 0) > index for index, key in enumerate(keys)]
    dropped = set(_untitled_tables(blocks, recurs, headings))
    texts = (i for i, block in enumerate(blocks) if _is_text(block.text, headings))
    story = next((i for i in texts if not headings.is_imprint(blocks[i].text)), len(blocks))
    end = 0
    for index, block in enumerate(blocks):
        if index >= end and headings.is_contents(block.text):
            end = _table_end(blocks, index + 1, keys, recurs, headings)
            entries = range(index + 1, end)
            # Amid the story, it may be a label on a box.
            sure = index < story or any(
                recurs[i] or _is_heading(blocks[i], headings) for i in entries
            )
            if block.level or (entries and sure):
                dropped.update(range(index, end))
    kept = [block for index, block in enumerate(blocks) if index not in dropped]
    return kept, {keys[index] for index in dropped} - {""}


def _key(text: str, headings: Headings) -> str:
    """What matches a contents entry to its heading. Empty for prose, since refrains repeat too."""
    return headings.key(text) if len(text) <= WIDEST_TITLE or headings.parse(text) else ""


def _table_end(
    blocks: Sequence[Block], start: int, keys: list[str], recurs: list[bool], headings: Headings
) -> int:
    """Where the first entry comes again as a heading, or else just above the first prose."""
    first = None
    end = len(blocks)
    for index in range(start, end):
        text = blocks[index].text
        if first is not None and keys[index] == keys[first]:
            repeated = headings.key(blocks[index - 1].text) == keys[index]
            if not repeated and _above_text(blocks, index, headings):
                return index
        elif first is None and recurs[index]:
            first = index
        if headings.is_contents(text):
            return index
        if not recurs[index] and _is_text(text, headings):
            end = index
            break
    above = range(max(start, end - _HEADING_LINES), end)
    labelled = [i for i in above if not recurs[i] and _is_heading(blocks[i], headings)]
    if not labelled:
        titled = end > start and not recurs[end - 1] and looks_like_title(blocks[end - 1].text)
        return end - titled if end < len(blocks) or first is not None else start
    end = labelled[-1]
    part = headings.parse(blocks[end - 1].text)
    return end - (end > start and part is not None and part.kind == PART)


def _above_text(blocks: Sequence[Block], index: int, headings: Headings) -> bool:
    """Whether text follows this heading, and not a further entry of a table of contents."""
    labels = [headings.opening_label(block.text) for block in blocks[index : index + 2]]
    own, below = labels[0], labels[-1]
    return not (own and below and own.kind == below.kind)


def _is_heading(block: Block, headings: Headings) -> bool:
    return bool(block.level or headings.parse(block.text))


def _is_text(text: str, headings: Headings) -> bool:
    if headings.opening_label(text) or text.rstrip()[-1:].isdigit():
        return False
    return looks_like_prose(text) and (ends_sentence(text) or len(text) > WIDEST_TITLE)


def _untitled_tables(
    blocks: Sequence[Block], recurs: list[bool], headings: Headings
) -> Iterator[int]:
    """Headings in a row, counting up, that all come again later."""
    previous = None
    for index, block in enumerate(blocks):
        heading = headings.parse(block.text) if recurs[index] else None
        if heading and heading.kind in (BARE, WORD) and not heading.title:
            heading = None
        step = (heading.kind, (heading.number or 0) - 1) if heading else None
        if previous and step == (previous.kind, previous.number):
            yield from (index - 1, index)
        previous = heading
