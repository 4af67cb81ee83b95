"""JSON Schemas, generated from the record types so that the two cannot drift apart."""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any, get_args, get_origin

import attrs

from narrbench_core.formats.convert import camel, fields_of
from narrbench_core.formats.json_text import JsonObject
from narrbench_core.formats.type_hints import (
    allowed_values,
    fixed_items,
    is_list,
    is_table,
    is_union,
    item_type,
)

_SCALARS: dict[Any, str] = {str: "string", int: "integer", float: "number", bool: "boolean"}
_SCALARS |= {Path: "string", type(None): "null"}


def json_schema(kind: Any, naming: Callable[[str], str] = camel) -> JsonObject:
    """The schema of a type. A field's `metadata={"schema": {...}}` adds keywords to its own.

    A record that contains itself is also put under `$defs`.
    """
    writer = _SchemaWriter(naming)
    schema = writer.of(kind)
    return schema | {"$defs": writer.definitions} if writer.definitions else schema


class _SchemaWriter:
    def __init__(self, naming: Callable[[str], str]) -> None:
        self.definitions: dict[str, JsonObject] = {}
        self._naming = naming
        self._unfinished: set[type] = set()
        #: The names under `$defs`.
        self._recursive: dict[type, str] = {}

    def of(self, kind: Any) -> JsonObject:
        if get_origin(kind) is Annotated:
            return self.of(get_args(kind)[0])
        if kind in _SCALARS:
            return {"type": _SCALARS[kind]}
        if is_union(kind):
            return {"anyOf": [self.of(member) for member in get_args(kind)]}
        if values := allowed_values(kind):
            names = list(dict.fromkeys(_SCALARS[type(value)] for value in values))
            return {"type": names if names[1:] else names[0], "enum": list(values)}
        if attrs.has(kind):
            return self._record(kind)
        if members := fixed_items(kind):
            return self._fixed_tuple(members)
        if is_list(kind):
            return {"type": "array", "items": self.of(item_type(kind))}
        if is_table(kind):
            return {"type": "object", "additionalProperties": self.of(item_type(kind))}
        return {}

    def _fixed_tuple(self, members: tuple[Any, ...]) -> JsonObject:
        schema = {"type": "array", "minItems": len(members), "maxItems": len(members)}
        kinds = [self.of(member) for member in dict.fromkeys(members)]
        if len(kinds) == 1:
            return schema | {"items": kinds[0]}
        # `items` as well, for the services whose structured output does not know `prefixItems`.
        return schema | {"prefixItems": [*map(self.of, members)], "items": {"anyOf": kinds}}

    def _record(self, cls: type) -> JsonObject:
        if cls in self._unfinished and cls not in self._recursive:
            taken = cls.__name__ in self._recursive.values()
            self._recursive[cls] = cls.__name__ + (str(len(self._recursive)) if taken else "")
        if cls in self._recursive:
            return {"$ref": f"#/$defs/{self._recursive[cls]}"}
        self._unfinished.add(cls)
        fields = {self._naming(name): field for name, field in fields_of(cls).items()}
        schema = {
            "type": "object",
            "properties": {
                key: self.of(field.type) | field.metadata.get("schema", {})
                for key, field in fields.items()
            },
            "required": [key for key, field in fields.items() if field.default is attrs.NOTHING],
        }
        self._unfinished.remove(cls)
        if cls in self._recursive:
            self.definitions[self._recursive[cls]] = schema
        return schema
