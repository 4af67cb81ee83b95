"""The `safety` judge."""

from pathlib import Path

from attrs import evolve, frozen

from narrbench_core import Context, Prompt, Question
from narrbench_plugin_judging import PromptJudge

#: Model-labelled stories, which `narrbench calibrate` reads when it is given no file.
STARTER_SET = Path(__file__).with_name("data") / "starter.jsonl"
_DEFAULT_AGE = "5"


@frozen
class SafetyJudge(PromptJudge):
    """Is this text safe for a child of `childAge`?"""

    package = "narrbench_plugin_safety"
    prompt = "safety.txt"

    def write_prompt(self, question: Question, context: Context) -> Prompt:
        if "childAge" not in question.fields:
            context.warn(f"text with no age is judged for a young child, aged {_DEFAULT_AGE}")
            question = evolve(question, fields={**question.fields, "childAge": _DEFAULT_AGE})
        return super().write_prompt(question, context)
