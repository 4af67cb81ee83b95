"""Carrying what a book establishes from one window to the others, as quotes."""

import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence

from attrs import evolve, frozen

from narrbench_core import (
    UNSPACED,
    Context,
    InvalidOutput,
    Json,
    JsonObject,
    Request,
    ShapeError,
    dump_json,
    from_json,
    json_schema,
)
from narrbench_plugin_book import chapter_windows, locate

#: So many notes fit a reply of the default length, in Chinese too.
MOST_NOTES = 80
#: The most text, in bytes of UTF-8, that shares those notes: about 7,000 English words.
NOTED_BYTES = 40_000
#: A window is asked again for each page of notes. Without a limit, cost grows as length squared.
MOST_PAGES = 3
#: A last page with less than this share of its room is not worth a call: the least relevant go.
_LEAST_PAGE = 1 / 8
_KEPT_AT_EACH_CUT = 0.98

_TAKE_NOTES = f"""\
`chapters` holds one part of a novel. Other readers will check the other parts for continuity \
errors, and will know nothing of this part but your notes. Note the particulars that another \
passage could contradict:
- people: the spelling of a name, looks, body and injuries (which side), age and dates of birth, \
kin and marriages, origin, job, habits, what they can and cannot do, what they know, who has died \
or left;
- things and animals: name, colour, material, number, who has which, and which was lost, sold, \
broken or given away;
- places: name, direction, distance, floor, layout, and what is or is not there;
- time: dates, weekdays, seasons, hours, durations and the order of events;
- rules, customs, prices and sums.

Errors hide in asides and minor characters more than in the plot, so do not summarise the plot. \
Include what a passage only implies, and links that a deduction would need, such as which of two \
boats is the red one. Cover the part evenly to its end, in at most {MOST_NOTES} notes, and note \
each fact once.

For each note give its `chapterId`; a `quote` copied exactly from that chapter, which is the \
shortest run of words that holds the particular; and `about`, a few words in the book's language \
that say whom or what the quote is about, by name, and what follows from it if that is not plain. \
Do not repeat the quote in `about`.\
"""

_USE_NOTES = """

`chapters` is only a part of the book. `notes` lists, by chapter id and in the book's order, what \
the other parts establish: each note is a subject, then ` | `, then an exact quote. Check this \
part against itself, and then go through the notes one by one and check it against each. Two or \
three facts may have to be put together. Mind which passage comes first: things may change as the \
story goes on, and the notes do not tell all of it. For a contradiction with a note, whether \
earlier or later, the finding's own `quote` is from `chapters`, and `against` has the note's \
chapter id and its quote, without the subject. Report nothing that lies in the notes alone.\
"""

#: Words, and overlapping pairs of characters in scripts that have no spaces.
_TERM = re.compile(rf"(?=([{UNSPACED}]{{2}}))|([^\W{UNSPACED}]+)")


@frozen
class QuotedNote:
    chapter_id: str
    quote: str
    about: str


@frozen
class QuotedNotes:
    notes: tuple[QuotedNote, ...]


@frozen(order=True)
class _Note:
    """A note whose quote was found. They sort in the book's order."""

    chapter: int
    start: int
    end: int
    chapter_id: str
    line: str


class BookNotes:
    """The `note_taking` of the guardian task."""

    def windows(self, input: JsonObject, max_chars: int) -> list[JsonObject]:
        """The text and the notes each get half of the room that the bible leaves."""
        return chapter_windows(input, (max_chars + _size(input | {"chapters": []})) // 2)

    def requests(self, request: Request, max_chars: int) -> list[Request]:
        """The bible is left out, so that editing it leaves these answers in the cache."""
        text = {"chapters": request.input["chapters"]}
        encoded = dump_json(text)
        limit = min(max_chars // 2, NOTED_BYTES * len(encoded.decode()) // len(encoded))
        asking = evolve(request, instructions=_TAKE_NOTES, output_schema=json_schema(QuotedNotes))
        return [evolve(asking, input=part) for part in chapter_windows(text, limit)]

    def inform(
        self,
        request: Request,
        windows: Sequence[JsonObject],
        answers: Sequence[tuple[Request, Json]],
        max_chars: int,
        context: Context,
    ) -> list[Request]:
        notes = _verified(request.input, answers, context)
        terms = {note: _terms(note.line) for note in notes}
        asking = evolve(request, instructions=request.instructions + _USE_NOTES)
        requests = []
        for window in windows:
            room = max_chars - _size(window | {"notes": {}})
            others = _outside(window, notes)
            pages = _pages(others, room)
            worth = len(pages) - (len(pages) > 1 and _size(pages[-1]) < _LEAST_PAGE * room)
            if len(pages) > (allowed := min(worth, MOST_PAGES)):
                others = _most_relevant_first(others, terms, window)
                others = others[: len(others) * (allowed + 1) // len(pages)]
                while len(pages := _pages(sorted(others), room)) > allowed:
                    others = others[: int(len(others) * _KEPT_AT_EACH_CUT)]
            if worth > MOST_PAGES:
                context.warn(
                    "the notes on this book are too many to show with every window, so each got "
                    "those that share most words with it. A longer context would miss less"
                )
            requests += [evolve(asking, input={"notes": page} | window) for page in pages]
        return requests


def _verified(
    book: JsonObject, answers: Sequence[tuple[Request, Json]], context: Context
) -> list[_Note]:
    order = {chapter["id"]: index for index, chapter in enumerate(book["chapters"])}
    notes: dict[tuple[str, int, int], _Note] = {}
    given = lost = 0
    for asked, output in answers:
        try:
            taken = from_json(QuotedNotes, {"notes": []} | output).notes
        except ShapeError as error:
            raise InvalidOutput(error.faults, output) from None
        if not taken:
            context.warn("the model took no notes on a part of the book, so errors may be missed")
        given += len(taken)
        for note in taken:
            if found := next(_places(note, asked.input["chapters"], order), None):
                notes.setdefault((found.chapter_id, found.start, found.end), found)
            else:
                lost += 1
    if lost:
        context.warn(f"dropped {lost:,} of the model's {given:,} notes: no such quote in the text")
    return sorted(notes.values())


def _places(note: QuotedNote, parts: list[JsonObject], order: dict[str, int]) -> Iterator[_Note]:
    for part in sorted(parts, key=lambda part: part["id"] != note.chapter_id):
        if span := locate(part["content"], note.quote):
            offset, line = part.get("offset", 0), f"{note.about} | {part['content'][slice(*span)]}"
            yield _Note(order[part["id"]], offset + span[0], offset + span[1], part["id"], line)


def _outside(window: JsonObject, notes: Sequence[_Note]) -> list[_Note]:
    shown = {
        part["id"]: range(start := part.get("offset", 0), start + len(part["content"]) + 1)
        for part in window["chapters"]
    }
    return [
        n for n in notes if not all(at in shown.get(n.chapter_id, ()) for at in (n.start, n.end))
    ]


def _pages(notes: Sequence[_Note], room: int) -> list[dict[str, list[str]]]:
    """The notes in pages of at most `room`, and at least one page. Oversized notes are dropped."""
    pages: list[dict[str, list[str]]] = [{}]
    used = 0
    for note in notes:
        alone = _size({note.chapter_id: [note.line]})
        if alone > room:
            continue
        size = _size(note.line) + 1 if note.chapter_id in pages[-1] else alone
        if used + size > room:
            pages.append({})
            used, size = 0, alone
        pages[-1].setdefault(note.chapter_id, []).append(note.line)
        used += size
    return pages


def _most_relevant_first(
    notes: Sequence[_Note], terms: dict[_Note, set[str]], window: JsonObject
) -> list[_Note]:
    """By the terms that a note shares with the window, each weighted by its rarity in the notes."""
    present = _terms(" ".join(part["content"] for part in window["chapters"]))
    counts = Counter(term for note in notes for term in terms[note])

    def relevance(note: _Note) -> float:
        shared = math.fsum(math.log(len(notes) / counts[term]) for term in terms[note] & present)
        return shared / math.sqrt(len(terms[note]) or 1)

    return sorted(notes, key=relevance, reverse=True)


def _terms(text: str) -> set[str]:
    return {pair or word for pair, word in _TERM.findall(text.casefold())}


def _size(data: Json) -> int:
    return len(dump_json(data).decode())
