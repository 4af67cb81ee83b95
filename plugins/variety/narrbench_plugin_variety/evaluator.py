"""The `variety` evaluator."""

from collections import defaultdict
from collections.abc import Sequence
from functools import partial
from typing import ClassVar

from attrs import field, frozen

from narrbench_core import Case, Context, Control, Evaluation, Metric, Task, within
from narrbench_plugin_story import STORY, Story, StoryCase
from narrbench_plugin_variety.controls import controls
from narrbench_plugin_variety.scoring import OWN_STORY, score_stories
from narrbench_plugin_variety.wording import load_conventions

Answers = Sequence[tuple[Case[StoryCase], Story]]


@frozen
class Variety:
    """Fails a story that is a near copy of another case's, and reports the writer's habits."""

    task: ClassVar[Task[StoryCase, Story]] = STORY
    version: ClassVar[str] = "1"
    offline: ClassVar[bool] = True
    metrics: ClassVar[Sequence[Metric]] = (
        Metric("sharedOpenings", "rate", None, description="Stories that open as others do."),
        Metric("repeatedPhrases", "rate", None, description="Text that other stories have too."),
        Metric("reusedNames", "rate", None, description="Stories with a name that others invent."),
        Metric("stockPhrases", "phrases", None, description="Clichés of model-written stories."),
    )

    #: The percentage of a story's wording that one other story may have too.
    max_overlap: float = field(default=40, validator=within(20, 99))

    def prepare(self, case: Case[StoryCase], context: Context) -> None:
        context.language(case.language)

    def evaluate(self, case: Case[StoryCase], output: Story, context: Context) -> Evaluation:
        """Alone, a story is a copy of nothing."""
        return OWN_STORY

    def evaluate_set(self, answers: Answers, context: Context) -> Sequence[Evaluation]:
        by_language: dict[str, list[int]] = defaultdict(list)
        for index, (case, _) in enumerate(answers):
            by_language[context.language(case.language).code].append(index)
        found = [OWN_STORY] * len(answers)
        for code, indexes in by_language.items():
            read, conventions = partial(_read, answers, indexes), load_conventions(context, code)
            scored = score_stories(read, len(indexes), conventions, self.max_overlap)
            for index, each in zip(indexes, scored, strict=True):
                found[index] = each
        return found

    def controls(self, context: Context) -> Sequence[Control]:
        return controls()


def _read(answers: Answers, indexes: Sequence[int], at: int) -> tuple[StoryCase, Story]:
    case, story = answers[indexes[at]]
    return case.data, story
