"""`narrbench compare`."""

from argparse import ArgumentParser, Namespace

from narrbench_core.api import diff_scorecards
from narrbench_core.cli.arguments import add_config_argument, add_output_arguments
from narrbench_core.cli.outputs import Outputs
from narrbench_core.loading.session import Session, open_session
from narrbench_core.running.plan import check_gate
from narrbench_core.scoring.compare import Comparison
from narrbench_core.scoring.scorecard import Scorecard
from narrbench_core.storage.baselines import load_baseline


class Compare:
    """Compare two runs, by the [gate] in bench.toml, or else by the later run's own."""

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("before", help="a result file, or the name of a baseline")
        parser.add_argument("after", help="a result file, or the name of a baseline")
        add_config_argument(parser)
        add_output_arguments(parser)

    def run(self, arguments: Namespace) -> int:
        session = open_session(config=arguments.config)
        config, outputs = session.config, Outputs(arguments)
        before = load_baseline(arguments.before, config.folder)
        after = load_baseline(arguments.after, config.folder)
        return outputs.deliver(after, compare_by_config(session, before, after))


def compare_by_config(session: Session, before: Scorecard, after: Scorecard) -> Comparison:
    """Compare saved runs by the session's [gate] or, with no config file, the later run's own."""
    config = session.config
    check_gate(session, config.gate)
    return diff_scorecards(before, after, config.gate if config.is_file else after.gate, config)
