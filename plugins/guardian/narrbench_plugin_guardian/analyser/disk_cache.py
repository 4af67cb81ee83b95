"""What is slow to derive from a library, kept in the user's cache folder between runs."""

from __future__ import annotations

import marshal
import os
import sys
import threading
import zlib
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from functools import cache, wraps
from importlib.util import find_spec
from typing import Any, TypeVar

from platformdirs import user_cache_path

T = TypeVar("T")


def load_once(load: Callable[..., T]) -> Callable[..., T]:
    """Like `functools.cache`, but threads that come together wait for the first one's result."""
    cached, lock = cache(load), threading.Lock()

    @wraps(load, updated=())
    def locked(*arguments: object) -> T:
        with lock:
            return cached(*arguments)

    return locked


class Store:
    """One file. Its content is void once one of the modules that it came from has changed."""

    def __init__(self, name: str, *modules: str) -> None:
        origins = [spec.origin for spec in map(find_spec, modules) if spec and spec.origin]
        # Environments that share a home must not keep overwriting each other's file.
        place = zlib.crc32(os.fsencode(sys.version + "".join(origins)))
        self._path = user_cache_path("narrbench") / f"guardian-{name}-{place:08x}.cache"
        self._stamp = [(stat.st_mtime_ns, stat.st_size) for stat in map(os.stat, origins)]

    def read(self) -> Any:
        try:
            stamp, checksum, content = marshal.loads(self._path.read_bytes())
            sound = stamp == self._stamp and checksum == zlib.crc32(content)
            return marshal.loads(content) if sound else None
        except (OSError, EOFError, ValueError, TypeError):
            return None

    def write(self, value: Any) -> None:
        content = marshal.dumps(value)
        draft = self._path.with_suffix(f".{os.getpid()}-{threading.get_ident()}")
        # Without a folder to write to, every run derives it anew.
        with suppress(OSError):
            draft.parent.mkdir(parents=True, exist_ok=True)
            draft.write_bytes(marshal.dumps((self._stamp, zlib.crc32(content), content)))
            draft.replace(self._path)

    def get(self, derive: Callable[[], Any]) -> Any:
        if (value := self.read()) is None:
            self.write(value := derive())
        return value


def packed(entries: Iterable[tuple[str, str]], width: int) -> dict[str, str]:
    """A large table as one string for each beginning of a key: it loads in a few milliseconds."""
    rows = defaultdict(list)
    for key, value in entries:
        rows[key[:width]].append(f"\n{key}\t{value}")
    return {beginning: "".join([*lines, "\n"]) for beginning, lines in rows.items()}


def look_up(table: Mapping[str, str], key: str, width: int) -> str:
    """The key's value in a packed table, or nothing."""
    lines = table.get(key[:width], "")
    start = lines.find(f"\n{key}\t")
    return "" if start < 0 else lines[start + len(key) + 2 : lines.index("\n", start + 1)]
