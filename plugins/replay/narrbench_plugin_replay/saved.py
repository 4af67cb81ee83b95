"""Saved outputs, from {"input", "output"} lines or from a result file."""

import marshal
import re
import zlib
from collections.abc import Iterator
from pathlib import Path

from attrs import field, frozen

from narrbench_core import (
    InputError,
    Json,
    Record,
    choices,
    fingerprint,
    load_scorecard,
    read_json,
    read_records,
)

#: The format of `marshal` in which equal data gives equal bytes.
_NO_REFERENCES = 2


def _packed(output: Json) -> bytes:
    return zlib.compress(marshal.dumps(output, _NO_REFERENCES), 1)


@frozen
class Saved:
    #: Packed, a story takes a tenth of the memory that it takes as data.
    _output: bytes = field(converter=_packed, repr=False)
    #: The case that it answers, whole or by id.
    record: Record | None
    case_id: str | None = None
    #: None fits any task.
    task: str | None = None
    faults: tuple[str, ...] = ()
    error: str | None = None
    #: The app's own output, in a result file whose `output` was mapped from it.
    original: Json = None

    @property
    def output(self) -> Json:
        return marshal.loads(zlib.decompress(self._output))


def read_saved(path: Path, generator: str | None = None) -> list[Saved]:
    if path.suffix.lower() == ".json" and _is_result_file(path):
        return list(_from_result_file(path, generator))
    return [_from_line(record, number) for number, record in enumerate(read_records(path), 1)]


def saved_cases(saved: list[Saved]) -> list[Record]:
    """The cases that these outputs answer, for `run(fixtures=...)`."""
    records: dict[str, Record] = {}
    for record in (item.record for item in saved if item.record is not None):
        records.setdefault(fingerprint(record.data), record)  # Equal inputs are one case's repeats.
    return list(records.values())


def _is_result_file(path: Path) -> bool:
    data = read_json(path)
    return isinstance(data, dict) and "format" in data and "results" in data


def _from_line(line: Record, number: int) -> Saved:
    data = {key.strip().lower(): value for key, value in line.data.items()} | line.data
    case, case_id, task = data.get("input"), data.get("caseid"), data.get("task")
    if "output" not in data or not (isinstance(case, dict) or (case is None and case_id)):
        raise InputError(
            f'{line.place}: expected {{"input": {{the case}}, "output": {{the answer}}}}. Found '
            f"the keys {', '.join(line.data) or 'none'}."
        )
    if case is None:
        return Saved(data["output"], None, str(case_id), task if isinstance(task, str) else None)
    if not any(re.sub(r"[\s_-]", "", key.lower()) == "caseid" for key in case):
        is_book = isinstance(case.get("chapters"), list)
        case = case if is_book else case | {"caseId": f"line-{number}"}
    return Saved(data["output"], Record(case, f"{line.place}, input"))


def _from_result_file(path: Path, generator: str | None) -> Iterator[Saved]:
    card = load_scorecard(path)
    names = [info.name for info in card.generators]
    if card.private:
        raise InputError(f"{path}: was saved as private, so it holds no outputs to replay.")
    if generator not in names and (generator is not None or len(names) != 1):
        raise InputError(f"{path}: set `generator` to one. {choices(generator or '', names)}")
    records = {case.id: Record(case.record, f"{path}, case {case.id}") for case in card.cases}
    outputs = [o for o in card.outputs if generator in (None, o.generator)]
    for o in outputs:
        yield Saved(o.output, records[o.case_id], o.case_id, o.task, o.faults, o.error, o.original)
    # What the run never asked for must not drop out of sight, or an interrupted run would pass.
    tasks = {info.name: info.task for info in card.evaluators}
    seen = {(o.task, o.case_id, o.repeat) for o in outputs}
    for r in (r for r in card.results if r.outcome == "error" or r.lacking):
        key = tasks[r.evaluator], r.case_id, r.repeat
        if generator in (None, r.generator) and key not in seen:
            seen.add(key)
            yield Saved(None, records[r.case_id], r.case_id, key[0], error=r.reason or r.outcome)
