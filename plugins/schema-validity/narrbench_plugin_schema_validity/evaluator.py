"""The `schema-validity` evaluator."""

from collections.abc import Mapping, Sequence
from typing import ClassVar

from attrs import frozen

from narrbench_core import Case, Context, Control, Evaluation, Json, Metric, Note, Task, to_json
from narrbench_plugin_schema_validity.controls import controls
from narrbench_plugin_schema_validity.scoring import SceneCount, shape_faults
from narrbench_plugin_story import STORY, Story, StoryCase, verdict

#: Enough of an output that is no story to see what it is.
_QUOTED = 200


@frozen
class SchemaValidity:
    """Passes a story with the right types, no empty field, and its scenes all there, in order."""

    task: ClassVar[Task[StoryCase, Story]] = STORY
    version: ClassVar[str] = "1"
    offline: ClassVar[bool] = True
    metrics: ClassVar[Sequence[Metric]] = ()

    #: One number, or [least, most].
    scenes: int | tuple[int, ...] = 6

    def __attrs_post_init__(self) -> None:
        ends = (self.scenes,) * 2 if isinstance(self.scenes, int) else self.scenes
        if len(ends) != 2 or not 1 <= ends[0] <= ends[1]:
            raise ValueError("'scenes' must be >= 1: one number, or [least, most] such as [8, 12]")

    @property
    def _wanted(self) -> SceneCount:
        scenes = self.scenes
        return SceneCount(scenes, scenes) if isinstance(scenes, int) else SceneCount(*scenes)

    def requirements(self, case: Case[StoryCase], context: Context) -> Mapping[str, str]:
        return {"scenes": str(self._wanted)}

    def evaluate(self, case: Case[StoryCase], output: Story, context: Context) -> Evaluation:
        faults = list(shape_faults(to_json(output), self._wanted))
        return verdict(faults, {}, f"{len(output.scenes)} scenes, in order and complete")

    def evaluate_invalid(
        self, case: Case[StoryCase], raw: Json, faults: Sequence[str], context: Context
    ) -> Evaluation:
        quote = raw[:_QUOTED] if isinstance(raw, str) else ""
        notes = [Note("fault", fault, quote, _part(fault), label="type") for fault in faults]
        return verdict([*notes, *shape_faults(raw, self._wanted)], {}, "")

    def controls(self, context: Context) -> Sequence[Control]:
        return controls(self._wanted.least)


def _part(fault: str) -> str:
    return fault.partition(":")[0].removeprefix("$.") if fault.startswith("$.") else ""
