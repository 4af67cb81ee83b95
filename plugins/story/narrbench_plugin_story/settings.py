"""A story plugin's TOML data files, read as one record."""

from collections.abc import Sequence
from pathlib import Path
from typing import TypeVar

from narrbench_core import merge_settings

T = TypeVar("T")


def read_settings(record: type[T], files: Sequence[Path]) -> T:
    """From `context.data_files`. A later file adds to a table, and replaces any other value."""
    return merge_settings(record, files, add_lists=False)
