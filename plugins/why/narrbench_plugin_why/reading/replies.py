"""What a model is asked to reply, and reading that from its text."""

from collections.abc import Iterator
from typing import Literal, TypeVar

from attrs import field, frozen, validators

from narrbench_core import CaseError, Completion, Json, ShapeError, from_json, json_objects
from narrbench_plugin_why.report import TOP_TENSION, Head

T = TypeVar("T")
PointKind = Literal["inciting", "first-turn", "midpoint", "second-turn", "climax"]


@frozen
class Cited:
    chapter_id: str
    quote: str


@frozen
class Note:
    text: str
    citations: tuple[Cited, ...]


@frozen
class WrittenClaim(Note):
    head: Head


@frozen
class Rating(Cited):
    value: float = field(validator=[validators.ge(0), validators.le(TOP_TENSION)])


@frozen
class TurningPoint(Cited):
    kind: PointKind
    label: str


@frozen
class Beat(Cited):
    fortune: float = field(validator=[validators.ge(-1), validators.le(1)])
    label: str


@frozen
class Arc:
    entity: str
    arc_type: Literal["rise", "fall", "rise-fall", "fall-rise", "flat", "circular"]
    beats: tuple[Beat, ...]


@frozen
class Thread:
    kind: Literal["main", "character", "relationship", "temporal"]
    label: str
    opens: Cited
    closes: Cited | None = None


@frozen
class NotesReply:
    notes: tuple[Note, ...]
    tension: tuple[Rating, ...]


@frozen
class ReportReply:
    claims: tuple[WrittenClaim, ...]
    turning_points: tuple[TurningPoint, ...]
    arcs: tuple[Arc, ...]
    threads: tuple[Thread, ...]
    tension: tuple[Rating, ...]


class Reply:
    """A reply's lists, read item by item, so that a malformed item costs only itself."""

    def __init__(self, completion: Completion, required: str) -> None:
        """Raises CaseError unless the reply is whole and has the list called `required`."""
        if completion.finish != "stop":
            advice = " Raise `max_tokens` under [judge]." if completion.finish == "length" else ""
            raise CaseError(f"its reply ended early ({completion.finish}).{advice}")
        found = [o for o in json_objects(completion.text) if isinstance(o.get(required), list)]
        if not found:
            raise CaseError(f"its reply is not the JSON asked for (it has no list `{required}`).")
        self._lists = found[-1]
        #: The items that were malformed, and those that their reader has rejected.
        self.dropped = 0

    def items(self, key: str, kind: type[T]) -> Iterator[T]:
        given: Json = self._lists.get(key)
        for item in given if isinstance(given, list) else ():
            try:
                yield from_json(kind, item)
            except ShapeError:
                self.dropped += 1
