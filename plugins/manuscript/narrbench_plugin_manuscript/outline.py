"""Choosing the series of headings that divides a book into chapters."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from itertools import accumulate, pairwise
from statistics import median

from narrbench_plugin_manuscript.blocks import Block
from narrbench_plugin_manuscript.headings import (
    BARE,
    CHAPTER,
    NAMED,
    PART,
    SCENE,
    WORD,
    Headings,
    looks_like_prose,
    looks_like_title,
)

#: A series that starts later in the book than this belongs to one story of a collection.
_LATEST_START = 0.3
#: So does a doubtful series in which one section is this many times the usual one.
_MOST_UNEVEN = 15
#: In characters. Front matter may be this long however short the book.
_FRONT_MATTER = 3000
#: A section longer than this, with headings inside it, is a part and not a chapter.
_LONGEST_CHAPTER = 80_000
#: Short lines closer together than this are signs or lists, and not titles.
_SHORTEST_TITLED = 150
#: Lines that repeat, and are closer than this, are a play's speakers and not its narrators.
_SHORTEST_REPEATED = 2000
#: Numbered sections this much shorter than their namesakes are a table of summaries.
_SUMMARY_SHARE = 0.1

Series = list[int]


class Outline:
    """Works on the indexes of blocks."""

    def __init__(
        self, blocks: Sequence[Block], headings: Headings, listed: Collection[str]
    ) -> None:
        self._blocks, self._headings, self._listed = blocks, headings, listed
        parsed = ((index, headings.parse(block.text)) for index, block in enumerate(blocks))
        self._found = {index: heading for index, heading in parsed if heading}
        self._offsets = list(accumulate((len(block.text) for block in blocks), initial=0))
        self._first_prose = next(filter(self._is_story, range(len(blocks))), 0)

    def cuts(self, labelled_only: bool = False) -> Series:
        """The headings at which chapters begin."""
        chapters = self._series(CHAPTER)
        labels = self._by_label(chapters)
        strays = self._strays(labels, max(labels, key=len, default=[]), labelled_only)
        chapters = [index for index in chapters if index not in strays]
        candidates = [chapters] if labelled_only else self._candidates(chapters)
        chosen = next((s for s in candidates if s and self._starts_early(s)), None)
        if chosen is None:
            chosen = chapters if labelled_only else max(chapters, self._styled(), key=len)
        deepest = max((self._blocks[index].level for index in chosen), default=0)
        styled = [i for i, b in enumerate(self._blocks) if 0 < b.level <= (deepest or 1)]
        named = [
            index
            for index, heading in self._found.items()
            if heading.kind in NAMED and not (deepest and self._blocks[index].level > deepest)
        ]
        parts = self._series(PART)
        strays = self._strays(self._by_label(parts), chosen, labelled_only)
        cuts = {*chosen, *styled, *named, *(set(parts) - strays)}
        if self._is_byline(self._first_prose - 1):
            # The story begins under the title page, with no heading of its own.
            cuts -= set(range(self._first_prose))
        return sorted(cuts)

    def _is_byline(self, index: int) -> bool:
        if index < 1 or any(above in self._found for above in range(index + 1)):
            return False
        above, text = (block.text for block in self._blocks[index - 1 : index + 1])
        is_imprint = self._headings.is_imprint
        return is_imprint(text) or (is_imprint(f"{above} {text}") and not is_imprint(above))

    def _is_story(self, index: int) -> bool:
        return self._is_prose(index) and not self._headings.is_dedication(self._blocks[index].text)

    def _by_label(self, series: Series) -> list[Series]:
        groups = defaultdict(list)
        for index in series:
            groups[self._found[index].label].append(index)
        return list(groups.values())

    def _strays(self, groups: list[Series], main: Series, of_many: bool = False) -> set[int]:
        """The labels that stand only inside numbered chapters, as in a letter or a play."""
        if len(main) < (1 if of_many else 2):
            return set()
        return {
            index
            for group in groups
            if (len(group) == 1 or group[0] < main[-1])
            and all(self._inside(i, main) for i in group)
            for index in group
        }

    def _inside(self, index: int, main: Series) -> bool:
        """Whether it has prose below it, and the chapters' numbers count on as if it were prose."""
        place = bisect_left(main, index)
        above = self._found.get(main[place - 1]) if place else None
        end = main[place] if place < len(main) else len(self._blocks)
        if above is None or above.number is None or end == index or self._blocks[index].level:
            return False
        own, below = self._found[index], self._found.get(end)
        if below and below.number is not None:
            counts_on = below.number == above.number + 1
        else:
            counts_on = own.kind == PART or own.number != above.number + 1
        return counts_on and any(map(self._is_prose, range(index + 1, end)))

    def _candidates(self, chapters: Series) -> Iterator[Series]:
        """From the surest kind of heading to the least sure."""
        # A lone label gives way to a numbered series that runs past it.
        lone = len(chapters) == 1
        if not (lone and any(self._strays([chapters], s) for s in self._unlabelled())):
            yield chapters
        yield from self._unlabelled()

    def _unlabelled(self) -> Iterator[Series]:
        yield self._styled()
        yield self._series(SCENE)
        styles = {(h.kind, h.style) for h in self._found.values() if h.kind in (BARE, WORD)}
        numbered = [self._series(kind, style) for kind, style in sorted(styles)]
        yield from sorted(filter(self._even, numbered), key=self._preference)
        yield self._series(PART)
        yield from filter(self._divides, map(self._above_prose, self._titles()))
        files = [
            i for i, b in enumerate(self._blocks) if not i or b.file != self._blocks[i - 1].file
        ]
        yield files if len(files) > 1 else []

    def _preference(self, series: Series) -> tuple[bool, int]:
        """A sort key: longer series first, and last those whose numbers restart, as sections do."""
        return [self._found[index].number for index in series].count(1) > 1, -len(series)

    def _series(self, kind: str, style: str = "") -> Series:
        found = self._found
        members = [
            i for i, heading in found.items() if (heading.kind, heading.style) == (kind, style)
        ]
        if kind in (BARE, WORD):
            listed = {i for a, b in pairwise(members) if b == a + 1 for i in (a, b)}
            members = [index for index in members if index not in listed]
        numbers = [found[index].number or 0 for index in members]
        sure = {found[index].number for index in members if found[index].certain}
        kept = []
        for place, (index, number) in enumerate(zip(members, numbers, strict=True)):
            before, after = numbers[max(0, place - 2) : place], numbers[place + 1 : place + 3]
            in_step = number - 1 in before or number + 1 in after
            echo = number in sure and number in before[-1:] + after[:1]
            if found[index].certain or self._blocks[index].level or (in_step and not echo):
                kept.append(index)
        return self._without_summaries(kept)

    def _without_summaries(self, series: Series) -> Series:
        numbers = [self._found[index].number for index in series]
        if len(numbers) < 4 or numbers[0] not in numbers[2:]:
            return series
        again = numbers.index(numbers[0], 2)
        sizes = self._sizes(series)
        same = numbers[:again] == numbers[again : 2 * again]
        brief = median(sizes[:again]) < _SUMMARY_SHARE * median(sizes[again:])
        return series[again:] if same and brief else series

    def _styled(self) -> Series:
        levels = defaultdict(list)
        for index, block in enumerate(self._blocks):
            if block.level:
                levels[block.level].append(index)
        usable = []
        for _, series in sorted(levels.items()):
            kinds = [self._found[i].kind if i in self._found else None for i in series]
            own = [i for i, kind in zip(series, kinds, strict=True) if kind not in (PART, *NAMED)]
            if len(own) > 1 and kinds.count(PART) < len(own) and self._starts_early(series):
                usable.append(series)
        brief = (series for series in usable if median(self._sizes(series)) <= _LONGEST_CHAPTER)
        return next(brief, usable[0] if usable else [])

    def _titles(self) -> Iterator[Series]:
        """Unnumbered titles, by each of the ways in which a typist sets one apart."""
        blocks = self._blocks
        short = [index for index, block in enumerate(blocks[:-1]) if looks_like_title(block.text)]
        titles = [i for i in short if not blocks[i].continues and not blocks[i + 1].continues]
        # Under a title page, the first title may lack the space that sets the others apart.
        first = self._first_prose - 1
        titles = sorted({*titles, first}) if first in short else titles
        indents = Counter(block.indent for block in blocks)
        indent, gap = indents.most_common(1)[0][0], median(block.gap for block in blocks)
        yield [index for index in short if blocks[index].indent < indent]
        gaps = Counter(blocks[index].gap for index in titles if blocks[index].gap > gap)
        if gaps:
            # A picture above a title widens its gap, so take the narrowest of the frequent ones.
            usual = min(size for size, count in gaps.items() if 2 * count >= max(gaps.values()))
            spaced = [i for i in titles if i and blocks[i].gap >= usual]
            if not spaced or spaced[0] > first:
                subtitled = 2 * sum(i + 1 in short for i in spaced) > len(spaced)
                spaced = [i for i in titles if i == max(0, first - subtitled)] + spaced
            yield spaced
        yield [i for i in titles if self._headings.key(blocks[i].text) in self._listed]
        yield [index for index in titles if blocks[index].prominent]
        yield [index for index in titles if blocks[index].text.isupper()]
        # Any story may have short lines. They are titles only if one of them opens the book.
        plain = [index for index in titles if blocks[index].text[-1].isalnum()]
        yield [] if plain and any(map(self._is_prose, range(plain[0]))) else plain

    def _above_prose(self, series: Series) -> Series:
        spans = pairwise([*series, len(self._blocks)])
        return [a for a, b in spans if any(map(self._is_prose, range(a + 1, b)))]

    def _divides(self, full: Series) -> bool:
        if len(full) < 2 or not self._even(full):
            return False
        repeated = 2 * len({self._blocks[index].text for index in full}) <= len(full)
        return median(self._sizes(full)) >= (_SHORTEST_REPEATED if repeated else _SHORTEST_TITLED)

    def _is_prose(self, index: int) -> bool:
        text = self._blocks[index].text
        return looks_like_prose(text) and not self._headings.is_imprint(text)

    def _sizes(self, series: Series) -> list[int]:
        return [self._offsets[b] - self._offsets[a] for a, b in pairwise([*series, -1])]

    def _even(self, series: Series) -> bool:
        sizes = sorted(self._sizes(series))
        return len(sizes) > 1 and sizes[-1] <= _MOST_UNEVEN * median(sizes[:-1])

    def _starts_early(self, series: Series) -> bool:
        """Whether the first heading is near the start, allowing a prologue two chapters long."""
        allowed = _LATEST_START * self._offsets[-1], 2 * median(self._sizes(series))
        return self._offsets[series[0]] <= max(_FRONT_MATTER, *allowed)
