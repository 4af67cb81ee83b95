"""A user's prompt or request body, with `{places}` for the keys of a request."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from attrs import frozen

from narrbench_core.errors import InputError, choices
from narrbench_core.formats.convert import to_json
from narrbench_core.formats.json_text import Json, dump_json
from narrbench_core.records.task import Case, Request

#: Places that every request can fill. A key of the input with the same name comes first.
REQUEST_PLACES = ("instructions", "input", "outputSchema", "language", "task")

# Only a bare name in braces is a place, so that an example in JSON needs no escaping.
_PLACE = re.compile(
    r"(?P<escape>\\)?(?P<text>\{(?P<double>\{ *)?(?P<name>[^\W\d][\w.-]*(?: [\w.-]+)*)"
    r"(?:\|(?P<default>[^{}\n]*?))?(?(double) *\})\})"
)


@frozen
class Template:
    text: str
    #: How messages name it.
    source: str

    def check(self, cases: Sequence[Case[Any]]) -> None:
        """Raise InputError for a place that has no default and is a key of none of these cases."""
        if not cases or not _PLACE.search(self.text):
            return
        known = {key for case in cases for key in case.input}
        known |= {*_left_out(cases[0]), *REQUEST_PLACES}
        for place in _PLACE.finditer(self.text):
            name = place["name"]
            if not place["escape"] and place["default"] is None and name not in known:
                line = self.text.count("\n", 0, place.start()) + 1
                raise InputError(
                    f"{self.source}, line {line}: no case has a value for {{{name}}}. "
                    f"{choices(name, known)} Write {{{name}|text}} to give it a default, "
                    f"or \\{{{name}}} for plain braces."
                )

    def fill(self, request: Request) -> str:
        """In one pass, so that braces in a value stay as they are."""
        values = _values(request)

        def filled(place: re.Match[str]) -> str:
            if place["escape"]:
                return place["text"]
            value = values.get(place["name"])
            if value is None or value == "":
                return place["default"] or ""
            return value if isinstance(value, str) else dump_json(value).decode()

        return _PLACE.sub(filled, self.text)

    def value(self, request: Request) -> Json:
        """As `fill`, but a text that is exactly one place gives that value, in its JSON type."""
        place = _PLACE.fullmatch(self.text)
        if place is None or place["escape"]:
            return self.fill(request)
        value = _values(request).get(place["name"])
        return place["default"] if value in (None, "") and place["default"] is not None else value


def _values(request: Request) -> Mapping[str, Json]:
    wire = request.to_json()
    return {name: wire[name] for name in REQUEST_PLACES} | request.input


def _left_out(case: Case[Any]) -> set[str]:
    """The optional keys of a task's input that this case lacks, such as a story's `petName`."""
    data = to_json(case.data)
    return {k for k, v in data.items() if v is None} if isinstance(data, dict) else set()
