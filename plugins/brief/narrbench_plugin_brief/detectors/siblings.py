"""A sibling who was asked for, and is in no scene."""

from collections.abc import Iterator

from narrbench_core import Note, Segmented
from narrbench_plugin_brief.names import mentions
from narrbench_plugin_brief.vocabulary import Vocabulary
from narrbench_plugin_story import Story, StoryCase, fault_at


def missing_siblings(
    case: StoryCase, story: Story, text: Segmented, vocabulary: Vocabulary
) -> Iterator[Note]:
    for name in case.siblings:
        if not mentions(name, text, vocabulary):
            opening = text.sentences[0] if text.sentences else (0, 0)
            message = f'the sibling "{name}" is in no scene; the story begins'
            yield fault_at(story, opening, message, "sibling")
