"""`narrbench compare`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from narrbench_core.api import diff_scorecards, prefer
from narrbench_core.cli.arguments import add_config_argument, add_output_arguments
from narrbench_core.cli.outputs import Outputs
from narrbench_core.config import load_config, with_judge_model
from narrbench_core.errors import EXIT_OK, InputError, tell
from narrbench_core.loading.session import Session, open_session
from narrbench_core.running.config_checks import check_gate
from narrbench_core.running.prefer import estimate_preference
from narrbench_core.scoring.compare import Comparison
from narrbench_core.scoring.scorecard import Scorecard
from narrbench_core.storage.baselines import load_baseline
from narrbench_core.terminal.estimate_view import format_estimate


class Compare:
    """Compare two runs, by the [gate] in bench.toml, or else by the later run's own."""

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("before", help="a result file, or the name of a baseline")
        parser.add_argument(
            "after", nargs="?", help="another. Without it, --prefer ranks the first"
        )
        add_config_argument(parser)
        add = parser.add_argument_group("which stories are better").add_argument
        add("--prefer", action="store_true", help="ask the judge, which sends it the stories")
        add(
            "--labels",
            nargs="+",
            action="extend",
            type=Path,
            metavar="FILE",
            help="decide by people's labels from `narrbench review`, with no LLM",
        )
        add("--model", metavar="PROVIDER:MODEL", help="in place of the one under [judge]")
        add("--dry-run", action="store_true", help="estimate calls and cost, and call nothing")
        add("--max-cost", type=float, metavar="USD", help="stop when this much is spent")
        add("--no-cache", action="store_true", help="neither read nor write cached replies")
        add("--concurrency", type=int, metavar="N", help="calls at once (default: 8)")
        add_output_arguments(parser)

    def run(self, arguments: Namespace) -> int:
        asks_judge = arguments.prefer and not arguments.labels
        if not asks_judge and (arguments.after is None or arguments.dry_run or arguments.model):
            raise InputError(
                "compare takes two runs. Only with --prefer, and no --labels, does it take one "
                "run to rank, --model or --dry-run."
            )
        session = open_session(
            config=with_judge_model(load_config(arguments.config), arguments.model),
            max_cost=arguments.max_cost,
            cache=False if arguments.no_cache else None,
            concurrency=arguments.concurrency,
        )
        config, outputs = session.config, Outputs(arguments)
        before, after = None, load_baseline(arguments.before, config.folder)
        if arguments.after is not None:
            before, after = after, load_baseline(arguments.after, config.folder).against(after)
        if arguments.dry_run:
            print(format_estimate(estimate_preference(session, before, after)))
            return EXIT_OK
        comparison = compare_by_config(session, before, after) if before else None
        if arguments.prefer or arguments.labels:
            after = prefer(before, after, labels=arguments.labels, config=config)
        return outputs.deliver(after, comparison, bool(after.preference) and config.run.private)


def compare_by_config(session: Session, before: Scorecard, after: Scorecard) -> Comparison:
    """Compare saved runs by the session's [gate] or, with no config file, the later run's own."""
    config = session.config
    check_gate(session, config.gate)
    for warning in session.warnings:
        tell(f"warning: {warning}")
    return diff_scorecards(before, after, config.gate if config.is_file else after.gate, config)
