"""`narrbench report`."""

from argparse import ArgumentParser, Namespace

from attrs import frozen

from narrbench_core import (
    Outputs,
    add_config_argument,
    add_output_arguments,
    compare_by_config,
    load_baseline,
    open_session,
)


@frozen
class ReportCommand:
    """Write reports from a saved result. No generator is called.

    The exit code is that of the run, or of the comparison.
    """

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("result", help="a result file, or the name of a baseline")
        parser.add_argument(
            "--compare", metavar="NAME", help="show what changed since this baseline or result file"
        )
        add_config_argument(parser)
        add_output_arguments(parser)

    def run(self, arguments: Namespace) -> int:
        session = open_session(config=arguments.config)
        config, outputs = session.config, Outputs(arguments)
        scorecard = load_baseline(arguments.result, config.folder)
        comparison = None
        if arguments.compare is not None:
            before = load_baseline(arguments.compare, config.folder)
            scorecard = scorecard.against(before)
            comparison = compare_by_config(session, before, scorecard)
        return outputs.deliver(scorecard, comparison, scorecard.private or config.run.private)
