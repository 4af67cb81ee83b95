"""The `brief` evaluator."""

from collections.abc import Sequence
from typing import ClassVar

from attrs import evolve, frozen

from narrbench_core import Case, Context, Control, Evaluation, Metric, Note, Task
from narrbench_plugin_brief.controls import controls
from narrbench_plugin_brief.detectors.avoided import avoided
from narrbench_plugin_brief.detectors.pronouns import pronouns_asked, wrong_pronouns
from narrbench_plugin_brief.detectors.siblings import missing_siblings
from narrbench_plugin_brief.detectors.species import species_asked, wrong_species
from narrbench_plugin_brief.vocabulary import load_vocabulary
from narrbench_plugin_story import STORY, Story, StoryCase, verdict

_NOTHING_ASKED = Evaluation({"faults": 0}, True, "the case asks for nothing that this checks")


@frozen
class Brief:
    """Checks a story against its case's pronouns, pet species, siblings and things to avoid."""

    task: ClassVar[Task[StoryCase, Story]] = STORY
    version: ClassVar[str] = "1"
    offline: ClassVar[bool] = True
    metrics: ClassVar[Sequence[Metric]] = (
        Metric("faults", "faults", higher_is_better=None, description="Breaches of the case."),
    )

    def prepare(self, case: Case[StoryCase], context: Context) -> None:
        context.language(case.language)

    def evaluate(self, case: Case[StoryCase], output: Story, context: Context) -> Evaluation:
        asked = case.data
        if not (asked.pronouns or asked.pet_species or asked.siblings or asked.avoid):
            return _NOTHING_ASKED
        vocabulary = load_vocabulary(context, case.language)
        text = context.segment(output.text, case.language, asked.cast)
        faults: list[Note] = []
        unchecked = []
        if vocabulary.pronouns and pronouns_asked(asked, vocabulary):
            faults += wrong_pronouns(asked, output, text, vocabulary)
        elif asked.pronouns:
            unchecked.append(f'the pronouns "{asked.pronouns}"')
        if species_asked(asked, text, vocabulary):
            faults += wrong_species(asked, output, text, vocabulary)
        elif asked.pet_species:
            unchecked.append(f'the species "{asked.pet_species}"')
        faults += missing_siblings(asked, output, text, vocabulary)
        faults += avoided(asked, output, text.language, vocabulary) if asked.avoid else ()
        fine = "the story honours its case"
        if unchecked:
            fine = f"not checked, for want of words in {case.language}: {' and '.join(unchecked)}"
        first_of_each = {fault.message: fault for fault in reversed(faults)}
        found = verdict([*reversed(first_of_each.values())], {"faults": len(faults)}, fine)
        return evolve(found, notes=faults)

    def controls(self, context: Context) -> Sequence[Control]:
        return controls(context)
