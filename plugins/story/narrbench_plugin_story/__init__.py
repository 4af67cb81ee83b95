"""The task of writing a children's story, and its types."""

from narrbench_core import UNSPACED
from narrbench_plugin_story.audience import default_words, is_read_aloud
from narrbench_plugin_story.bands import by_band, check_bands
from narrbench_plugin_story.checking import StoryChecker, StoryVerdict, check_story
from narrbench_plugin_story.outcome import fault_at, verdict
from narrbench_plugin_story.plain import PlainText, plain_text
from narrbench_plugin_story.settings import read_settings
from narrbench_plugin_story.spoiling import spoiled_scenes
from narrbench_plugin_story.task import STORY
from narrbench_plugin_story.types import AGE_BANDS, AgeBand, Scene, Story, StoryCase

__all__ = [
    "AGE_BANDS",
    "STORY",
    "UNSPACED",
    "AgeBand",
    "PlainText",
    "Scene",
    "Story",
    "StoryCase",
    "StoryChecker",
    "StoryVerdict",
    "by_band",
    "check_bands",
    "check_story",
    "default_words",
    "fault_at",
    "is_read_aloud",
    "plain_text",
    "read_settings",
    "spoiled_scenes",
    "verdict",
]
