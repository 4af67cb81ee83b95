"""What a system is asked, and how its answers for the windows of a long book become one."""

from collections.abc import Iterable, Mapping, Sequence
from typing import TypeVar

from attrs import evolve, frozen

from narrbench_core import (
    Case,
    InvalidOutput,
    Json,
    JsonObject,
    Problem,
    ShapeError,
    from_json,
    overlaps,
    to_json,
)
from narrbench_plugin_book import (
    ExpectedThread,
    Fixture,
    KindAt,
    ReadingTask,
    chapter_windows,
    locate,
)
from narrbench_plugin_chapter_suspense.types import (
    CHAPTER_TYPES,
    OPENING_KINDS,
    THREAD_KINDS,
    TOP_TENSION,
    WARNING_KINDS,
    ChapterReading,
    CliffhangerWarning,
    OpeningError,
    Suspense,
    Thread,
)
from narrbench_plugin_signals import Quote, unknown_values

INSTRUCTIONS = """\
Read the story in `chapters`, and report how it holds a reader. `knowledgeBase` says who is who.
A place is a `chapterId` and a `quote`: one sentence or part of one, copied exactly from that \
chapter. A quote that is not there, or is over three sentences long, counts as wrong. `start` is \
optional, for a quote that stands twice. Write labels in the story's language.

`chapters`: one entry for every chapter.
- `type`, by what the chapter mostly does: plot_advancing (events change the situation), \
character_deepening (we learn who someone is), atmosphere_building (place and mood), or \
transition (time passes, or people move to where the next thing happens).
- `tension`, from 0 to 5, fractions allowed: 0 nothing is at stake, 1 at ease, 2 unease, 3 open \
conflict or a pressing question, 4 danger or a confrontation, 5 everything hangs on this moment.

`threads`: the few questions that keep a reader waiting across chapters, each once.
- `kind`: main (the outcome of the plot), character (one person's secret, wish or struggle), \
relationship (what will become of two people), or temporal (a deadline or countdown).
- `label`: the question in a line. `opensAt`: the place that first raises it.
- `closesIn`: the id of the chapter that settles it, or null if none that you see does.

`cliffhangerWarnings`: faults only. A cliffhanger that the story honours is not one.
- false_cliffhanger: a chapter's last lines promise a threat that the next deflates at once. \
Quote the hook.
- deus_ex_machina: a rescue or solution that nothing prepared. Quote the rescue.
- overloaded_suspense: an ending that piles up unrelated hooks. Quote the pile.

`openingErrors` (l4.opening-quality): chapters whose first sentences give no reason to read on. \
Quote the first weak sentence. Weather or routine that carries a hook is not a fault.
- weather, daily_routine, recap (retells what the reader knows), slow_exposition (background \
before anything happens), bland_dialogue (small talk), over_explanation (spells out the obvious).

Leave a list empty if there is nothing to report. A chapter with an `offset` is only a part of \
that chapter: its first lines are an opening only if the offset is 0.
"""

Fault = TypeVar("Fault", CliffhangerWarning, OpeningError)


@frozen(slots=False, eq=False)
class SuspenseTask(ReadingTask[Suspense]):
    def parse(self, raw: Json, case: Case[Fixture]) -> Suspense:
        return _parsed(raw)

    def windows(self, input: JsonObject, max_chars: int) -> Sequence[JsonObject]:
        return chapter_windows(input, max_chars)

    def merge(
        self, input: JsonObject, windows: Sequence[JsonObject], outputs: Sequence[Json]
    ) -> Json:
        """A chapter is read by the window that saw most of it. What two saw counts once."""
        texts = {chapter["id"]: chapter["content"] for chapter in input["chapters"]}
        readings: dict[str, tuple[int, ChapterReading]] = {}
        threads: list[Thread] = []
        warnings: list[CliffhangerWarning] = []
        errors: list[OpeningError] = []
        for window, output in zip(windows, outputs, strict=True):
            answer = _parsed(output)
            seen = {part["id"]: len(part["content"]) for part in window["chapters"]}
            offsets = {part["id"]: part.get("offset", 0) for part in window["chapters"]}
            for reading in answer.chapters:
                size = seen.get(reading.chapter_id, 0)
                if size > readings.get(reading.chapter_id, (0,))[0]:
                    readings[reading.chapter_id] = size, reading
            threads = _with_threads(threads, answer.threads, offsets, texts)
            warnings += _new(warnings, answer.cliffhanger_warnings, offsets, texts)
            # The start of a window in mid-chapter is not a chapter opening.
            openings = (e for e in answer.opening_errors if not offsets.get(e.chapter_id))
            errors += _new(errors, openings, offsets, texts)
        chapters = tuple(readings[name][1] for name in texts if name in readings)
        return to_json(Suspense(chapters, tuple(threads), tuple(warnings), tuple(errors)))

    def problems(self, case: Case[Fixture]) -> Sequence[Problem]:
        gold, found = case.data, list(ReadingTask.problems(self, case))
        chapters, threads = gold.expected_chapters or (), gold.expected_threads or ()
        found += unknown_values(
            "$.expectedChapters[{}].type", (c.type for c in chapters), CHAPTER_TYPES
        )
        found += unknown_values(
            "$.expectedThreads[{}].closesIn", (t.closes_in for t in threads), gold.order
        )
        lists: list[tuple[str, Sequence[ExpectedThread | KindAt] | None, Sequence[str]]] = [
            ("Threads", threads, THREAD_KINDS),
            ("CliffhangerWarnings", gold.expected_cliffhanger_warnings, WARNING_KINDS),
            ("OpeningErrors", gold.expected_opening_errors, OPENING_KINDS),
        ]
        for key, items, kinds in lists:
            found += unknown_values(
                f"$.expected{key}[{{}}].kind", (i.kind for i in items or ()), kinds
            )
            for n, item in enumerate(items or ()):
                found += unknown_values(
                    f"$.expected{key}[{n}].alsoKinds[{{}}]", item.also_kinds, kinds
                )
        for n, chapter in enumerate(chapters):
            where = f"$.expectedChapters[{n}].alsoTypes[{{}}]"
            found += unknown_values(where, chapter.also_types, CHAPTER_TYPES)
        return found + [
            Problem(f"$.expectedChapters[{n}].tension: outside 0 to 5. Its rank is used.", True)
            for n, chapter in enumerate(chapters)
            if chapter.tension is not None and not 0 <= chapter.tension <= TOP_TENSION
        ]


def _parsed(raw: Json) -> Suspense:
    try:
        answer = from_json(Suspense, raw)
    except ShapeError as error:
        raise InvalidOutput(error.faults, raw) from None
    if faults := [
        f"$.chapters[{n}].tension: {chapter.tension:g} is not from 0 to {TOP_TENSION}"
        for n, chapter in enumerate(answer.chapters)
        if not 0 <= chapter.tension <= TOP_TENSION
    ]:
        raise InvalidOutput(faults, raw)
    return answer


Placed = TypeVar("Placed", Quote, CliffhangerWarning, OpeningError)


def _shifted(item: Placed, offsets: Mapping[str, int]) -> Placed:
    offset = offsets.get(item.chapter_id)
    return evolve(item, start=(item.start or 0) + offset) if offset else item


def _same_place(a: Placed, b: Placed, texts: Mapping[str, str]) -> bool:
    if a.chapter_id != b.chapter_id:
        return False
    here, there = (locate(texts.get(a.chapter_id, ""), at.quote, at.start) for at in (a, b))
    return here is not None and there is not None and overlaps(here, there)


def _new(
    old: Sequence[Fault], new: Iterable[Fault], offsets: Mapping[str, int], texts: Mapping[str, str]
) -> list[Fault]:
    shifted = (_shifted(fault, offsets) for fault in new)
    return [f for f in shifted if not any(_same_place(f, seen, texts) for seen in old)]


def _with_threads(
    old: Sequence[Thread],
    new: Sequence[Thread],
    offsets: Mapping[str, int],
    texts: Mapping[str, str],
) -> list[Thread]:
    """A later window that names the same thread says where it closes."""
    threads = list(old)
    for thread in new:
        thread = evolve(thread, opens_at=_shifted(thread.opens_at, offsets))
        for n, seen in enumerate(old):
            named_alike = seen.label.strip() and seen.label.casefold() == thread.label.casefold()
            if named_alike or _same_place(seen.opens_at, thread.opens_at, texts):
                threads[n] = evolve(seen, closes_in=thread.closes_in or seen.closes_in)
                break
        else:
            threads.append(thread)
    return threads


CHAPTER_SUSPENSE = SuspenseTask("chapter-suspense", "1", INSTRUCTIONS, Suspense)
