"""Readers and writers compiled for one record type, for the work that is done once for each case.

A reader takes only data that is exactly right, at a third of cattrs's cost. Anything else raises,
and `convert` then asks cattrs, which alone decides what else is accepted and how a fault is worded.
"""

import types
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from math import isfinite
from typing import Any, Literal, NoReturn, Union, get_args, get_origin

import attrs

Naming = Callable[[str], str]
Convert = Callable[[Any], Any]


def _unusual(_data: object = None) -> NoReturn:
    raise TypeError("left to cattrs")


@cache
def reader(kind: Any, naming: Naming) -> Convert:
    names: dict[str, Any] = {"unusual": _unusual, "isfinite": isfinite}
    try:
        source = _reading(kind, "data", naming, names, ())
    except (TypeError, NameError, SyntaxError):
        return _unusual
    read: Convert = eval(f"lambda data: {source}", names)
    return read


@cache
def writer(cls: type, naming: Naming) -> Convert:
    """From a record to a dict of its fields as they are, which `dump_json` can finish."""
    names: dict[str, Any] = {}
    lines = ["def write(record):", "data = {}"]
    for field in attrs.fields(cls):
        line = f"data[{naming(field.name)!r}] = record.{field.name}"
        if field.metadata.get("sparse"):
            factory = getattr(field.default, "factory", None)
            default = _named(factory() if factory else field.default, names)
            line = f"if record.{field.name} != {default}: {line}"
        lines.append(line)
    exec("\n    ".join([*lines, "return data"]), names)
    write: Convert = names["write"]
    return write


def _named(value: object, names: dict[str, Any]) -> str:
    names[name := f"_{len(names)}"] = value
    return name


def _reading(
    kind: Any, data: str, naming: Naming, names: dict[str, Any], within: tuple[type, ...]
) -> str:
    """An expression for the value of `kind` that the expression `data` holds."""

    def inner(part: Any, source: str) -> str:
        return _reading(part, source, naming, names, within)

    origin, parts, value = get_origin(kind), get_args(kind), _named(None, names)
    if kind is Any:
        return data
    if kind in (str, int, bool):
        built, test = value, f"type({value}) is {kind.__name__}"
    elif kind is float:
        built, test = f"float({value})", f"type({value}) in (float, int) and isfinite({value})"
    elif origin is Literal and all(type(part) is str for part in parts):
        built, test = value, f"type({value}) is str and {value} in {_named(parts, names)}"
    elif origin in (Union, types.UnionType) and parts[1:] == (type(None),):
        return f"(None if ({value} := {data}) is None else {inner(parts[0], value)})"
    elif origin is tuple and parts and Ellipsis not in parts:
        items = "".join(f"{inner(part, f'{value}[{at}]')}, " for at, part in enumerate(parts))
        built, test = f"({items})", f"type({value}) is list and len({value}) == {len(parts)}"
    elif origin in (tuple, list, Sequence) and parts:
        each = _function(parts[0], naming, names, within)
        built = f"{'list' if origin is list else 'tuple'}(map({each}, {value}))"
        test = f"type({value}) is list"
    elif origin in (dict, Mapping) and parts:
        keys, each = (_function(part, naming, names, within) for part in parts)
        built = f"dict(zip(map({keys}, {value}), map({each}, {value}.values())))"
        test = f"type({value}) is dict"
    elif isinstance(kind, type) and attrs.has(kind) and kind not in within:
        arguments = _arguments(kind, value, naming, names, (*within, kind))
        built, test = f"{_named(kind, names)}({arguments})", f"type({value}) is dict"
    else:
        return "unusual()"
    return f"({built} if {test.replace(value, f'({value} := {data})', 1)} else unusual())"


def _function(kind: Any, naming: Naming, names: dict[str, Any], within: tuple[type, ...]) -> str:
    source = _reading(kind, "item", naming, names, within)
    return _named(eval(f"lambda item: {source}", names), names)


def _arguments(
    cls: type, data: str, naming: Naming, names: dict[str, Any], within: tuple[type, ...]
) -> str:
    arguments = []
    for field in attrs.fields(attrs.resolve_types(cls)):
        lenient = field.metadata.get("lenient")
        if (field.converter and not lenient) or not field.init:
            return "unusual()"
        key = repr(naming(field.name))
        source = _reading(Any if lenient else field.type, f"{data}[{key}]", naming, names, within)
        if field.default is not attrs.NOTHING:
            # attrs calls a field's factory when it is given NOTHING.
            default = attrs.NOTHING if hasattr(field.default, "factory") else field.default
            source = f"({source} if {key} in {data} else {_named(default, names)})"
        arguments.append(f"{field.alias}={source}" if field.kw_only else source)
    return ", ".join(arguments)
