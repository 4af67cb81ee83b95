"""Stories broken in each way that this check exists to catch."""

from narrbench_core import SpoiledOutput
from narrbench_plugin_story import spoiled_scenes


def controls(least_scenes: int) -> list[SpoiledOutput]:
    def with_scenes(name: str, part: slice) -> SpoiledOutput:
        return SpoiledOutput(name, lambda _, story, __: story | {"scenes": story["scenes"][part]})

    return [
        spoiled_scenes("empty", lambda texts, _: [""] * len(texts)),
        spoiled_scenes("invisible-scene", lambda texts, _: [*texts[:-1], " \u200b"]),
        with_scenes("scene-lost", slice(least_scenes - 1)),
        with_scenes("scenes-reversed", slice(None, None, -1)),
        SpoiledOutput("wrong-type", lambda _, story, __: story | {"wordCount": "many"}),
    ]
