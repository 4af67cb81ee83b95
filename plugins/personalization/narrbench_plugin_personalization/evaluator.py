"""The `personalization` evaluator."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import ClassVar

from attrs import frozen

from narrbench_core import Case, Context, Control, Evaluation, Metric, Task, list_faults, one_line
from narrbench_plugin_personalization.controls import name_controls
from narrbench_plugin_personalization.page import Page
from narrbench_plugin_personalization.placeholders import placeholders
from narrbench_plugin_personalization.scoring import name_faults
from narrbench_plugin_personalization.vocabulary import Vocabulary, read_vocabulary
from narrbench_plugin_story import STORY, Story, StoryCase

#: The reason is one line. The notes have every fault.
_FAULTS_IN_REASON = 4


@frozen(slots=False)
class Personalization:
    """Checks that a story names the child and the pet, rightly and throughout."""

    task: ClassVar[Task[StoryCase, Story]] = STORY
    version: ClassVar[str] = "2"
    corrects: ClassVar[Sequence[str]] = ("1",)
    offline: ClassVar[bool] = True
    metrics: ClassVar[Sequence[Metric]] = (
        Metric("faults", "faults", higher_is_better=None, description="Wrong names in a story."),
    )

    def prepare(self, case: Case[StoryCase], context: Context) -> None:
        self._vocabulary(case.language, context)

    def evaluate(self, case: Case[StoryCase], output: Story, context: Context) -> Evaluation:
        language, names = context.language(case.language), case.data.cast
        vocabulary = self._vocabulary(case.language, context)
        scenes = {f"scenes[{index}].text": index for index in range(len(output.scenes))}
        pages = [Page(part, text, scenes.get(part), language) for part, text in output.parts()]
        notes = [note for page in pages for note in placeholders(page, vocabulary, names)]
        # What stands in a placeholder is not also somebody else's name.
        slots = [(note.part, note.quote) for note in notes]
        notes += [
            note
            for note in name_faults(pages, case.data, vocabulary, language)
            if note.label == "absent"
            or not any(part == note.part and note.quote in slot for part, slot in slots)
        ]
        places: dict[str, str] = {}
        for note in notes:
            places.setdefault(f'{note.message}: "{one_line(note.quote)}"', note.part)
        faults = [f"{fault} in {part}" for fault, part in places.items()]
        reason = list_faults(faults, _FAULTS_IN_REASON)
        return Evaluation({"faults": len(notes)}, not notes, reason, notes)

    def controls(self, context: Context) -> Sequence[Control]:
        return name_controls()

    @cached_property
    def _vocabularies(self) -> dict[tuple[str, tuple[Path, ...]], Vocabulary]:
        return {}

    def _vocabulary(self, code: str, context: Context) -> Vocabulary:
        language = context.language(code)
        files = tuple(
            path
            for folder in ("any", code)
            for path in context.data_files(__name__, folder, "names.txt")
        )
        if (code, files) not in self._vocabularies:
            self._vocabularies[code, files] = read_vocabulary(files, language)
        return self._vocabularies[code, files]
