"""The controls that an evaluator offers to `narrbench audit`, to show that its score is earned."""

from collections.abc import Callable
from random import Random
from typing import Any

from attrs import frozen

from narrbench_core.formats.json_text import Json, JsonObject
from narrbench_core.records.task import Case


@frozen
class Oracle:
    """Answers with the gold. It must get 100 on the headline metric."""

    answer: Callable[[Case[Any]], Json]
    name: str = "oracle"


@frozen
class NonReader:
    """Answers without reading: silence, spam, chance, position. It may get 25 at most."""

    name: str
    answer: Callable[[Case[Any], Random], Json]


@frozen
class SpoiledInput:
    """Spoils a copy of a request's input. A real system must lose half of its lead by it."""

    name: str
    spoil: Callable[[JsonObject, Random], JsonObject]


@frozen
class SpoiledOutput:
    """Spoils a copy of a good output in the way that a check exists to catch. 25 may pass."""

    name: str
    spoil: Callable[[Case[Any], Json, Random], Json]
    #: Makes the case ask for what the output then breaks, where few cases ask for it themselves.
    #: It gets the good output, and `spoil` and the evaluator get the case that it returns.
    demand: Callable[[Case[Any], Json], Case[Any]] | None = None


@frozen
class Waiver:
    """A usual control that does not apply to this evaluator. The audit prints the reason."""

    name: str
    reason: str


Control = Oracle | NonReader | SpoiledInput | SpoiledOutput | Waiver
