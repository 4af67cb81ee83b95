"""`narrbench audit`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import Any

from narrbench_core import (
    add_config_argument,
    comma_list,
    dump_json,
    reserve_output,
    tell,
    to_json,
    write_atomically,
)
from narrbench_plugin_audit.api import audit
from narrbench_plugin_audit.markdown import audit_markdown
from narrbench_plugin_audit.terminal import print_audit


class AuditCommand:
    """Show that each evaluator's score is won by reading, and by nothing else."""

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_config_argument(parser)
        add = parser.add_argument
        many: dict[str, Any] = {"action": "extend", "type": comma_list}
        add(
            "--evaluator", **many, metavar="NAME", help="audit this one, and require it; repeatable"
        )
        add("--generator", default="local", metavar="NAME", help="the real system (default: local)")
        add("--reference", metavar="NAME", help="sound answers, in place of the shipped ones")
        add("--fixtures", action="append", metavar="PATH", help="in place of the built-in cases")
        add("--tags", **many, metavar="A,B", help="only cases with one of these tags or languages")
        add("--llm", action="store_true", default=None, help="switch the judges on")
        add("--max-cost", type=float, metavar="USD", help="stop when this much is spent")
        add(
            "--seed", type=int, default=0, metavar="N", help="for guesses and shuffles (default: 0)"
        )
        add("--json", type=Path, metavar="FILE", help="write every figure, with its interval")
        add("--markdown", type=Path, metavar="FILE", help="write the table as Markdown")

    def run(self, arguments: Namespace) -> int:
        for path in filter(None, (arguments.json, arguments.markdown)):
            reserve_output(path)
        found = audit(
            arguments.generator,
            evaluators=arguments.evaluator,
            fixtures=arguments.fixtures,
            tags=arguments.tags,
            llm=arguments.llm,
            seed=arguments.seed,
            reference=arguments.reference,
            config=arguments.config,
            max_cost=arguments.max_cost,
            progress=lambda name: tell(f"auditing {name}"),
        )
        if arguments.json:
            data = {"passed": found.passed, "exitCode": found.exit_code, **to_json(found)}
            write_atomically(arguments.json, dump_json(data, indent=True).decode() + "\n")
        if arguments.markdown:
            write_atomically(arguments.markdown, audit_markdown(found))
        for warning in found.warnings:
            tell(f"warning: {warning}")
        print_audit(found)
        return found.exit_code
