"""From a model's reply to an output."""

import json
import re
from collections.abc import Callable
from contextlib import suppress

from narrbench_core import CaseError, Completion, InvalidOutput, Json, json_objects, one_line

#: Takes a reply, and the `max_tokens` that it was asked with.
Reader = Callable[[Completion, int], Json]
_LIST = re.compile(r"\s*(?:```\w*\s*)?(\[.*\])\s*(?:```\s*)?", re.DOTALL)


class ReplyCutOff(CaseError):
    """The reply reached `max_tokens`."""


def read_prose(reply: Completion, max_tokens: int) -> str:
    """The whole text. An unfinished reply is an error."""
    if reply.finish == "length":
        raise ReplyCutOff(
            f"the reply was cut off (max_tokens is {max_tokens:,}). Raise the generator's "
            "`max_tokens`, or for a book lower its `max_chars`"
        )
    if reply.finish == "refusal":
        raise CaseError(f"the model refused: {one_line(reply.text) or 'it gave no reason'}")
    if not reply.text.strip():
        raise CaseError("the model's reply is empty")
    return reply.text


def read_output(reply: Completion, max_tokens: int) -> Json:
    """A finished reply without one JSON object is invalid."""
    found = json_objects(read_prose(reply, max_tokens))
    if not found:
        raise InvalidOutput(["the reply holds no JSON object"], reply.text)
    if any(other != found[0] for other in found):
        raise InvalidOutput([f"the reply holds {len(found)} JSON objects, not one"], reply.text)
    return found[0]


def read_any_json(reply: Completion, max_tokens: int) -> Json:
    """An app's own JSON, which may also be a list."""
    if listed := _LIST.fullmatch(read_prose(reply, max_tokens)):
        with suppress(ValueError, RecursionError):
            return json.loads(listed[1])
    return read_output(reply, max_tokens)
