"""A line on disk for each finished job, so that a run can go on after any kind of death."""

import os
import time
import uuid
from collections.abc import Mapping, Sequence
from contextlib import suppress
from itertools import takewhile
from pathlib import Path
from typing import TYPE_CHECKING, Any

import orjson
from attrs import frozen

from narrbench_core.errors import InputError
from narrbench_core.formats.convert import ShapeError, from_json, to_json
from narrbench_core.formats.files import ensure_writable
from narrbench_core.formats.json_text import dump_json
from narrbench_core.records.llm import Usage
from narrbench_core.records.results import Output, Result
from narrbench_core.storage.result_file import output_to_json, outputs_from_json

if TYPE_CHECKING:
    from filelock import BaseFileLock


@frozen
class Entry:
    """What is known of the job at this index in the plan."""

    job: int
    outputs: tuple[Output, ...]
    results: tuple[Result, ...]


@frozen
class RunState:
    """What a journal records of the run as a whole. A later line replaces an earlier one's keys."""

    #: Digests of the watched files. A journal of narrbench 0.1.0 has none.
    code: Mapping[str, str] | None = None
    #: None while the run goes on, and so after it was killed.
    text: Mapping[str, str] | None = None
    #: By all of its LLM calls so far, the failed ones too.
    spent: Usage | None = None


class Journal:
    """Its name is the plan's fingerprint and a time. A lock shows that a run is still using it."""

    def __init__(self, folder: Path, plans: Sequence[str], resume: bool) -> None:
        """A new journal takes the first of the fingerprints. An earlier one may have any."""
        self._folder, self._plans = folder, plans
        earlier = self._all()[::-1] if resume else []
        fresh = folder / f"{plans[0]}-{time.time_ns()}-{uuid.uuid4().hex[:6]}.jsonl"
        ensure_writable(fresh)
        self.path, self._lock = next(filter(None, map(_claim, [*earlier, fresh])))
        self.resumed = self.path != fresh
        self._file = os.open(self.path, os.O_WRONLY | os.O_APPEND | os.O_CREAT, 0o600)
        #: The time of the earlier run's last line.
        self.last_write = os.fstat(self._file).st_mtime
        if self.resumed:
            os.write(self._file, b"\n")  # The last line may have been cut off.

    def _all(self) -> list[Path]:
        """Oldest first."""
        paths = {path for plan in self._plans for path in self._folder.glob(f"{plan}-*.jsonl")}
        return sorted(paths, key=lambda path: path.name.partition("-")[2])

    def read(self) -> tuple[dict[int, Entry], RunState]:
        """The latest entry of each job, and the latest state."""
        entries, state = {}, dict[str, Any]()
        with self.path.open("rb") as file:
            for line in file:
                with suppress(orjson.JSONDecodeError, ShapeError, KeyError, TypeError):
                    data = orjson.loads(line)
                    if "job" not in data:
                        state |= data["state"]
                        continue
                    data["outputs"] = outputs_from_json(data["outputs"])
                    entries[data["job"]] = from_json(Entry, data)
        try:
            return entries, from_json(RunState, state)
        except ShapeError:
            return {}, RunState()

    def write_state(self, **state: Any) -> None:
        """Set some fields of the RunState."""
        self._append({"state": state})

    def write(self, job: int, output: Output | None, results: Sequence[Result] = ()) -> None:
        outputs = [] if output is None else [output_to_json(output)]
        self._append({"job": job, "outputs": outputs, "results": [*map(to_json, results)]})

    def _append(self, entry: Mapping[str, Any]) -> None:
        try:
            os.write(self._file, dump_json(entry) + b"\n")
        except OSError as error:
            raise InputError(
                f"{self.path}: cannot be written ({error.strerror}). Free space, then --resume."
            ) from None

    def close(self, finished: bool) -> None:
        """A finished run has no use for its journal, nor for the older ones that it supersedes."""
        os.close(self._file)
        if finished:
            older = list(takewhile(lambda path: path != self.path, self._all()))
            for path, lock in [(self.path, self._lock), *filter(None, map(_claim, older))]:
                path.unlink(missing_ok=True)
                _release(lock)
        else:
            self._lock.release()


def _claim(path: Path) -> tuple[Path, "BaseFileLock"] | None:
    from filelock import FileLock, Timeout  # Slow to import, and only a saved run needs it.

    lock = FileLock(path.with_suffix(".lock"), thread_local=False)
    try:
        lock.acquire(blocking=False)
    except Timeout:
        return None
    return path, lock


def _release(lock: "BaseFileLock") -> None:
    lock.release()
    with suppress(OSError):
        os.unlink(lock.lock_file)
