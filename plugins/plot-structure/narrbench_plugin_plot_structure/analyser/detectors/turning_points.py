"""The five turning points: for each a probability over the passages, then a sentence to quote."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cache
from itertools import accumulate, pairwise
from pathlib import Path

from narrbench_core import Context, read_json
from narrbench_plugin_plot_structure.analyser.detectors.features import (
    Columns,
    Passage,
    content,
    event_cues,
    position,
    prose_content,
)
from narrbench_plugin_plot_structure.types import POINT_KINDS, PointKind
from narrbench_plugin_signals import Narrative, Sentence

#: By kind of turning point, then by feature.
Weights = Mapping[str, Mapping[str, float]]

WEIGHTS_FILE = Path(__file__).parents[2] / "data" / "weights.json"
#: The weights were fitted on synopses. A text of up to this many sentences is read as one.
_LONGEST_SYNOPSIS = 80
#: A longer text is cut into scenes of this many sentences, and no fewer than a synopsis has.
_SCENE, _FEWEST_PASSAGES, _MOST_PASSAGES = 120, 40, 400
#: A sentence of about this many words tells one event in full.
_TELLING_LENGTH = 22
#: Prose keeps less closely than film to the usual places, so there position counts for this much.
_POSITION_IN_PROSE = 0.5
_PLAIN_POSITION = ("early", "late", "far", "far in words", "far in paragraphs", "far in dangers")
#: Prose shows an event where a synopsis names it, so these are set by judgement and not fitted.
_OWN_CUES = 0.3
_IN_PROSE: Weights = {
    "inciting": {"heat": 0.3, "rise": 0.3},
    "first-turn": {"heat": 0.5, "leads": 0.2},
    "midpoint": {"heat": 0.7, "leads": 0.3},
    "second-turn": {"heat": 0.7, "fortune": -0.5},
    "climax": {"heat": 0.8, "action": 0.3, "leads": 0.3},
}


@cache
def fitted_weights() -> Weights:
    weights: Weights = read_json(WEIGHTS_FILE)
    return weights


def turning_points(
    narrative: Narrative, context: Context, weights: Weights | None = None
) -> dict[PointKind, Sentence]:
    sentences, weights = narrative.sentences, weights or fitted_weights()
    if len(sentences) < len(POINT_KINDS):
        return {}
    is_synopsis = len(sentences) <= _LONGEST_SYNOPSIS
    scenes = min(max(len(sentences) // _SCENE, _FEWEST_PASSAGES), _MOST_PASSAGES)
    count = len(sentences) if is_synopsis else scenes
    cuts = [n * len(sentences) // count for n in range(count + 1)]
    passages = [sentences[start:end] for start, end in pairwise(cuts)]
    cues = event_cues(narrative, context)
    columns = (content if is_synopsis else prose_content)(narrative, passages, cues)
    costs = []
    for kind in POINT_KINDS:
        placing = position(kind, passages)
        if is_synopsis:
            # Every sentence is an event, so the one that is nearest on average is best.
            odds = _summed({**placing, **columns}, weights[kind])
            costs.append(_expected_distances(odds))
        else:
            # In prose that may be a lull between two candidates, so the likeliest is taken.
            where = _summed({n: placing[n] for n in _PLAIN_POSITION}, weights[kind])
            said = _summed(columns, {kind: _OWN_CUES, **_IN_PROSE[kind]})
            costs.append([-a - _POSITION_IN_PROSE * b for a, b in zip(said, where, strict=True)])
    return {
        kind: _telling(kind, passages[n], narrative, cues)
        for kind, n in zip(POINT_KINDS, _in_order(costs), strict=True)
    }


def _summed(columns: Columns, weights: Mapping[str, float]) -> list[float]:
    weighted = ([weights.get(name, 0) * x for x in values] for name, values in columns.items())
    return [sum(row) for row in zip(*weighted, strict=True)]


def _expected_distances(log_odds: Sequence[float]) -> list[float]:
    top = max(log_odds)
    odds = [math.exp(x - top) for x in log_odds]
    total = sum(odds)
    return [sum(p * abs(n - m) for m, p in enumerate(odds)) / total for n in range(len(odds))]


def _in_order(costs: Sequence[Sequence[float]]) -> list[int]:
    """The cheapest choice of one passage for each row, each later than the one before."""
    paths = [(cost, [n]) for n, cost in enumerate(costs[0])]
    for row in costs[1:]:
        best = list(accumulate(paths, min, initial=(math.inf, list[int]())))
        paths = [(best[n][0] + cost, [*best[n][1], n]) for n, cost in enumerate(row)]
    return min(paths)[1]


def _telling(
    kind: PointKind, passage: Passage, narrative: Narrative, cues: Sequence[Counter[str]]
) -> Sentence:
    """The sentence that best tells the event: narrated, about a lead, among other events."""
    most = max(narrative.cast.values(), default=1)

    def event(sentence: Sentence) -> float:
        harm = sentence.danger / 2 if kind in ("second-turn", "climax") else sentence.danger / 4
        cued = min(cues[sentence.index][kind], 2) + min(abs(sentence.fortune), 2) / 2
        return cued + min(harm, 1.5) + min(sentence.emotion, 2) / 2

    def worth(sentence: Sentence) -> tuple[bool, float]:
        around = narrative.sentences[max(0, sentence.index - 5) : sentence.index + 6]
        lead = max((narrative.cast[name] / most for name in sentence.cast), default=0)
        odd_length = abs(math.log(sentence.length / _TELLING_LENGTH))
        value = event(sentence) + 2 * sum(map(event, around)) / len(around) + math.sqrt(lead)
        return sentence.quotable, value - sentence.spoken - 2 * sentence.asks - odd_length

    return max(passage, key=worth)
