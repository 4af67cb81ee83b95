"""The audit, as a table in the terminal."""

from typing import IO

from rich.table import Table
from rich.text import Text

from narrbench_core import console, one_line
from narrbench_plugin_audit.figures import label, remarks, score
from narrbench_plugin_audit.types import Audit, Trial

_COLOURS = {"pass": "green", "fail": "red", "error": "yellow"}
_ROLES = {"system": "real system", "oracle": "gold", "reference": "sound answers", "waiver": ""}


def print_audit(audit: Audit, file: IO[str] | None = None) -> None:
    out, table = console(file), Table(box=None, pad_edge=False)
    table.add_column("evaluator and control", overflow="fold")
    table.add_column("kind", overflow="fold")
    for title in ("score", "n", "limit"):
        table.add_column(title, justify="right", overflow="fold")
    table.add_column("verdict", overflow="fold")
    for found in audit.evaluators:
        name = one_line(found.evaluator + (f" ({found.metric})" if found.metric else ""))
        verdict = Text(found.verdict.upper(), f"bold {_COLOURS.get(found.verdict, 'yellow')}")
        table.add_row(Text(name, "bold"), "", "", "", "", verdict)
        for trial in found.trials:
            table.add_row(*_cells(trial))
    out.print(table)
    notes = [f"{one_line(f.evaluator)}: {note}" for f in audit.evaluators for note in remarks(f)]
    for title, lines in (("Notes", notes), ("No answer", list(map(one_line, audit.problems)))):
        if lines:
            out.print(Text(f"\n{title}", "bold"))
        for line in lines:
            out.print(Text(f"  {line}"), soft_wrap=True)
    out.print(Text(f"\n{audit.headline}", "bold"))


def _cells(trial: Trial) -> list[Text]:
    status = "" if trial.status == "measured" else trial.status
    return [
        Text(f"  {label(trial)}"),
        Text(_ROLES.get(trial.kind, trial.kind.replace("spoiled-", "spoiled ")), "dim"),
        Text(score(trial)),
        Text(str(trial.n or ""), "dim"),
        Text("" if trial.limit is None else f"{trial.limit:.1f}", "dim"),
        Text(status, _COLOURS.get(status, "")),
    ]
