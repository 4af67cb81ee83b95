"""`narrbench run`."""

from argparse import ArgumentParser, Namespace

from narrbench_core.cli.arguments import add_run_arguments


class Run:
    """Score a system, print its scorecard, and gate it against a baseline."""

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--generator",
            action="append",
            metavar="NAME",
            help="the system under test: a plugin or a table in bench.toml (default: local)",
        )
        parser.add_argument(
            "--model", action="append", metavar="PROVIDER:MODEL", help="add an LLM as a generator"
        )
        parser.add_argument(
            "--fixtures",
            action="append",
            metavar="PATH",
            help="a file or folder of cases, in place of the built-in ones",
        )
        add_run_arguments(parser)

    def run(self, arguments: Namespace) -> int:
        from narrbench_core.cli.running import run_from_arguments  # Keeps --help fast.

        return run_from_arguments(
            arguments, arguments.generator, arguments.fixtures, arguments.model
        )
