"""Several TOML data files, such as a plugin's own and a user's, read as one record."""

import re
from collections.abc import Hashable, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any, TypeVar, cast

from narrbench_core.errors import InputError
from narrbench_core.formats.convert import ShapeError, from_json
from narrbench_core.formats.files import read_toml

T = TypeVar("T")
_TOP_KEY = re.compile(r"\$\W+([\w-]+)")


def merge_settings(record: type[T], files: Sequence[Path], add_lists: bool = True) -> T:
    """A later file adds to a table or a list, and replaces any other value.

    The record is shared between callers until one of the files changes, so do not modify it.
    """
    stamped = tuple((file, file.stat().st_mtime_ns) for file in files)
    return cast(T, _merged(cast(Hashable, record), stamped, add_lists))


@lru_cache(256)
def _merged(record: Any, files: tuple[tuple[Path, int], ...], add_lists: bool) -> Any:
    merged: dict[str, Any] = {}
    last_set_in: dict[str, Path] = {}
    for file, _ in files:
        for key, value in read_toml(file).items():
            earlier = merged.get(key)
            if isinstance(value, dict) and isinstance(earlier, dict):
                value = earlier | value
            elif isinstance(value, list) and isinstance(earlier, list) and add_lists:
                value = earlier + value
            merged[key], last_set_in[key] = value, file
    try:
        return from_json(record, merged)
    except ShapeError as error:
        top_key = _TOP_KEY.match(error.faults[0])
        culprit = last_set_in.get(top_key[1] if top_key else "", files[-1][0])
        raise InputError(f"{culprit}: {error}") from None
