"""Keeping a command from writing over a file that it reads, under whatever name or link.

A command names its outputs before it starts work, and finds many inputs only later, through its
config and its folders. So each side is checked against the other as it appears.
"""

import os
import stat
from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from pathlib import Path

from narrbench_core.errors import InputError

#: The files that the running command has read, and those that it will write. Empty outside one.
_commands: list[tuple[set[Hashable], dict[Hashable, Path]]] = []


@contextmanager
def guarding_inputs() -> Iterator[None]:
    """For the length of one command."""
    _commands.append((set(), {}))
    try:
        yield
    finally:
        _commands.pop()


def note_input(path: Path) -> None:
    if _commands and os.path.exists(path) and (file := _identity(path)):
        inputs, outputs = _commands[-1]
        if file in outputs:
            raise _overwrites(outputs[file])
        inputs.add(file)


def note_output(path: Path) -> None:
    if _commands and (file := _identity(path)):
        inputs, outputs = _commands[-1]
        if file in inputs:
            raise _overwrites(path)
        if file in outputs:
            raise InputError(f"{path}: two outputs would be written there. Choose another name.")
        outputs[file] = path


def is_output(path: Path) -> bool:
    return bool(_commands) and _identity(path) in _commands[-1][1]


def _identity(path: Path) -> Hashable:
    """None for a device or a pipe, which loses nothing by being written to."""
    try:
        found = path.stat()
    except OSError:
        return os.path.realpath(path)
    if not stat.S_ISREG(found.st_mode):
        return None
    return (found.st_dev, found.st_ino) if found.st_ino else os.path.realpath(path)


def _overwrites(path: Path) -> InputError:
    return InputError(f"{path}: this would overwrite an input. Choose another name.")
