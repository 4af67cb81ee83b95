"""Having a model read every chapter: in one call, or through notes on each part."""

from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar

from attrs import evolve, frozen

from narrbench_core import (
    BoundProvider,
    CaseError,
    Completion,
    JsonObject,
    Prompt,
    PromptTooLong,
    Usage,
    dump_json,
    json_schema,
    tell,
    to_json,
)
from narrbench_plugin_judging import Fence, find_prompt, read_prompt
from narrbench_plugin_llm import complete_all
from narrbench_plugin_why.reading.parts import divide, note_entry, size, text_entries
from narrbench_plugin_why.reading.replies import NotesReply, Reply, ReportReply
from narrbench_plugin_why.reading.verifying import Verifier
from narrbench_plugin_why.report import Author, Claim, Report, Tension
from narrbench_plugin_why.study import Study

T = TypeVar("T")

#: About 100,000 tokens in English or Chinese, which today's hosted models take.
WHOLE_BYTES = 350_000
#: Notes on a longer part than this skip too much of it.
_PART_BYTES = 120_000
#: With fewer characters in a call, the notes on a novel say next to nothing.
SMALLEST_LIMIT = 4000
#: A generous size for a note with its quotes, and the fewest and most that a part is asked for.
_NOTE_BYTES, _FEWEST_NOTES, _MOST_NOTES = 750, 3, 40
#: Notes grow as they are merged, so only this share of those that would fit is asked for.
_KEPT_WHEN_SHORTENED = 0.7
#: A usual reply, and the most that one may take: less where the context is known to be small.
_TYPICAL_TOKENS, _MOST_TOKENS, _MOST_TOKENS_IF_SMALL = 5000, 16_000, 8192


@frozen
class _Notes:
    notes: Sequence[Claim]
    ratings: Sequence[Tension]
    dropped: int


class Reader:
    """One book's calls, ready to be priced and then made. Sizes are in bytes."""

    def __init__(
        self, report: Report, study: Study, provider: BoundProvider, max_chars: int | None = None
    ) -> None:
        self._report, self._study, self._provider = report, study, provider
        self._text = list(text_entries(study))
        self._bytes_per_char = size(self._text) / len(dump_json(self._text).decode())
        self._limit = int(max_chars * self._bytes_per_char) if max_chars else WHOLE_BYTES
        #: Of the latest round.
        self._largest_sent = self._limit

    @property
    def parts(self) -> int:
        """How many parts the book will be read in, unless the model refuses their length."""
        return 1 if self._fits(self._text) else len(self._text_parts())

    def estimate(self) -> Usage:
        if self._fits(self._text):
            prompts = [self._report_prompt({"chapters": self._text})]
        else:
            parts = self._text_parts()
            prompts = self._notes_prompts("chapters", parts, self._most_notes(len(parts)))
            # The notes are not written yet, so text of their length stands in for them.
            length = len(parts) * self._most_notes(len(parts)) * _NOTE_BYTES
            prompts.append(self._report_prompt({"notes": "x" * length}))
        return sum((self._provider.estimate(p, _TYPICAL_TOKENS) for p in prompts), Usage())

    async def read(self) -> Report:
        """The report with the model's claims and charts. Raises CaseError."""
        taken: list[_Notes] = []
        while True:
            try:
                if not taken and self._fits(self._text):
                    return await self._write({"chapters": self._text}, [])
                # Notes that are paid for are kept, if only the call after them is too long.
                if not taken:
                    parts = self._text_parts()
                    taken = await self._take_notes("chapters", parts, self._most_notes(len(parts)))
                return await self._write_from_notes(taken)
            except PromptTooLong as error:
                self._limit = min(self._limit, self._largest_sent) // 2
                if self._max_chars < SMALLEST_LIMIT:
                    raise PromptTooLong(
                        f"{self._report.id}: even a small part does not fit {self._provider}. "
                        f"Choose a model with a longer context. {error}"
                    ) from None
                tell(f"Too long for {self._provider}: going on with --max-chars {self._max_chars}.")

    @property
    def _max_chars(self) -> int:
        return int(self._limit / self._bytes_per_char)

    def _fits(self, entries: Sequence[JsonObject]) -> bool:
        return size(entries) <= self._limit

    def _text_parts(self) -> list[list[JsonObject]]:
        limit = min(self._limit, _PART_BYTES)
        # The margin is for an entry's heading, and for what JSON escapes.
        longest = int(0.8 * limit / self._bytes_per_char)
        return divide(list(text_entries(self._study, longest)), limit)

    def _most_notes(self, parts: int) -> int:
        """For each part, so that all of them together fit one call."""
        room = self._limit // (parts * _NOTE_BYTES)
        return max(_FEWEST_NOTES, min(_MOST_NOTES, room))

    async def _take_notes(
        self, key: str, parts: Sequence[Sequence[JsonObject]], most: int
    ) -> list[_Notes]:
        def read(completion: Completion) -> _Notes:
            reply = Reply(completion, "notes")
            verifier = Verifier(reply, self._study)
            return _Notes(verifier.notes(), list(verifier.ratings()), reply.dropped)

        self._largest_sent = max(map(size, parts))
        return await self._ask(self._notes_prompts(key, parts, most), read, "notes")

    async def _write_from_notes(self, taken: Sequence[_Notes]) -> Report:
        notes = [note_entry(note) for part in taken for note in part.notes]
        while not self._fits(notes):
            parts = divide(notes, self._limit)
            room = len(notes) * self._limit / size(notes) * _KEPT_WHEN_SHORTENED / len(parts)
            shortened = await self._take_notes("notes", parts, max(1, min(_MOST_NOTES, int(room))))
            before, notes = notes, [note_entry(note) for part in shortened for note in part.notes]
            if size(notes) >= size(before):
                raise CaseError(
                    f"{self._report.id}: {self._provider} did not shorten its notes to "
                    f"{self._max_chars:,} characters. Raise --max-chars, or choose another model."
                )
        rated = {t.place: t.value for t in _curve(_ratings(taken))}
        places = map(self._study.place, range(len(self._study.passages)))
        contents = [{"name": place, "tension": rated.get(place)} for place in places]
        return await self._write({"contents": contents, "notes": notes}, taken)

    async def _write(self, given: JsonObject, taken: Sequence[_Notes]) -> Report:
        def read(completion: Completion) -> Report:
            reply = Reply(completion, "claims")
            verifier = Verifier(reply, self._study)
            report = verifier.report(self._report)
            curve = _curve(_ratings(taken) if taken else verifier.ratings())
            dropped = reply.dropped + sum(part.dropped for part in taken)
            author = Author(str(self._provider), dropped, not taken, len(taken) or 1)
            # With most of its points missing, the model's curve would mislead.
            if 2 * len(curve) > len(self._study.passages):
                report = evolve(report, tension=tuple(curve), tension_source="model")
            return evolve(report, llm=author)

        self._largest_sent = size([given])
        return (await self._ask([self._report_prompt(given)], read, "report"))[0]

    async def _ask(
        self, prompts: Sequence[Prompt], read: Callable[[Completion], T], wanted: str
    ) -> list[T]:
        """One round. A reply that cannot be read is not cached, so the next run asks again."""

        def usable(completion: Completion) -> bool:
            try:
                return bool(read(completion))
            except CaseError:
                return False

        replies = await complete_all(self._provider, prompts, self._study.context, wanted, usable)
        answers: list[T] = []
        for number, completion in enumerate(replies, 1):
            try:
                answers.append(read(completion))
            except CaseError as error:
                what = f"{wanted} on part {number} of {len(prompts)}" if prompts[1:] else wanted
                wrong = f"{self._report.id}: {self._provider} wrote no {what}"
                raise CaseError(f"{wrong}: {error}") from None
        return answers

    def _notes_prompts(
        self, key: str, parts: Sequence[Sequence[JsonObject]], most: int
    ) -> list[Prompt]:
        return [
            self._prompt(
                "notes.txt", NotesReply, {"part": f"{n}/{len(parts)}", "mostNotes": most, key: part}
            )
            for n, part in enumerate(parts, 1)
        ]

    def _report_prompt(self, given: JsonObject) -> Prompt:
        return self._prompt("writer.txt", ReportReply, given)

    def _prompt(self, file: str, reply: type, given: JsonObject) -> Prompt:
        context, bible = self._study.context, to_json(self._study.story.book.knowledge_base)
        data = dump_json({"title": self._report.title, "knowledgeBase": bible} | given).decode()
        fence = Fence.around([data])
        system = read_prompt(find_prompt(__name__, self._report.locale, file, context))
        is_small = self._limit < _PART_BYTES
        return Prompt(
            self._provider.model,
            system.replace("{tag}", f"<{fence.tag}>"),
            fence.block(data),
            json_schema(reply),
            max(
                _MOST_TOKENS_IF_SMALL if is_small else _MOST_TOKENS, context.config.judge.max_tokens
            ),
            context.config.judge.temperature,
        )


def _ratings(taken: Sequence[_Notes]) -> list[Tension]:
    return [rating for part in taken for rating in part.ratings]


def _curve(ratings: Iterable[Tension]) -> list[Tension]:
    """In the book's order. A chapter that was read in pieces has the rating of the tensest."""
    highest = {rating.place: rating for rating in sorted(ratings, key=lambda t: t.value)}
    return sorted(highest.values(), key=lambda t: (t.at, t.until))
