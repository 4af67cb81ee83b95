"""What may mark a passage as a turning point. `benchmarks/tripod.py` fits their weights."""

import math
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from itertools import accumulate

from narrbench_core import Context
from narrbench_plugin_plot_structure.types import POINT_KINDS, USUAL_POSITIONS, PointKind
from narrbench_plugin_signals import Lexicon, Narrative, Sentence, smoothed, standardised

Passage = Sequence[Sentence]
#: By name, a value for each passage or sentence.
Columns = Mapping[str, Sequence[float]]

#: Passages on each side that show a change of fortune or of danger.
_SIDE = 3
_LEADS = 2
#: Of hundreds of scenes, some are extreme by chance, so no standard score goes beyond this.
_CEILING = 3
#: The mean length of a TRIPOD synopsis.
_USUAL_SENTENCES = 35


def event_cues(narrative: Narrative, context: Context) -> list[Counter[str]]:
    """For each sentence, its words for each kind of turning point and for an aftermath."""
    lexicon = Lexicon.load(context, __name__, narrative.language, *POINT_KINDS, "aftermath")
    return [Counter(name for name, _ in lexicon.find(s.key)) for s in narrative.sentences]


def content(
    narrative: Narrative, passages: Sequence[Passage], cues: Sequence[Counter[str]]
) -> Columns:
    """Each in standard scores over the book, so that a novel's compare with a synopsis's."""
    leads = set(list(narrative.cast)[:_LEADS])
    by_sentence: dict[str, list[float]] = {
        name: [min(found[name], 2) for found in cues] for name in (*POINT_KINDS, "aftermath")
    }
    sentences = narrative.sentences
    by_sentence |= {
        "danger": [min(s.danger, 2) for s in sentences],
        "feeling": [min(s.emotion, 2) for s in sentences],
        "fortune": [max(-2, min(s.fortune, 2)) for s in sentences],
        "leads": [len(leads.intersection(s.cast)) for s in sentences],
        "length": [math.log(s.length) for s in sentences],
        "opens paragraph": [s.opens_paragraph for s in sentences],
        "ends paragraph": [*(s.opens_paragraph for s in sentences[1:]), True],
    }
    columns = {
        name: [sum(values[s.index] for s in passage) / len(passage) for passage in passages]
        for name, values in by_sentence.items()
    }
    for name in ("danger", "aftermath"):
        before, after = smoothed(columns[name], _SIDE, 0), smoothed(columns[name], 0, _SIDE)
        columns[f"{name} before"] = [0, *before[:-1]]
        columns[f"{name} after"] = [*after[1:], 0]
    return {name: standardised(values) for name, values in columns.items()}


def prose_content(
    narrative: Narrative, passages: Sequence[Passage], cues: Sequence[Counter[str]]
) -> Columns:
    """The same for scenes. A scene counts with its chapter, since one stray alarm is no event."""
    leads = set(list(narrative.cast)[:_LEADS])
    order = narrative.book.order

    def column(value: Callable[[Sentence], float]) -> list[float]:
        values = list(map(value, narrative.sentences))

        def rate(run: Passage) -> float:
            return sum(values[s.index] for s in run) / max(1, sum(s.length for s in run))

        chapters = list(map(rate, narrative.chapters))
        around = (chapters[order[run[len(run) // 2].chapter_id]] for run in passages)
        rates = [rate(run) + 2 * wide for run, wide in zip(passages, around, strict=True)]
        return [_CEILING * math.tanh(z / _CEILING) for z in standardised(rates)]

    def cued(kind: str) -> list[float]:
        return column(lambda s: min(cues[s.index][kind], 2))

    heat = column(lambda s: s.charge + min(s.emotion, 2) / 2)
    columns: dict[str, list[float]] = {kind: cued(kind) for kind in POINT_KINDS}
    return columns | {
        "heat": heat,
        "rise": [
            now - so_far for now, so_far in zip(heat, smoothed(heat, len(heat), 0), strict=True)
        ],
        # Danger that is only talked of is being planned or explained, and is not happening.
        "action": column(lambda s: min(s.danger, 2) * (1 - s.spoken)),
        "fortune": column(lambda s: max(-2, min(s.fortune, 2))),
        "leads": column(lambda s: len(leads.intersection(s.cast))),
    }


def position(kind: PointKind, passages: Sequence[Passage]) -> Columns:
    """How far each passage is from the usual place, by several clocks, in tenths of the book."""
    count, usual = len(passages), USUAL_POSITIONS[kind]
    offsets = [(n / count - usual) * 10 for n in range(count)]

    def by_clock(tick: Callable[[Sentence], float]) -> list[float]:
        ticks = [sum(map(tick, passage)) for passage in passages]
        total = sum(ticks)
        elapsed = zip(accumulate(ticks), ticks, strict=True)
        return [abs((end - own / 2) / total - 0.5 / count - usual) * 10 for end, own in elapsed]

    return {
        "early": [max(0, -offset) for offset in offsets],
        "late": [max(0, offset) for offset in offsets],
        "far": [offset**2 / 4 for offset in offsets],
        "first": [n == 0 for n in range(count)],
        "last": [n == count - 1 for n in range(count)],
        "late in a long one": [offset * math.log(count / _USUAL_SENTENCES) for offset in offsets],
        # Every sentence moves a clock a little, so that none stands still.
        "far in words": by_clock(lambda sentence: sentence.length),
        "far in paragraphs": by_clock(lambda sentence: sentence.opens_paragraph + 0.1),
        "far in dangers": by_clock(lambda sentence: sentence.danger + 0.3),
    }
