"""The places between a book's sentences where another can stand."""

import re
from collections.abc import Iterator
from enum import IntEnum

from attrs import frozen

from narrbench_core import Segmented, Span, span_at
from narrbench_plugin_inject.templates import Templates

_CLOSING_QUOTES = "”’\"'」』»"


class Fit(IntEnum):
    """The kinds of slot, from the one where a new sentence disturbs least."""

    AFTER_NARRATION = 0
    AFTER_SPEECH = 1
    MID_PARAGRAPH = 2
    #: Beside what may be a line of verse, a caption or a signature, or after a chapter's last word.
    SET_PIECE = 3
    #: The pronoun could be taken for one of the new sentence's people.
    BEFORE_PRONOUN = 4


@frozen
class Slot:
    chapter: int
    at: int
    #: What goes before the new sentence: a space, or the book's own paragraph break.
    gap: str
    fit: Fit
    #: The sentences on either side.
    around: Span


def slots_in(number: int, chapter: Segmented, templates: Templates) -> Iterator[Slot]:
    """Only in narration: what a character says is no evidence against the bible."""
    text, sentences, paragraphs = chapter.text, chapter.sentences, chapter.paragraphs
    ending, pronoun = re.compile(templates.sentence_end), re.compile(templates.refers_back)
    label = re.compile(templates.speaker_label)
    paragraph_break = text[paragraphs[0][1] : paragraphs[1][0]] if paragraphs[1:] else "\n\n"
    for index, (start, end) in enumerate(sentences):
        paragraph = span_at(paragraphs, end - 1)
        if paragraph is None or not ending.search(text[start:end]):
            continue
        last = end == paragraph[1]
        speech = span_at(chapter.dialogue, end - 1)
        closed = text[end - 1] in _CLOSING_QUOTES
        spoken = speech or closed or label.match(text, paragraph[0])
        if (spoken and not last) or (speech and not closed):
            continue
        following = sentences[index + 1] if index + 1 < len(sentences) else (end, end)
        if pronoun.search(text[slice(*following)]):
            fit = Fit.BEFORE_PRONOUN
        elif following[0] == end == len(text.rstrip()) or any(
            beside and beside[1] - beside[0] < templates.short_paragraph
            for beside in (paragraph, span_at(paragraphs, following[0]))
        ):
            fit = Fit.SET_PIECE
        elif spoken:
            fit = Fit.AFTER_SPEECH
        else:
            fit = Fit.AFTER_NARRATION if last else Fit.MID_PARAGRAPH
        gap = paragraph_break if spoken else templates.space
        yield Slot(number, end, gap, fit, (start, following[1]))


def stands_alone(sentence: str, slot: Slot, chapter: Segmented) -> bool:
    """Whether it stays one sentence there. Scoring excuses its neighbours only if it does."""
    before = chapter.text[slot.around[0] : slot.at] + slot.gap
    passage = before + sentence + chapter.text[slot.at : slot.around[1]]
    return (len(before), len(before) + len(sentence)) in chapter.language.sentences(passage)
