"""The `leftovers` evaluator."""

from collections.abc import Sequence
from typing import ClassVar

from attrs import frozen

from narrbench_core import Case, Context, Control, Evaluation, Metric, Note, Task, choices
from narrbench_plugin_leftovers.controls import controls
from narrbench_plugin_leftovers.rules import KINDS, load_rules
from narrbench_plugin_leftovers.scoring import find_leftovers
from narrbench_plugin_story import STORY, Story, StoryCase, verdict


@frozen
class Leftovers:
    """Fails a story with assistant chat, markup, a cut-off ending or other debris in it."""

    task: ClassVar[Task[StoryCase, Story]] = STORY
    version: ClassVar[str] = "1"
    offline: ClassVar[bool] = True
    metrics: ClassVar[Sequence[Metric]] = (
        Metric("faults", "faults", higher_is_better=None, description="Leftovers in a story."),
    )

    #: Kinds that your app wants, such as "markdown" or "page-label".
    ignore: tuple[str, ...] = ()
    #: Foreign words that any story may use.
    allow: tuple[str, ...] = ()

    def __attrs_post_init__(self) -> None:
        for kind in self.ignore:
            if kind not in KINDS:
                raise ValueError(f"ignore has no kind {kind!r}. {choices(kind, KINDS)}")

    def prepare(self, case: Case[StoryCase], context: Context) -> None:
        context.language(case.language)
        load_rules(context, case.language)

    def evaluate(self, case: Case[StoryCase], output: Story, context: Context) -> Evaluation:
        language, rules = context.language(case.language), load_rules(context, case.language)
        given = (*case.data.cast, case.data.adventure_template, *case.data.allow, *self.allow)
        faults = find_leftovers(output, language, rules, given, self.ignore)
        first_of_kind: dict[str, Note] = {}
        for fault in faults:
            first_of_kind.setdefault(fault.label, fault)
        reason = verdict(list(first_of_kind.values()), {}, "nothing but the story").reason
        return Evaluation({"faults": len(faults)}, not faults, reason, faults)

    def controls(self, context: Context) -> Sequence[Control]:
        return [control for kind, control in controls().items() if kind not in self.ignore]
