"""What a task offers if its windows must know about one another."""

from collections.abc import Sequence
from typing import Protocol

from narrbench_core import Context, Json, JsonObject, Request


class NoteTaking(Protocol):
    """A task's optional `note_taking`. Its input goes whole if it can, and else in two rounds.

    `max_chars` is always the largest input for one call, notes included.
    """

    def windows(self, input: JsonObject, max_chars: int) -> Sequence[JsonObject]:
        """Windows that leave room for notes."""

    def requests(self, request: Request, max_chars: int) -> Sequence[Request]:
        """The first round: requests for notes on each part of the input."""

    def inform(
        self,
        request: Request,
        windows: Sequence[JsonObject],
        answers: Sequence[tuple[Request, Json]],
        max_chars: int,
        context: Context,
    ) -> Sequence[Request]:
        """The second round: each window, once or more, with notes on the rest."""
