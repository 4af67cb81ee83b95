"""A writer that gives every child the first story that it wrote, as it is or lightly changed."""

import re
from collections.abc import Sequence
from random import Random

from narrbench_core import UNSPACED, Case, Control, Json, SpoiledOutput
from narrbench_plugin_story import StoryCase

#: Each of two copies loses this share of its words, so they differ in about twice as many.
_DROPPED = 0.05
_UNIT = re.compile(rf"[{UNSPACED}]|[^\W{UNSPACED}]+")


def controls() -> Sequence[Control]:
    return [_one_story("names-swapped", 0), _one_story("words-dropped", _DROPPED)]


def _one_story(name: str, dropped: float) -> SpoiledOutput:
    first: dict[str, tuple[str, Json]] = {}

    def spoil(case: Case[StoryCase], output: Json, random: Random) -> Json:
        hero, story = first.setdefault(case.language, (case.data.child_name, output))

        def retold(text: str) -> str:
            text = text.replace(hero, case.data.child_name)
            return _UNIT.sub(lambda unit: unit[0] * (random.random() >= dropped), text)

        return story | {"scenes": [s | {"text": retold(s["text"])} for s in story["scenes"]]}

    return SpoiledOutput(name, spoil)
