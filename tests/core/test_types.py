"""The types that a plugin's options and outputs may have."""

import enum
from collections.abc import Mapping, Sequence
from typing import Annotated, Any, Literal, Optional

import attrs
import pytest
from attrs import frozen
from jsonschema import Draft202012Validator

from narrbench_core import InputError, Session, ShapeError, from_json, json_schema, to_json


class Mood(enum.Enum):
    GLAD = "glad"
    SAD = "sad"


@frozen
class Tree:
    name: str
    branches: "tuple[Tree, ...]" = ()
    graft: Optional["Tree"] = None


#: Each type, with data that fits it and data that does not.
TYPES = [
    (list, [1, "a", {"b": 2}], "a"),
    (tuple, [1, "a"], {"a": 1}),
    (Sequence, [1], "a"),
    (dict, {"a": [1]}, [1]),
    (Mapping, {"a": 1}, "a"),
    (list | None, [1], 3),
    (dict[str, list], {"a": [1]}, {"a": 1}),
    (list[dict], [{"a": 1}], [1]),
    (dict[str, Any], {"a": None}, 1),
    (frozenset[str], ["a"], "ab"),
    (set, ["a"], "ab"),
    (Mood, "sad", "cross"),
    (Mood | None, "glad", 1),
    (Literal["auto", 1], 1, "1"),
    (Annotated[int, "pages"], 3, "3"),
    (tuple[int, str], [1, "a"], ["a", 1]),
    (tuple[int, int], [1, 2], [1, 2, 3]),
    (tuple[int, Mood], [1, "sad"], [1]),
    (
        Tree,
        {"name": "a", "graft": {"name": "b", "branches": [{"name": "c"}]}},
        {"name": "a", "graft": {"name": 1}},
    ),
    (list[Tree], [{"name": "a", "branches": [{"name": "b"}]}], [{"name": "a", "branches": ["b"]}]),
]


def holding(kind):
    return attrs.make_class("Holder", {"value": attrs.field(type=kind)}, frozen=True)


@pytest.mark.parametrize(("kind", "good", "bad"), TYPES, ids=[str(row[0]) for row in TYPES])
def test_the_schema_and_the_reader_accept_and_refuse_the_same_data(kind, good, bad):
    holder = holding(kind)
    Draft202012Validator.check_schema(schema := json_schema(holder))
    validator = Draft202012Validator(schema)
    assert validator.is_valid({"value": good})
    assert not validator.is_valid({"value": bad})
    record = from_json(holder, {"value": good})
    assert from_json(holder, to_json(record)) == record
    with pytest.raises(ShapeError, match=r"\$\.value.*expected"):
        from_json(holder, {"value": bad})


@pytest.mark.parametrize(("kind", "good", "bad"), TYPES, ids=[str(row[0]) for row in TYPES])
def test_an_option_may_have_any_of_these_types(monkeypatch, kind, good, bad):
    holder, session = holding(kind), Session()
    monkeypatch.setattr(session, "plugin_class", lambda *_: holder)
    assert session.build("generators", "g", {"value": good}) == from_json(holder, {"value": good})
    with pytest.raises(InputError, match=r"\$\.generators\.g\.value.*expected"):
        session.build("generators", "g", {"value": bad})


def test_a_recursive_type_is_written_out_at_the_top_of_its_schema():
    schema = json_schema(Tree)
    assert schema["type"] == "object"
    assert schema["properties"]["branches"]["items"] == {"$ref": "#/$defs/Tree"}
