"""The one strict converter between plain data and attrs records.

Left alone, cattrs reads "false" as True, null as "None" and "zh" as ["z", "h"]. Here a wrong type
is a fault with a `$.path`. JSON keys are camelCase; config keys are the fields' own names.
"""

import math
from collections.abc import Callable, Iterator, Mapping, MutableSequence, MutableSet, Sequence, Set
from enum import EnumMeta
from functools import cache, partial
from itertools import chain, repeat
from pathlib import Path
from typing import Annotated, Any, TypeVar, get_args, get_origin

import attrs
import cattrs
from cattrs.cols import list_structure_factory, mapping_structure_factory
from cattrs.gen import make_dict_structure_fn, make_dict_unstructure_fn, override

from narrbench_core.errors import InputError, choices, list_faults
from narrbench_core.formats.json_text import Json
from narrbench_core.formats.type_hints import (
    allowed_values,
    container,
    fixed_items,
    is_list,
    is_table,
    is_union,
    item_type,
)

Naming = Callable[[str], str]
T = TypeVar("T")
Hook = Callable[[Any, Any], Any]

#: Field metadata that leaves a field out of JSON while it holds its default.
SPARSE = {"sparse": True}
_KINDS: dict[Any, str] = {str: "text", int: "a whole number", float: "a number"}
_KINDS |= {bool: "true or false", Path: "a path", type(None): "null"}
#: What is built for each kind of list. The first that fits is taken.
_BUILT: tuple[tuple[type, type], ...] = (
    (MutableSet, set),
    (Set, frozenset),
    (MutableSequence, list),
    (Sequence, tuple),
)


class ShapeError(InputError):
    """Data of the wrong shape. Each fault begins with its `$.path`."""

    def __init__(self, faults: Sequence[str]) -> None:
        super().__init__(list_faults(faults))
        self.faults = tuple(faults)


def camel(name: str) -> str:
    first, *rest = name.split("_")
    return first + "".join(part.title() for part in rest)


def from_json(cls: type[T], data: Json) -> T:
    """Build a record from camelCase data, ignoring unknown keys. Raises ShapeError."""
    return _structure(cls, data, camel, "$")


def to_json(record: object) -> Json:
    """A record as plain data with camelCase keys."""
    return _converter(camel).unstructure(record)


def unknown_keys(cls: type, data: Json) -> list[str]:
    """One message for each key in camelCase data that the record type does not have."""
    return list(_unknown(cls, data, camel, "$"))


def from_options(cls: type[T], table: Mapping[str, Any], path: str, folder: Path) -> T:
    """Build a record from a config table: no unknown keys, and paths relative to `folder`.

    That goes for a default too, so a field that defaults to `Path()` receives the folder.
    """
    paths = {n: f.default for n, f in fields_of(cls).items() if isinstance(f.default, Path)}
    data = {name: folder / path for name, path in paths.items()} | _respell(cls, table, folder)
    if unknown := list(_unknown(cls, data, str, path)):
        raise ShapeError(unknown)
    return _structure(cls, data, str, path)


def fields_of(cls: type) -> dict[str, "attrs.Attribute[Any]"]:
    """The fields that a record's constructor takes, with their types resolved."""
    return {f.name: f for f in attrs.fields(attrs.resolve_types(cls)) if f.init}


def describe_type(kind: Any) -> str:
    """A type in a user's words."""
    if is_union(kind):
        return " or ".join(describe_type(k) for k in get_args(kind) if k is not type(None))
    if get_origin(kind) is Annotated:
        return describe_type(get_args(kind)[0])
    if values := allowed_values(kind):
        return "one of " + ", ".join(map(repr, values))
    if members := fixed_items(kind):
        return f"a list of {len(members)}"
    if kind in _KINDS:
        return _KINDS[kind]
    return "any value" if kind is Any else "a list" if is_list(kind) else "an object"


def _structure(cls: type[T], data: Json, naming: Naming, path: str) -> T:
    try:
        return _converter(naming).structure(data, cls)
    except (cattrs.BaseValidationError, ValueError) as error:
        raise ShapeError(list(_faults(error, naming, path))) from None


def _faults(error: BaseException, naming: Naming, path: str) -> Iterator[str]:
    if isinstance(error, cattrs.ClassValidationError | cattrs.IterableValidationError):
        placed, unplaced = error.group_exceptions()
        for inner, note in placed:
            if isinstance(note, cattrs.AttributeValidationNote):
                place = f"{path}.{naming(note.name)}"
                if isinstance(inner, KeyError):
                    yield f"{place}: missing; give {describe_type(note.type)}"
                    continue
            else:
                place = f"{path}[{note.index!r}]"
            yield from _faults(inner, naming, place)
        for inner in unplaced:
            yield from _faults(inner, naming, path)
    else:
        yield f"{path}: {error.args[0] if error.args else type(error).__name__}"


def _wrong(value: Any, kind: Any) -> ValueError:
    shown = {dict: "an object", list: "a list", type(None): "null"}.get(type(value))
    if shown is None:
        shown = str(value).lower() if isinstance(value, bool) else repr(value)
    return ValueError(f"expected {describe_type(kind)}, got {shown[:60]}")


def _exactly(value: Any, kind: Any) -> Any:
    if isinstance(value, kind):
        return value
    raise _wrong(value, kind)


def _whole(value: Any, kind: Any) -> int:
    if type(value) is int or (type(value) is float and value.is_integer()):
        return int(value)
    raise _wrong(value, kind)


def _number(value: Any, kind: Any) -> float:
    if type(value) in (int, float) and math.isfinite(value):
        return float(value)
    raise _wrong(value, kind)


def _choice(value: Any, kind: Any) -> Any:
    """A member of an Enum, or one of a Literal's values."""
    if isinstance(kind, EnumMeta) and type(value) is kind:
        return value
    options = allowed_values(kind)
    alike = [option for option in options if value == option and type(value) is type(option)]
    if isinstance(value, str) and not alike:
        # Structured output does not hold a model to an enum's letter case.
        alike = [o for o in options if isinstance(o, str) and o.lower() == value.lower()]
    if len(alike) != 1:
        raise _wrong(value, kind)
    return kind(alike[0]) if isinstance(kind, EnumMeta) else alike[0]


def _only(accepted: tuple[type, ...], hook: Hook) -> Hook:
    def guarded(value: Any, kind: Any) -> Any:
        if isinstance(value, accepted):
            return hook(value, kind)
        raise _wrong(value, kind)

    return guarded


@cache
def _converter(naming: Naming) -> cattrs.Converter:
    converter = cattrs.Converter(unstruct_collection_overrides={tuple: list})

    def overrides(cls: type) -> dict[str, Any]:
        return {
            name: override(
                rename=naming(name),
                omit_if_default=f.metadata.get("sparse", False),
                # A lenient field's own converter is given the value, whatever its type.
                struct_hook=(lambda value, _: value) if f.metadata.get("lenient") else None,
            )
            for name, f in fields_of(cls).items()
        }

    def record(cls: type) -> Hook:
        return _only((dict,), make_dict_structure_fn(cls, converter, **overrides(cls)))

    def fixed_tuple(value: Any, kind: Any) -> Any:
        if not isinstance(value, list | tuple) or len(value) != len(fixed_items(kind)):
            raise _wrong(value, kind)
        items = []
        for index, (item, wanted) in enumerate(zip(value, fixed_items(kind), strict=True)):
            try:
                items.append(converter.structure(item, wanted))
            except (cattrs.BaseValidationError, ValueError) as error:
                error.__notes__ = [cattrs.IterableValidationNote("", index, wanted)]
                raise cattrs.IterableValidationError("", [error], kind) from None
        return tuple(items)

    def sequence(kind: Any) -> Hook:
        if fixed_items(kind):
            return fixed_tuple
        build = next(built for abstract, built in _BUILT if issubclass(container(kind), abstract))
        as_list: Any = list[item_type(kind)]  # type: ignore[misc]
        items = list_structure_factory(as_list, converter)
        return _only((list, tuple, set, frozenset), lambda value, _: build(items(value, as_list)))

    def union(value: Any, kind: Any) -> Any:
        members = [k for k in _members(kind) if k is not type(None)]
        if value is None and len(members) < len(get_args(kind)):
            return None
        if len(members) == 1:
            return converter.structure(value, members[0])
        for member in members:
            try:
                return converter.structure(value, member)
            except ValueError:
                continue
        raise _wrong(value, kind)

    for kind, hook in ((str, _exactly), (bool, _exactly), (Path, _exactly), (float, _number)):
        converter.register_structure_hook(kind, hook)
    converter.register_structure_hook(int, _whole)
    converter.register_structure_hook_func(lambda kind: bool(allowed_values(kind)), _choice)
    converter.register_structure_hook_func(is_union, union)
    converter.register_structure_hook_factory(is_list, sequence)
    converter.register_structure_hook_factory(
        is_table, lambda kind: _only((dict,), mapping_structure_factory(kind, converter))
    )
    converter.register_structure_hook_factory(attrs.has, record)
    converter.register_unstructure_hook_factory(
        attrs.has, lambda cls: make_dict_unstructure_fn(cls, converter, **overrides(cls))
    )
    return converter


def _members(kind: Any) -> tuple[Any, ...]:
    return get_args(kind) if is_union(kind) else (kind,)


def _items(kind: Any, data: Sequence[Any]) -> Iterator[tuple[Any, Any]]:
    """Each value of a list with its type."""
    return zip(chain(fixed_items(kind), repeat(item_type(kind))), data, strict=False)


def _unknown(kind: Any, data: Json, naming: Naming, path: str) -> Iterator[str]:
    for member in _members(kind):
        if isinstance(data, dict) and attrs.has(member):
            known = {naming(name): f.type for name, f in fields_of(member).items()}
            for key, value in data.items():
                if key in known:
                    yield from _unknown(known[key], value, naming, f"{path}.{key}")
                else:
                    yield f"{path}.{key}: unknown key. {choices(key, known)}"
        elif isinstance(data, dict) and is_table(member):
            for key, value in data.items():
                yield from _unknown(item_type(member), value, naming, f"{path}.{key}")
        elif isinstance(data, list) and is_list(member):
            for index, (item, value) in enumerate(_items(member, data)):
                yield from _unknown(item, value, naming, f"{path}[{index}]")


def _respell(kind: Any, data: Any, folder: Path) -> Any:
    """Accept `Max-Drop` for `max_drop`, and turn text into a path where a field wants one."""
    inner = partial(_respell, folder=folder)
    for member in _members(kind):
        if member is Path and isinstance(data, str | Path):
            return folder / Path(data).expanduser()
        if isinstance(data, Mapping) and attrs.has(member):
            known = fields_of(member)
            spelled = {}
            for key, value in data.items():
                name = key.lower().replace("-", "_")
                if name in known and (name == key or name not in data):
                    spelled[name] = inner(known[name].type, value)
                else:
                    spelled[key] = value
            return spelled
        if isinstance(data, Mapping) and is_table(member):
            return {key: inner(item_type(member), value) for key, value in data.items()}
        if isinstance(data, list | tuple) and is_list(member):
            return [inner(item, value) for item, value in _items(member, data)]
    return data
