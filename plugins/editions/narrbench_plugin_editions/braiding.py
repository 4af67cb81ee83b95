"""Interleaving the chapters of several forked books into one long one."""

from collections.abc import Sequence

from attrs import evolve

from narrbench_core import JsonObject, fingerprint, language_code, to_json
from narrbench_plugin_book import MARKER, Chapter, ForkedBook, rename_chapters


def braided(books: Sequence[ForkedBook]) -> JsonObject:
    """The record of one forked book. Each strand keeps its order, and runs the whole length."""
    books = sorted(books, key=lambda book: book.id)
    turns = sorted(
        ((index + 0.5) / len(book.chapters), strand, index)
        for strand, book in enumerate(books)
        for index in range(len(book.chapters))
    )
    chapters = []
    ids: list[dict[str, str]] = [{} for _ in books]
    for position, (_, strand, index) in enumerate(turns):
        chapter = _in_braid(books[strand], index, position)
        ids[strand][books[strand].chapters[index].id] = chapter.id
        chapters.append(chapter)
    names = [book.id for book in books]
    return {
        "id": f"braid-{language_code(books[0].locale)}-{fingerprint(names)[:6]}",
        "name": " / ".join(book.name or book.id for book in books),
        "description": f"A braid of {', '.join(names)}.",
        "locale": books[0].locale,
        "tags": ["braid"],
        "chapters": to_json(chapters),
        "knowledgeBase": [
            entry
            for book, own in zip(books, ids, strict=True)
            for entry in rename_chapters(to_json(book.knowledge_base), own)
        ],
        "worldConstraints": [rule for book in books for rule in to_json(book.world_constraints)],
        "forks": [
            to_json(evolve(fork, id=_prefix(book) + fork.id))
            for book in books
            for fork in book.forks
        ],
    }


def _in_braid(book: ForkedBook, index: int, position: int) -> Chapter:
    """The title names its book, since two books may each have a Martin."""
    chapter, prefix = book.chapters[index], _prefix(book)
    content = MARKER.sub(lambda marker: f"{{{{{prefix}{marker[1]}}}}}", chapter.content)
    title = ": ".join(filter(None, (book.name or book.id, chapter.title)))
    return Chapter(f"ch{position + 1}", content, title, position)


def _prefix(book: ForkedBook) -> str:
    return "-".join(book.id.replace("{", " ").replace("}", " ").split()) + "/"
