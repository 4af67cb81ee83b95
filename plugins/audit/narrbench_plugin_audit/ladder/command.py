"""`narrbench ladder`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import Any

from narrbench_core import (
    add_config_argument,
    comma_list,
    dump_json,
    ensure_writable,
    to_json,
    write_atomically,
)
from narrbench_plugin_audit.ladder.api import measure_ladder
from narrbench_plugin_audit.ladder.tables import ladder_markdown, print_ladder


class LadderCommand:
    """Show what not reading, a system and a blind reader each score on the built-in books."""

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_config_argument(parser)
        add = parser.add_argument
        many: dict[str, Any] = {"action": "extend", "type": comma_list}
        add("--evaluator", **many, metavar="NAME", help="only this one; repeatable")
        add("--generator", default="local", metavar="NAME", help="your system (default: local)")
        add("--tags", **many, metavar="A,B", help="only cases with one of these tags or languages")
        add("--max-cost", type=float, metavar="USD", help="stop when this much is spent")
        add("--json", type=Path, metavar="FILE", help="write every figure, with its interval")
        add("--markdown", type=Path, metavar="FILE", help="write the table as Markdown")

    def run(self, arguments: Namespace) -> int:
        for path in filter(None, (arguments.json, arguments.markdown)):
            ensure_writable(path)
        found = measure_ladder(
            arguments.generator,
            evaluators=arguments.evaluator,
            tags=arguments.tags,
            config=arguments.config,
            max_cost=arguments.max_cost,
        )
        if arguments.json:
            write_atomically(arguments.json, dump_json(to_json(found), indent=True).decode() + "\n")
        if arguments.markdown:
            write_atomically(arguments.markdown, ladder_markdown(found))
        print_ladder(found)
        return found.exit_code
