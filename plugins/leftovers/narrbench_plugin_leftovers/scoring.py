"""All the leftovers of one story."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import chain, islice

from narrbench_core import LanguageModule, Note
from narrbench_plugin_leftovers.detectors.cut_off import cut_off
from narrbench_plugin_leftovers.detectors.foreign import foreign_words
from narrbench_plugin_leftovers.detectors.phrases import chat_around, page_numbers, phrases
from narrbench_plugin_leftovers.detectors.residue import residue
from narrbench_plugin_leftovers.part import Part
from narrbench_plugin_leftovers.rules import Rules
from narrbench_plugin_story import Story

#: A story that is markup throughout needs no longer a list than this.
_MOST_FAULTS = 50


def find_leftovers(
    story: Story,
    language: LanguageModule,
    rules: Rules,
    given: Sequence[str],
    ignored: Collection[str],
) -> list[Note]:
    """`given` holds words that are not foreign. A description is for the illustrator: not read."""
    title = Part("title", story.title, language)
    scenes = [Part(f"scenes[{n}].text", s.text, language) for n, s in enumerate(story.scenes)]
    parts = [title, *scenes]
    found = chain(
        chat_around(title, scenes, rules),
        (fault for part in parts for fault in phrases(part, rules)),
        page_numbers(scenes),
        (fault for part in parts for fault in residue(part, rules)),
        cut_off(scenes, rules),
        foreign_words(parts, rules, language.fold("\n".join(given))),
    )
    return list(
        islice((f for f in _without_overlaps(found) if f.label not in ignored), _MOST_FAULTS)
    )


def _without_overlaps(faults: Iterable[Note]) -> Iterator[Note]:
    """The first fault at each place, so that a tag's letters are not also a foreign word."""
    taken: set[tuple[str, int]] = set()
    for fault in faults:
        places = {(fault.part, at) for at in range(fault.start or 0, fault.end or 0)}
        last = {(fault.part, (fault.end or 0) - 1)}
        if taken.isdisjoint(last if fault.label == "cut-off" else places):
            taken |= places
            yield fault
