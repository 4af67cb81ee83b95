"""The structural skeleton: three acts, and the five turning points."""

from collections.abc import Iterator
from itertools import pairwise

from narrbench_plugin_plot_structure import USUAL_POSITIONS
from narrbench_plugin_why.report import Band, Claim
from narrbench_plugin_why.study import Study

#: Nearer than this share of the book to its usual place, a point is neither early nor late.
_ON_TIME = 0.07
#: The sentences on each side of a point that show whose scene it is.
_SCENE = 6


def acts(study: Study) -> list[Band]:
    if not study.points:
        return []
    starts = study.story.sentences[0], study.points["first-turn"], study.points["second-turn"]
    edges = pairwise([*(study.share(sentence.index) for sentence in starts), 1])
    return [
        Band(f"act-{n}", study.say("act", n=n), start.chapter_id, *edge)
        for n, (start, edge) in enumerate(zip(starts, edges, strict=True), 1)
    ]


def skeleton(study: Study) -> Iterator[Claim]:
    sentences = study.story.sentences
    for kind, sentence in study.points.items():
        usual = USUAL_POSITIONS[kind]
        gap = study.share(sentence.index) - usual
        timing = "" if abs(gap) < _ON_TIME else "late" if gap > 0 else "early"
        reach = min(_SCENE, len(sentences) // 50)
        scene = [sentence, *sentences[max(0, sentence.index - reach) : sentence.index + reach + 1]]
        # A midpoint that lies against the next turn marks no separate stage of the story.
        turn = study.share(study.points["second-turn"].index) - study.share(sentence.index)
        yield study.claim(
            "no-midpoint" if kind == "midpoint" and turn < _ON_TIME else f"point-{kind}",
            sentence,
            place=study.place(sentence),
            percent=study.percent(sentence),
            timing=timing and study.say(timing, usual=usual),
            who=study.who(scene),
            rest=100 - study.percent(sentence),
            middle=study.percent(study.points["second-turn"])
            - study.percent(study.points["first-turn"]),
        )
