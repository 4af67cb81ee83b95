"""`narrbench import`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from narrbench_core import (
    EXIT_OK,
    Case,
    Context,
    add_config_argument,
    console,
    dump_json,
    one_line,
    open_session,
    tell,
    write_atomically,
)
from narrbench_plugin_book import Fixture
from narrbench_plugin_manuscript.arguments import (
    add_book_arguments,
    ensure_fixture_output,
)
from narrbench_plugin_manuscript.cast import infer_cast, starter_bible
from narrbench_plugin_manuscript.language import UNDETERMINED
from narrbench_plugin_manuscript.loading import load_manuscript
from narrbench_plugin_manuscript.wording import counted


class Import:
    """Turn a manuscript into a fixture, and start a story bible from the cast that it finds."""

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_book_arguments(parser)
        parser.add_argument(
            "-o",
            "--output",
            type=Path,
            required=True,
            metavar="FIXTURE.json",
            help="without --bible, a starter is written beside it, as FIXTURE.bible.toml",
        )
        add_config_argument(parser)

    def run(self, arguments: Namespace) -> int:
        output: Path = arguments.output
        device = ensure_fixture_output(output, arguments)
        context = open_session(config=arguments.config).context()
        manuscript = load_manuscript(arguments.book, context, arguments.bible, arguments.locale)
        case, names = manuscript.case, manuscript.names
        write_atomically(output, dump_json(case.record, indent=True) + b"\n")
        if case.language == UNDETERMINED:
            tell("warning: cannot tell the book's language. Name it with --language.")
        if device:
            return EXIT_OK
        lines = [
            f"{len(c.content):>8,} characters  {one_line(names.full[c.id], 70)}"
            for c in case.data.chapters
        ]
        chapters = counted(len(case.data.chapters), "chapter")
        lines.append(one_line(f"{output}: {chapters}, language {case.language}", 4096))
        if arguments.bible is None and not case.data.knowledge_base:
            lines.append(one_line(_start_bible(case, output, context), 4096))
        console().print("\n".join(lines), soft_wrap=True)
        return EXIT_OK


def _start_bible(case: Case[Fixture], output: Path, context: Context) -> str:
    path = output.with_suffix(".bible.toml")
    if path.exists() or path.is_symlink():
        return f"{path}: left as it is. Add --bible to put it in the fixture."
    cast = infer_cast(case.data, case.language, context)
    write_atomically(path, starter_bible(cast))
    return f"{path}: a starter bible with {counted(len(cast), 'name')}. Edit it, then add --bible."
