"""Chapters whose first sentences are all of one dull kind, with no hook among them."""

from collections.abc import Iterator, Sequence

from narrbench_core import Context
from narrbench_plugin_chapter_suspense.types import OPENING_KINDS, OpeningError, OpeningKind
from narrbench_plugin_signals import Lexicon, Narrative, Sentence

#: A reader gives a chapter about this many sentences.
_OPENING = 4
#: One mention is scene-setting. The opening must dwell: this many cues, in two sentences or more.
_FEWEST_CUES = 3
#: And at least one word in this many must be a cue, or long sentences would gather them by chance.
_WORDS_PER_CUE = 16


def opening_errors(narrative: Narrative, context: Context) -> Iterator[OpeningError]:
    lexicon = Lexicon.load(context, __name__, narrative.language, *OPENING_KINDS)
    for number, chapter in enumerate(filter(None, narrative.chapters)):
        opening = chapter[:_OPENING]
        found = [[name for name, _ in lexicon.find(sentence.key)] for sentence in opening]
        weak = {
            kind: sum(names.count(kind) for names in found)
            for kind in OPENING_KINDS
            if _is_weak(kind, opening, [names.count(kind) for names in found])
            if number or kind != "recap"
        }
        if weak:
            kind = "recap" if "recap" in weak else max(weak, key=weak.__getitem__)
            first = next(s for s, names in zip(opening, found, strict=True) if kind in names)
            yield OpeningError(kind, first.chapter_id, first.text, first.start)


def _is_weak(kind: OpeningKind, opening: Sequence[Sentence], cues: Sequence[int]) -> bool:
    if kind == "recap":
        return bool(cues[0]) and not opening[0].spoken
    if not any(cues[:2]):
        return False
    # Only the stretch that dwells is judged: a hook after it comes too late.
    length = max(n for n, count in enumerate(cues, 1) if count)
    stretch = opening[:length]
    words = sum(sentence.length for sentence in stretch)
    dwells = sum(cues) >= max(_FEWEST_CUES, words / _WORDS_PER_CUE) and sum(map(bool, cues)) > 1
    spoken = sum(bool(sentence.spoken) for sentence in stretch) * 2 > length
    if kind == "over_explanation":
        return dwells and not spoken
    hooked = any(sentence.danger or sentence.emotion for sentence in stretch)
    peopled = kind == "weather" and bool(opening[0].cast)
    return dwells and not hooked and not peopled and spoken == (kind == "bland_dialogue")
