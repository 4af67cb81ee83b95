"""The `readability` evaluator."""

from collections.abc import Mapping, Sequence
from typing import ClassVar

from attrs import evolve, field, frozen

from narrbench_core import Case, Context, Control, Evaluation, Metric, Task
from narrbench_plugin_readability.controls import controls
from narrbench_plugin_readability.rules import load_rules
from narrbench_plugin_readability.scoring import Limits, score
from narrbench_plugin_story import STORY, AgeBand, Story, StoryCase, by_band, is_read_aloud

#: By age band, the most grade and difficulty for a child who reads alone. The grade is about the
#: school year of the oldest child. Difficulty is a backstop for hard words in short sentences.
_ALONE = {"2-4": (1.5, 8), "5-7": (2.5, 8), "8-10": (5, 10), "11-12": (7, 12), "13-17": (12, 16)}
#: Just above what books that are published for reading aloud reach. The README has the figures.
_ALOUD = {"2-4": (6, 12), "5-7": (7, 12), "8-10": (10, 14), "11-12": (12, 15), "13-17": (14, 18)}
#: A mean that rises by a school year is a change that a child would notice.
_TOLERANCE = 1.0
_AUDIENCE_ADVICE = (
    "failed only as too hard for a child who reads alone. If an adult reads the stories "
    'aloud, set audience = "read-aloud" under [tasks.story], or give a case its own `audience`'
)


@frozen
class Readability:
    """Passes a story that is prose in the right language, and easy enough for the child's age."""

    task: ClassVar[Task[StoryCase, Story]] = STORY
    version: ClassVar[str] = "2"
    corrects: ClassVar[Sequence[str]] = ("1",)
    offline: ClassVar[bool] = True
    metrics: ClassVar[Sequence[Metric]] = (
        Metric("grade", "grade", False, description="The language's reading grade.", limited=True),
        Metric("difficulty", "grade", False, description="A grade with word rarity.", limited=True),
        Metric("overLimit", "grade", False, _TOLERANCE, description="How far past a limit, or 0."),
        Metric("sentences", "sentences", None),
        Metric("words", "words", None),
        Metric("syllables", "syllables", None),
    )

    max_grade: Mapping[str, float] = field(factory=dict, validator=by_band)
    max_difficulty: Mapping[str, float] = field(factory=dict, validator=by_band)

    def prepare(self, case: Case[StoryCase], context: Context) -> None:
        context.language(case.language)

    def evaluate(self, case: Case[StoryCase], output: Story, context: Context) -> Evaluation:
        child, aloud = case.data, is_read_aloud(case.data, context)
        limits = self._limits(child.band, aloud)
        text = context.segment(output.text, case.language, child.cast)
        found = score(output, text, load_rules(context, case.language), limits)
        if aloud or not found.notes or child.audience or str(child.band) in self.max_grade:
            return found
        chosen = getattr(context.task_options, "audience", None)
        if chosen or not {note.label for note in found.notes} <= {"grade", "difficulty"}:
            return found
        return evolve(found, advice=_AUDIENCE_ADVICE)

    def _limits(self, band: AgeBand, aloud: bool) -> Limits:
        grade, hardness = (_ALOUD if aloud else _ALONE)[str(band)]
        grade = self.max_grade.get(str(band), grade)
        return Limits(band, grade, self.max_difficulty.get(str(band), hardness), aloud)

    def controls(self, context: Context) -> Sequence[Control]:
        return controls(context)
