"""A book as a row of sentences, each with its signals."""

import math
import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property

from attrs import field, frozen

from narrbench_core import Context, LanguageModule, Segmented, Skip, Span
from narrbench_plugin_book import Book
from narrbench_plugin_signals.analyser.cast import Mentions, find_cast
from narrbench_plugin_signals.analyser.lexicon import Lexicon, lemma_key
from narrbench_plugin_signals.cue_words import cues
from narrbench_plugin_signals.places import Quote

#: `neutral` holds idioms that only hide the entries inside them, such as "dead end".
_LISTS = ("danger", "fear", "emotion", "good", "bad", "calm", "neutral")
#: A sentence of fewer words says too little to stand alone, and one of more is hard to take in.
_QUOTABLE_WORDS = range(6, 61)
#: In a sentence's charge, threat and dread count 1. Set by judgement, and fitted to no ratings.
_FEELING, _OUTCRY, _QUESTION, _EASE = 0.3, 0.5, 0.25, -0.7
#: One sentence full of alarms is not a tense chapter.
_MOST_CHARGE = 3
#: How much of a key before an entry can hold its negation: about three English words.
_NEGATION_REACH = 24
#: An unknown word is more often a slip of the segmenter than a rarity.
_RAREST = 3.0
#: A word is a noun if this share of its first few uses are marked. Plurals often go unmarked.
_NOUN_SHARE, _SAMPLE = 0.4, 12


@frozen
class Sentence:
    chapter_id: str
    #: Its number in the whole book, from 0.
    index: int
    start: int
    end: int
    text: str
    #: For patterns from `cues`: folded, on one line.
    folded: str
    #: For `Lexicon.find`.
    key: str
    #: The number of its words.
    length: int
    #: The lemmas of its content words, in order, without the cast's names.
    words: tuple[str, ...]
    #: The titles of the characters that it names.
    cast: tuple[str, ...]
    #: The share of it that is inside quotation marks.
    spoken: float
    opens_paragraph: bool
    #: Counts of words for threat and violence, for dread, for any strong feeling, and for ease.
    danger: int
    fear: int
    emotion: int
    calm: int
    #: Words for things going well, less those for things going badly. Negation turns a word over.
    fortune: int

    @property
    def quote(self) -> Quote:
        return Quote(self.chapter_id, self.text, self.start)

    @property
    def charge(self) -> float:
        """How tense it is: threat, dread, feeling and outcry, less ease."""
        outcry, question = "!" in self.text or "！" in self.text, self.asks
        alarm = self.danger + self.fear + _FEELING * (self.emotion - self.fear)
        return min(
            alarm + _OUTCRY * outcry + _QUESTION * question + _EASE * self.calm, _MOST_CHARGE
        )

    @property
    def asks(self) -> bool:
        return "?" in self.text or "？" in self.text

    @property
    def quotable(self) -> bool:
        """Whether it can be shown by itself: of a fair length, and no mere lead-in."""
        return self.length in _QUOTABLE_WORDS and not self.text.endswith((":", "：", ",", "，"))


@frozen(slots=False)
class Narrative:
    book: Book
    language: str
    #: The sentences of each chapter, in the order of `book.chapters`.
    chapters: tuple[tuple[Sentence, ...], ...]
    pack: LanguageModule
    before_noun: re.Pattern[str]
    #: The title in `Sentence.cast` for each way of writing a name.
    spellings: Mapping[str, str] = field(factory=dict)

    @cached_property
    def sentences(self) -> Sequence[Sentence]:
        return [sentence for chapter in self.chapters for sentence in chapter]

    @cached_property
    def cast(self) -> Mapping[str, int]:
        """How many sentences name each character, the most named first."""
        return dict(Counter(name for s in self.sentences for name in s.cast).most_common())

    @cached_property
    def concordance(self) -> Mapping[str, Sequence[Sentence]]:
        """The sentences that hold each content word."""
        found: dict[str, list[Sentence]] = {}
        for sentence in self.sentences:
            for word in dict.fromkeys(sentence.words):
                found.setdefault(word, []).append(sentence)
        return found

    @cached_property
    def keyness(self) -> Mapping[str, float]:
        """For each content word that recurs, how much more this book uses it than others do."""
        total = sum(sentence.length for sentence in self.sentences)
        counts = {word: len(held) for word, held in self.concordance.items() if len(held) > 1}
        return {
            word: math.log(count) * max(0, math.log10(count / total) + 9 - self.zipf(word))
            for word, count in counts.items()
        }

    def zipf(self, word: str) -> float:
        """How common a word is in the language: about 7 for the commonest, 3 for rare ones."""
        return max(_RAREST, self.pack.frequency(word))

    def as_written(self, word: str, sentence: Sentence) -> str:
        """One of a sentence's content words, in the script and inflection that it has there."""
        forms = (sentence.text[start:end] for start, end in self.pack.words(sentence.text))
        return next((form for form in forms if self.pack.lemma(form) == word), word).lower()

    def names_a_thing(self, word: str) -> bool:
        """Whether a content word often stands where a noun does, as after "the"."""
        sample = self.concordance[word][:_SAMPLE]
        places = ((s.folded, s.folded.find(word)) for s in sample)
        marked = sum(bool(self.before_noun.search(text, 0, at)) for text, at in places if at > 0)
        return marked >= _NOUN_SHARE * len(sample)


def read_narrative(book: Book, language: str, context: Context) -> Narrative:
    """Read a book once, for any number of analysers. Raises Skip without word lists."""
    reader = _Reader(book, language, context)
    chapters: list[tuple[Sentence, ...]] = []
    count = 0
    for chapter in book.chapters:
        text = context.segment(chapter.content, language, reader.names)
        chapters.append(tuple(reader.sentences(chapter.id, text, count)))
        count += len(chapters[-1])
    before_noun = cues(context, __name__, language, "before-noun")
    pack = context.language(language)
    return Narrative(book, language, tuple(chapters), pack, before_noun, reader.cast)


class _Reader:
    def __init__(self, book: Book, language: str, context: Context) -> None:
        self._pack = pack = context.language(language)
        if not context.word_list(__name__, language, "danger.txt"):
            raise Skip(
                f"no story-structure word lists for {language!r}: add signals/{language}/"
                "danger.txt and its fellows to the folder that `[run] data` names"
            )
        self._lexicon = Lexicon.load(context, __name__, language, *_LISTS)
        self._negation = cues(context, __name__, language, "negation")
        stop_words = set(context.word_list(__name__, language, "stop-words.txt"))
        self.cast = cast = find_cast(book, language, context, stop_words)
        self._mentions = Mentions(cast, pack)
        self.names = tuple(dict.fromkeys([*book.names, *(n for n in cast if n.lower() == n)]))
        self._skipped = stop_words | {pack.fold(part) for name in cast for part in name.split()}
        self._content: dict[str, str] = {}

    def sentences(self, chapter_id: str, text: Segmented, index: int) -> Iterator[Sentence]:
        for token in set(text.tokens).difference(self._content):
            self._content[token] = self._content_word(token)
        content = list(map(self._content.__getitem__, text.tokens))
        paragraphs = {start for start, _ in text.paragraphs}
        for start, end in text.sentences:
            first, last = bisect_left(text.words, (start,)), bisect_left(text.words, (end,))
            if first == last:
                continue
            written, folded = text.text[start:end], text.folded[start:end]
            key = lemma_key(folded, self._pack)
            counts = self._counts(key)
            yield Sentence(
                chapter_id,
                index,
                start,
                end,
                written,
                " ".join(folded.split()),
                key,
                length=last - first,
                words=tuple(filter(None, content[first:last])),
                cast=self._mentions(written, folded),
                spoken=_covered(text.dialogue, start, end) / (end - start),
                opens_paragraph=start in paragraphs,
                danger=counts["danger"],
                fear=counts["fear"],
                emotion=counts["emotion"] + counts["fear"],
                calm=counts["calm"],
                fortune=counts["good"] - counts["bad"],
            )
            index += 1

    def _content_word(self, token: str) -> str:
        lemma = self._pack.lemma(token)
        skipped = lemma in self._skipped or self._pack.fold(token) in self._skipped
        return "" if skipped or len(lemma) < 2 or re.search(r"[\d'’]", lemma) else lemma

    def _counts(self, key: str) -> dict[str, int]:
        counts = dict.fromkeys(_LISTS, 0)
        for name, at in self._lexicon.find(key):
            if not self._negation.search(key, max(0, at - _NEGATION_REACH), at):
                counts[name] += 1
            elif name in ("good", "bad"):
                counts[name] -= 1
        return counts


def _covered(spans: Sequence[Span], start: int, end: int) -> int:
    near = spans[max(0, bisect_left(spans, (start,)) - 1) : bisect_left(spans, (end,))]
    return sum(max(0, min(end, b) - max(start, a)) for a, b in near)
