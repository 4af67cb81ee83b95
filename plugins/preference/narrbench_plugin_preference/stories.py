"""The stories of a saved run, as a judge or an editor is shown them."""

from collections.abc import Mapping

from attrs import frozen

from narrbench_core import (
    Case,
    InputError,
    InvalidOutput,
    Json,
    JsonObject,
    Output,
    Record,
    Scorecard,
)
from narrbench_plugin_judging import text_fields
from narrbench_plugin_story import STORY, Story, StoryCase

#: An id can tell what the case is meant to test.
_NOT_IN_BRIEF = ("caseId", "tags")


@frozen
class Written:
    """What a generator gave for one repeat of a case."""

    case: Case[StoryCase]
    repeat: int
    #: None for an invalid output, and after an error.
    story: Story | None
    error: str | None = None

    @property
    def text(self) -> str:
        """What the family reads: the title and the pages, without prompts for the illustrator."""
        if self.story is None:
            return ""
        return f"{self.story.title}\n\n{self.story.text}".strip()


def stories_of(scorecard: Scorecard, generator: str) -> Mapping[str, list[Written]]:
    """By case, in the order of the repeats. Every case that the generator was asked is there."""
    if scorecard.private:
        raise InputError(
            f"{scorecard.path or 'the run'} was saved with --private, so it holds no stories to "
            "read. Run that system again without --private, and keep the result file out of git."
        )
    checks = {info.name for info in scorecard.evaluators if info.task == STORY.name}
    asked = {
        (result.case_id, result.repeat): result.reason
        for result in scorecard.results
        if result.generator == generator and result.evaluator in checks
        if result.outcome != "skipped"
    }
    outputs = {
        (output.case_id, output.repeat): output
        for output in scorecard.outputs
        if (output.generator, output.task) == (generator, STORY.name)
    }
    cases, found = story_cases(scorecard), dict[str, list[Written]]()
    for key in sorted(asked.keys() | outputs.keys()):
        if (case := cases.get(key[0])) is not None:
            output = outputs.get(key)
            written = _read(case, output) if output else Written(case, key[1], None, asked[key])
            found.setdefault(case.id, []).append(written)
    return found


def story_cases(scorecard: Scorecard) -> dict[str, Case[StoryCase]]:
    cases = (STORY.read_case(Record(case.record or {})) for case in scorecard.cases)
    return {case.id: case for case in cases if case is not None}


def brief_of(input: JsonObject | str) -> str:
    """What was asked for, a line for each field. Sorted, so that equal cases share a reply."""
    if isinstance(input, str):
        return input
    fields: dict[str, Json] = {k: input[k] for k in sorted(input) if k not in _NOT_IN_BRIEF}
    return "\n".join(f"{name}: {value}" for name, value in text_fields(fields).items())


def _read(case: Case[StoryCase], output: Output) -> Written:
    try:
        story = None if output.error or output.faults else STORY.parse(output.output, case)
    except InvalidOutput:
        story = None
    return Written(case, output.repeat, story, output.error)
