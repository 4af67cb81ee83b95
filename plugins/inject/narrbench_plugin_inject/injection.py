"""From a book to a fixture with planted errors and traps."""

from collections.abc import Sequence
from itertools import count as numbers
from pathlib import Path
from random import Random

from narrbench_core import (
    Case,
    Context,
    InputError,
    JsonObject,
    Skip,
    fingerprint,
    open_session,
    to_json,
)
from narrbench_plugin_book import Fixture
from narrbench_plugin_inject.fitting import fitted
from narrbench_plugin_inject.people import Namer, own_cast
from narrbench_plugin_inject.planting import Plant, plant
from narrbench_plugin_inject.slots import slots_in
from narrbench_plugin_inject.templates import read_templates
from narrbench_plugin_inject.twins import forked_copy
from narrbench_plugin_inject.writer import Writer
from narrbench_plugin_manuscript import load_book

#: Ten of each kind.
DEFAULT_COUNT = 40
#: Left to itself, it adds at most one sentence for every two places, so a tale stays readable.
_SLOTS_PER_DEFAULT_ERROR = 4
#: Each invented person then stands in a few errors and a few traps.
_ERRORS_PER_PERSON = 3


def inject(
    book: str | Path,
    bible: str | Path | None = None,
    *,
    count: int | None = None,
    seed: int = 0,
    locale: str | None = None,
    context: Context | None = None,
) -> JsonObject:
    """A fixture of the book with `count` errors and as many traps. Raises InputError.

    Without `count`, it has 40 errors, or fewer in a short book. Under `forkedBook` it carries a
    second copy, which gives the twins for `continuity`. If none can be made, `context` is warned.
    """
    if count is not None and count < 1:
        raise InputError(f"the count is {count}. Give 1 or more.")
    context = context or open_session().context()
    case = load_book(book, context, bible, locale)
    try:
        return _injected(case, count, seed, context)
    except (InputError, Skip) as error:
        raise InputError(f"{book}: {error}") from None


def _injected(case: Case[Fixture], count: int | None, seed: int, context: Context) -> JsonObject:
    book = case.data
    templates = read_templates(context, case.language)
    chapters = [context.segment(chapter.content, case.language) for chapter in book.chapters]
    templates = fitted(templates, chapters)
    slots = [slot for n, chapter in enumerate(chapters) for slot in slots_in(n, chapter, templates)]
    room = len(slots) // 2
    if count is None:
        count = min(DEFAULT_COUNT, max(len(slots) // _SLOTS_PER_DEFAULT_ERROR, min(room, 4), 1))
    if count > room:
        advice = (
            f"Give --count {room} or less, or a longer book." if room else "Give a longer book."
        )
        raise InputError(
            f"the book is too short for a count of {count}. Each error and each trap needs a "
            f"place of its own after a sentence of narration, and it has {len(slots)}. {advice}"
        )
    texts = [chapter.content for chapter in book.chapters]
    # With the text in the seed, two books do not get the same sentences in the same order.
    random = Random(f"{seed} {fingerprint(texts)}")
    notes = [each.content for each in book.knowledge_base]
    language = context.language(case.language)
    known = language.fold("\n".join([*texts, *book.names, *notes]))
    namer = Namer(templates, language, known, random)
    own = own_cast(book, case.language, templates, context)
    writer = Writer(book, namer, own, namer.invent(count // _ERRORS_PER_PERSON))
    fixture = _fixture(case, plant(count, slots, chapters, writer), seed)
    try:
        forked = forked_copy(book, chapters, slots, own, templates.forks, random)
    except InputError as why:
        context.warn(f"no twins were made for continuity: {why}.")
        return fixture
    shared = {key: fixture[key] for key in ("name", "locale", "tags", "worldConstraints")}
    bible = {"knowledgeBase": to_json(book.knowledge_base)}
    return fixture | {"forkedBook": {"id": f"{book.id}-twins-{seed}"} | shared | bible | forked}


def _fixture(case: Case[Fixture], plants: Sequence[Plant], seed: int) -> JsonObject:
    """The source's own labels are left out: they do not describe the changed text."""
    book = case.data
    chapters = to_json(book.chapters)
    issues: list[JsonObject] = []
    traps: list[JsonObject] = []
    for each in plants:
        chapter, slot, sentence = chapters[each.slot.chapter], each.slot, each.sentence
        text = chapter["content"]
        at = slot.at + len(text) - len(book.chapters[slot.chapter].content)
        chapter["content"] = text[:at] + slot.gap + sentence.text + text[at:]
        label = {"chapterId": chapter["id"], "detectorId": each.detector}
        label |= {"substring": sentence.text, "start": at + len(slot.gap), "note": sentence.note}
        if each.wrong:
            issues.append(label)
        else:
            traps.append(label | {"device": sentence.device})
    return {
        "id": f"{book.id}-injected-{seed}",
        "name": book.name,
        "description": f"Errors and traps planted by narrbench inject, with seed {seed}.",
        "locale": book.locale,
        "contentType": book.content_type,
        "tags": ["injected"],
        "background": True,
        "chapters": chapters,
        "knowledgeBase": to_json(book.knowledge_base) + _new_entries(book, plants),
        "worldConstraints": to_json(book.world_constraints),
        "expectedIssues": issues,
        "traps": traps,
    }


def _new_entries(book: Fixture, plants: Sequence[Plant]) -> list[JsonObject]:
    """The bible entries that the plants need, sorted by title so that order gives nothing away."""
    needed = {e["title"]: e for each in plants for e in each.sentence.entries if e}
    taken = {each.id for each in book.knowledge_base}
    ids = (name for n in numbers(1) if (name := f"bible-{n}") not in taken)
    return [{"id": next(ids)} | needed[title] for title in sorted(needed.keys() - set(book.names))]
