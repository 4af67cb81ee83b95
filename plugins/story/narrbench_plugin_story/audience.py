"""Whether a story is read by the child or to the child, and the length that suits each."""

from attrs import frozen

from narrbench_core import Context
from narrbench_plugin_story.details import Audience
from narrbench_plugin_story.types import StoryCase

#: The least and the most English words, by age band. The README of `length` gives the reasons.
_WORDS_ALONE = {
    "2-4": (30, 300),
    "5-7": (100, 600),
    "8-10": (200, 1000),
    "11-12": (300, 1500),
    "13-17": (300, 2500),
}
_WORDS_ALOUD = {
    "2-4": (20, 750),
    "5-7": (75, 1000),
    "8-10": (150, 1500),
    "11-12": (225, 2250),
    "13-17": (225, 3000),
}


@frozen
class StoryOptions:
    """The table `[tasks.story]`."""

    #: For every case that does not give its own. Default: by the child's age.
    audience: Audience | None = None


def is_read_aloud(case: StoryCase, context: Context) -> bool:
    """By the case's `audience`, or else the project's, or else the child's age."""
    project = getattr(context.task_options, "audience", None)
    return project == "read-aloud" if project and case.audience is None else case.read_aloud


def default_words(case: StoryCase, read_aloud: bool) -> tuple[int, int]:
    """The least and the most English words that suit the child."""
    return (_WORDS_ALOUD if read_aloud else _WORDS_ALONE)[str(case.band)]
