"""`local.style-prose`: the offline detectors, run over a book."""

from collections.abc import Iterator
from functools import cached_property
from typing import ClassVar

from attrs import frozen

from narrbench_core import Context, Request, Span, from_json
from narrbench_plugin_book import Book, Finding, Findings, touched
from narrbench_plugin_style_prose.analyser.detectors import (
    background_overload,
    cliche,
    gesture_gloss,
    modifier_chain,
    overused_word,
    pacing_rhythm,
    paragraph_wall,
    punctuation,
    sentence_monotony,
    telling_not_showing,
)
from narrbench_plugin_style_prose.analyser.page import Flaw, Page
from narrbench_plugin_style_prose.analyser.rules import Rules
from narrbench_plugin_style_prose.analyser.vocabulary import Vocabulary
from narrbench_plugin_style_prose.task import STYLE_PROSE

_DETECTORS = {
    "l2.background-overload": background_overload.find,
    "l2.paragraph-wall": paragraph_wall.find,
    "l2.pacing-rhythm": pacing_rhythm.find,
    "l2.gesture-gloss": gesture_gloss.find,
    "l2.cliche": cliche.find,
    "l2.modifier-chain": modifier_chain.find,
    "l2.telling-not-showing": telling_not_showing.find,
    "l2.sentence-monotony": sentence_monotony.find,
    "l2.overused-word": overused_word.find,
    "l2.punctuation": punctuation.find,
}
#: One flaw often has the symptoms of another, and is reported once, under the earlier detector.
_EXPLAINED_BY = {
    "l2.paragraph-wall": ("l2.background-overload",),
    "l2.pacing-rhythm": ("l2.background-overload", "l2.paragraph-wall"),
    "l2.telling-not-showing": ("l2.gesture-gloss", "l2.cliche", "l2.modifier-chain"),
    "l2.sentence-monotony": (
        "l2.background-overload",
        "l2.paragraph-wall",
        "l2.pacing-rhythm",
        "l2.telling-not-showing",
    ),
    "l2.overused-word": ("l2.sentence-monotony", "l2.telling-not-showing", "l2.paragraph-wall"),
}


@frozen(slots=False)
class StyleAnalyser:
    """Suggests where prose is monotonous, overloaded, stale or badly punctuated. Offline."""

    tasks: ClassVar[tuple[str, ...]] = (STYLE_PROSE.name,)
    offline: ClassVar[bool] = True
    #: No chapter's findings depend on another, so `check` may share a large book among processes.
    chapterwise: ClassVar[bool] = True
    detectors: ClassVar[tuple[str, ...]] = tuple(_DETECTORS)

    @cached_property
    def _rules(self) -> dict[str, Rules]:
        return {}

    def generate(self, request: Request, context: Context) -> Findings:
        book, language = from_json(Book, request.input), request.language
        if language not in self._rules:
            self._rules[language] = Rules(context, language)
        rules = self._rules[language]
        vocabulary = Vocabulary(rules, book.names)
        findings = []
        for chapter in book.chapters:
            text = context.segment(chapter.content, language, book.names)
            if not text.sentences:
                continue
            vocabulary.learn(text.tokens)
            for ((start, end), message), detector in sorted(_flaws(Page(text, rules, vocabulary))):
                quote = chapter.content[start:end]
                findings.append(
                    Finding(chapter.id, detector, quote, "suggestion", start, end, message)
                )
        return Findings(tuple(findings))


def _flaws(page: Page) -> Iterator[tuple[Flaw, str]]:
    reported: dict[str, list[Span]] = {}
    for detector, find in _DETECTORS.items():
        own = reported[detector] = []
        rivals = [own, *(reported[other] for other in _EXPLAINED_BY.get(detector, ()))]
        for flaw in sorted(find(page)):
            if not any(touched(spans, flaw.span) for spans in rivals):
                own.append(flaw.span)
                yield flaw, detector
