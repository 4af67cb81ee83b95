"""The audit as Markdown, with one row for each evaluator."""

import re

from narrbench_core import one_line
from narrbench_plugin_audit.figures import label, remarks, score
from narrbench_plugin_audit.types import Audit, EvaluatorAudit, Kind

_SPECIAL = re.compile(r"[\\`*_\[\]<>|&~#$@]|(?<=:)/(?=/)|(?<=www)\.")


def audit_markdown(audit: Audit) -> str:
    system = escaped(audit.generator)
    lines = [
        f"**{audit.headline}** (real system: {system}; seed {audit.seed})",
        "",
        f"| evaluator | metric | n | oracle | reference | {system} | not reading | spoiled "
        "| verdict |",
        "|---|---|--:|--:|--:|--:|---|---|---|",
        *(f"| {' | '.join(_cells(found))} |" for found in audit.evaluators),
    ]
    notes = [f"{found.evaluator}: {note}" for found in audit.evaluators for note in remarks(found)]
    if notes := [*notes, *audit.problems]:
        lines += ["", *(f"- {escaped(note)}" for note in notes)]
    return "\n".join(lines) + "\n"


def _cells(found: EvaluatorAudit) -> list[str]:
    def figures(*kinds: Kind, named: bool = True) -> str:
        cells = []
        for trial in (trial for trial in found.trials if trial.kind in kinds):
            cell = f"{escaped(label(trial))} {score(trial)}" if named else score(trial)
            cells.append(f"**{cell}**" if trial.status == "fail" else cell)
        return ", ".join(cells)

    return [
        escaped(found.evaluator),
        escaped(found.metric),
        str(max((trial.n for trial in found.trials), default=0) or ""),
        figures("oracle", named=False),
        figures("reference", named=False),
        figures("system", named=False),
        figures("non-reader"),
        figures("spoiled-input", "spoiled-output"),
        found.verdict,
    ]


def escaped(text: str) -> str:
    return _SPECIAL.sub(r"\\\g<0>", one_line(text, 1000))
