"""A forked copy of a book: setups and tests about its own people, planted far apart."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from itertools import cycle
from random import Random

from narrbench_core import UNSPACED, InputError, JsonObject, Segmented, span_at, to_json
from narrbench_plugin_book import MARKER, Fixture, Fork
from narrbench_plugin_inject.people import Person, filled
from narrbench_plugin_inject.slots import Fit, Slot
from narrbench_plugin_inject.templates import ForkTemplate
from narrbench_plugin_inject.writer import NEARBY, SIDES, with_choices_made

#: At most one place in so many gets a sentence, so that a short tale stays readable.
_SLOTS_PER_SENTENCE = 2
#: The forks go to the people who are named most, since a reader can keep track of those.
_MOST_PEOPLE = 8
_TRIES = 20


def forked_copy(
    book: Fixture,
    chapters: Sequence[Segmented],
    slots: Sequence[Slot],
    cast: Sequence[Person],
    templates: Sequence[ForkTemplate],
    random: Random,
) -> JsonObject:
    """The `chapters` and `forks` of a forked book. Raises InputError if no fork fits."""
    if not templates:
        raise InputError("this language has no forks.toml")
    if any(MARKER.search(f"{chapter.title}\n{chapter.content}") for chapter in book.chapters):
        raise InputError("the text has words in {{double braces}}, which would read as markers")
    near = {person.name: _slots_near(person.name, chapters, slots) for person in cast}
    names = cycle(sorted(near, key=lambda name: -len(near[name]))[:_MOST_PEOPLE])
    planted: dict[Slot, str] = {}
    forks: list[Fork] = []
    for template in random.sample(templates, len(templates)):
        needed = 2 + len(template.bridges)
        if (len(planted) + needed) * _SLOTS_PER_SENTENCE > len(slots):
            continue
        for _, name in zip(range(_MOST_PEOPLE), names, strict=False):
            free = [slot for slot in near[name] if slot not in planted]
            if places := _places(free, needed, len(chapters) > 1, random):
                fork = _fork(f"fork{len(forks) + 1}", template, name, random)
                setup, test = (f"{{{{{marker}}}}}" for marker in fork.versions)
                planted |= zip(places, [setup, *fork.bridges, test], strict=True)
                forks.append(fork)
                break
    if not forks:
        raise InputError(
            "they need a living character whom the narration names in places far enough apart. "
            "Give a longer book, or its cast in --bible"
        )
    written = to_json(book.chapters)
    for slot in sorted(planted, key=lambda slot: -slot.at):
        chapter = written[slot.chapter]
        text = chapter["content"]
        chapter["content"] = text[: slot.at] + slot.gap + planted[slot] + text[slot.at :]
    return {"chapters": written, "forks": to_json(forks)}


def _slots_near(name: str, chapters: Sequence[Segmented], slots: Sequence[Slot]) -> list[Slot]:
    """Those just after the narration names the person. A narrator is named only in speech."""
    letter = rf"[^\W{UNSPACED}]"
    pattern = re.compile(rf"(?<!{letter}){re.escape(name)}(?!{letter})")
    mentions = [
        [m.start() for m in pattern.finditer(each.text) if not span_at(each.dialogue, m.start())]
        if name in each.text
        else []
        for each in chapters
    ]

    def mentions_before(slot: Slot, back: int) -> int:
        return bisect_left(mentions[slot.chapter], slot.at - back)

    return [slot for slot in slots if mentions_before(slot, 0) > mentions_before(slot, NEARBY)]


def _places(free: list[Slot], needed: int, chaptered: bool, random: Random) -> list[Slot]:
    """In the book's order, with the last in a later chapter than the others. Empty if none fit."""
    quiet = [slot for slot in free if slot.fit <= Fit.MID_PARAGRAPH]
    for pool in (quiet, free):
        for _ in range(_TRIES if len(pool) >= needed else 0):
            # Every order of magnitude is as likely, so that each band of distance gets tests.
            reach = round(needed * (len(pool) / needed) ** random.random())
            first = random.randrange(len(pool) - reach + 1)
            between = sorted(random.sample(range(first + 1, first + reach - 1), needed - 2))
            places = [pool[index] for index in (first, *between, first + reach - 1)]
            if not chaptered or places[-2].chapter < places[-1].chapter:
                return places
    return []


def _fork(fork_id: str, template: ForkTemplate, name: str, random: Random) -> Fork:
    def versions(text: str) -> tuple[str, ...]:
        text = with_choices_made(text, random)
        return tuple(filled(SIDES.sub(side, text), name=name) for side in (r"\1", r"\2"))

    return Fork(
        fork_id,
        template.kind,
        setup=versions(template.setup),
        test=versions(template.test),
        level=template.level,
        detector_id=template.detector_id,
        bridges=tuple(versions(bridge)[0] for bridge in template.bridges),
    )
