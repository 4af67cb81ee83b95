"""Reading book fixtures, and finding what is wrong in those that load."""

import re
from collections.abc import Iterator
from typing import TypeVar

from attrs import evolve

from narrbench_core import (
    Case,
    InputError,
    Json,
    JsonObject,
    Problem,
    Record,
    choices,
    from_json,
    language_code,
    list_faults,
    to_json,
    unknown_keys,
)
from narrbench_plugin_book.editions import make_editions
from narrbench_plugin_book.forks import ForkedBook, fork_faults, fork_problems, is_forked
from narrbench_plugin_book.gold import Fixture
from narrbench_plugin_book.quotes import locate
from narrbench_plugin_book.types import Book

F = TypeVar("F", bound=Fixture)

_TELLTALE = {"chapters", "knowledgeBase", "expectedIssues", "contentType"}
#: These say nothing about the right answer, so editing them leaves a baseline comparable.
_NOT_GOLD = {"id", "locale", "name", "description", "contentType", "tags"}
_IDS = {"id", "chapterId", "closesIn"}
_INPUT = ("chapters", "knowledgeBase", "worldConstraints")
#: The key under which an ordinary fixture carries a forked book, as those from `inject` do.
_NESTED = "forkedBook"


def read_book_case(record: Record) -> Case[Fixture] | None:
    """A forked book gives an edition, with its twin as a sibling."""
    data = record.data
    if _TELLTALE.isdisjoint(data):
        return None
    if (forked := read_forked_book(data)) is None:
        return _case(data)
    book, source = forked
    cases = [_case(edition) for edition in make_editions(book, source)]
    doubts = [m for m in _unknown(ForkedBook, source) if m.message.startswith("$.forks")]
    problems = (*doubts, *fork_problems(book))
    if source is not data:
        cases.insert(0, _case({key: value for key, value in data.items() if key != _NESTED}))
    return evolve(cases[0], siblings=tuple(cases[1:]), problems=problems)


def read_forked_book(data: JsonObject) -> tuple[ForkedBook, JsonObject] | None:
    """The forked book that a record is, or carries under `forkedBook`, with its own record."""
    if isinstance(nested := data.get(_NESTED), dict) and is_forked(nested):
        try:
            return read_forked_book(nested)
        except InputError as error:
            raise InputError(f"in $.{_NESTED}: {error}") from None
    if not is_forked(data):
        return None
    book = _read(ForkedBook, data)
    if faults := list(fork_faults(book)):
        raise InputError(f"{list_faults(faults)}.")
    return book, data


def _read(kind: type[F], data: JsonObject) -> F:
    fixture = from_json(kind, _tidy(data))
    if all(chapter.order_index is not None for chapter in fixture.chapters):
        chapters = sorted(fixture.chapters, key=lambda chapter: chapter.order_index or 0)
    else:
        chapters = [evolve(chapter, order_index=i) for i, chapter in enumerate(fixture.chapters)]
    _check(fixture)
    return evolve(fixture, chapters=tuple(chapters))


def _case(data: JsonObject) -> Case[Fixture]:
    fixture = _read(Fixture, data)
    shown = to_json(Book(fixture.chapters, fixture.knowledge_base, fixture.world_constraints))
    if answers := fixture.expected_answers:
        shown["questions"] = [
            {"id": each.id, "question": each.question, "options": list(each.options)}
            for each in answers
        ]
    gold = {k: v for k, v in data.items() if k not in _NOT_GOLD and k not in _INPUT}
    language, tags = language_code(fixture.locale), fixture.tags
    return Case(fixture.id, language, shown, fixture, data, gold, tags, unit=fixture.pair_id)


def _tidy(data: Json) -> Json:
    """As databases export it: null stands for a missing key, and an id may be a number."""
    if isinstance(data, list):
        return [_tidy(item) for item in data]
    if not isinstance(data, dict):
        return data
    return {key: _tidy_value(key, value) for key, value in data.items() if value is not None}


def _tidy_value(key: str, value: Json) -> Json:
    if key in _IDS and type(value) is int:
        return str(value)
    return value if key == "metadata" else _tidy(value)


def _check(fixture: Fixture) -> None:
    """Faults that would make a score meaningless."""
    if not fixture.id.strip() or not fixture.chapters:
        raise InputError(f"$.{'chapters' if fixture.id.strip() else 'id'}: empty. Fill it in.")
    for index, chapter in enumerate(fixture.chapters):
        if fixture.order[chapter.id] != index:
            raise InputError(f"$.chapters[{index}].id: {chapter.id!r} is used twice. Change one.")
    for index, entry in enumerate(fixture.knowledge_base):
        aliases = entry.metadata.get("aliases") or []
        if not isinstance(aliases, list | str) or not all(isinstance(a, str) for a in aliases):
            raise InputError(f"$.knowledgeBase[{index}].metadata.aliases: expected a list of text.")
        if entry.dies_in is not None and entry.dies_in not in fixture.order:
            raise InputError(
                f"$.knowledgeBase[{index}].metadata.diesIn: there is no chapter "
                f"{entry.dies_in!r}. {choices(entry.dies_in, fixture.order)}"
            )
    asked = [answer.id for answer in fixture.expected_answers]
    for index, answer in enumerate(fixture.expected_answers):
        if len(answer.options) != 2 or answer.choice not in (0, 1) or answer.id in asked[:index]:
            raise InputError(
                f"$.expectedAnswers[{index}]: give it an id of its own, two options, and a choice "
                "of 0 or 1."
            )
    for index, issue in enumerate(fixture.expected_issues or ()):
        where = f"$.expectedIssues[{index}]"
        if not (issue.substring or issue.description_pattern or issue.detector_id):
            raise InputError(f"{where}: give a substring, a detectorId or a descriptionPattern.")
        try:
            re.compile(issue.description_pattern or "")
        except re.error as error:
            raise InputError(
                f"{where}.descriptionPattern: not a regular expression ({error}). Escape it."
            ) from None


def _unknown(kind: type[Fixture], data: JsonObject) -> Iterator[Problem]:
    for message in unknown_keys(kind, data):
        yield Problem(message.partition(" Choose from:")[0] + " It is kept.", warning=True)


def book_problems(case: Case[Fixture]) -> Iterator[Problem]:
    yield from _unknown(Fixture, case.record)
    for key, value in case.gold.items():
        yield from _misplaced(case.data, _tidy(value), f"$.{key}")


def _misplaced(book: Book, gold: Json, path: str) -> Iterator[Problem]:
    if isinstance(gold, list):
        for index, item in enumerate(gold):
            yield from _misplaced(book, item, f"{path}[{index}]")
    elif isinstance(gold, dict):
        chapter_id, quote = gold.get("chapterId"), gold.get("substring") or gold.get("evidence")
        if isinstance(chapter_id, str):
            chapter = book.chapter(chapter_id)
            if chapter is None:
                advice = choices(chapter_id, book.order)
                yield Problem(f"{path}.chapterId: there is no chapter {chapter_id!r}. {advice}")
            elif isinstance(quote, str) and quote not in chapter.content:
                near = locate(chapter.content, quote) is not None
                but = ", except with other spacing or quotation marks" if near else ""
                yield Problem(
                    f"{path}: the quote {quote!r} is not in chapter {chapter_id}{but}. "
                    "Copy it from the text.",
                    warning=near,
                )
            elif isinstance(quote, str) and isinstance(last := gold.get("through"), str):
                begins, _ = locate(chapter.content, quote, gold.get("start")) or (0, 0)
                if locate(chapter.content[begins:], last) is None:
                    yield Problem(
                        f"{path}.through: {last!r} does not follow {quote!r} in chapter "
                        f"{chapter_id}. Copy the passage's last words from the text."
                    )
        elif isinstance(quote, str) and not any(locate(c.content, quote) for c in book.chapters):
            yield Problem(f"{path}: the quote {quote!r} is in no chapter. Copy it from the text.")
        for key, value in gold.items():
            yield from _misplaced(book, value, f"{path}.{key}")
