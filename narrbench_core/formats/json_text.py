"""JSON in and out, within the limits that keep a wrong file from exhausting the machine."""

import gc
import hashlib
import json
import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import PurePath
from typing import Any

import attrs
import orjson

Json = Any
JsonObject = dict[str, Any]

#: A fixture nests six deep; past this, parsers and reports would run out of stack.
MAX_DEPTH = 64
#: A million-word novel is about 6 MB.
MAX_OUTPUT_BYTES = 64 * 2**20

_LONE_SURROGATE = re.compile("[\ud800-\udfff]")
_TAG = "think|thinking|reasoning|thought"
#: A quoted brace is not structure. A string that never closes runs to the end.
_TOKEN = re.compile(r'"(?:[^"\\]|\\.)*"?|[{}]', re.DOTALL)
_TAG_OR_OBJECT = re.compile(
    rf'<(?P<opens>{_TAG})>|</(?P<closes>{_TAG})>|\{{\s*["}}]', re.IGNORECASE
)


class JsonError(ValueError):
    """Text that is not usable JSON. `line` and `column` count from 1."""

    def __init__(self, message: str, line: int = 1, column: int = 1) -> None:
        super().__init__(message)
        self.line, self.column = line, column


_TOO_DEEP = f"nested deeper than the limit of {MAX_DEPTH} levels"


def parse_json(text: str | bytes, max_depth: int = MAX_DEPTH) -> Json:
    """Parse one JSON value, or raise JsonError."""
    try:
        value = orjson.loads(text)
    except orjson.JSONDecodeError:
        value = _parse_leniently(text)
    if _deeper_than(value, max_depth):
        raise JsonError(_TOO_DEEP)
    return value


def _parse_leniently(text: str | bytes) -> Json:
    """The standard parser explains faults better, and accepts NaN and lone surrogates."""
    try:
        return orjson.loads(dump_json(json.loads(text, parse_constant=lambda _: None)))
    except json.JSONDecodeError as error:
        raise JsonError(error.msg, error.lineno, error.colno) from None
    except RecursionError:
        raise JsonError(_TOO_DEEP) from None
    except (ValueError, TypeError) as error:
        raise JsonError(str(error)) from None


def dump_json(value: object, indent: bool = False) -> bytes:
    """UTF-8 JSON. Mappings, paths, and attrs and pydantic objects are written as plain data."""
    try:
        return orjson.dumps(value, _plain, orjson.OPT_INDENT_2 if indent else 0)
    except orjson.JSONEncodeError:
        text = json.dumps(value, default=_plain, ensure_ascii=False, indent=2 if indent else None)
        return _LONE_SURROGATE.sub("\ufffd", text).encode()


def dump_for_keeping(value: object) -> bytes:
    """`dump_json` copied to its exact size: orjson's buffer may be several times as large."""
    return memoryview(dump_json(value)).tobytes()


def fingerprint(*values: object) -> str:
    """A short digest that changes with the data, but not with the order of its keys."""
    return hashlib.blake2b(_canonical(values), digest_size=12).hexdigest()


def fingerprint_items(items: Iterable[object]) -> str:
    """`fingerprint(list(items))`, for more than would fit in memory at once."""
    digest = hashlib.blake2b(b"[[", digest_size=12)
    for index, item in enumerate(items):
        digest.update(b"," * bool(index) + _canonical(item))
    digest.update(b"]]")
    return digest.hexdigest()


def _canonical(value: object) -> bytes:
    return orjson.dumps(value, _plain, orjson.OPT_SORT_KEYS | orjson.OPT_NON_STR_KEYS)


def _plain(value: Any) -> Json:
    if attrs.has(type(value)):
        from narrbench_core.formats.convert import to_json

        return to_json(value)
    if isinstance(value, Mapping):
        return dict(value)
    if isinstance(value, set | frozenset):
        return sorted(value)
    if isinstance(value, PurePath):
        return str(value)
    if hasattr(value, "model_dump"):
        return value.model_dump(mode="json", by_alias=True)
    if hasattr(value, "tolist"):
        return value.tolist()
    raise TypeError(f"a {type(value).__name__} is not JSON data")


def _deeper_than(value: Json, limit: int) -> bool:
    level = [value]
    for _ in range(limit):
        # The items of all the lists and objects of one level, without a loop in Python.
        if not (level := gc.get_referents(*level)):
            return False
    return any(type(item) in (dict, list) for item in level)


def json_objects(text: str) -> list[JsonObject]:
    """The outermost JSON objects of a reply, in order.

    Code fences and prose around them are passed over, and so are drafts in a reasoning block.
    Nothing is repaired: an object that is cut off or broken yields neither itself nor its parts.
    """
    if text.startswith("{") and text.endswith("}"):
        with suppress(JsonError):
            return [parse_json(text)]
    found: list[JsonObject] = []
    at = 0
    while mark := _TAG_OR_OBJECT.search(text, at):
        if mark["opens"]:
            end = re.compile(f"</{mark['opens']}>", re.IGNORECASE).search(text, mark.end())
            at = end.end() if end else len(text)
        elif mark["closes"]:
            # Some chat templates open the block in the prompt, so that only its end is seen.
            found.clear()
            at = mark.end()
        else:
            at = _object_end(text, mark.start())
            try:
                found.append(parse_json(text[mark.start() : at]))
            except JsonError:
                if at == len(text) and (close := _lone_close(text, mark.end())):
                    at = close
    return found


def _object_end(text: str, start: int) -> int:
    depth = 0
    for token in _TOKEN.finditer(text, start):
        depth += (token[0] == "{") - (token[0] == "}")
        if depth == 0:
            return token.end()
    return len(text)


def _lone_close(text: str, start: int) -> int | None:
    """Where a reasoning block ends, when a draft in it was left unclosed."""
    return next((m.start() for m in _TAG_OR_OBJECT.finditer(text, start) if m["closes"]), None)
