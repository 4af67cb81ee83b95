"""The `length` evaluator."""

from collections.abc import Mapping, Sequence
from typing import ClassVar

from attrs import field, frozen

from narrbench_core import Case, Context, Control, Evaluation, Metric, Task, language_code
from narrbench_plugin_length.controls import CONTROLS
from narrbench_plugin_length.scoring import Measure, Range, score
from narrbench_plugin_story import (
    STORY,
    Story,
    StoryCase,
    check_bands,
    default_words,
    is_read_aloud,
)


@frozen
class Length:
    """Passes a story whose counted length suits the child's age."""

    task: ClassVar[Task[StoryCase, Story]] = STORY
    version: ClassVar[str] = "2"
    corrects: ClassVar[Sequence[str]] = ("1",)
    offline: ClassVar[bool] = True
    metrics: ClassVar[Sequence[Metric]] = (
        Metric("length", "words or characters", None, description="As the language counts it."),
    )

    #: By age band, in English words. Each language converts them to its own unit.
    words: Mapping[str, Range] = field(factory=dict)
    #: By language and then age band, in the language's own unit. These beat `words`.
    languages: Mapping[str, Mapping[str, Range]] = field(factory=dict)

    def __attrs_post_init__(self) -> None:
        tables = {f"languages.{code}": ranges for code, ranges in self.languages.items()}
        for option, ranges in ({"words": self.words} | tables).items():
            check_bands(option, ranges)
            for band, ends in ranges.items():
                if len(ends) != 2 or not 0 <= ends[0] <= ends[1]:
                    raise ValueError(f"{option} has {list(ends)} for {band}. Give [least, most].")

    def prepare(self, case: Case[StoryCase], context: Context) -> None:
        context.language(case.language)

    def requirements(self, case: Case[StoryCase], context: Context) -> Mapping[str, str]:
        """The configured length, for the writer's instructions. The task states the default."""
        measure = context.settings(Measure, __name__, case.language, "length.toml")
        own = self._configured(case, measure)
        return {"length": f"{own[0]} to {own[1]} {measure.unit}"} if own else {}

    def evaluate(self, case: Case[StoryCase], output: Story, context: Context) -> Evaluation:
        for code in self.languages:
            if language_code(code) not in context.languages():
                context.warn(f"[evaluators.length] languages.{code}: no such language is installed")
        text = context.segment(output.text, case.language, case.data.cast)
        measure = context.settings(Measure, __name__, case.language, "length.toml")
        aloud = is_read_aloud(case.data, context)
        allowed = self._configured(case, measure) or measure.range(default_words(case.data, aloud))
        who = f"ages {case.data.band}" + ", read to," * aloud
        return score(output, text.language.length(text), measure.unit, who, allowed)

    def _configured(self, case: Case[StoryCase], measure: Measure) -> Range | None:
        band = str(case.data.band)
        for code, ranges in self.languages.items():
            if language_code(code) == case.language and band in ranges:
                return ranges[band]
        return measure.range(self.words[band]) if band in self.words else None

    def controls(self, context: Context) -> Sequence[Control]:
        return CONTROLS
