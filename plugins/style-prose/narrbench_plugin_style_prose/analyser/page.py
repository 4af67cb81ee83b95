"""A chapter as the detectors see it. Whatever two of them need is worked out once."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import accumulate, chain, compress, count
from typing import NamedTuple

from narrbench_core import Segmented, Span
from narrbench_plugin_style_prose.analyser.rules import PHRASE_LISTS, Rules
from narrbench_plugin_style_prose.analyser.vocabulary import Vocabulary

_ODD_SPACE = re.compile(r"(  +)")
_SPACE = re.compile(r"(  *)")
#: A line longer than this was not wrapped by hand, so its end is the end of a paragraph.
_LONGEST_WRAPPED_LINE = 130
_LINE = re.compile(r"\S(?:[^\n]*\S)?")
#: A message names this many examples.
_EXAMPLES = 4


class Flaw(NamedTuple):
    span: Span
    message: str


class Page:
    def __init__(self, segmented: Segmented, rules: Rules, vocabulary: Vocabulary) -> None:
        self.segmented, self.rules, self.vocabulary = segmented, rules, vocabulary
        self.text, self.sentences = segmented.text, segmented.sentences
        self.lengths = rules.lengths
        self._sentence_starts = [start for start, _ in self.sentences]
        self.paragraphs = list(_paragraphs(segmented))
        self._paragraph_starts = [start for start, _ in self.paragraphs]
        self._speech_edges = list(chain.from_iterable(segmented.dialogue))
        # The folded text with its wrapping undone, so that no line end hides a phrase.
        spaced = segmented.folded.replace("\n", " ").replace("\r", " ").replace("\t", " ")
        spaced = spaced.replace("\u3000", " ")
        pieces = (_ODD_SPACE if rules.joiner else _SPACE).split(spaced)
        kept, joiner = pieces[::2], len(rules.joiner)
        self._flat = rules.joiner.join(kept)
        self._gaps = list(accumulate((len(piece) + joiner for piece in kept[:-1]), initial=0))
        self._shifts = list(accumulate((len(gap) - joiner for gap in pieces[1::2]), initial=0))

    @cached_property
    def phrases(self) -> dict[str, list[Span]]:
        """Where the narration has each list's phrases. Of two that overlap, the longer stands."""
        flat, rules = self._flat + " ", self.rules
        found: dict[str, list[Span]] = {name: [] for name in PHRASE_LISTS}
        matches = rules.automaton.find_matches_as_indexes(flat, overlapping=True)
        if rules.joiner:
            matches = [m for m in matches if not (flat[m[1] - 1].isalnum() or flat[m[2]].isalnum())]
        for index, start, end in sorted(matches, key=lambda match: (match[1], -match[2])):
            spans, span = found[rules.list_of[index]], self._original(start, end)
            if (not spans or spans[-1][1] <= span[0]) and self.narrated(span[0]):
                spans.append(span)
        return found

    @cached_property
    def runs(self) -> list[list[Span]]:
        """The unbroken runs of sentences without speech, each within a paragraph."""
        starts, ends = self._sentence_starts, [end for _, end in self.sentences]
        spoken: set[int] = set()
        for start, end in self.segmented.dialogue:
            spoken.update(range(bisect_right(ends, start), bisect_left(starts, end)))
        runs: list[list[Span]] = []
        last = None
        for n, sentence in enumerate(self.sentences):
            if n not in spoken:
                paragraph = self.paragraph_at(sentence[0])
                if last != (n - 1, paragraph):
                    runs.append([])
                runs[-1].append(sentence)
                last = n, paragraph
        return runs

    def matches(self, pattern: str) -> list[Span]:
        """Where the narration matches a named pattern."""
        found = self.rules.pattern(pattern).finditer(self._flat)
        spans = (self._original(*match.span()) for match in found if match[0])
        return [span for span in spans if self.narrated(span[0])]

    def places_of(self, tokens: set[str]) -> Iterator[int]:
        """The indexes of these words, found without a step of Python for each of the others."""
        return compress(count(), map(tokens.__contains__, self.segmented.tokens))

    def plain(self, start: int, end: int) -> str:
        """A stretch of the text, folded and unwrapped."""
        return self.rules.joiner.join(self.segmented.folded[max(0, start) : end].split())

    def narrated(self, position: int) -> bool:
        return bisect_right(self._speech_edges, position) % 2 == 0

    def paragraph_at(self, position: int) -> int:
        return (bisect_right(self._paragraph_starts, position) or 1) - 1

    def sentence_at(self, position: int) -> int:
        return (bisect_right(self._sentence_starts, position) or 1) - 1

    def passage(self, spans: Sequence[Span]) -> Span:
        """The whole sentences that hold these sorted spans, within one paragraph."""
        first, last = spans[0][0], spans[-1][1]
        start = min(first, self.sentences[self.sentence_at(first)][0])
        end = max(last, self.sentences[self.sentence_at(last - 1)][1])
        paragraph = self.paragraphs[self.paragraph_at(first)]
        return max(start, paragraph[0]), min(end, paragraph[1])

    def clusters(self, spans: Iterable[Span], reach: int = 1) -> list[list[Span]]:
        """Groups of spans in one paragraph, each at most `reach` sentences after the last."""
        groups: list[list[Span]] = []
        last = -1, 0
        for span in sorted(spans):
            here = self.paragraph_at(span[0]), self.sentence_at(span[0])
            if here[0] != last[0] or here[1] - last[1] > reach:
                groups.append([])
            groups[-1].append(span)
            last = here
        return groups

    def cite(self, spans: Iterable[Span]) -> str:
        """The first few of these words, for a message."""
        words = dict.fromkeys(self.rules.joiner.join(self.text[a:b].split()) for a, b in spans)
        return self.rules.say(", ").join(f"“{word}”" for word in list(words)[:_EXAMPLES])

    def _original(self, start: int, end: int) -> Span:
        gaps, shifts = self._gaps, self._shifts
        return start + shifts[bisect_right(gaps, start) - 1], end + shifts[
            bisect_right(gaps, end - 1) - 1
        ]


def _paragraphs(segmented: Segmented) -> Iterator[Span]:
    """As the core's, but a text may part scenes with blank lines, and paragraphs without."""
    text = segmented.text
    for start, end in segmented.paragraphs:
        block = text[start:end]
        if "\n" in block and max(map(len, block.split("\n"))) > _LONGEST_WRAPPED_LINE:
            yield from (line.span() for line in _LINE.finditer(text, start, end))
        else:
            yield start, end
