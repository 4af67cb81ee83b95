"""The files of a batch folder: `requests.jsonl`, and the answers beside it."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from pathlib import Path

from attrs import frozen

from narrbench_core import (
    InputError,
    Json,
    JsonObject,
    dump_json,
    read_json_lines,
    write_atomically,
)

REQUESTS = "requests.jsonl"
_FORM = '{"custom_id": "…", "response": {"body": {"choices": [{"message": {"content": "…"}}]}}}'


@frozen
class Answer:
    """One line of an output file."""

    #: The file and line, for messages.
    place: str
    status: int
    #: A chat completion, or an error.
    body: Json


def read_answers(folder: Path) -> Mapping[str, list[Answer]]:
    """By `custom_id`, in the order of the files' names."""
    answers = defaultdict(list)
    for path in sorted(folder.glob("*")):
        # Names that begin with a dot are an editor's or a file manager's.
        if path.suffix.lower() == ".jsonl" and path.name != REQUESTS and path.name[0] != ".":
            for place, line in _lines(path):
                if "response" in line or "error" in line:
                    answers[line["custom_id"]].append(_answer(place, line))
                elif "url" not in line:  # Otherwise it is a copy of a request.
                    raise InputError(f"{place}: it has no `response`. Write {_FORM}.")
    return dict(answers)


def read_requests(folder: Path) -> dict[str, JsonObject]:
    path = folder / REQUESTS
    lines = dict(_lines(path)) if path.exists() else {}
    for place, line in lines.items():
        if "response" in line:
            raise InputError(
                f"{place}: this is an answer, in the file that is written anew by each run. "
                "Rename the file, to answers.jsonl for example."
            )
    return {line["custom_id"]: line for line in lines.values()}


def write_requests(folder: Path, requests: Mapping[str, JsonObject]) -> None:
    """In the order of their ids, which says nothing of the cases."""
    lines = (dump_json(requests[key]) + b"\n" for key in sorted(requests))
    write_atomically(folder / REQUESTS, lines)


def _lines(path: Path) -> Iterator[tuple[str, JsonObject]]:
    for number, line in read_json_lines(path):
        place = f"{path}, line {number}"
        if not (isinstance(line, dict) and isinstance(line.get("custom_id"), str)):
            raise InputError(
                f"{place}: it has no `custom_id`. Copy that from the request, or move the file "
                "out of the batch folder."
            )
        yield place, line


def _answer(place: str, line: JsonObject) -> Answer:
    response = line.get("response")
    if not response:
        return Answer(place, 400, {"error": line.get("error") or "no response"})
    if not isinstance(response, dict) or "body" not in response:
        raise InputError(f"{place}: it has no `response.body`. Write {_FORM}.")
    status = response.get("status_code")
    return Answer(place, status if isinstance(status, int) else 200, response["body"])
