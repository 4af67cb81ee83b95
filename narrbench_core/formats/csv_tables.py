"""CSV as spreadsheets save it: any usual separator, a title above the header, empty rows."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from narrbench_core.errors import InputError
from narrbench_core.formats.files import MAX_FILE_BYTES, read_text

_SEPARATORS = ",;\t|"
_DECLARED = re.compile(r"\A\"?sep=(.)\"?\r?\n")
_FENCE = re.compile(r"\A```\w*|^```\s*\Z", re.MULTILINE)
#: A title, a date and a note or two may stand above the header.
_HEADER_WITHIN = 12

Row = tuple[int, list[str]]


def read_table(path: Path) -> Iterator[tuple[int, dict[str, str]]]:
    """Each row by column name, with its line number. Cells are stripped; empty ones are absent."""
    # Fixed-width exports pad with NUL, and a table copied from a chat comes in a fence.
    text = _FENCE.sub("", read_text(path).replace("\0", ""))
    csv.field_size_limit(MAX_FILE_BYTES)
    if declared := _DECLARED.match(text):
        text, separator = "\n" + text[declared.end() :], declared[1]
    else:
        separator = max(_SEPARATORS, key=lambda mark: _width(_header(_head(text, mark))[1]))
    quoted = separator != "\t" or _quotes_its_cells(text)
    start, header = _header(_head(text, separator, quoted))
    if not header:
        raise InputError(f"{path}: no header row. Name the columns on the first line.")
    if twice := [name for name in header if name and header.count(name) > 1]:
        raise InputError(f"{path}, line {start}: two columns are named {twice[0]!r}. Rename one.")
    line = start
    try:
        for line, cells in _rows(text, separator, quoted, strict=True):
            if line <= start or cells == header:
                continue
            if any(cells[len(header) :]):
                raise InputError(
                    f"{path}, line {line}: {len(cells)} cells under {len(header)} columns. "
                    f"Put quotes around a cell that holds {separator!r}."
                )
            yield line, {n: cell for n, cell in zip(header, cells, strict=False) if n and cell}
    except csv.Error as error:
        raise InputError(
            f"{path}, after line {line}: not valid CSV ({error}). Look for an unclosed quote."
        ) from None


def _quotes_its_cells(text: str) -> bool:
    """Whether tab-separated text follows CSV's rules. Many programs write quotation marks as is."""
    try:
        cells = (cell for _, row in _rows(text, "\t", strict=True) for cell in row)
        # A cell with both would be several rows, between two marks that do not belong together.
        return not any("\t" in cell and "\n" in cell for cell in cells)
    except csv.Error:
        return False


def _rows(text: str, separator: str, quoted: bool = True, strict: bool = False) -> Iterator[Row]:
    reader = csv.reader(
        io.StringIO(text, newline=None),
        delimiter=separator,
        quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE,
        skipinitialspace=True,
        strict=strict,
    )
    line = 1
    for row in reader:
        cells = [cell.strip() for cell in row]
        if any(cells):
            yield line, cells
        line = reader.line_num + 1


def _head(text: str, separator: str, quoted: bool = True) -> list[Row]:
    try:
        return list(islice(_rows(text, separator, quoted), _HEADER_WITHIN))
    except csv.Error:
        return []


def _width(cells: list[str]) -> int:
    return sum(map(bool, cells))


def _header(rows: list[Row]) -> Row:
    """The first row that is about as full as the rows under it."""
    if not rows:
        return 0, []
    widths = sorted(_width(cells) for _, cells in rows)
    usual = widths[-1] if len(rows) < 5 else widths[len(widths) // 2]
    return next(row for row in rows if _width(row[1]) >= max(usual - 1, min(usual, 3)))
