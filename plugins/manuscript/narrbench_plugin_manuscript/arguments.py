"""The arguments of every command that takes a book."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from narrbench_core import Case, Context, InputError, Session, reserve_output
from narrbench_plugin_book import Fixture
from narrbench_plugin_manuscript.loading import load_book


def add_book_arguments(parser: ArgumentParser, optional: bool = False) -> None:
    """BOOK, --bible and --language (or --locale), as `book`, `bible` and `locale`."""
    parser.add_argument(
        "book",
        type=Path,
        nargs="?" if optional else None,
        metavar="BOOK",
        help="a txt, Markdown, DOCX or EPUB manuscript, a folder of chapters, or a fixture",
    )
    parser.add_argument("--bible", type=Path, metavar="FILE", help="a story bible: TOML or JSON")
    parser.add_argument(
        "--language",
        "--locale",
        dest="locale",
        metavar="CODE",
        help="such as en or zh (default: detected)",
    )


def book_from_arguments(arguments: Namespace, context: Context | Session) -> Case[Fixture]:
    return load_book(arguments.book, context, arguments.bible, arguments.locale)


def ensure_output(path: Path, arguments: Namespace) -> None:
    """Fail before the work if this file cannot be written, or is the author's book or bible."""
    for source in filter(None, (arguments.book, arguments.bible)):
        if path.is_file() and source.exists() and path.samefile(source):
            raise InputError(f"{path}: this would overwrite an input. Choose another name.")
    reserve_output(path)


def ensure_fixture_output(output: Path, arguments: Namespace) -> bool:
    """`ensure_output` for a fixture. True if it is a device, such as /dev/stdout, and no file."""
    device = output.exists() and not output.is_file() and not output.is_dir()
    if not device and output.suffix.lower() != ".json":
        raise InputError(f"{output}: a fixture is JSON. Give -o a name that ends in .json.")
    ensure_output(output, arguments)
    return device
