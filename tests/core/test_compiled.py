from collections.abc import Mapping, Sequence
from typing import Any, Literal

from attrs import field, frozen
from hypothesis import example, given, strategies as st

from narrbench_core import SPARSE, JsonError, ShapeError, dump_json, from_json, parse_json, to_json
from narrbench_core.formats.compiled import reader, writer
from narrbench_core.formats.convert import _structure, camel


@frozen
class Inner:
    some_text: str


@frozen
class Outer:
    whole: int = 0
    number: float | None = field(default=None, metadata=SPARSE)
    flag: bool = False
    kind: Literal["a", "b"] = "a"
    pair: tuple[float, str] = (0.0, "")
    inners: Sequence[Inner] = field(default=(), metadata=SPARSE)
    table: Mapping[str, int] = field(factory=dict, metadata=SPARSE)
    free: Any = None


RIGHT = {"whole": 1, "number": 2, "flag": True, "kind": "b", "pair": [1, "a"], "free": [None]}
RIGHT |= {"inners": [{"someText": "a"}], "table": {"a": 1}}
LEAVES = st.sampled_from([None, True, 1, 2.0, 2.5, float("nan"), "a", "ab", ""])
VALUES = LEAVES | st.lists(LEAVES, max_size=3) | st.dictionaries(st.just("someText"), LEAVES)


def attempt(read):
    try:
        return repr(read())
    except ShapeError as error:
        return error.faults


@given(st.one_of(VALUES, st.lists(VALUES, max_size=2)))
@example(True)
@example(2.0)
def test_a_compiled_reader_accepts_and_refuses_what_cattrs_does(value):
    for data in (RIGHT | {key: value} for key in RIGHT):
        assert attempt(lambda d=data: from_json(Outer, d)) == attempt(
            lambda d=data: _structure(Outer, d, camel, "$")
        )


def test_a_compiled_writer_gives_the_same_json_as_cattrs():
    for record in (reader(Outer, camel)(RIGHT), reader(Outer, camel)({})):
        assert parse_json(dump_json(writer(Outer, camel)(record))) == to_json(record)


def test_the_depth_limit_counts_lists_and_objects_but_not_what_they_hold():
    def parses(text):
        try:
            return parse_json(text, 2) is not None
        except JsonError:
            return False

    texts = ['[{"a": "b"}]', "[[], 1]", '[{"a": []}]', '{"a": {"b": {}}}']
    assert [parses(text) for text in texts] == [True, True, False, False]
