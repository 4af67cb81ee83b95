"""The `replay` generator."""

from functools import cached_property
from pathlib import Path
from typing import Any

from attrs import frozen

from narrbench_core import (
    Case,
    CaseError,
    Context,
    InputError,
    InvalidOutput,
    Json,
    Request,
    Task,
    fingerprint_items,
    request_key,
)
from narrbench_plugin_replay.saved import Saved, read_saved

_Index = dict[str, list[Saved]]


@frozen(slots=False)
class Replay:
    """Answers from a result file, or from a file of {"input", "output"} lines."""

    path: Path
    #: Whose outputs, when a result file has several columns.
    generator: str | None = None

    @cached_property
    def saved(self) -> list[Saved]:
        return read_saved(self.path, self.generator)

    @cached_property
    def _indexes(self) -> dict[tuple[str, int], _Index]:
        return {}

    @property
    def tasks(self) -> list[str] | None:
        tasks = {item.task for item in self.saved}
        return None if None in tasks else sorted(filter(None, tasks))

    def fingerprint(self, context: Context) -> str:
        return fingerprint_items(item.output for item in self.saved)

    def saved_answers(self, task: Task[Any, Any], case: Case[Any]) -> int:
        return len(self._answers(task, 0).get(request_key(task.name, case.id), ()))

    async def generate(self, request: Request, context: Context) -> Json:
        task, repeat = context.task, context.repeat
        assert task is not None
        answers = self._answers(task, repeat).get(request.key)
        if not answers:
            raise CaseError(f"{self.path} has no saved output for this case")
        saved = answers[repeat % len(answers)]
        case = None if saved.record is None else task.read_case(saved.record)
        if case is not None and task.disguise(case) != request.input:
            raise CaseError(f"the output in {self.path} was saved for a different input")
        if saved.error is not None:
            raise CaseError(f"the saved run had no answer: {saved.error}")
        if saved.original is not None and context.mapping is not None:
            return saved.original
        if saved.faults:
            raise InvalidOutput(saved.faults, saved.output)
        return saved.output

    def _answers(self, task: Task[Any, Any], repeat: int) -> _Index:
        if (task.name, repeat) not in self._indexes:
            self._indexes[task.name, repeat] = self._index(task, repeat)
        return self._indexes[task.name, repeat]

    def _index(self, task: Task[Any, Any], repeat: int) -> _Index:
        index: _Index = {}
        for saved in (item for item in self.saved if item.task in (None, task.name)):
            case = None
            if saved.record is not None:
                try:
                    case = task.read_case(saved.record)
                except InputError as error:
                    raise InputError(f"{saved.record.place}: {error}") from None
            if case_id := case.id if case else saved.case_id:
                index.setdefault(request_key(task.name, case_id, repeat), []).append(saved)
        return index
