"""`narrbench inject`."""

from argparse import ArgumentParser, Namespace
from collections import Counter
from pathlib import Path

from narrbench_core import (
    EXIT_OK,
    add_config_argument,
    console,
    dump_json,
    one_line,
    open_session,
    tell,
    write_atomically,
)
from narrbench_plugin_inject.injection import DEFAULT_COUNT, inject
from narrbench_plugin_inject.writer import KINDS
from narrbench_plugin_manuscript import add_book_arguments, ensure_fixture_output


class Inject:
    """Make a private fixture from your own book, with planted errors, traps and twins."""

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_book_arguments(parser)
        parser.add_argument(
            "--count",
            type=int,
            metavar="N",
            help=f"errors to plant, with as many traps (default: {DEFAULT_COUNT}, or what fits)",
        )
        parser.add_argument(
            "--seed", type=int, default=0, metavar="N", help="for another choice (default: 0)"
        )
        parser.add_argument(
            "-o",
            "--output",
            type=Path,
            required=True,
            metavar="FIXTURE.json",
            help="where to write",
        )
        add_config_argument(parser)

    def run(self, arguments: Namespace) -> int:
        output: Path = arguments.output
        device = ensure_fixture_output(output, arguments)
        session = open_session(config=arguments.config)
        fixture = inject(
            arguments.book,
            arguments.bible,
            count=arguments.count,
            seed=arguments.seed,
            locale=arguments.locale,
            context=session.context(),
        )
        write_atomically(output, dump_json(fixture, indent=True) + b"\n")
        for warning in session.warnings:
            tell(f"warning: {warning}")
        if not device:
            errors, traps = (
                Counter(label["detectorId"] for label in fixture[key])
                for key in ("expectedIssues", "traps")
            )
            lines = [f"{'':24}{'errors':>7}{'traps':>7}"]
            lines += [f"{kind:24}{errors[kind]:>7}{traps[kind]:>7}" for kind in KINDS]
            evaluators = "--evaluator guardian"
            if forked := fixture.get("forkedBook"):
                lines.append(f"twins: {len(forked['forks'])} tests, each broken in one of the two")
                evaluators += " --evaluator continuity"
            advice = f"Score a system on it with `narrbench run {evaluators} --fixtures FILE`."
            lines += [one_line(f"{output}: written with seed {arguments.seed}.", 4096), advice]
            console().print("\n".join(lines), soft_wrap=True)
        return EXIT_OK
