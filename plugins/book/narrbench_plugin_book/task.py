"""What every task that reads a book shares."""

import re
from collections.abc import Callable, Mapping, Sequence
from typing import TypeVar

from attrs import field, frozen

from narrbench_core import Case, Json, JsonObject, Problem, Record, Task
from narrbench_plugin_book.cases import book_problems, read_book_case
from narrbench_plugin_book.gold import Fixture

Out = TypeVar("Out")

_PLAIN_ID = re.compile(r"(?:c|ch|chap|chapter)?[-_ ]?\d+", re.IGNORECASE)
#: The keys, in a bible or in an output, whose values are chapter ids.
_CHAPTER_KEYS = {"chapterId", "diesIn", "closesIn"}


@frozen(slots=False, eq=False)
class ReadingTask(Task[Fixture, Out]):
    """Shows a system plain ids in place of a fixture's own, and puts those back in its output."""

    read_case: Callable[[Record], Case[Fixture] | None] = field(default=read_book_case)

    def disguise(self, case: Case[Fixture]) -> JsonObject:
        shown = _plain_ids(case.data)
        chapters = [c | {"id": shown.get(c["id"], c["id"])} for c in case.input["chapters"]]
        bible = rename_chapters(case.input["knowledgeBase"], shown)
        rules = case.input["worldConstraints"]
        return {
            "chapters": chapters,
            "knowledgeBase": [entry | {"id": f"k{n}"} for n, entry in enumerate(bible, 1)],
            "worldConstraints": [rule | {"id": f"w{n}"} for n, rule in enumerate(rules, 1)],
        }

    def restore(self, raw: Json, case: Case[Fixture]) -> Json:
        own = {shown: own for own, shown in _plain_ids(case.data).items()}
        return rename_chapters(raw, own) if own else raw

    def problems(self, case: Case[Fixture]) -> Sequence[Problem]:
        return list(book_problems(case))


def _plain_ids(fixture: Fixture) -> dict[str, str]:
    """New chapter ids by old, unless the old ones are mere numbers. No new one equals an old."""
    if all(_PLAIN_ID.fullmatch(chapter.id) for chapter in fixture.chapters):
        return {}
    prefix = "ch"
    while any(f"{prefix}{n + 1}" in fixture.order for n in range(len(fixture.chapters))):
        prefix += "_"
    return {chapter.id: f"{prefix}{n}" for n, chapter in enumerate(fixture.chapters, 1)}


def rename_chapters(data: Json, names: Mapping[str, str]) -> Json:
    """A bible or an output with new chapter ids, which `names` gives by the old."""
    if isinstance(data, list):
        return [rename_chapters(item, names) for item in data]
    if not isinstance(data, dict):
        return data
    return {
        key: names.get(value, value)
        if key in _CHAPTER_KEYS and isinstance(value, str)
        else rename_chapters(value, names)
        for key, value in data.items()
    }
