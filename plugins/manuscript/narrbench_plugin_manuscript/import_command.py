"""`narrbench import`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from narrbench_core import (
    EXIT_NO_ANSWER,
    EXIT_OK,
    Case,
    CaseError,
    Context,
    InputError,
    InvalidOutput,
    Session,
    StopRun,
    add_config_argument,
    console,
    dump_json,
    estimate_asking,
    format_estimate,
    one_line,
    open_session,
    run_to_end,
    tell,
    write_atomically,
)
from narrbench_plugin_book import Fixture
from narrbench_plugin_manuscript.arguments import (
    add_book_arguments,
    ensure_fixture_output,
    ensure_output,
)
from narrbench_plugin_manuscript.cast import infer_cast, starter_bible
from narrbench_plugin_manuscript.drafting import DRAFT_BIBLE, draft_bible
from narrbench_plugin_manuscript.language import UNDETERMINED
from narrbench_plugin_manuscript.loading import Manuscript, load_manuscript
from narrbench_plugin_manuscript.progress import showing_progress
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
        add = parser.add_argument
        add("--model", metavar="PROVIDER:MODEL", help="have this LLM draft the bible, with quotes")
        add("--max-cost", type=float, metavar="USD", help="stop when this much is spent")
        add("--dry-run", action="store_true", help="estimate the calls and cost; write nothing")
        add_config_argument(parser)

    def run(self, arguments: Namespace) -> int:
        output: Path = arguments.output
        device = ensure_fixture_output(output, arguments)
        # Callers written for 0.1.0 may pass a Namespace without these three.
        model, cap, dry_run = (
            getattr(arguments, n, None) for n in ("model", "max_cost", "dry_run")
        )
        session = open_session(config=arguments.config, models=model, max_cost=cap)
        context = session.context()
        if model:
            _ensure_draft_output(output, device, arguments)
        manuscript = load_manuscript(arguments.book, context, arguments.bible, arguments.locale)
        case, names = manuscript.case, manuscript.names
        if dry_run:
            tasks = [DRAFT_BIBLE] if model else []
            print(format_estimate(estimate_asking(session, model or "", tasks, case)))
            return EXIT_OK
        write_atomically(output, dump_json(case.record, indent=True) + b"\n")
        for warning in session.warnings:
            tell(f"warning: {warning}")
        session.warnings.clear()
        if case.language == UNDETERMINED:
            tell("warning: cannot tell the book's language. Name it with --language.")
        if device:
            return EXIT_OK
        lines = [
            f"{len(c.content):>8,} characters  {one_line(names.full[c.id], 70)}"
            for c in case.data.chapters
        ]
        if manuscript.sections:
            lines.append(manuscript.account.summary())
        chapters = counted(len(case.data.chapters), "chapter")
        lines.append(one_line(f"{output}: {chapters}, language {case.language}", 4096))
        if not model and arguments.bible is None and not case.data.knowledge_base:
            lines.append(one_line(_start_bible(case, output, context), 4096))
        console().print("\n".join(lines), soft_wrap=True)
        return _draft_bible(manuscript, output, session, model) if model else EXIT_OK


def _ensure_draft_output(output: Path, device: bool, arguments: Namespace) -> None:
    if device:
        raise InputError(f"{output}: --model writes a bible beside the fixture. Give -o a file.")
    path = output.with_suffix(".bible.toml")
    if path.exists() or path.is_symlink():
        raise InputError(
            f"{path}: --model would overwrite this bible. Move it away, or give -o another name."
        )
    ensure_output(path, arguments)


def _draft_bible(manuscript: Manuscript, output: Path, session: Session, model: str) -> int:
    async def draft() -> tuple[str, int]:
        async with session, showing_progress(session):
            return await draft_bible(manuscript, session, model)

    try:
        text, count = run_to_end(draft())
    except (CaseError, InvalidOutput, StopRun) as error:
        tell(f"narrbench: no bible from {model}: {error}")
        return EXIT_NO_ANSWER
    finally:
        for warning in session.warnings:
            tell(f"warning: {warning}")
    path = output.with_suffix(".bible.toml")
    write_atomically(path, text)
    said = f"{path}: a draft bible with {counted(count, 'name')}. Read it, then add --bible."
    console().print(one_line(said, 4096), soft_wrap=True)
    return EXIT_OK


def _start_bible(case: Case[Fixture], output: Path, context: Context) -> str:
    path = output.with_suffix(".bible.toml")
    if path.exists() or path.is_symlink():
        return f"{path}: left as it is. Add --bible to put it in the fixture."
    cast = infer_cast(case.data, case.language, context)
    write_atomically(path, starter_bible(cast))
    return f"{path}: a starter bible with {counted(len(cast), 'name')}. Edit it, then add --bible."
