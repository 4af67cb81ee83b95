"""Text that says the same thing over and over. A refrain between new lines is not that."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator
from itertools import groupby

from narrbench_core import Note, Segmented, Span
from narrbench_plugin_readability.rules import Rules
from narrbench_plugin_story import Story, fault_at

#: A page that is only a refrain is shorter than this, in words.
_REFRAIN_WORDS = 25
#: A refrain does not follow itself, though a short call ("Knock, knock!") may.
_DOUBLED_WORDS = 8
#: The least share of the runs of three words that is new. Saying all thrice leaves a third.
_NEW_SHARE = 0.36
#: The same for a tale that moves on: a cumulative one retells all its lines on every page.
_NEW_SHARE_MOVING = 0.2
#: A tale moves on when this share of its scenes bring a sentence of their own.
_MOVING_SCENES = 0.75
#: A song says a line up to four times running...
_LOOP = 5
#: ...and a shorter line than this ("Hop!") any number of times.
_LOOP_WORDS = 4

Wording = tuple[str, ...]
Passage = tuple[Wording, Span]
Fault = tuple[Span, str]


def repetition(story: Story, text: Segmented, rules: Rules) -> Iterator[Note]:
    # Without numbers, so that a counter does not make a copy look new.
    spans = [span for span in text.words if not text.text[span[0]].isdigit()]
    words = tuple(text.folded[start:end] for start, end in spans)
    starts = [start for start, _ in spans]

    def passage(span: Span) -> Passage:
        return words[bisect_left(starts, span[0]) : bisect_left(starts, span[1])], span

    sentences = list(map(passage, text.sentences))
    scenes = list(map(passage, story.scene_spans()))
    if fault := _copied_scenes(scenes) or _loop(sentences) or _little_new(words, sentences, scenes):
        yield fault_at(story, *fault, "repetition")


def _copied_scenes(scenes: list[Passage]) -> Fault | None:
    first: dict[Wording, int] = {}
    copies = [i for i, (said, _) in enumerate(scenes) if said and first.setdefault(said, i) != i]
    for index in copies:
        said, span = scenes[index]
        doubled = said == scenes[index - 1][0] and len(said) >= _DOUBLED_WORDS
        if doubled or len(said) >= _REFRAIN_WORDS or 2 * len(copies) >= len(scenes):
            return span, f"scene {index + 1} repeats scene {first[said] + 1} word for word"
    return None


def _loop(sentences: list[Passage]) -> Fault | None:
    for said, run in groupby(sentences, key=lambda sentence: sentence[0]):
        if len(said) >= _LOOP_WORDS and len(spans := [span for _, span in run]) >= _LOOP:
            return spans[0], f"one sentence comes {len(spans)} times running"
    return None


def _little_new(words: Wording, sentences: list[Passage], scenes: list[Passage]) -> Fault | None:
    phrases = list(zip(words, words[1:], words[2:], strict=False))
    if not phrases or (new := len(set(phrases)) / len(phrases)) >= _NEW_SHARE:
        return None
    firsts = {said: start for said, (start, _) in reversed(sentences)}.values()
    moving = sum(any(start <= first < end for first in firsts) for _, (start, end) in scenes)
    if new >= _NEW_SHARE_MOVING and moving >= max(2, _MOVING_SCENES * len(scenes)):
        return None
    counts = Counter(said for said, _ in sentences)
    _, span = max(sentences, key=lambda sentence: counts[sentence[0]] * len(sentence[0]))
    return span, f"only {new:.0%} of the text is new, and the rest repeats it"
