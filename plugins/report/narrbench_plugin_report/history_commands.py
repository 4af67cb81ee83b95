"""`narrbench history` and `narrbench baseline`."""

import os
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from pathlib import Path

from attrs import frozen

from narrbench_core import (
    EXIT_OK,
    InputError,
    add_config_argument,
    format_interval,
    load_baseline,
    load_config,
    one_line,
    print_styled,
    save_baseline,
    tell,
    write_atomically,
)
from narrbench_plugin_report.history import SavedRun, read_history, result_files
from narrbench_plugin_report.history_page import render_history

_COLOURS = {"PASS": "green", "FAIL": "red"}


@frozen
class HistoryCommand:
    """List the runs saved in reports/, oldest first, each with its own verdict and headlines."""

    def add_arguments(self, parser: ArgumentParser) -> None:
        add = parser.add_argument
        add("results", nargs="*", type=Path, metavar="FILE", help="result files to list instead")
        add("--last", type=int, default=30, metavar="N", help="of reports/ (default: %(default)s)")
        add("--html", type=Path, metavar="FILE", help="draw each headline over time")
        add("-v", "--verbose", action="store_true", help="give every headline, changed or not")
        add_config_argument(parser)

    def run(self, arguments: Namespace) -> int:
        if arguments.last < 1:
            raise InputError("--last must be at least 1.")
        if arguments.html and arguments.html.suffix.lower() not in (".html", ".htm"):
            raise InputError(f"--html {arguments.html}: give a name that ends in .html.")
        paths = arguments.results or _saved(load_config(arguments.config).folder)
        if not (runs := read_history(arguments.results or paths[-arguments.last :])):
            raise InputError("none of the result files can be read.")
        if arguments.html:
            write_atomically(arguments.html, render_history(runs))
        _print(runs, arguments.verbose)
        if not arguments.results and len(paths) > arguments.last:
            tell(f"These are the last {arguments.last} of {len(paths)} runs: --last shows more.")
        return EXIT_OK


@frozen
class BaselineCommand:
    """Save a result as baselines/NAME.json, without running it again."""

    def add_arguments(self, parser: ArgumentParser) -> None:
        add = parser.add_argument
        add("name")
        add("result", nargs="?", help="a result file or another baseline (default: the latest run)")
        add("--private", action="store_true", help="leave inputs, outputs and quotes out of it")
        add_config_argument(parser)

    def run(self, arguments: Namespace) -> int:
        config = load_config(arguments.config)
        card = load_baseline(arguments.result or _saved(config.folder)[-1], config.folder)
        saved = card.without_text() if arguments.private or config.run.private else card
        path = save_baseline(saved, arguments.name, config.folder)
        if card.exit_code:
            tell("warning: that run did not pass, so its failures are now the baseline's")
        tell(f"baseline: {path}, from {card.path}")
        return EXIT_OK


def _saved(folder: Path) -> list[Path]:
    if paths := result_files(folder):
        return paths
    raise InputError(f"{folder / 'reports'} holds no result yet. `narrbench run` saves one there.")


def _print(runs: Sequence[SavedRun], verbose: bool) -> None:
    """List the runs. Without `verbose`, a headline is shown only when it is new or has moved."""
    last: dict[object, str] = {}
    for run in runs:
        about = filter(None, [run.label, run.commit, ", ".join(run.generators)])
        head = f"  {one_line('  '.join(about))}  {one_line(os.path.relpath(run.path))}"
        verdict = f"{run.verdict:<9}", _COLOURS.get(run.verdict, "yellow")
        print_styled([(f"{run.when}  ", ""), verdict, (head, "")])
        for series, row in run.headlines.items():
            figure, earlier = f"{row.value:.1f}", last.get(series)
            if verbose or figure != earlier:
                who = f" ({series.generator})" if series.generator else ""
                moved = f"{earlier} → " if earlier not in (None, figure) else ""
                name = one_line(f"{series.evaluator} {series.metric}{who}")
                print_styled([(f"    {name} {moved}{figure} {format_interval(row)}", "dim")])
            last[series] = figure
