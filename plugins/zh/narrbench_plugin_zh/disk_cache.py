"""What is slow to derive from a library, kept in the user's cache folder between runs."""

from __future__ import annotations

import marshal
import os
import sys
import threading
import zlib
from collections.abc import Callable
from contextlib import suppress
from functools import cache, wraps
from importlib.metadata import PackageNotFoundError, version
from importlib.util import find_spec
from pathlib import Path
from typing import Any, TypeVar

from platformdirs import user_cache_path

from narrbench_core import fingerprint

T = TypeVar("T")
#: One at a time is no slower in Python, and keeps their peaks of memory apart.
_DERIVING = threading.RLock()


def load_once(load: Callable[..., T]) -> Callable[..., T]:
    """Like `functools.cache`, but threads that come together wait for the first one's result."""
    cached, lock = cache(load), threading.Lock()

    @wraps(load, updated=())
    def locked(*arguments: object) -> T:
        with lock:
            return cached(*arguments)

    return locked


class DiskCache:
    """One file, named for the code and versions of the modules that its content comes from.

    Nothing in the name depends on where or when they were installed, so a fresh installation in CI
    can use the folder that an earlier one left.
    """

    def __init__(self, name: str, *modules: str) -> None:
        sources = fingerprint(sys.implementation.cache_tag, [*map(_identity, modules)])
        self._path = user_cache_path("narrbench") / f"{name}-{sources}.cache"

    def read(self) -> Any:
        try:
            checksum, content = marshal.loads(self._path.read_bytes())
            return marshal.loads(content) if checksum == zlib.crc32(content) else None
        except (OSError, EOFError, ValueError, TypeError):
            return None

    def write(self, value: Any) -> None:
        content = marshal.dumps(value)
        draft = self._path.with_suffix(f".{os.getpid()}-{threading.get_ident()}")
        # Without a folder to write to, every run derives it anew.
        with suppress(OSError):
            draft.parent.mkdir(parents=True, exist_ok=True)
            draft.write_bytes(marshal.dumps((zlib.crc32(content), content)))
            draft.replace(self._path)

    def get(self, derive: Callable[[], Any]) -> Any:
        if (value := self.read()) is None:
            with _DERIVING:
                self.write(value := derive())
        return value


def _identity(module: str) -> tuple[int, str]:
    spec = find_spec(module)
    code = zlib.crc32(Path(spec.origin).read_bytes()) if spec and spec.origin else 0
    try:
        return code, version(module)
    except PackageNotFoundError:
        return code, ""
