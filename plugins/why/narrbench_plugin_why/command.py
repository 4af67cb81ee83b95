"""`narrbench why`."""

from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from pathlib import Path

from narrbench_core import (
    EXIT_OK,
    AnswerPending,
    BoundProvider,
    Case,
    InputError,
    Record,
    Session,
    Usage,
    add_config_argument,
    choices,
    dump_json,
    find_records,
    load_config,
    open_session,
    reserve_output,
    run_to_end,
    tell,
    to_json,
    with_judge_model,
    write_atomically,
)
from narrbench_plugin_book import Fixture, read_book_case
from narrbench_plugin_manuscript import add_book_arguments, book_from_arguments, showing_progress
from narrbench_plugin_why.explaining import report_of, study_of
from narrbench_plugin_why.reading.reader import SMALLEST_LIMIT, Reader
from narrbench_plugin_why.report import Report
from narrbench_plugin_why.study import Study
from narrbench_plugin_why.views.html import as_html
from narrbench_plugin_why.views.markdown import as_markdown
from narrbench_plugin_why.views.terminal import print_report

CLASSICS = ("hamlet", "red-chamber")


class Why:
    """Explain why a story works: its rhythm, skeleton, suspense, arcs, causes and craft.

    Every claim cites a chapter and a quote that was checked against the text. With no book, it
    takes the fixtures hamlet and red-chamber. Without --llm or --model it only counts, and nothing
    leaves this machine.
    """

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_book_arguments(parser, optional=True)
        parser.add_argument("--fixture", metavar="ID", help="a fixture, in place of BOOK")
        add_config_argument(parser)
        # Elsewhere --locale is another name for --language. Here the two can differ.
        group = parser.add_argument_group("report", conflict_handler="resolve")
        group.add_argument(
            "--locale",
            dest="report_locale",
            metavar="CODE",
            help="the language of the report: en or zh (default: the book's)",
        )
        for name in ("json", "html", "markdown"):
            group.add_argument(f"--{name}", type=Path, metavar="FILE", help=f"also write {name}")
        add = parser.add_argument_group("with an LLM").add_argument
        add("--llm", action="store_true", help="have the model under [judge] read the book")
        add("--model", metavar="PROVIDER:MODEL", help="have this model read it")
        add("--max-chars", type=int, metavar="N", help="the most text for one call")
        add("--max-cost", type=float, metavar="USD", help="stop when this much is spent")
        add("--dry-run", action="store_true", help="say what would be sent, and send nothing")

    def run(self, arguments: Namespace) -> int:
        for flag in ("max_chars", "max_cost", "dry_run"):
            if getattr(arguments, flag) and not (arguments.llm or arguments.model):
                raise InputError(f"--{flag.replace('_', '-')} needs --llm or --model.")
        if arguments.max_chars is not None and arguments.max_chars < SMALLEST_LIMIT:
            raise InputError(f"--max-chars {arguments.max_chars}: give {SMALLEST_LIMIT} or more.")
        for path in filter(None, (arguments.json, arguments.html, arguments.markdown)):
            reserve_output(path)
        pages: list[tuple[Report, Study]] = run_to_end(_explained(arguments))
        if arguments.dry_run:
            return EXIT_OK
        if arguments.json:
            data = [to_json(report) for report, _ in pages]
            write_atomically(arguments.json, dump_json(data if data[1:] else data[0], indent=True))
        for path, view in ((arguments.html, as_html), (arguments.markdown, as_markdown)):
            if path:
                write_atomically(path, view(pages))
        for report, study in pages:
            print_report(report, study)
        return EXIT_OK


async def _explained(arguments: Namespace) -> list[tuple[Report, Study]]:
    config = with_judge_model(load_config(arguments.config), arguments.model)
    async with open_session(config=config, max_cost=arguments.max_cost) as session:
        cases, context = _cases(arguments, session), session.context()
        studies = [study_of(case, context, arguments.report_locale) for case in cases]
        reports = list(map(report_of, cases, studies))
        if arguments.llm or arguments.model:
            provider = context.provider(config.judge.provider, config.judge.model)
            readers = [
                Reader(report, study, provider, arguments.max_chars)
                for report, study in zip(reports, studies, strict=True)
            ]
            tell(_announcement(readers, provider, arguments.dry_run))
            async with showing_progress(session):
                reports = [] if arguments.dry_run else await _read(readers)
        for warning in session.warnings:
            tell(f"warning: {warning}")
        return list(zip(reports, studies, strict=False))


def _announcement(readers: Sequence[Reader], provider: BoundProvider, dry_run: bool) -> str:
    usage = sum((reader.estimate() for reader in readers), Usage())
    cost = "unknown" if usage.cost is None else f"${usage.cost:.4f}"
    parts = sum(reader.parts for reader in readers)
    how = f" in {parts} parts, and then the notes on them" if parts > len(readers) else ""
    return (
        f"{'Would send' if dry_run else 'Sending'} the whole text to {provider}{how}: "
        f"about {usage.input_tokens:,} tokens, estimated cost {cost}."
    )


async def _read(readers: Sequence[Reader]) -> list[Report]:
    """While one book waits for a batch, the next adds its prompts to that batch."""
    reports, waiting = [], None
    for reader in readers:
        try:
            reports.append(await reader.read())
        except AnswerPending as error:
            waiting = error
    if waiting:
        raise waiting
    return reports


def _cases(arguments: Namespace, session: Session) -> list[Case[Fixture]]:
    if arguments.book is not None:
        if arguments.fixture is not None:
            raise InputError("give a BOOK or --fixture, not both.")
        return [book_from_arguments(arguments, session)]
    if arguments.bible or arguments.locale:
        raise InputError("--bible and --language describe a BOOK. Name one, or leave them out.")
    books: dict[str, Record] = {}
    # The user's own fixtures come last, so that they win an id that a built-in one has too.
    for reference in dict.fromkeys(("builtin", *session.config.run.fixtures)):
        for record in find_records(session, reference, session.config.folder):
            if "chapters" in record.data:
                books[str(record.data.get("id"))] = record
    wanted = CLASSICS if arguments.fixture is None else (arguments.fixture,)
    return [_fixture(name, books) for name in wanted]


def _fixture(name: str, books: dict[str, Record]) -> Case[Fixture]:
    if record := books.get(name) or books.get(name.replace("_", "-")):
        try:
            if case := read_book_case(record):
                return case
        except InputError as error:
            raise InputError(f"{record.place}: {error}") from None
    raise InputError(f"--fixture: there is no book {name!r}. {choices(name, books)}")
