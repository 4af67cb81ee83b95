"""A book made ready for the detectors: segmented, counted, and with its language's data."""

from __future__ import annotations

from bisect import bisect_right
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import compress, groupby
from operator import itemgetter
from typing import Literal

from attrs import frozen

from narrbench_core import Context, Segmented, Span, span_at
from narrbench_plugin_book import Book, Finding
from narrbench_plugin_guardian.analyser.patterns import PACKAGE, load_patterns

#: No cue lies further from its word, and a text without full stops must not cost more.
REACH = 300
#: A modern book may quote this many older forms.
_OLDER_WORDS = 20
_FEW = 12
#: A narrator speaks in dialect who has this many of its forms, in this share of the book's words.
_DIALECT_WORDS, _DIALECT_SHARE = 5, 5e-4


@frozen(eq=False)
class Page:
    """One chapter."""

    id: str
    index: int
    spans: Segmented

    @property
    def text(self) -> str:
        return self.spans.text

    @property
    def folded(self) -> str:
        return self.spans.folded

    def sentence_index(self, position: int) -> int:
        return max(bisect_right(self.spans.sentences, (position, len(self.text) + 1)) - 1, 0)

    def sentence(self, position: int) -> Span:
        start, end = span_at(self.spans.sentences, position) or (position, position + 1)
        return max(start, position - REACH), min(end, position + REACH)

    def paragraph(self, position: int) -> Span:
        return span_at(self.spans.paragraphs, position) or (position, position + 1)

    def speech(self, position: int) -> Span | None:
        return span_at(self.spans.dialogue, position)

    def word_index(self, position: int) -> int:
        return max(bisect_right(self.spans.words, (position, len(self.text) + 1)) - 1, 0)

    def opens_sentence(self, position: int) -> bool:
        """Whether a capital here says nothing about the word."""
        speech = self.speech(position) or (0, 0)
        start = max(self.sentence(position)[0], speech[0])
        return not any(map(str.isalnum, self.text[start:position]))

    def quote(self, span: Span) -> str:
        """The text of a span on one line, for a message."""
        return " ".join(self.text[span[0] : span[1]].split())

    def finding(self, detector: str, span: Span, message: str, sure: bool = True) -> Finding:
        start, end = span
        lane: Literal["issue", "suggestion"] = "issue" if sure else "suggestion"
        return Finding(self.id, detector, self.text[start:end], lane, start, end, message)


class Manuscript:
    def __init__(self, book: Book, language: str, context: Context, ignore: Iterable[str]) -> None:
        self.book = book
        self.language = context.language(language)
        self.patterns = load_patterns(context, language)
        self.say = context.messages(PACKAGE, language)
        self._context, self._locale = context, language
        self.pages = [
            Page(chapter.id, index, context.segment(chapter.content, language, book.names))
            for index, chapter in enumerate(book.chapters)
        ]
        self.ignored = frozenset(map(self.language.fold, [*ignore, *self.word_list("ignore.txt")]))

    def word_list(self, name: str) -> tuple[str, ...]:
        return self._context.word_list(PACKAGE, self._locale, name)

    def segment(self, text: str) -> Segmented:
        return Segmented(text, self.language, self.book.names)

    @cached_property
    def counts(self) -> Counter[str]:
        """How often each word occurs, as written."""
        counts: Counter[str] = Counter()
        for page in self.pages:
            counts.update(page.spans.tokens)
        return counts

    @cached_property
    def forms(self) -> Mapping[str, str]:
        """The folded form of each word as written."""
        return dict(
            zip(self.counts, self.language.fold("\n".join(self.counts)).split("\n"), strict=False)
        )

    @cached_property
    def bible(self) -> Segmented:
        """All that the author wrote about the book. What is spelt so there is meant."""
        entries = [f"{entry.title}\n{entry.content}" for entry in self.book.knowledge_base]
        rules = [rule.content for rule in self.book.world_constraints]
        return Segmented("\n".join([*entries, *self.book.names, *rules]), self.language)

    def _uses(self, group: str) -> int:
        listed = set(self.patterns.tables["script"][group])
        chosen = compress(self.counts.values(), map(listed.__contains__, self.forms.values()))
        return sum(chosen)

    @cached_property
    def in_present_tense(self) -> bool:
        return self._uses("present_tense") > 2 * self._uses("past_tense")

    @cached_property
    def is_older(self) -> bool:
        """Whether it predates today's spelling, so that the dictionary is no guide to it."""
        return self._uses("older_words") > max(self._uses("newer_words"), _OLDER_WORDS)

    @cached_property
    def is_told_in_dialect(self) -> bool:
        """Whether the narrator talks as a character may, so that standard grammar is no guide."""
        listed = set(self.patterns.tables["script"].get("dialect_words", ()))
        used = {word for word, form in self.forms.items() if form in listed}
        narrated = sum(not page.speech(span[0]) for page, span, _ in self.words(used))
        return narrated >= max(_DIALECT_WORDS, _DIALECT_SHARE * self.counts.total())

    def words(self, wanted: Collection[str]) -> Iterator[tuple[Page, Span, str]]:
        """Every place of these words as written, in one pass."""
        for page in self.pages if wanted else ():
            # Searching the text for a few rare words is quicker than going through its words.
            if len(wanted) <= _FEW and not any(map(page.text.__contains__, wanted)):
                continue
            tokens, spans = page.spans.tokens, page.spans.words
            for index in compress(range(len(tokens)), map(wanted.__contains__, tokens)):
                yield page, spans[index], tokens[index]

    def places(self, wanted: Collection[str]) -> Iterator[tuple[Page, list[str], list[Span]]]:
        """Each chapter's finds of `words`, or of `strings` where the script has no spaces."""
        if not self.patterns.spaced:
            for page, group in groupby(self.strings(wanted), itemgetter(0)):
                found = list(group)
                yield page, [place[2] for place in found], [place[1] for place in found]
            return
        for page in self.pages:
            tokens = page.spans.tokens
            chosen = list(map(wanted.__contains__, tokens))
            yield page, list(compress(tokens, chosen)), list(compress(page.spans.words, chosen))

    def strings(self, wanted: Collection[str]) -> Iterator[tuple[Page, Span, str]]:
        """Every place of these folded strings, inside words too, in one pass."""
        from ahocorasick_rs import AhoCorasick

        listed: Sequence[str] = list(wanted)
        matcher = AhoCorasick(listed, store_patterns=False)
        for page in self.pages if listed else ():
            found = matcher.find_matches_as_indexes(searchable(page.folded), overlapping=True)
            for index, start, end in found:
                yield page, (start, end), listed[index]


def searchable(text: str) -> str:
    """Of equal length, without the half surrogate pairs that Rust refuses."""
    return text.encode("utf-8", "replace").decode()
