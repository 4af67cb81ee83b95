"""Stories of the wrong length, whose `wordCount` still claims the right one."""

from narrbench_plugin_story import spoiled_scenes

#: Past the widest range's ratio of most to least, so that any story that passed leaves its range.
_FACTOR = 40

CONTROLS = (
    spoiled_scenes("empty", lambda texts, _: [""] * len(texts)),
    spoiled_scenes("cut-short", lambda texts, _: [t[: len(t) // _FACTOR] for t in texts]),
    spoiled_scenes("padded", lambda texts, _: [" ".join([t] * _FACTOR) for t in texts]),
)
