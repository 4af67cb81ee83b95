"""A line on disk for each finished job, so that a run can go on after any kind of death."""

import os
import time
import uuid
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

import orjson
from attrs import frozen

from narrbench_core.errors import InputError
from narrbench_core.formats.convert import ShapeError, from_json
from narrbench_core.formats.files import ensure_writable
from narrbench_core.formats.json_text import dump_json
from narrbench_core.records.results import Output, Result
from narrbench_core.storage.result_file import output_to_json, outputs_from_json, result_to_json

if TYPE_CHECKING:
    from filelock import BaseFileLock


@frozen
class Entry:
    """What is known of the job at this index in the plan."""

    job: int
    outputs: tuple[Output, ...]
    results: tuple[Result, ...]


class Journal:
    """Its name is the plan's fingerprint and a time. A lock shows that a run is still using it."""

    def __init__(self, folder: Path, plan: str, resume: bool) -> None:
        earlier = sorted(folder.glob(f"{plan}-*.jsonl"), reverse=True) if resume else []
        fresh = folder / f"{plan}-{time.time_ns()}-{uuid.uuid4().hex[:6]}.jsonl"
        ensure_writable(fresh)
        self.path, self._lock = next(filter(None, map(_claim, [*earlier, fresh])))
        self.resumed = self.path != fresh
        self._plan = plan
        self._file = os.open(self.path, os.O_WRONLY | os.O_APPEND | os.O_CREAT, 0o600)
        if self.resumed:
            os.write(self._file, b"\n")  # The last line may have been cut off.

    def read(self) -> dict[int, Entry]:
        """The latest entry of each job."""
        entries = {}
        with self.path.open("rb") as file:
            for line in file:
                with suppress(orjson.JSONDecodeError, ShapeError, KeyError, TypeError):
                    data = orjson.loads(line)
                    data["outputs"] = outputs_from_json(data["outputs"])
                    entries[data["job"]] = from_json(Entry, data)
        return entries

    def write(self, job: int, output: Output | None, results: Sequence[Result] = ()) -> None:
        outputs = [] if output is None else [output_to_json(output)]
        entry = {"job": job, "outputs": outputs, "results": [*map(result_to_json, results)]}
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
            older = [p for p in self.path.parent.glob(f"{self._plan}-*.jsonl") if p < self.path]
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
