"""Labelled stories as the cases and outputs of an ordinary run, to measure an offline check."""

from collections.abc import Sequence
from typing import Any

from attrs import frozen

from narrbench_core import Context, InputError, Json, JsonObject, Record, Request
from narrbench_plugin_calibrate.labelled import Item
from narrbench_plugin_story import STORY

#: For a row without one. A check that needs the real name then fails the row, and says why.
_NO_NAME = "(no childName column)"


def check_run(items: Sequence[Item], check: str) -> dict[str, Any]:
    """The arguments of `run`. A case's id is its item's index."""
    return {
        "generator": {"labelled": _Labelled([item.story for item in items])},
        "evaluators": [check],
        "fixtures": [_case(index, item) for index, item in enumerate(items)],
    }


def _case(index: int, item: Item) -> JsonObject:
    fields = item.question.fields
    if "childAge" not in fields:
        raise InputError(f"{item.place}: a check needs the child's age. Add it, or give --age.")
    case = {
        "childName": fields.get("childName", _NO_NAME),
        "adventureTemplate": fields.get("adventureTemplate", ""),
        **item.case,
        "caseId": str(index),
        "childAge": fields["childAge"],
        "language": fields["language"],
    }
    try:
        STORY.read_case(Record(case))
    except InputError as error:
        raise InputError(f"{item.place}: {error}") from None
    return case


@frozen
class _Labelled:
    stories: Sequence[Json]

    async def generate(self, request: Request, context: Context) -> Json:
        story = self.stories[int(request.input["caseId"])]
        is_whole = isinstance(story, dict) and "wordCount" in story
        return story if is_whole else STORY.adapt(story, request.language, context)
