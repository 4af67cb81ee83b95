"""The last steps that every command with a scorecard shares."""

from argparse import Namespace
from pathlib import Path
from typing import Any

from attrs import evolve

from narrbench_core.cli.arguments import REPORTS
from narrbench_core.errors import InputError, choices, tell
from narrbench_core.formats.files import reserve_output, write_atomically
from narrbench_core.loading.registry import Registry
from narrbench_core.names import canonical
from narrbench_core.scoring.compare import Comparison, compare
from narrbench_core.scoring.gate import decide
from narrbench_core.scoring.scorecard import Scorecard
from narrbench_core.storage.result_file import save_scorecard


class Outputs:
    """Made before the work, so that a wrong path or a missing plugin costs nothing."""

    def __init__(self, arguments: Namespace) -> None:
        self._arguments = arguments
        self._reports: list[tuple[Path, Any]] = []
        if arguments.json:
            reserve_output(arguments.json)
        for name in REPORTS:
            if path := getattr(arguments, name):
                registry = Registry()
                if not registry.has("reports", name):
                    raise InputError(f"--{name} needs narrbench-plugin-report. Install it.")
                reserve_output(path)
                self._reports.append((path, registry.load("reports", name)()))

    def deliver(
        self, scorecard: Scorecard, comparison: Comparison | None = None, private: bool = False
    ) -> int:
        """Write the files, print the scorecard, and return the exit code."""
        from narrbench_core.terminal.scorecard_view import print_scorecard

        saved, compared = scorecard, comparison
        if private:
            saved = scorecard.without_text()
            if comparison is not None:
                again = compare(comparison.before.without_text(), saved, comparison.gate)
                compared = evolve(again, notes=comparison.notes)
        decision = decide(saved, compared)
        if self._arguments.json:
            save_scorecard(saved, self._arguments.json)
        for path, report in self._reports:
            write_atomically(path, report.render(saved, decision))
        for warning in scorecard.warnings:
            tell(f"warning: {warning}")
        by = self._dimensions(scorecard)
        print_scorecard(scorecard, comparison, verbose=self._arguments.verbose, by=by)
        return decision.exit_code

    def _dimensions(self, scorecard: Scorecard) -> list[str]:
        present = {row.slice.partition("=")[0] for row in scorecard.summary if row.slice}
        spelled = {name.lower(): name for name in present}
        wanted = [spelled.get(canonical(n).replace("-", ""), n) for n in self._arguments.by]
        for name in (name for name in wanted if name not in present):
            tell(f"warning: these results have no {name!r} slices. {choices(name, present)}")
        return wanted
