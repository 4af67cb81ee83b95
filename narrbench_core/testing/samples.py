"""The cases that a suite tries, and the texts that spans point into."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from narrbench_core.config import BUILTIN
from narrbench_core.formats.json_text import Json
from narrbench_core.loading.fixtures import FixtureRef, load_cases
from narrbench_core.loading.session import Session
from narrbench_core.records.task import Case, Task

#: Enough for two languages and two sizes, and quick enough for a unit test.
CASES = 4


def cases_of(
    session: Session, task: Task[Any, Any], fixtures: Sequence[FixtureRef] | None
) -> list[Case[Any]]:
    references = [fixtures] if isinstance(fixtures, str | Path) else fixtures or [BUILTIN]
    return [loaded.case for loaded in load_cases(session, references, [task], Path())]


def spread(cases: Sequence[Case[Any]]) -> list[Case[Any]]:
    """The shortest of each language in turn, so that the first few cases cover them all."""
    by_language: dict[str, list[Case[Any]]] = {}
    for case in sorted(cases, key=lambda case: len(str(case.input))):
        by_language.setdefault(case.language, []).append(case)
    ranked = [pair for group in by_language.values() for pair in enumerate(group)]
    return [case for _, case in sorted(ranked, key=lambda pair: pair[0])]


def walk(data: Json, path: str = "") -> Iterator[tuple[str, Json]]:
    """Every value in the data, after its path, such as "scenes[2].text"."""
    yield path, data
    if isinstance(data, dict):
        for key, value in data.items():
            yield from walk(value, f"{path}.{key}" if path else key)
    elif isinstance(data, list):
        for index, value in enumerate(data):
            yield from walk(value, f"{path}[{index}]")


def is_quoted_at(quote: str, start: Json, end: Json, part: Json, *sources: Json) -> bool:
    """Whether the span holds the quote, in the part with this path or id, or else in any text."""
    values = [pair for source in sources for pair in walk(source)]
    named = [
        value
        for path, value in values
        if part and (path == part or (isinstance(value, dict) and value.get("id") == part))
    ]
    texts = (text for _, text in walk(named or list(sources)) if isinstance(text, str))
    return (
        isinstance(start, int)
        and isinstance(end, int)
        and any(0 <= start <= end <= len(t) and quote in ("", t[start:end]) for t in texts)
    )
