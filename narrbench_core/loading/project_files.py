"""The user's own files that a run depends on, and their digests."""

import hashlib
import os
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

from narrbench_core.config import Config, flatten


def module_files() -> dict[str, str]:
    """The source file of each imported module."""
    files = {n: getattr(m, "__dict__", {}).get("__file__") for n, m in list(sys.modules.items())}
    return {n: file for n, file in files.items() if isinstance(file, str) and file.endswith(".py")}


def named_paths(config: Config, plugins: Iterable[tuple[str, str]]) -> Iterator[Path]:
    """Any option may name a file or folder: as a path, as `file.py:object`, or in a command."""
    for kind, name in plugins:
        for _, value in flatten(config.table(kind, name)):
            for word in value if isinstance(value, list | tuple) else [value]:
                if isinstance(word, str | Path):
                    path = config.folder / str(word).partition(":")[0]
                    # os.path, because the word may be a whole prompt, too long for a file's name.
                    if os.path.exists(path):
                        yield path


def user_data(config: Config) -> Iterator[Path]:
    """The word lists and prompts in the folder that `[run] data` names."""
    if config.run.data is not None:
        yield from filter(Path.is_file, config.run.data.glob("[!.]*/*/**/[!.]*"))


def digest_files(paths: Iterable[Path]) -> str:
    found = hashlib.sha256()
    for path in paths:
        found.update(path.read_bytes().replace(b"\r\n", b"\n"))  # Git may change line ends.
    return found.hexdigest()
