"""What a chapter mostly does, judged against the book's other chapters."""

from collections import Counter
from collections.abc import Sequence

from narrbench_core import Context
from narrbench_plugin_chapter_suspense.types import ChapterType
from narrbench_plugin_signals import Lexicon, Sentence, standardised

#: In standard scores. Most chapters move the plot or show a person, so the others must stand out.
_HEAD_START: dict[ChapterType, float] = {
    "plot_advancing": 0.6,
    "character_deepening": 0.3,
    "atmosphere_building": -0.2,
    "transition": -0.5,
}


def chapter_types(
    chapters: Sequence[Sequence[Sentence]],
    tension: Sequence[float],
    language: str,
    context: Context,
) -> list[ChapterType]:
    lexicon = Lexicon.load(context, __name__, language, "inward", "scenery", "passing")
    counts = [Counter(name for s in c for name, _ in lexicon.find(s.key)) for c in chapters]
    sizes = [sum(sentence.length for sentence in chapter) for chapter in chapters]

    def rate(name: str) -> list[float]:
        return standardised([count[name] / n for count, n in zip(counts, sizes, strict=True)])

    speech = standardised([sum(s.spoken for s in c) / len(c) for c in chapters])
    types = []
    for tense, talk, inward, scenery, passing in zip(
        standardised(tension), speech, rate("inward"), rate("scenery"), rate("passing"), strict=True
    ):
        evidence = (tense, inward + talk / 4, scenery - talk / 2, passing - tense / 2)
        scores = {
            kind: x + _HEAD_START[kind] for kind, x in zip(_HEAD_START, evidence, strict=True)
        }
        types.append(max(scores, key=scores.__getitem__))
    return types
