"""The `story` task."""

from collections.abc import Mapping

from narrbench_core import Case, Context, InvalidOutput, Json, ShapeError, Task, from_json
from narrbench_plugin_story.audience import StoryOptions, default_words, is_read_aloud
from narrbench_plugin_story.cases import read_story_case
from narrbench_plugin_story.instructions import (
    DETAILS,
    STATED_BANDS,
    length_in_words,
    write_instructions,
)
from narrbench_plugin_story.mapping import complete_story
from narrbench_plugin_story.suggestions import suggest_mapping
from narrbench_plugin_story.types import MappedStory, Story, StoryCase


class StoryTask(Task[StoryCase, Story]):
    options_type = StoryOptions

    def instruct(
        self, case: Case[StoryCase], requirements: Mapping[str, str], context: Context
    ) -> str:
        child, mapping = case.data, context.mapping
        aloud, length = is_read_aloud(child, context), requirements.get("length")
        if length is None and (aloud or case.facets.get("ageBand") not in STATED_BANDS):
            length = length_in_words(*default_words(child, aloud))
        form = "task" if mapping is None else "text" if mapping.text else "mapped"
        details = tuple(name for name in DETAILS if getattr(child, name))
        text = write_instructions(requirements.get("scenes", "6"), length, aloud, form, details)
        return self.instructions if text == self.instructions else text

    def adapt(self, value: Json, language: str, context: Context) -> Json:
        return complete_story(value, language, context)

    def suggest_mapping(self, original: Json) -> Mapping[str, str]:
        return suggest_mapping(original)

    def parse(self, raw: Json, case: Case[StoryCase]) -> Story:
        mapped = isinstance(raw, dict) and "absentFields" in raw
        try:
            return from_json(MappedStory if mapped else Story, raw)
        except ShapeError as error:
            raise InvalidOutput(error.faults, raw) from None


STORY: Task[StoryCase, Story] = StoryTask(
    "story", "1", write_instructions(), Story, read_story_case
)
