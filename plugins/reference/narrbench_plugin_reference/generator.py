"""The `reference` generators, which reply with committed answers."""

from functools import cached_property
from pathlib import Path
from typing import Any, ClassVar

from attrs import frozen

from narrbench_core import Context, Json, Request, Skip, fingerprint, from_json, read_records

_ANSWERS = Path(__file__).with_name("answers")


@frozen
class SavedAnswer:
    task: str
    #: For people. An answer is found by its input, so it never answers another text with that id.
    case_id: str
    input_fingerprint: str
    output: Any


@frozen(slots=False)
class Reference:
    """A large language model, answering blind. It skips every book that it did not read."""

    folder: ClassVar[Path] = _ANSWERS / "whole-book"

    @cached_property
    def answers(self) -> dict[tuple[str, str], SavedAnswer]:
        """By task and the fingerprint of the input."""
        files = sorted(self.folder.glob("*.jsonl"))
        saved = (from_json(SavedAnswer, line.data) for file in files for line in read_records(file))
        return {(answer.task, answer.input_fingerprint): answer for answer in saved}

    @property
    def tasks(self) -> list[str]:
        return sorted({task for task, _ in self.answers})

    async def generate(self, request: Request, context: Context) -> Json:
        answer = self.answers.get((request.task, fingerprint(request.input)))
        if answer is None:
            raise Skip("the reference reader did not read this book", lacking=False)
        return answer.output


@frozen(slots=False)
class OneChapterReference(Reference):
    """The same model, shown one chapter at a time with no memory of the others."""

    folder: ClassVar[Path] = _ANSWERS / "one-chapter"
