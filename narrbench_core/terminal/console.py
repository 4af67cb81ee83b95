"""Printing users' text as text."""

import os
import shutil
import sys
from collections.abc import Sequence
from typing import IO, TYPE_CHECKING

from narrbench_core.errors import printable

if TYPE_CHECKING:
    from rich.console import Console
    from rich.text import Text

#: A pipe has no width of its own, and CI logs show about this much.
_PIPE_WIDTH = 100


def one_line(text: str, most: int = 300) -> str:
    """Printable text on one line, with an ellipsis in place of a long tail."""
    line = " ".join(printable(text[: most * 4]).split())
    return line if len(line) <= most else line[: most - 1] + "…"


def console(file: IO[str] | None = None) -> "Console":
    """A rich console that reads no markup in what it prints, and honours NO_COLOR and pipes."""
    from rich.console import Console

    class Tolerant(Console):
        def on_broken_pipe(self) -> None:
            self.quiet = True
            _discard(self.file)

    plain = Console(file=file or sys.stdout)
    return Tolerant(
        file=plain.file,
        width=None if plain.is_terminal else shutil.get_terminal_size((_PIPE_WIDTH, 24)).columns,
        color_system=None if plain.no_color else "auto",
        markup=False,
        emoji=False,
        highlight=False,
    )


def _discard(file: IO[str]) -> None:
    """A reader that has seen enough, such as `head`, must not change the exit code."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), file.fileno())


def print_styled(pieces: Sequence[tuple[str, str]]) -> None:
    """Print texts with their rich styles, unwrapped. A pipe shows none, and need not load rich."""
    if sys.stdout.isatty() or "FORCE_COLOR" in os.environ or "TTY_COMPATIBLE" in os.environ:
        from rich.text import Text

        console().print(Text.assemble(*pieces), soft_wrap=True)
        return
    try:
        print("".join(text for text, _ in pieces), flush=True)
    except BrokenPipeError:
        _discard(sys.stdout)


def print_indented(out: "Console", line: "Text", indent: int) -> None:
    """Wrap a line to the console, keeping its indent on every row."""
    for row in line.wrap(out, max(out.width - indent, 1), overflow="fold"):
        row.rstrip()
        row.pad_left(indent)
        out.print(row, soft_wrap=True)
