"""Editions of forked books, from Python."""

from collections.abc import Sequence
from pathlib import Path

from narrbench_core import (
    InputError,
    JsonObject,
    Record,
    Session,
    find_records,
    language_code,
    list_faults,
    open_session,
)
from narrbench_plugin_book import ForkedBook, fork_problems, make_editions, read_forked_book
from narrbench_plugin_editions.braiding import braided

_Source = tuple[ForkedBook, JsonObject]


def editions(
    *books: str | Path | JsonObject, seed: int = 0, braid: bool = False
) -> list[JsonObject]:
    """An edition and its twin for each book, or with `braid` for each language. Raises InputError.

    A book is a file, a folder of them, "builtin", or a forked book's data.
    """
    sources = _read_all(open_session(config={}), books)
    if braid:
        sources = _braids([book for book, _ in sources])
    return [edition for book, data in sources for edition in make_editions(book, data, seed)]


def _read_all(session: Session, references: Sequence[str | Path | JsonObject]) -> list[_Source]:
    sources: dict[str, _Source] = {}
    for reference in references:
        records = list(find_records(session, reference, Path()))
        forked = [(record, source) for record in records if (source := _read(record))]
        if not forked:
            where = records[0].place if isinstance(reference, dict) else reference
            raise InputError(
                f"{where}: holds no forked book. One has `chapters` with markers, and `forks`: "
                "see docs/fixtures.md."
            )
        for record, (book, data) in forked:
            if sources.setdefault(book.id, (book, data))[1] != data:
                raise InputError(f"{record.place}: another book has the id {book.id!r}. Change it.")
    return list(sources.values())


def _read(record: Record) -> _Source | None:
    try:
        source = read_forked_book(record.data)
        if source and (faults := [p.message for p in fork_problems(source[0]) if not p.warning]):
            raise InputError(list_faults(faults))
    except InputError as error:
        raise InputError(f"{record.place}: {error}") from None
    return source


def _braids(books: Sequence[ForkedBook]) -> list[_Source]:
    """One for each language, since a request has one."""
    strands: dict[str, list[ForkedBook]] = {}
    for book in books:
        strands.setdefault(language_code(book.locale), []).append(book)
    for language, own in strands.items():
        if len(own) < 2:
            raise InputError(
                f"{own[0].id} is the only book in the language {language!r}, and a braid takes two "
                "or more in one language. Add a book, or leave out --braid."
            )
    return list(filter(None, (read_forked_book(braided(own)) for own in strands.values())))
