"""What a type annotation means for JSON. A bare `list` or `dict` holds any values."""

import types
from collections.abc import Mapping, Sequence, Set
from enum import EnumMeta
from typing import Any, Literal, Union, get_args, get_origin


def is_union(kind: Any) -> bool:
    return get_origin(kind) in (Union, types.UnionType)


def allowed_values(kind: Any) -> tuple[Any, ...]:
    """The values of a Literal or an Enum. Other types give none."""
    if isinstance(kind, EnumMeta):
        return tuple(member.value for member in kind)  # type: ignore[var-annotated]
    return get_args(kind) if get_origin(kind) is Literal else ()


def container(kind: Any) -> Any:
    """`list` from `list[int]`, and from `list` itself."""
    return get_origin(kind) or kind


def is_list(kind: Any) -> bool:
    return _is_one_of(kind, Sequence | Set) and not (
        _is_one_of(kind, str | bytes) or hasattr(kind, "_fields")  # A NamedTuple.
    )


def is_table(kind: Any) -> bool:
    return _is_one_of(kind, Mapping) and not hasattr(kind, "__total__")  # A TypedDict.


def fixed_items(kind: Any) -> tuple[Any, ...]:
    """The types in a tuple of fixed length. Other types give none."""
    return get_args(kind) if get_origin(kind) is tuple and ... not in get_args(kind) else ()


def item_type(kind: Any) -> Any:
    """The type of a list's items, or of a table's values."""
    return next((part for part in reversed(get_args(kind)) if part is not ...), Any)


def _is_one_of(kind: Any, classes: Any) -> bool:
    return isinstance(cls := container(kind), type) and issubclass(cls, classes)
