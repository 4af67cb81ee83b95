"""Working out the `output_map` that would read an app's own JSON, for an error message."""

import re
from collections.abc import Iterator, Mapping

from narrbench_core import Json, JsonObject, dump_json

_TITLE_KEYS = ("title", "标题", "headline", "name")
_PICTURE_KEY = re.compile("image|img|illustrat|picture|descr|prompt|visual|插图|画面", re.I)
_ADDRESS = re.compile(r"(?:https?://|data:|/)\S*")
#: A shorter text is a refusal or an error, and no story.
_SHORTEST_STORY = 80
_DEEPEST = 6

Path = tuple[str | int, ...]


def suggest_mapping(original: Json) -> Mapping[str, str]:
    """Nothing for an output that holds no story, or that has our keys and the wrong values."""
    if isinstance(original, str):
        broken_json = original.lstrip("` \n").removeprefix("json").lstrip().startswith(("{", "[{"))
        is_story = not broken_json and _size(original) >= _SHORTEST_STORY
        return {"output_format": "text"} if is_story else {}
    if _has_our_keys(original):
        return {}
    values = dict(_walk(original, ()))
    # Pages come before one text of the same size, which is often those pages joined.
    sizes = {path: _prose_size(value) for path, value in values.items()}
    path = max(sizes, key=lambda p: sizes[p] * (1.5 if isinstance(values[p], list) else 1))
    if sizes[path] < _SHORTEST_STORY:
        return {}
    title = _title_path(values, path)
    if isinstance(pages := values[path], str):
        if pages.lstrip().startswith("{"):
            return {"output_map": _written(path)}
        if title is None:
            return {"output_map": _written(path), "output_format": "text"}
    has_fields = all(isinstance(page, dict) for page in pages)
    scenes = _written(path) + (_scene_fields(pages) if has_fields else "")
    named = "" if title is None else f"title: {_written(title)}, "
    return {"output_map": f"{{{named}scenes: {scenes}}}"}


def _has_our_keys(output: Json) -> bool:
    if not isinstance(output, dict) or not {"title", "scenes", "wordCount"} <= output.keys():
        return False
    scenes = output["scenes"] if isinstance(output["scenes"], list) else []
    keys = {"sceneNumber", "text", "sceneDescription"}
    return not scenes or any(isinstance(scene, dict) and keys <= scene.keys() for scene in scenes)


def _walk(value: Json, path: Path) -> Iterator[tuple[Path, Json]]:
    yield path, value
    if len(path) < _DEEPEST and isinstance(value, dict):
        for key, inner in value.items():
            yield from _walk(inner, (*path, key))
    elif len(path) < _DEEPEST and isinstance(value, list) and len(value) == 1:
        yield from _walk(value[0], (*path, 0))


def _size(value: Json) -> int:
    is_prose = isinstance(value, str) and not _ADDRESS.fullmatch(value)
    return len(value.encode("utf-8", "replace")) if is_prose else 0


def _prose_size(value: Json) -> int:
    if not isinstance(value, list) or len(value) < 2:
        return _size(value)
    if all(isinstance(page, dict) for page in value):
        return max(_field_sizes(value).values(), default=0)
    return sum(map(_size, value))


def _field_sizes(pages: list[JsonObject]) -> dict[Path, int]:
    sizes: dict[Path, int] = {}
    for page in pages:
        for path, value in _walk(page, ()):
            if size := _size(value):
                sizes[path] = sizes.get(path, 0) + size
    return sizes


def _scene_fields(pages: list[JsonObject]) -> str:
    sizes = _field_sizes(pages)
    pictures = [path for path in sizes if _PICTURE_KEY.search(_written(path))]
    text = max([path for path in sizes if path not in pictures] or sizes, key=sizes.__getitem__)
    picture = max((path for path in pictures if path != text), key=sizes.__getitem__, default=None)
    described = "" if picture is None else f", sceneDescription: {_written(picture)}"
    return f"[].{{text: {_written(text)}{described}}}"


def _title_path(values: Mapping[Path, Json], scenes: Path) -> Path | None:
    """A key that says so, or a `name` that stands beside the scenes."""
    for word in _TITLE_KEYS:
        for path, value in values.items():
            key = str(path[-1]).lower() if path else ""
            beside = key == word and path[:-1] == scenes[:-1]
            if isinstance(value, str) and (beside or (word != "name" and word in key)):
                return path
    return None


def _written(path: Path) -> str:
    steps = (
        f"[{step}]"
        if isinstance(step, int)
        else "." + (step if step.isascii() and step.isidentifier() else dump_json(step).decode())
        for step in path
    )
    return "".join(steps).removeprefix(".") or "@"
