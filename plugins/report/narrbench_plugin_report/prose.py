"""Placing notes in a text. Offsets count code points, so all cutting is done here, in Python."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice, pairwise

from attrs import evolve, frozen

from narrbench_core import Note, Span, paragraphs

#: The kinds of note that have a look of their own: a sign and a name. Others look like "info".
KINDS = {
    "hit": ("✓", "hit"),
    "miss": ("○", "miss"),
    "false-alarm": ("✕", "false alarm"),
    "trap": ("▲", "tripped trap"),
    "fault": ("!", "fault"),
    "issue": ("!", "issue"),
    "suggestion": ("~", "suggestion"),
    "judge": ("§", "judge"),
    "info": ("•", "note"),
}
#: Marks that are nested at one place. Without a limit, a page could grow as its findings squared.
_DEEPEST = 8


@frozen
class Passage:
    """A chapter, a scene or another string that a note's `part` can name."""

    part: str
    heading: str
    text: str
    #: "title" and "aside" are set differently from the running text.
    role: str = "body"


@frozen
class Remark:
    note: Note
    #: The evaluator that made it.
    source: str = ""
    #: Ties the mark in the text to the note beside it. 0 when there is no mark.
    number: int = 0
    span: Span = (0, 0)
    #: Identifies it in a page that links to it.
    key: int = 0

    @property
    def look(self) -> str:
        return self.note.kind if self.note.kind in KINDS else "info"

    @property
    def sign(self) -> str:
        return f"{KINDS[self.look][0]}{self.number or ''}"

    @property
    def name(self) -> str:
        return KINDS[self.look][1] if self.note.kind in KINDS else self.note.kind


@frozen
class Piece:
    """A stretch of text that lies under the same marks throughout."""

    text: str
    looks: Sequence[str] = ()
    #: The remarks that end with it.
    ending: Sequence[Remark] = ()
    #: The latest to begin of the remarks that cover it.
    under: Sequence[Remark] = ()


@frozen
class Paragraph:
    pieces: Sequence[Piece]
    #: The remarks that begin in it.
    remarks: Sequence[Remark] = ()


@frozen
class Section:
    passage: Passage
    #: A number stands for that many paragraphs left out.
    paragraphs: Sequence[Paragraph | int]
    #: Remarks on the passage as a whole.
    general: Sequence[Remark]
    total: int


@frozen
class Prose:
    sections: Sequence[Section] = ()
    #: Remarks that have no place in the text.
    loose: Sequence[Remark] = ()
    #: Passages without a remark that an excerpt leaves out.
    omitted: int = 0


def annotate(
    passages: Sequence[Passage],
    remarks: Iterable[Remark],
    excerpt: bool = False,
    opposite: Iterable[Remark] = (),
) -> Prose:
    """Every remark appears once.

    An excerpt keeps only the paragraphs with a mark, and those that `opposite` would mark, so that
    two views of one text line up.
    """
    placed, loose = _place(passages, remarks)
    facing, _ = _place(passages, opposite)
    sections, first = [], 1
    for passage, own, other in zip(passages, placed, facing, strict=True):
        if own or other or not excerpt:
            section = _section(passage, own, first, [s for s, _ in other] if excerpt else None)
            first += section.total - len(section.general)
            sections.append(section)
    return Prose(sections, loose, len(passages) - len(sections))


def _place(
    passages: Sequence[Passage], remarks: Iterable[Remark]
) -> tuple[list[list[tuple[Span, Remark]]], list[Remark]]:
    """The remarks of each passage, and those of none."""
    index = {passage.part: number for number, passage in enumerate(passages)}
    placed: list[list[tuple[Span, Remark]]] = [[] for _ in passages]
    loose = []
    for remark in remarks:
        note = remark.note
        named = index.get(note.part, index.get(note.part.removeprefix("$.")))
        if named is None and not note.part and note.quote:
            named = next((n for n, p in enumerate(passages) if note.quote in p.text), None)
        if named is None:
            loose.append(remark)
        else:
            placed[named].append((_span(note, passages[named].text), remark))
    return placed, loose


def _span(note: Note, text: str) -> Span:
    """The note's offsets, unless only its quote is right. Empty if it has no place."""
    start, end = note.start or 0, note.end or 0
    bounded = 0 <= start < end <= len(text)
    if bounded and text.startswith(note.quote, start):
        return start, end
    if note.quote and (found := text.find(note.quote)) >= 0:
        return found, found + len(note.quote)
    return (start, end) if bounded else (0, 0)


def _section(
    passage: Passage, placed: list[tuple[Span, Remark]], first: int, kept: list[Span] | None
) -> Section:
    """`kept` is None for the whole text. Otherwise, these spans are shown as well as the marks."""
    # Of equal length, so that offsets hold, and a mark cannot cut a line break in two.
    text = passage.text.replace("\r\n", " \n").replace("\r", "\n")
    blocks = paragraphs(text)
    starts, ends = [start for start, _ in blocks], [end for _, end in blocks]

    def blocks_of(start: int, end: int) -> range:
        return range(bisect_right(ends, start), bisect_left(starts, end))

    within: dict[int, list[Remark]] = {n: [] for span in kept or () for n in blocks_of(*span)}
    general = []
    for (start, end), remark in sorted(placed, key=lambda pair: pair[0]):
        touched = blocks_of(start, end)
        if not touched:
            general.append(remark)
            continue
        span = max(start, starts[touched[0]]), min(end, ends[touched[-1]])
        numbered = evolve(remark, number=first, span=span)
        first += 1
        for block in touched:
            within.setdefault(block, []).append(numbered)
    shown: list[Paragraph | int] = []
    last = -1
    for number in range(len(blocks)) if kept is None else sorted(within):
        if number > last + 1:
            shown.append(number - last - 1)
        over = within.get(number, [])
        beginning = [remark for remark in over if remark.span[0] >= starts[number]]
        shown.append(Paragraph(list(_pieces(text, blocks[number], over)), beginning))
        last = number
    if shown and last < len(blocks) - 1:
        shown.append(len(blocks) - 1 - last)
    return Section(passage, shown, general, len(placed))


def _pieces(text: str, block: Span, remarks: Sequence[Remark]) -> Iterator[Piece]:
    opening: dict[int, list[Remark]] = {}
    closing: dict[int, list[Remark]] = {}
    for remark in remarks:
        opening.setdefault(max(remark.span[0], block[0]), []).append(remark)
        closing.setdefault(remark.span[1], []).append(remark)
    depth = dict.fromkeys(KINDS, 0)
    covering: dict[int, Remark] = {}
    cuts = sorted({*block, *opening, *(end for end in closing if end < block[1])})
    for start, end in pairwise(cuts):
        for remark in opening.get(start, ()):
            depth[remark.look] += 1
            covering[remark.number] = remark
        ending = closing.get(end, ())
        under = list(islice(reversed(covering.values()), _DEEPEST))[::-1]
        yield Piece(text[start:end], [look for look in depth if depth[look]], ending, under)
        for remark in ending:
            depth[remark.look] -= 1
            del covering[remark.number]
