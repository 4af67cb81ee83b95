"""Large tables in a form that loads from the disk cache in milliseconds."""

from collections import defaultdict
from collections.abc import Iterable, Mapping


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
