"""The `rubric` evaluator."""

import re
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any

from attrs import field, frozen

from narrbench_core import (
    PASS_RATE,
    Case,
    Context,
    Control,
    Evaluation,
    InputError,
    Question,
    Score,
    Skip,
    Task,
    Waiver,
    choices,
    dump_json,
    language_code,
    open_session,
    read_toml,
    to_json,
)
from narrbench_plugin_judging import Passage, case_fields, places
from narrbench_plugin_rubric.judge import RubricQuestion
from narrbench_plugin_story import STORY, Story

#: Fields that a case may rightly lack. Any other missing field is most likely a typing mistake.
_OPTIONAL = ("petName", "nickname", "pronouns", "petSpecies", "siblings", "avoid")
_FALLBACK = "en"


@cache
def _task(name: str) -> Task[Any, Any]:
    return STORY if name == STORY.name else open_session(config={}).task(name)


@cache
def ready_made(language: str = _FALLBACK) -> Mapping[str, str]:
    """The shipped questions by name, in this language or else in English."""
    files = {path.parent.name: path for path in Path(__file__).parent.glob("data/*/questions.toml")}
    return read_toml(files.get(language, files[_FALLBACK]))


@frozen
class Rubric:
    """Has a judge answer your own yes-or-no question about each output. Yes passes."""

    #: It may mention a case's fields, as in "Is {childName} the one who solves the problem?"
    #: "theme", "moral" and "preaching" name ready-made ones. Of a list, each must pass.
    question: str | tuple[str, ...]
    #: Values for the fields that some cases lack.
    defaults: Mapping[str, str] = field(factory=dict)
    #: A failure blocks the release, whatever `[gate]` says.
    blocking: bool = False
    #: The task whose outputs are judged.
    task_name: str = STORY.name

    version = "1"
    metrics = ()

    def __attrs_post_init__(self) -> None:
        if not self._asked or not all(map(str.strip, self._asked)):
            raise ValueError("question is empty: write one that a good output answers with yes")
        for asked in self._asked:
            if re.fullmatch("[A-Za-z-]+", asked) and asked.lower() not in ready_made():
                problem = f"there is no ready-made question {asked!r}"
                raise ValueError(f"{problem}. {choices(asked, ready_made())}")

    @property
    def task(self) -> Task[Any, Any]:
        return _task(self.task_name)

    @property
    def judges(self) -> tuple[str, ...]:
        """The judge's name once for each question, so that `--dry-run` counts every call."""
        return ("rubric",) * len(self._asked)

    def takes(self, case: Case[Any]) -> bool:
        """Every case. A mistyped field is reported here, before anything is paid for."""
        for asked in self._asked:
            if asked.lower() not in ready_made():
                self._fields(asked, {**dict.fromkeys(_OPTIONAL, ""), **case_fields(case)})
        return True

    def prepare(self, case: Case[Any], context: Context) -> None:
        context.judge("rubric")
        self._answerable(case)

    def pose(self, question: Question) -> Question:
        """What the judge is asked about a text. `narrbench calibrate` asks the same."""
        if len(self._asked) > 1:
            raise InputError(
                "this rubric has several questions, and a label answers one. Give that one a table "
                'of its own, with plugin = "rubric", and name the table with --judge.'
            )
        return self._posed(self._asked[0], question)

    async def evaluate(self, case: Case[Any], output: Any, context: Context) -> Evaluation:
        if isinstance(output, Story):
            passage = Passage(output.parts())
        else:
            passage = Passage([("output", dump_json(to_json(output)).decode())])
        about = Question(passage.text, case.language, case_fields(case))
        found = {
            asked: passage.evaluation(await context.judge("rubric").ask(self._posed(asked, about)))
            for asked in self._answerable(case)
        }
        return _all_of(found) if len(self._asked) > 1 else found[self._asked[0]]

    def controls(self, context: Context) -> Sequence[Control]:
        why = "only you know what fails your question: measure it with `narrbench calibrate`"
        return [Waiver("spoiled-output", why)]

    @property
    def _asked(self) -> tuple[str, ...]:
        return (self.question,) if isinstance(self.question, str) else tuple(self.question)

    def _answerable(self, case: Case[Any]) -> list[str]:
        """The questions whose fields this case has."""
        known = {**self.defaults, **case_fields(case)}
        absent = {
            asked: [name for name in places(_wording(asked, case.language)) if name not in known]
            for asked in self._asked
        }
        if all(absent.values()):
            name = absent[self._asked[0]][0]
            raise Skip(f"the question mentions {name}, and this case has none", lacking=False)
        return [asked for asked in self._asked if not absent[asked]]

    def _posed(self, asked: str, about: Question) -> Question:
        wording = _wording(asked, about.language)
        fields = self._fields(wording, about.fields)
        return RubricQuestion(about.text, about.language, fields, rubric=wording)

    def _fields(self, wording: str, given: Mapping[str, str]) -> dict[str, str]:
        fields = {**self.defaults, **given}
        for name in places(wording):
            if name not in fields:
                raise InputError(
                    f"the rubric's question mentions {{{name}}}, which is missing here. "
                    f"{choices(name, fields)} If only some cases have it, give the rubric "
                    f'defaults = {{ {name} = "..." }}.'
                )
        return fields


def _wording(asked: str, language: str) -> str:
    return ready_made(language_code(language)).get(asked.lower(), asked)


def _all_of(found: Mapping[str, Evaluation]) -> Evaluation:
    failed = {asked: each for asked, each in found.items() if not each.passed}
    return Evaluation(
        passed=not failed,
        reason="; ".join(f"{asked}: {each.reason}" for asked, each in (failed or found).items()),
        notes=[note for each in found.values() for note in each.notes],
        slices={
            f"question={asked}": {PASS_RATE: Score(bool(each.passed))}
            for asked, each in found.items()
        },
    )
