"""Controls for any task, from its output schema and the text of its input."""

import re
from collections.abc import Callable, Iterator
from random import Random
from typing import Any

from narrbench_core import UNSPACED, Json, JsonObject, NonReader, SpoiledInput, Task

_TOKEN = re.compile(rf"[{UNSPACED}]|[^\s{UNSPACED}]+")
#: A shorter string is more likely an id, a name or a label than text to be read.
_FEWEST_WORDS = 3
#: The size of a random list, text or number that the schema leaves open.
_ITEMS, _WORDS, _LARGEST = 4, 12, 10
#: Past this depth lists are left empty, so that a schema of nested lists stays small.
_DEEPEST = 6


def non_readers(task: Task[Any, Any]) -> list[NonReader]:
    schema = task.output_schema
    return [
        NonReader("silent", lambda case, random: _emptiest(schema)),
        NonReader("random", lambda case, random: _Guesser(case.input, random).value(schema)),
    ]


def spoilers() -> list[SpoiledInput]:
    def shuffled(text: str, random: Random) -> str:
        words = _TOKEN.findall(text)
        random.shuffle(words)
        return _TOKEN.sub(lambda _: words.pop(), text)

    return [
        SpoiledInput("empty", lambda input, _: _with_prose(input, lambda text: "")),
        SpoiledInput(
            "words-shuffled",
            lambda input, random: _with_prose(input, lambda t: shuffled(t, random)),
        ),
    ]


def _with_prose(data: Json, change: Callable[[str], str]) -> Any:
    if isinstance(data, dict):
        return {key: _with_prose(value, change) for key, value in data.items()}
    if isinstance(data, list):
        return [_with_prose(item, change) for item in data]
    is_prose = isinstance(data, str) and len(_TOKEN.findall(data)) >= _FEWEST_WORDS
    return change(data) if is_prose else data


def _emptiest(schema: JsonObject) -> Json:
    """The emptiest value that fits."""
    if options := schema.get("anyOf"):
        return None if {"type": "null"} in options else _emptiest(options[0])
    if "enum" in schema:
        return schema["enum"][0]
    match schema.get("type"):
        case "object":
            return {key: _emptiest(schema["properties"][key]) for key in schema.get("required", ())}
        case "array":
            return [_emptiest(schema.get("items", {}))] * schema.get("minItems", 0)
        case "integer" | "number":
            return schema.get("minimum", 0)
        case "boolean":
            return False
        case "string":
            return ""
    return None


class _Guesser:
    """Fills a schema with words and ids drawn blindly from the input."""

    def __init__(self, input: JsonObject, random: Random) -> None:
        self._random = random
        strings = list(_strings(input))
        self._ids = [text for key, text in strings if key == "id"]
        self._words = [word for _, text in strings for word in _TOKEN.findall(text)] or ["a"]

    def value(self, schema: JsonObject, key: str = "", depth: int = 0) -> Json:
        random = self._random
        if options := schema.get("anyOf"):
            filled = [option for option in options if option.get("type") != "null"]
            return self.value(random.choice(filled or options), key, depth)
        if "enum" in schema:
            return random.choice(schema["enum"])
        match schema.get("type"):
            case "object":
                fields = schema.get("properties", {}).items()
                return {name: self.value(field, name, depth + 1) for name, field in fields}
            case "array":
                count = min(random.randint(1, _ITEMS), schema.get("maxItems", _ITEMS))
                count = max(count if depth < _DEEPEST else 0, schema.get("minItems", 0))
                return [self.value(schema.get("items", {}), key, depth + 1) for _ in range(count)]
            case "integer" | "number":
                least: Any = schema.get("minimum", min(0, schema.get("maximum", 0)))
                number = random.uniform(least, schema.get("maximum", least + _LARGEST))
                return round(number) if schema["type"] == "integer" else number
            case "boolean":
                return random.choice((False, True))
            case "null":
                return None
        if self._ids and key.endswith("Id"):
            return random.choice(self._ids)
        return " ".join(random.choices(self._words, k=random.randint(1, _WORDS)))


def _strings(data: Json, key: str = "") -> Iterator[tuple[str, str]]:
    if isinstance(data, str):
        yield key, data
    elif isinstance(data, dict):
        for name, value in data.items():
            yield from _strings(value, name)
    elif isinstance(data, list):
        for item in data:
            yield from _strings(item, key)
