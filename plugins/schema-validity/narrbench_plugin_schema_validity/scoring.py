"""The faults of a story's shape that its types alone do not show."""

import unicodedata
from collections.abc import Iterator
from typing import NamedTuple, TypeGuard

from narrbench_core import Json, Note

#: Separators, control and format characters, and accents with no letter to sit on.
_UNSEEN_CATEGORIES = frozenset({"Zs", "Zl", "Zp", "Cc", "Cf", "Mn", "Me"})
#: Hangul fillers and the empty Braille cell count as letters and a symbol, but show nothing.
_UNSEEN = "\u115f\u1160\u2800\u3164\uffa0"


class SceneCount(NamedTuple):
    least: int
    most: int

    def __str__(self) -> str:
        return f"{self.least} to {self.most}" if self.least < self.most else str(self.least)


def shape_faults(story: Json, wanted: SceneCount) -> Iterator[Note]:
    """`story` may have any shape. A value of the wrong type is left to the type check."""
    if not isinstance(story, dict):
        return
    absent = listed if isinstance(listed := story.get("absentFields"), list) else []
    if "title" not in absent and _is_blank(title := story.get("title")):
        yield _blank(title, "title")
    if _is_number(count := story.get("wordCount")) and count < 0:
        yield Note("fault", f"$.wordCount: {count} is negative", part="wordCount", label="type")
    if not isinstance(scenes := story.get("scenes"), list):
        return
    if not wanted.least <= len(scenes) <= wanted.most:
        message = f"$.scenes: expected {wanted} scenes, got {len(scenes)}"
        if len(scenes) > 1:
            wider = [min(wanted.least, len(scenes)), max(wanted.most, len(scenes))]
            message += f" (scenes = {wider} under [evaluators.schema-validity] would allow it)"
        yield _at_scene(scenes, min(len(scenes) - 1, wanted.most), message, "scene-count")
    for index, scene in enumerate(scenes):
        if not isinstance(scene, dict):
            continue
        if (number := scene.get("sceneNumber")) != index + 1 and _is_number(number):
            message = f"$.scenes[{index}].sceneNumber: expected {index + 1}, got {number}"
            yield _at_scene(scenes, index, message, "scene-order")
        for key in ("text",) if "sceneDescription" in absent else ("text", "sceneDescription"):
            if _is_blank(text := scene.get(key)):
                yield _blank(text, f"scenes[{index}].{key}")


def _is_number(value: Json) -> TypeGuard[float]:
    return type(value) is int or (type(value) is float and value.is_integer())


def _is_blank(value: Json) -> TypeGuard[str]:
    # Most texts start with visible ASCII, which settles it.
    return isinstance(value, str) and not "!" <= value < "\x7f" and all(map(_is_unseen, value))


def _blank(value: str, part: str) -> Note:
    message = f"$.{part}: empty" + (f" but for {value[:12]!a}" if value else "")
    return Note("fault", message, part=part, label="empty")


def _is_unseen(char: str) -> bool:
    return char in _UNSEEN or unicodedata.category(char) in _UNSEEN_CATEGORIES


def _at_scene(scenes: list[Json], index: int, message: str, label: str) -> Note:
    """A fault that quotes the scene's text, if it has any."""
    text = scenes[index].get("text") if scenes and isinstance(scenes[index], dict) else None
    if not isinstance(text, str) or not text.strip():
        return Note("fault", message, part="scenes", label=label)
    return Note("fault", message, text, f"scenes[{index}].text", 0, len(text), label)
