"""Keeping a large run's outputs on disk. They are most of its size, and are seldom read again."""

import tempfile
import threading
import weakref
from contextlib import suppress
from typing import IO, Any

from attrs import evolve

from narrbench_core.records.results import Output

#: About 10,000 stories. Smaller runs never touch the disk for this.
IN_MEMORY = 32 * 2**20


class OutputSpool:
    """Moves outputs to a temporary file once they pass `IN_MEMORY` bytes in all.

    The file is deleted when nothing refers to its outputs any more.
    """

    def __init__(self) -> None:
        self._room = IN_MEMORY
        self._file: IO[bytes] | None = None
        self._end = 0
        self._lock = threading.Lock()

    def keep(self, output: Output) -> Output:
        """An equal output, whose text may now be read from the file on demand."""
        encoded, original = self._keep(output.encoded), self._keep(output.encoded_original)
        if encoded is output.encoded and original is output.encoded_original:
            return output
        return evolve(output, encoded=encoded, encoded_original=original)

    def _keep(self, data: Any) -> Any:
        if type(data) is not bytes:
            return data
        self._room -= len(data)
        if self._room < 0:
            with self._lock, suppress(OSError):  # On a full disk, it stays in memory.
                if self._file is None:
                    self._file = tempfile.TemporaryFile(buffering=0)  # noqa: SIM115
                    weakref.finalize(self, self._file.close)
                self._file.seek(start := self._end)
                if self._file.write(data) == len(data):
                    self._end += len(data)
                    return _SpooledBytes(self, start, len(data))
        return data

    def read(self, start: int, size: int) -> bytes:
        assert self._file is not None
        with self._lock:
            self._file.seek(start)
            return self._file.read(size)


class _SpooledBytes:
    """A range of the spool's file. It compares, hashes and pickles as the bytes stored there."""

    __slots__ = ("_size", "_spool", "_start")

    def __init__(self, spool: OutputSpool, start: int, size: int) -> None:
        self._spool, self._start, self._size = spool, start, size

    def __bytes__(self) -> bytes:
        return self._spool.read(self._start, self._size)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, bytes | _SpooledBytes) and bytes(self) == bytes(other)

    def __hash__(self) -> int:
        return hash(bytes(self))

    def __reduce__(self) -> tuple[Any, ...]:
        return bytes, (bytes(self),)
