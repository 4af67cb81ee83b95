"""Arcs, from how the narration says that each lead fares."""

from collections.abc import Mapping, Sequence
from statistics import fmean

from attrs import frozen

from narrbench_core import Context
from narrbench_plugin_analysis.analyser.detectors.events import Events, words_in_characters
from narrbench_plugin_analysis.types import ArcType
from narrbench_plugin_signals import Narrative, Sentence, cues

_LEADS = 5
#: Someone who is named this much less than the first lead is not one.
_LEAST_SHARE = 0.12
#: With fewer sentences about someone, or fewer that lean either way, there is no course to trace.
_FEWEST_SENTENCES, _FEWEST_LEANING = 4, 2
#: A state is someone's if it follows their name within this many words.
_REACH = 10
#: How far back a denial can stand, in words, and a preposition with a title, in characters.
_DENIAL, _BEFORE = 4, 16
#: For so many sentences after a name, a pronoun is taken to mean its bearer.
_CARRIED = 2
#: The dead are still spoken of, but at under this share of their rate in life.
_AFTERLIFE = 0.5
#: With fewer sentences about someone than this, the mood of each must serve as a weaker sign.
_WELL_KNOWN, _MOOD = 40, 0.5
#: A course is read in this many stretches of at least `_STRETCH` signs, or else in three.
_MOST_STRETCHES, _STRETCH = 7, 4
#: A stretch's few signs are unsure, so this many neutral ones are added to it.
_STEADYING = 2
#: A move counts if it is this share of the whole swing. Under `_LEAST_SWING` the arc is flat.
_REAL_MOVE, _LEAST_SWING = 0.3, 0.25
#: A firm arc has a stated sign for each so many sentences about someone, or else this many.
_NAMED_PER_STATED, _ENOUGH = 15, 6
#: So many stated signs need no second opinion.
_PLENTY = 25

Luck = Mapping[int, float]


@frozen
class Course:
    """One character's way through the book."""

    name: str
    arc_type: ArcType
    beats: tuple[Sentence, ...]
    #: For each stretch, its middle sentence's number and its fortune, from -1 to 1.
    curve: tuple[tuple[int, float], ...]
    #: Whether enough sentences say how they fare, and the mood of their last scenes agrees.
    is_firm: bool
    dies: bool


def courses(narrative: Narrative, context: Context) -> list[Course]:
    reader = _Reader(narrative, context)
    dead = {entry.title for entry in narrative.book.knowledge_base if entry.dead_from_start}
    least = _LEAST_SHARE * max(narrative.cast.values(), default=0)
    leads = [name for name, count in narrative.cast.items() if count >= least and name not in dead]
    # Twice as many are tried, since some are only ever talked about.
    return [course for name in leads[: 2 * _LEADS] if (course := reader.course(name))][:_LEADS]


class _Reader:
    def __init__(self, narrative: Narrative, context: Context) -> None:
        self._story, self._events = narrative, Events(narrative, context)
        self._well, self._ill, self._dying, self._object, self._pronoun = (
            cues(context, __name__, narrative.language, name)
            for name in ("faring-well", "faring-ill", "dying", "before-object", "pronouns")
        )

    def course(self, name: str) -> Course | None:
        own = [sentence for sentence in self._story.sentences if name in sentence.cast]
        real = [sentence for sentence in own if not self._events.unreal.search(sentence.folded)]
        death = self._death(name, real)
        alive = [s for s in real if death is None or s.index < death.index]
        luck = self._states(name, alive)
        stated = len(luck)
        if len(own) < _WELL_KNOWN:
            moods = (s for s in alive if s.fortune and s.cast[0] == name)
            luck = {s.index: _MOOD if s.fortune > 0 else -_MOOD for s in moods} | luck
        if len(own) < _FEWEST_SENTENCES or len(luck) + bool(death) < _FEWEST_LEANING:
            return None
        signs = [self._story.sentences[index] for index in sorted(luck)]
        count = min(len(signs), max(3, min(_MOST_STRETCHES, len(signs) // _STRETCH)))
        parts = [
            signs[len(signs) * n // count : len(signs) * (n + 1) // count] for n in range(count)
        ]
        levels = [sum(luck[s.index] for s in part) / (len(part) + _STEADYING) for part in parts]
        if death is not None:
            parts, levels = [*parts, [death]], [*levels, -1]
        arc_type, turn = _shape(levels)
        steps = sorted({0, turn, len(parts) - 1})
        curve = zip((part[len(part) // 2].index for part in parts), levels, strict=True)
        return Course(
            name,
            arc_type,
            tuple(_beat(parts[n], luck, levels[n] - fmean(levels)) for n in steps),
            tuple((index, round(level, 2)) for index, level in curve),
            death is not None or _is_firm(arc_type, stated, own),
            death is not None,
        )

    def _states(self, name: str, told: Sequence[Sentence]) -> dict[int, float]:
        """From sentences that open on someone, and those after that go on with "he" or "she"."""
        sentences, luck = self._story.sentences, {}
        for sentence in (s for s in told if s.cast[0] == name and s.spoken < 0.5):
            start, end = self._events.named(name, sentence)
            if self._object.search(sentence.folded, max(0, start - _BEFORE), start):
                continue
            luck[sentence.index] = self._state(sentence, end)
            for later in sentences[sentence.index + 1 : sentence.index + 1 + _CARRIED]:
                if later.cast or later.spoken or not self._pronoun.match(later.folded):
                    break
                luck[later.index] = self._state(later, 0) / 2
        return {index: state for index, state in luck.items() if state}

    def _state(self, sentence: Sentence, start: int) -> float:
        """From -1 to 1. A word far from the name counts half, as it may be someone else's."""
        text, near, total = sentence.folded, start + words_in_characters(_REACH, sentence), 0.0
        for sign, pattern in ((1, self._well), (-1, self._ill)):
            for match in pattern.finditer(text, start):
                reach = max(start, match.start() - words_in_characters(_DENIAL, sentence))
                if not self._events.denied.search(text, reach, match.start()):
                    total += sign if match.start() < near and len(sentence.cast) < 2 else sign / 2
        return max(-1, min(1, total))

    def _death(self, name: str, own: Sequence[Sentence]) -> Sentence | None:
        """The sentence in which a character dies, if any.

        The bible decides who dies. Without it, the name must become rare after that sentence.
        """
        told = [s for s in own if self._dying.match(s.folded, self._events.named(name, s)[1])]
        for entry in self._story.book.knowledge_base:
            if entry.title == name and entry.dies_in:
                there = (s for s in reversed(own) if s.chapter_id == entry.dies_in)
                return max(there, key=lambda s: (s in told, s.danger - s.fortune), default=None)

        def fades(death: Sentence) -> bool:
            before, rest = own.index(death), len(self._story.sentences) - death.index
            rate = before / max(1, death.index - own[0].index)
            return before > 1 and len(own) - before - 1 <= _AFTERLIFE * rate * rest

        return next((s for s in told if s.spoken < 0.5 and fades(s)), None)


def _is_firm(arc_type: ArcType, stated: int, own: Sequence[Sentence]) -> bool:
    # Having found no change is worth little, unless there was plenty to look at.
    if arc_type in ("flat", "circular") or stated < max(
        1, min(_ENOUGH, len(own) // _NAMED_PER_STATED)
    ):
        return stated >= _ENOUGH
    moods = [max(-1, min(1, sentence.fortune)) for sentence in own]
    ending = fmean(moods[-max(_FEWEST_SENTENCES, len(moods) // 10) :]) - fmean(moods)
    return stated >= _PLENTY or (ending > 0 if arc_type.endswith("rise") else ending < 0)


def _beat(part: Sequence[Sentence], luck: Luck, lean: float) -> Sentence:
    """The sentence that best shows which way a stretch leans: narrated, felt, and of one person."""

    def worth(s: Sentence) -> tuple[bool, float, float]:
        agreement = luck.get(s.index, 0) * lean
        felt = min(2, s.emotion) + min(2, max(-2, s.fortune if lean > 0 else -s.fortune))
        return (
            s.quotable and bool(s.cast),
            agreement,
            felt - 4 * s.spoken - len(s.cast) - s.length / 20,
        )

    return max(part, key=worth)


def _shape(levels: Sequence[float]) -> tuple[ArcType, int]:
    """The type, and the stretch at which it turns or is half done."""
    first, last, middle = levels[0], levels[-1], len(levels) // 2
    swing = max(levels) - min(levels)
    if swing < _LEAST_SWING:
        return "flat", middle
    top, bottom = levels.index(max(levels)), levels.index(min(levels))
    peak, trough = levels[top] - max(first, last), min(first, last) - levels[bottom]
    # Someone who ends less wretched than at their worst has not recovered.
    trough *= last >= 0
    if max(peak, trough) >= _REAL_MOVE * swing:
        return ("rise-fall", top) if peak > trough else ("fall-rise", bottom)
    if abs(last - first) < _LEAST_SWING:
        return "circular", bottom if levels[bottom] < min(first, last) else top
    return ("rise" if last > first else "fall"), middle
