"""A book read once, in passages, with the means to name and cite its places."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Sequence
from itertools import accumulate, pairwise

from attrs import evolve

from narrbench_core import Context
from narrbench_plugin_analysis import causes, courses, devices
from narrbench_plugin_book import Book
from narrbench_plugin_chapter_suspense import find_suspense
from narrbench_plugin_manuscript import name_chapters
from narrbench_plugin_plot_structure import find_structure
from narrbench_plugin_signals import Narrative, Quote, Sentence
from narrbench_plugin_why.phrases import Phrases
from narrbench_plugin_why.repeats import pasted, without_echoes
from narrbench_plugin_why.report import Citation, Claim

Passage = Sequence[Sentence]

#: Fewer chapters than this make no curve, so they are cut into passages.
_FEWEST_CHAPTERS = 3
#: About this many in all, of at least this many sentences each.
_PASSAGES, _SHORTEST = 10, 3


class Study:
    def __init__(self, story: Narrative, say: Phrases, context: Context) -> None:
        self.pasted = pasted(story)
        story = without_echoes(story, self.pasted)
        self.story, self.say, self.context = story, say, context
        chapters = [chapter for chapter in story.chapters if chapter]
        self.is_cut = len(chapters) < _FEWEST_CHAPTERS
        self.passages: Sequence[Passage] = _cut(chapters) if self.is_cut else chapters
        self._firsts = [passage[0].index for passage in self.passages]
        self._before = list(accumulate((s.length for s in story.sentences), initial=0))
        self._chapter_names = name_chapters(story.book.chapters, story.language, context).short
        view = _as_chapters(story, self.passages)
        #: Its chapter ids are the numbers of passages.
        self.suspense = find_suspense(view, context)
        self.tension = [reading.tension for reading in self.suspense.chapters]
        self.structure = find_structure(story, context)
        self.points = {
            point.kind: self.sentence(Quote(point.chapter_id, point.quote, point.start))
            for point in self.structure.turning_points
        }
        self.courses = courses(story, context)
        self.causes = causes(story, context)
        self.devices = devices(story, context)

    def sentence(self, quote: Quote) -> Sentence:
        """The one in which an analyser's quote starts."""
        return _holding(self.story.chapters[self.story.book.order[quote.chapter_id]], quote.start)

    def in_passage(self, number: str, start: int | None) -> Sentence:
        """The same, for a place in `suspense`."""
        return _holding(self.passages[int(number)], start)

    def number(self, sentence: Sentence) -> int:
        """Of its passage."""
        return bisect_right(self._firsts, sentence.index) - 1

    def share(self, index: int) -> float:
        """How much of the book's words come before the sentence of this number."""
        return round(self._before[index] / self._before[-1], 4)

    def percent(self, sentence: Sentence) -> int:
        return round(100 * self.share(sentence.index))

    def place(self, where: Sentence | int) -> str:
        """A sentence's passage, or the passage of this number, as the report names it."""
        number = where if isinstance(where, int) else self.number(where)
        if self.is_cut:
            return self.say("passage", n=number + 1)
        return self._chapter_names[self.passages[number][0].chapter_id]

    def units(self, count: int) -> str:
        key = "passages" if self.is_cut else "chapters"
        return self.say(f"{key}-one" if count == 1 else key, n=count)

    def who(self, sentences: Passage, most: int = 2, key: str = "who") -> str:
        """A phrase for those who are named most there, or nothing."""
        named = Counter(name for sentence in sentences for name in sentence.cast)
        names = self.say.listed(name for name, _ in named.most_common(most))
        return self.say(key, names=names) if names else ""

    def cite(self, source: Sentence | Quote) -> Citation:
        quote = source.quote if isinstance(source, Sentence) else source
        sentence = self.sentence(quote)
        place, start = self.place(sentence), quote.start or 0
        if self.is_cut:
            place = self._chapter_names[quote.chapter_id] + self.say("comma") + place
        return Citation(quote.chapter_id, start, start + len(quote.quote), quote.quote, place)

    def claim(self, key: str, *sources: Sentence | Quote, **values: object) -> Claim:
        text = self.say(key, **values)
        return Claim(text[:1].upper() + text[1:], tuple(dict.fromkeys(map(self.cite, sources))))


def _holding(sentences: Passage, start: int | None) -> Sentence:
    return sentences[max(0, bisect_right(sentences, start or 0, key=lambda s: s.start) - 1)]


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


def _as_chapters(story: Narrative, passages: Sequence[Passage]) -> Narrative:
    """The story with each passage as a chapter. Offsets stay those of the real chapters."""
    book = story.book
    chapters = (
        evolve(book.chapters[book.order[passage[0].chapter_id]], id=str(n))
        for n, passage in enumerate(passages)
    )
    return evolve(
        story,
        book=Book(tuple(chapters), book.knowledge_base),
        chapters=tuple(
            tuple(evolve(sentence, chapter_id=str(n)) for sentence in passage)
            for n, passage in enumerate(passages)
        ),
    )
