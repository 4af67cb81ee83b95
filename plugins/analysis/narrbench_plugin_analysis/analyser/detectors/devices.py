"""Devices that leave a mark on the wording, one for each dimension of quality."""

from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher

from attrs import frozen

from narrbench_core import Context
from narrbench_plugin_analysis.types import Dimension
from narrbench_plugin_signals import Narrative, Sentence, cues

#: A refrain is this many content words in a row: two in a story, three among a novel's chances.
_REFRAIN, _NOVEL_SENTENCES = 2, 1500
#: It comes back after at least this share of the book, and not so often as to be a mere term.
_SPAN, _MOST_RETURNS = 0.4, 4
#: A theme is named at least this often.
_FEWEST_NAMINGS = 3
#: A line of dialogue that is longer than this is a speech.
_RETORT_WORDS = 25


@frozen
class Device:
    dimension: Dimension
    #: The word, phrase or character that it turns on, as written.
    subject: str
    #: The sentence that shows it best comes last.
    sentences: tuple[Sentence, ...]
    #: How many sentences of the book have it.
    count: int


def devices(narrative: Narrative, context: Context) -> list[Device]:
    def marked(name: str) -> list[Sentence]:
        pattern = cues(context, __name__, narrative.language, name)
        return [s for s in narrative.sentences if s.quotable and pattern.search(s.folded)]

    torn = [s for s in marked("contrast") if s.cast and s.emotion]
    retorts = [s for s in marked("retort") if s.spoken > 0.5 and s.length <= _RETORT_WORDS]
    return [
        *_best(narrative, "character", torn),
        *_best(narrative, "plot", marked("discovery")),
        *_best(narrative, "style", marked("simile")),
        *_theme(narrative, context),
        *_refrain(narrative),
        *_best(narrative, "dialogue", retorts),
    ]


def _salience(narrative: Narrative, sentence: Sentence) -> float:
    """How far a sentence speaks of what this book is about, and with what feeling."""
    keys = sorted((narrative.keyness.get(word, 0) for word in set(sentence.words)), reverse=True)
    return sum(keys[:3]) * (2 + min(2, sentence.emotion + sentence.danger))


def _best(
    narrative: Narrative, dimension: Dimension, found: Sequence[Sentence]
) -> Iterator[Device]:
    if found := [sentence for sentence in found if sentence.words]:
        best = max(found, key=lambda sentence: _salience(narrative, sentence))
        word = max(best.words, key=lambda word: narrative.keyness.get(word, 0))
        subject = best.cast[0] if dimension == "character" else narrative.as_written(word, best)
        yield Device(dimension, subject, (best,), len(found))


def _theme(narrative: Narrative, context: Context) -> Iterator[Device]:
    listed = map(
        narrative.pack.lemma, context.word_list(__name__, narrative.language, "themes.txt")
    )
    themes = [w for w in listed if len(narrative.concordance.get(w, ())) >= _FEWEST_NAMINGS]
    if not themes:
        return
    word = max(themes, key=narrative.keyness.__getitem__)
    held = narrative.concordance[word]
    if shown := [sentence for sentence in held if sentence.quotable]:
        best = max(shown[len(shown) // 2 :], key=lambda sentence: _salience(narrative, sentence))
        sentences = tuple(dict.fromkeys((shown[0], best)))
        yield Device("theme", narrative.as_written(word, best), sentences, len(held))


def _refrain(narrative: Narrative) -> Iterator[Device]:
    size = _REFRAIN + (len(narrative.sentences) > _NOVEL_SENTENCES)
    runs: dict[tuple[str, ...], list[Sentence]] = {}
    for sentence in (sentence for sentence in narrative.sentences if sentence.quotable):
        words = sentence.words
        for run in dict.fromkeys(words[n : n + size] for n in range(len(words) - size + 1)):
            runs.setdefault(run, []).append(sentence)

    def span(run: tuple[str, ...]) -> float:
        return (runs[run][-1].index - runs[run][0].index) / len(narrative.sentences)

    def worth(run: tuple[str, ...]) -> float:
        first, last = runs[run][0], runs[run][-1]
        shared = set(first.words) & set(last.words)
        return span(run) * sum(7 - narrative.zipf(word) for word in shared)

    far = [run for run in runs if len(runs[run]) <= _MOST_RETURNS and span(run) >= _SPAN]
    if far:
        run = max(far, key=worth)
        first, last = runs[run][0], runs[run][-1]
        yield Device("structure", _in_common(narrative, first, last), (first, last), len(runs[run]))


def _in_common(narrative: Narrative, first: Sentence, last: Sentence) -> str:
    """The longest run of words that two sentences share, as the last has it."""
    spans = [narrative.pack.words(sentence.text) for sentence in (first, last)]
    a, b = (
        [narrative.pack.lemma(sentence.text[start:end]) for start, end in words]
        for sentence, words in zip((first, last), spans, strict=True)
    )
    _, at, size = SequenceMatcher(None, a, b, autojunk=False).find_longest_match()
    return " ".join(last.text[spans[1][at][0] : spans[1][at + max(1, size) - 1][1]].split())
