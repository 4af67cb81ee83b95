"""`narrbench check`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from attrs import asdict, evolve

from narrbench_core import (
    EXIT_FAILED,
    EXIT_NO_ANSWER,
    EXIT_OK,
    InputError,
    JsonObject,
    Note,
    Session,
    add_config_argument,
    dump_json,
    format_estimate,
    one_line,
    open_session,
    print_styled,
    run_to_end,
    seldom_collecting,
    tell,
    to_json,
    write_atomically,
)
from narrbench_plugin_manuscript.arguments import add_book_arguments, ensure_output
from narrbench_plugin_manuscript.checking import check_manuscript, estimate_check
from narrbench_plugin_manuscript.conventions import PACKAGE
from narrbench_plugin_manuscript.loading import Manuscript, load_manuscript
from narrbench_plugin_manuscript.progress import showing_progress
from narrbench_plugin_manuscript.remarks import ISSUE, SUGGESTION, Checked, Passage, Remark
from narrbench_plugin_manuscript.since import only_new, read_known
from narrbench_plugin_manuscript.wording import counted

_COLOURS = {ISSUE: "bold red", SUGGESTION: "yellow"}


class Check:
    """Check a manuscript as a linter would.

    Exits with 1 if there is an issue. Suggestions are matters of taste, and never fail it.
    """

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_book_arguments(parser)
        system, add = parser.add_mutually_exclusive_group().add_argument, parser.add_argument
        system("--generator", metavar="NAME", help="a plugin or bench.toml table (default: local)")
        system("--model", metavar="PROVIDER:MODEL", help="send the book to this LLM")
        add("--max-cost", type=float, metavar="USD", help="stop when this much is spent")
        add("--dry-run", action="store_true", help="estimate the calls and cost; send nothing")
        add(
            "--ignore",
            action="append",
            default=[],
            metavar="WHAT",
            help="a word, a finding's id, or a detector such as l2.cliche; repeatable",
        )
        add("--issues-only", action="store_true", help="leave out the suggestions")
        add(
            "--since", type=Path, metavar="FINDINGS.json", help="only what is new since this --json"
        )
        add("--json", type=Path, metavar="FILE", help="write the findings as JSON")
        add("--html", type=Path, metavar="FILE", help="write the book with its findings marked")
        add("--docx", type=Path, metavar="FILE", help="copy a Word file, with findings as comments")
        add("--processes", type=int, metavar="N", help="for a large book (default: every core)")
        add_config_argument(parser)

    @seldom_collecting()
    def run(self, arguments: Namespace) -> int:
        if arguments.processes is not None and arguments.processes < 1:
            raise InputError(f"--processes {arguments.processes}: give 1 or more.")
        session = open_session(
            config=arguments.config, models=arguments.model, max_cost=arguments.max_cost
        )
        if arguments.html and not session.registry.has("reports", "html"):
            raise InputError("--html needs narrbench-plugin-report. Install it.")
        # Callers written for 0.1.0 may pass a Namespace without these three.
        dry_run, since, docx = (getattr(arguments, n, None) for n in ("dry_run", "since", "docx"))
        earlier = read_known(since) if since else None
        # The findings may replace those of last week: they keep what `--since` needs of them.
        renewed = since and arguments.json and since.resolve() == arguments.json.resolve()
        for path in filter(None, (None if renewed else arguments.json, arguments.html, docx)):
            ensure_output(path, arguments)
        manuscript = load_manuscript(arguments.book, session, arguments.bible, arguments.locale)
        generator = arguments.model or arguments.generator or "local"
        if docx:
            from narrbench_plugin_manuscript.word_comments import open_docx, with_comments

            document = open_docx(manuscript.path)
        if dry_run:
            print(format_estimate(estimate_check(manuscript, session, generator)))
            return EXIT_OK

        async def check() -> Checked:
            async with session, showing_progress(session):
                return await check_manuscript(
                    manuscript, session, generator, arguments.ignore, arguments.processes
                )

        checked = run_to_end(check())
        shown = checked = checked if earlier is None else only_new(checked, earlier)
        if arguments.issues_only:
            shown = evolve(checked, findings=tuple(f for f in checked.findings if f.lane == ISSUE))
        if arguments.json:
            # An unfinished check has not shown that any earlier finding is mended.
            saved = evolve(shown, known=earlier) if earlier and checked.errors else shown
            write_atomically(arguments.json, dump_json(_as_json(manuscript, saved), True) + b"\n")
        if arguments.html:
            write_atomically(arguments.html, _as_html(manuscript, shown, session))
        if docx:
            say = session.context().messages(PACKAGE, manuscript.case.language)
            write_atomically(docx, with_comments(document, manuscript, shown.findings, say))
        _print(manuscript, shown, _summary(manuscript, checked, arguments.issues_only, since))
        for warning in session.warnings:
            tell(f"warning: {warning}")
        for error in checked.errors:
            tell(f"narrbench: no answer from {error}")
        if checked.count(ISSUE):
            return EXIT_FAILED
        return EXIT_NO_ANSWER if checked.errors else EXIT_OK


def _placed_json(placed: Remark | Passage) -> JsonObject:
    own = {k: v for k, v in to_json(placed).items() if k not in ("position", "against")}
    return own | (asdict(placed.position) if placed.position else {})


def _as_json(manuscript: Manuscript, checked: Checked) -> JsonObject:
    return {
        "findings": [
            _placed_json(f) | ({"against": _placed_json(f.against)} if f.against else {})
            for f in checked.findings
        ],
        "known": to_json(checked.known),
        "words": checked.words,
        "language": manuscript.case.language,
        "chapters": [
            {"id": c.id, "title": c.title, "name": manuscript.names.full[c.id]}
            for c in manuscript.case.data.chapters
        ],
        "ignored": checked.ignored,
        "errors": checked.errors,
    }


def _as_html(manuscript: Manuscript, checked: Checked, session: Session) -> str:
    case = manuscript.case
    say = session.context().messages(PACKAGE, case.language)
    notes = [Note("fault", say("Not checked: {why}", why=error)) for error in checked.errors]
    if checked.known:
        left_out = "Findings that an earlier check reported are left out: {count}."
        notes.append(Note("info", say(left_out, count=len(checked.known))))
    for f in checked.findings:
        notes.append(Note(f.lane, f.message, f.quote, f.chapter_id, f.start, f.end, f.detector_id))
        if other := f.against:
            notes.append(Note("context", "", other.quote, other.chapter_id, other.start, other.end))
    report = session.plugin("reports", "html")
    title = case.data.name or case.id
    chapters = [c | {"title": manuscript.names.full[c["id"]]} for c in case.input["chapters"]]
    return str(report.render_book(title, case.language, chapters, notes))


def _print(manuscript: Manuscript, checked: Checked, summary: str) -> None:
    pieces = []
    for finding in checked.findings:
        pieces += [
            (_place(manuscript, finding), "bold"),
            (f" {finding.lane}", _COLOURS[finding.lane]),
            (f" {one_line(finding.detector_id)}", ""),
            (f" ({_chapter(manuscript, finding)}) [{finding.id}]", "dim"),
            (f"\n    > {one_line(finding.quote, 160)}\n    {one_line(finding.message, 600)}\n", ""),
        ]
        if other := finding.against:
            pieces += [
                (f"    against {_place(manuscript, other)} ({_chapter(manuscript, other)})", "dim"),
                (f"\n    > {one_line(other.quote, 160)}\n", ""),
            ]
        pieces.append(("\n", ""))
    print_styled([*pieces, (summary, "")])


def _place(manuscript: Manuscript, finding: Remark | Passage) -> str:
    if at := finding.position:
        return f"{one_line(at.file, 4096)}:{at.line}:{at.column}:"
    chapter = manuscript.case.data.chapter(finding.chapter_id)
    paragraph = chapter.content.count("\n\n", 0, finding.start) + 1 if chapter else 1
    name = manuscript.names.short[finding.chapter_id]
    return one_line(f"{manuscript.path}: {name}, paragraph {paragraph}:", 4096)


def _chapter(manuscript: Manuscript, finding: Remark | Passage) -> str:
    return one_line(manuscript.names.full[finding.chapter_id], 40)


def _summary(
    manuscript: Manuscript, checked: Checked, issues_only: bool, since: Path | None
) -> str:
    new = "new " if since else ""
    lanes = ", ".join(counted(checked.count(lane), new + lane) for lane in (ISSUE, SUGGESTION))
    hidden = " (not shown)" if issues_only and checked.count(SUGGESTION) else ""
    ignored = f", {checked.ignored:,} ignored" if checked.ignored else ""
    known = f", {len(checked.known):,} reported before" if since else ""
    chapters = counted(len(manuscript.case.data.chapters), "chapter")
    summary = f"{lanes}{hidden}{known}{ignored} in {chapters}, {counted(checked.words, 'word')}."
    return f"INCOMPLETE, as a check gave no answer: {summary}" if checked.errors else summary
