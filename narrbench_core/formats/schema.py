"""JSON Schemas, generated from the record types so that the two cannot drift apart."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, Literal, get_args, get_origin

import attrs
from cattrs.cols import is_mapping, is_sequence

from narrbench_core.formats.convert import camel, fields_of, is_union
from narrbench_core.formats.json_text import JsonObject

_SCALARS: dict[Any, str] = {str: "string", int: "integer", float: "number", bool: "boolean"}
_SCALARS |= {Path: "string", type(None): "null"}


def json_schema(kind: Any, naming: Callable[[str], str] = camel) -> JsonObject:
    """The schema of a type. A field's `metadata={"schema": {...}}` adds keywords to its own."""
    if kind in _SCALARS:
        return {"type": _SCALARS[kind]}
    if is_union(kind):
        return {"anyOf": [json_schema(member, naming) for member in get_args(kind)]}
    if get_origin(kind) is Literal:
        values = list(get_args(kind))
        return {"type": _SCALARS[type(values[0])], "enum": values}
    if attrs.has(kind):
        fields = {naming(name): field for name, field in fields_of(kind).items()}
        return {
            "type": "object",
            "properties": {
                key: json_schema(field.type, naming) | field.metadata.get("schema", {})
                for key, field in fields.items()
            },
            "required": [key for key, field in fields.items() if field.default is attrs.NOTHING],
        }
    if is_sequence(kind):
        return {"type": "array", "items": json_schema(get_args(kind)[0], naming)}
    if is_mapping(kind):
        return {"type": "object", "additionalProperties": json_schema(get_args(kind)[1], naming)}
    return {}
