"""What a system is asked to do: records become cases, and cases become requests."""

from collections.abc import Callable, Iterator, KeysView, Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, ClassVar, Generic, TypeVar

import orjson
from attrs import field, frozen

from narrbench_core.errors import InvalidOutput
from narrbench_core.formats.convert import ShapeError, from_json
from narrbench_core.formats.json_text import Json, JsonObject, dump_json, fingerprint
from narrbench_core.formats.schema import json_schema

if TYPE_CHECKING:
    from narrbench_core.context import Context

D = TypeVar("D")
Out = TypeVar("Out")


@frozen
class Record:
    """One object of a fixture file, before any task has read it."""

    data: JsonObject
    #: The file and the line or index, for messages.
    place: str = "<memory>"
    #: True for a row of a spreadsheet, whose values are all text.
    from_table: bool = False


@frozen
class Problem:
    """Something that `validate` reports about a fixture that loads."""

    message: str
    #: A warning leaves the exit code at 0.
    warning: bool = False


@frozen
class Case(Generic[D]):
    """One thing to ask a system, with what is needed to score its answer."""

    id: str
    language: str
    #: What the system may see.
    input: JsonObject
    #: The fixture in the task's own type, gold included. Only evaluators see it.
    data: D
    #: The record in plain form, from which the task can read this case again. Result files keep it.
    record: JsonObject
    #: Whatever besides the input decides a score. It goes into the fingerprint.
    gold: Json = None
    tags: tuple[str, ...] = ()
    #: Further ways to slice results, such as {"ageBand": "5-7"}.
    facets: Mapping[str, str] = field(factory=dict)
    #: Cases with the same unit are not independent, so intervals and tests count them as one.
    unit: str = ""
    #: Further cases that the same record stands for. Each has a `record` of its own.
    siblings: "tuple[Case[D], ...]" = ()
    #: What is doubtful in the record that it was read from, if `record` no longer shows it.
    problems: tuple[Problem, ...] = ()

    @property
    def fingerprint(self) -> str:
        return fingerprint(self.language, self.input, self.gold)


@frozen
class Request:
    """All that a system under test is told. `request["outputSchema"]` works as on the wire."""

    key: str
    task: str
    language: str
    instructions: str
    input: JsonObject
    output_schema: JsonObject

    def to_json(self) -> JsonObject:
        return {
            "key": self.key,
            "task": self.task,
            "language": self.language,
            "instructions": self.instructions,
            "input": self.input,
            "outputSchema": self.output_schema,
        }

    def __getitem__(self, key: str) -> Any:
        return self.to_json()[key]

    def get(self, key: str, default: Any = None) -> Any:
        return self.to_json().get(key, default)

    def keys(self) -> KeysView[str]:
        return self.to_json().keys()

    def __iter__(self) -> Iterator[str]:
        return iter(self.keys())


def request_key(task: str, case_id: str, repeat: int = 0) -> str:
    """The opaque key of a request. It is stable, so that saved outputs can be found by it."""
    return fingerprint(task, case_id, repeat)


@frozen(slots=False, eq=False)
class Task(Generic[D, Out]):
    """A job for a system. Evaluators that share a task share one generator call per case.

    The fields are enough for most tasks; a subclass can override the methods.
    """

    name: str
    version: str
    instructions: str
    #: An attrs class. An output that does not fit it is `invalid`.
    output_type: type[Out]
    #: Returns None for a record of another kind, and raises InputError for a broken one.
    #: Tasks that share this function share their cases.
    read_case: Callable[[Record], Case[D] | None]

    #: An attrs class for the table `[tasks.NAME]`, which plugins read as `context.task_options`.
    options_type: ClassVar[type | None] = None

    @cached_property
    def output_schema(self) -> JsonObject:
        return json_schema(self.output_type)

    def request(self, case: Case[D], repeat: int = 0) -> Request:
        key = request_key(self.name, case.id, repeat)
        # A copy, so that a generator that edits its request cannot edit the case.
        shown = orjson.loads(dump_json(self.disguise(case)))
        return Request(key, self.name, case.language, self.instructions, shown, self.output_schema)

    def instruct(self, case: Case[D], requirements: Mapping[str, str], context: "Context") -> str:
        """The instructions for one case, given the `requirements` of the configured evaluators."""
        return self.instructions

    def adapt(self, value: Json, language: str, context: "Context") -> Json:
        """Finish an output under `output_map` or `output_format`. Only text is given as a str."""
        if isinstance(value, str):
            raise InvalidOutput([f"the task {self.name} cannot read text: remove output_format"])
        return value

    def suggest_mapping(self, original: Json) -> Mapping[str, str]:
        """An `output_map` or `output_format` that would read this output, if one can be seen."""
        return {}

    def disguise(self, case: Case[D]) -> JsonObject:
        """The input as the system sees it, without ids that hint at the answer."""
        return case.input

    def restore(self, raw: Json, case: Case[D]) -> Json:
        """Put back in an output whatever `disguise` changed. `raw` may have any shape."""
        return raw

    def parse(self, raw: Json, case: Case[D]) -> Out:
        """The output in the task's type, or InvalidOutput."""
        try:
            return from_json(self.output_type, raw)
        except ShapeError as error:
            raise InvalidOutput(error.faults, raw) from None

    def windows(self, input: JsonObject, max_chars: int) -> Sequence[JsonObject] | None:
        """Overlapping inputs of at most this size. None if the task needs the input whole."""
        return None

    def merge(
        self, input: JsonObject, windows: Sequence[JsonObject], outputs: Sequence[Json]
    ) -> Json:
        """One output for `input`, from those for its windows."""
        raise NotImplementedError(f"the task {self.name} gives windows, so it must merge them")

    def problems(self, case: Case[D]) -> Sequence[Problem]:
        """What is wrong or doubtful in a case that loads."""
        return ()
