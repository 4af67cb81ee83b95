"""`narrbench why`."""

from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from pathlib import Path

from narrbench_core import (
    EXIT_OK,
    Case,
    InputError,
    Record,
    Session,
    Usage,
    add_config_argument,
    choices,
    dump_json,
    find_records,
    open_session,
    reserve_output,
    run_to_end,
    tell,
    to_json,
    write_atomically,
)
from narrbench_plugin_book import Fixture, read_book_case
from narrbench_plugin_manuscript import add_book_arguments, book_from_arguments
from narrbench_plugin_why.explaining import report_of, study_of
from narrbench_plugin_why.phrases import Phrases
from narrbench_plugin_why.report import Report
from narrbench_plugin_why.study import Study
from narrbench_plugin_why.views.html import as_html
from narrbench_plugin_why.views.markdown import as_markdown
from narrbench_plugin_why.views.terminal import print_report
from narrbench_plugin_why.writing import Commission

CLASSICS = ("hamlet", "red-chamber")


class Why:
    """Explain why a story works: its rhythm, skeleton, suspense, arcs, causes and craft.

    Every claim cites a chapter and a quote that was checked against the text. With no book, it
    takes the fixtures hamlet and red-chamber. Nothing leaves this machine without --llm.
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
        group.add_argument(
            "--llm", action="store_true", help="have the model under [judge] write the report"
        )
        for name in ("json", "html", "markdown"):
            group.add_argument(f"--{name}", type=Path, metavar="FILE", help=f"also write {name}")

    def run(self, arguments: Namespace) -> int:
        for path in filter(None, (arguments.json, arguments.html, arguments.markdown)):
            reserve_output(path)
        pages: list[tuple[Report, Phrases]] = run_to_end(_explained(arguments))
        if arguments.json:
            data = [to_json(report) for report, _ in pages]
            write_atomically(arguments.json, dump_json(data if data[1:] else data[0], indent=True))
        for path, view in ((arguments.html, as_html), (arguments.markdown, as_markdown)):
            if path:
                write_atomically(path, view(pages))
        for report, say in pages:
            print_report(report, say)
        return EXIT_OK


async def _explained(arguments: Namespace) -> list[tuple[Report, Phrases]]:
    async with open_session(config=arguments.config) as session:
        cases, context = _cases(arguments, session), session.context()
        studies = [study_of(case, context, arguments.report_locale) for case in cases]
        reports = list(map(report_of, cases, studies))
        if arguments.llm:
            reports = await _written(reports, studies, session)
        return [(report, study.say) for report, study in zip(reports, studies, strict=True)]


async def _written(
    reports: Sequence[Report], studies: Sequence[Study], session: Session
) -> list[Report]:
    settings = session.config.judge
    provider = session.context().provider(settings.provider, settings.model)
    commissions = [Commission(*pair, provider) for pair in zip(reports, studies, strict=True)]
    usage = sum((commission.estimate() for commission in commissions), Usage())
    cost = "unknown" if usage.cost is None else f"${usage.cost:.4f}"
    sent = "the whole text" if all(c.whole for c in commissions) else "excerpts of this long book"
    tell(
        f"Sending the signals and {sent} to {provider}: about {usage.input_tokens:,} tokens, "
        f"estimated cost {cost}."
    )
    return [await commission.written() for commission in commissions]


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
