"""A book read once, in passages, with the means to name and cite its places."""

from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate, pairwise
from statistics import median

from narrbench_core import Context
from narrbench_plugin_manuscript import name_chapters
from narrbench_plugin_signals import Narrative, Sentence
from narrbench_plugin_why.phrases import Phrases
from narrbench_plugin_why.report import Citation, Claim, Tension

Passage = Sequence[Sentence]

#: Fewer chapters than this make no curve, so they are cut into passages.
_FEWEST_CHAPTERS = 3
#: About this many in all, of at least this many sentences each.
_PASSAGES, _SHORTEST = 10, 3
#: Under this share of the median length, a passage is too short to compare, as a dedication is.
_SLIGHT = 0.2


class Study:
    """A passage is a chapter that has words or, if there are too few of those, a piece of one."""

    def __init__(self, story: Narrative, say: Phrases, context: Context) -> None:
        self.story, self.say, self.context = story, say, context
        chapters = [chapter for chapter in story.chapters if chapter]
        self.is_cut = len(chapters) < _FEWEST_CHAPTERS
        self.passages: Sequence[Passage] = _cut(chapters) if self.is_cut else chapters
        self.names = name_chapters(story.book.chapters, story.language, context)
        #: The words in each passage.
        self.lengths = [sum(s.length for s in passage) for passage in self.passages]
        self.comparable_length = _SLIGHT * median(self.lengths)
        everything = range(len(self.passages))
        #: The numbers of the passages, without front and back matter.
        self.body = [n for n in everything if not self._is_outside(n)] or list(everything)
        long = [n for n in self.body if self.lengths[n] >= self.comparable_length]
        #: Those of them that are long enough for their rates to be compared.
        self.comparable = long or self.body
        self._firsts = [passage[0].index for passage in self.passages]
        self._before = list(accumulate((s.length for s in story.sentences), initial=0))

    def _is_outside(self, number: int) -> bool:
        """Whether it is a title page, a dedication, a list of contents or the like."""
        book, chapter_id = self.story.book, self.passages[number][0].chapter_id
        is_short = self.lengths[number] < self.comparable_length
        if self.is_cut:
            return False
        if chapter_id in self.names.numbers:
            # A collection counts its titles, and the first may be the book's own.
            return is_short and number == 0 and not self.names.is_numbered
        return is_short or not book.chapters[book.order[chapter_id]].title.strip()

    def content(self, chapter_id: str) -> str:
        book = self.story.book
        return book.chapters[book.order[chapter_id]].content

    def sentence(self, chapter_id: str, start: int) -> Sentence:
        """The one that holds this offset of a chapter that has words."""
        sentences = self.story.chapters[self.story.book.order[chapter_id]]
        return sentences[max(0, bisect_right(sentences, start, key=lambda s: s.start) - 1)]

    def number(self, sentence: Sentence) -> int:
        """The number of its passage, from 0."""
        return bisect_right(self._firsts, sentence.index) - 1

    def share(self, index: int) -> float:
        """How much of the book's words come before the sentence of this number."""
        return round(self._before[index] / self._before[-1], 4)

    def at(self, citation: Citation) -> float:
        """How much of the book's words come before a quote."""
        return self.share(self.sentence(citation.chapter_id, citation.start).index)

    def extent(self, number: int) -> tuple[float, float]:
        """The shares of the book at which a passage starts and ends."""
        passage = self.passages[number]
        return self.share(passage[0].index), self.share(passage[-1].index + 1)

    def place(self, where: Sentence | int) -> str:
        """A sentence's passage, or the passage of this number, as the report names it."""
        number = where if isinstance(where, int) else self.number(where)
        if self.is_cut:
            return self.say("passage", n=number + 1)
        return self.names.short[self.passages[number][0].chapter_id]

    def units(self, count: int) -> str:
        key = "passages" if self.is_cut else "chapters"
        return self.say(f"{key}-one" if count == 1 else key, n=count)

    def cite(self, sentence: Sentence) -> Citation:
        return self.cite_span(sentence.chapter_id, sentence.start, sentence.end)

    def cite_span(self, chapter_id: str, start: int, end: int) -> Citation:
        place = self.place(self.sentence(chapter_id, start))
        if self.is_cut:
            place = self.names.short[chapter_id] + self.say("comma") + place
        return Citation(chapter_id, start, end, self.content(chapter_id)[start:end], place)

    def claim(self, key: str, *sources: Sentence, **values: object) -> Claim:
        text = self.say(key, **values)
        return Claim(text[:1].upper() + text[1:], tuple(dict.fromkeys(map(self.cite, sources))))

    def tension(self, number: int, value: float, citation: Citation | None) -> Tension:
        """A passage's point on the curve."""
        first, place = self.passages[number][0], self.place(number)
        return Tension(first.chapter_id, value, first.start, place, *self.extent(number), citation)


def _cut(chapters: Sequence[Passage]) -> list[Passage]:
    """Into runs of about equal length, at a paragraph's start where one is near."""
    size = max(_SHORTEST, sum(map(len, chapters)) // _PASSAGES)
    passages: list[Passage] = []
    for chapter in chapters:
        count, cuts = max(1, len(chapter) // size), [0]
        for n in range(1, count):
            even = len(chapter) * n // count
            near = range(even - size // 3, even + size // 3 + 1)
            cuts.append(min(near, key=lambda i: (not chapter[i].opens_paragraph, abs(i - even))))
        passages += [chapter[start:end] for start, end in pairwise([*cuts, len(chapter)])]
    return passages
