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


class Shelf:
    """Its file has no name, and goes when the last of its outputs does."""

    def __init__(self) -> None:
        self._room = IN_MEMORY
        self._file: IO[bytes] | None = None
        self._end = 0
        self._lock = threading.Lock()

    def keep(self, output: Output) -> Output:
        """An equal output, which may hold its text by reference."""
        encoded, original = self._keep(output.encoded), self._keep(output.encoded_original)
        if encoded is output.encoded and original is output.encoded_original:
            return output
        return evolve(output, encoded=encoded, encoded_original=original)

    def _keep(self, data: Any) -> Any:
        if type(data) is not bytes:
            return data
        self._room -= len(data)
        if self._room < 0:
            with self._lock, suppress(OSError):  # With the disk full, memory is the better place.
                if self._file is None:
                    self._file = tempfile.TemporaryFile(buffering=0)  # noqa: SIM115
                    weakref.finalize(self, self._file.close)
                self._file.seek(start := self._end)
                if self._file.write(data) == len(data):
                    self._end += len(data)
                    return _Shelved(self, start, len(data))
        return data

    def read(self, start: int, size: int) -> bytes:
        assert self._file is not None
        with self._lock:
            self._file.seek(start)
            return self._file.read(size)


class _Shelved:
    """Compares, hashes and is pickled as the bytes that it stands for."""

    __slots__ = ("_shelf", "_size", "_start")

    def __init__(self, shelf: Shelf, start: int, size: int) -> None:
        self._shelf, self._start, self._size = shelf, start, size

    def __bytes__(self) -> bytes:
        return self._shelf.read(self._start, self._size)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, bytes | _Shelved) and bytes(self) == bytes(other)

    def __hash__(self) -> int:
        return hash(bytes(self))

    def __reduce__(self) -> tuple[Any, ...]:
        return bytes, (bytes(self),)
