"""The flags that commands share. It imports nothing of the core, so that --help is quick."""

from argparse import ArgumentParser
from pathlib import Path
from typing import Any

REPORTS = {
    "html": "one page that opens offline",
    "junit": "JUnit XML",
    "markdown": "a summary for a pull request",
}
_DIMENSIONS = ("language", "tag", "detector", "device", "ageBand", "level", "kind", "distance")


def add_config_argument(parser: ArgumentParser) -> None:
    parser.add_argument("-c", "--config", metavar="FILE", help="default: bench.toml, if it is here")


def comma_list(text: str) -> list[str]:
    return [item.strip() for item in text.split(",") if item.strip()]


def add_output_arguments(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("output")
    group.add_argument(
        "-v", "--verbose", action="store_true", help="list every case, miss and false alarm"
    )
    group.add_argument(
        "--by",
        action="extend",
        type=comma_list,
        default=[],
        metavar="A,B",
        help=f"slice the figures by {', '.join(_DIMENSIONS)}",
    )
    group.add_argument("--json", type=Path, metavar="FILE", help="write the result file")
    for name, what in REPORTS.items():
        group.add_argument(f"--{name}", type=Path, metavar="FILE", help=f"write {what}")


def add_run_arguments(parser: ArgumentParser) -> None:
    """The options of `run` that do not choose the system or the cases."""
    add_config_argument(parser)
    add = parser.add_argument
    many: dict[str, Any] = {"action": "extend", "type": comma_list}
    switch: dict[str, Any] = {"action": "store_true", "default": None}
    add("--evaluator", **many, metavar="NAME", help="run this one, and require it; repeatable")
    add("--tags", **many, metavar="A,B", help="only cases with one of these tags or languages")
    add("--llm", **switch, help="switch the judges on")
    add("--repeat", type=int, metavar="N", help="ask for each case N times")
    add("--concurrency", type=int, metavar="N", help="cases at once (default: 8)")
    add("--timeout", type=float, metavar="SECONDS", help="for one answer (default: 300)")
    add("--resume", action="store_true", help="go on with the latest unfinished run of this config")
    add("--no-cache", action="store_true", help="neither read nor write cached LLM replies")
    add("--dry-run", action="store_true", help="estimate calls and cost, and call nothing")
    add("--max-cost", type=float, metavar="USD", help="stop when this much is spent")
    add("--save-baseline", metavar="NAME", help="save this run as baselines/NAME.json")
    add("--compare", metavar="NAME", help="gate against this baseline or result file")
    add(
        "--prefer",
        action="store_true",
        help="ask a judge if this run beats the baseline, or to rank its generators",
    )
    add("--label", metavar="TEXT", help="a name for this run, in its result and in `history`")
    add("--private", **switch, help="leave inputs, outputs and quotes out of the saved files")
    add_output_arguments(parser)
