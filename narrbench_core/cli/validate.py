"""`narrbench validate`."""

from argparse import ArgumentParser, Namespace

from narrbench_core.cli.arguments import add_config_argument
from narrbench_core.errors import EXIT_OK, EXIT_USAGE, printable
from narrbench_core.loading.session import open_session
from narrbench_core.running.validation import validate


class Validate:
    """Check the config and the fixtures, and name gold quotes that are not in their chapter."""

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("paths", nargs="*", metavar="PATH", help="default: the config's")
        parser.add_argument("--fixtures", action="append", default=[], metavar="PATH")
        add_config_argument(parser)

    def run(self, arguments: Namespace) -> int:
        paths = arguments.paths + arguments.fixtures
        configs = [path for path in paths if path.lower().endswith(".toml")]
        session = open_session(config=configs[0] if configs else arguments.config)
        found = validate(session, [path for path in paths if path not in configs[:1]] or None)
        for problem in found.problems:
            print(printable(f"{'warning' if problem.warning else 'error'}: {problem.message}"))
        warnings = len(found.problems) - found.errors
        print(f"cases: {found.cases}, errors: {found.errors}, warnings: {warnings}")
        return EXIT_USAGE if found.errors else EXIT_OK
