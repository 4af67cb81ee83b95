"""The `readability` evaluator."""

from collections.abc import Mapping, Sequence
from typing import ClassVar

from attrs import field, frozen

from narrbench_core import Case, Context, Control, Evaluation, Metric, Task
from narrbench_plugin_readability.controls import controls
from narrbench_plugin_readability.rules import load_rules
from narrbench_plugin_readability.scoring import Limits, score
from narrbench_plugin_story import STORY, Story, StoryCase, by_band

#: About the school year of each band's oldest child.
_MAX_GRADE = {"2-4": 1.5, "5-7": 2.5, "8-10": 5.0, "11-12": 7.0, "13-17": 12.0}
#: A backstop for hard words in short sentences, above what real books for the band reach.
_MAX_DIFFICULTY = {"2-4": 8.0, "5-7": 8.0, "8-10": 10.0, "11-12": 12.0, "13-17": 16.0}
#: A mean that rises by a school year is a change that a child would notice.
_TOLERANCE = 1.0


@frozen
class Readability:
    """Passes a story that is prose in the right language, and easy enough for the child's age."""

    task: ClassVar[Task[StoryCase, Story]] = STORY
    version: ClassVar[str] = "1"
    offline: ClassVar[bool] = True
    metrics: ClassVar[Sequence[Metric]] = (
        Metric("grade", "grade", False, _TOLERANCE, description="The language's reading grade."),
        Metric("difficulty", "grade", False, _TOLERANCE, description="A grade with word rarity."),
        Metric("sentences", "sentences", None),
        Metric("words", "words", None),
        Metric("syllables", "syllables", None),
    )

    max_grade: Mapping[str, float] = field(factory=dict, validator=by_band)
    max_difficulty: Mapping[str, float] = field(factory=dict, validator=by_band)

    def prepare(self, case: Case[StoryCase], context: Context) -> None:
        context.language(case.language)

    def evaluate(self, case: Case[StoryCase], output: Story, context: Context) -> Evaluation:
        band = case.data.band
        limits = Limits(
            band,
            self.max_grade.get(str(band), _MAX_GRADE[str(band)]),
            self.max_difficulty.get(str(band), _MAX_DIFFICULTY[str(band)]),
        )
        text = context.segment(output.text, case.language, case.data.names)
        return score(output, text, load_rules(context, case.language), limits)

    def controls(self, context: Context) -> Sequence[Control]:
        return controls(context)
