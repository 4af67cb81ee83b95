"""Words that a model meant for its user, for itself or for an illustrator."""

import re
from collections.abc import Iterator, Sequence

from narrbench_core import Note
from narrbench_plugin_leftovers.part import Part
from narrbench_plugin_leftovers.rules import Rules

#: A story may have a watercolour in it. Two such terms this close together are a prompt.
_STYLE_REACH = 90
_FIRST_WORD = re.compile(r"[^\w\"“‘'«„「—]*")
#: "3." or "(3)", and neither a countdown nor a time.
_NUMBER = re.compile(
    r"\s*[(\[【]?(\d{1,2})(?:[)\]】|]|[.:、](?![.\d]| ?\d\W)|/\d+\W| [-–—] (?!\d))"
)


def phrases(part: Part, rules: Rules) -> Iterator[Note]:
    for found in rules.phrases.finditer(part.folded):
        if not part.is_spoken(found.start()):
            kind = str(found.lastgroup).replace("_", "-")
            whole = kind == "page-label"
            yield part.fault(kind, found.span() if whole else part.to_sentence_end(found.span()))
    earlier = None
    for term in rules.cues["image-style"].finditer(part.folded):
        if not part.is_spoken(term.start()):
            if earlier and earlier[0] != term[0] and term.start() - earlier.end() < _STYLE_REACH:
                yield part.fault(
                    "image-prompt", part.to_sentence_end((earlier.start(), term.end()))
                )
                return
            earlier = term


def chat_around(title: Part, scenes: Sequence[Part], rules: Rules) -> Iterator[Note]:
    """Phrases that a narrator may use in the middle of a story, but not before or after it."""
    for part in (title, *scenes[:1]):
        lead = _FIRST_WORD.match(part.folded)
        if found := rules.cues["opening"].match(part.folded, lead.end() if lead else 0):
            yield part.fault("chat", part.to_sentence_end(found.span()))
    for part in scenes[-1:]:
        for found in rules.cues["closing"].finditer(part.folded):
            if not part.is_spoken(found.start()):
                yield part.fault("chat", part.to_sentence_end(found.span()))


def page_numbers(scenes: Sequence[Part]) -> Iterator[Note]:
    """A scene that starts with its own number, unless it goes on to list more."""
    for number, part in enumerate(scenes, 1):
        found = _NUMBER.match(part.folded)
        if found and int(found[1]) == number and f"\n{number + 1}" not in part.folded:
            yield part.fault("page-label", part.to_sentence_end((0, found.end() + 1)))
