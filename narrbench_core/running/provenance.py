"""Where a run came from."""

import subprocess
from pathlib import Path

from attrs import evolve

from narrbench_core.running.plan import Plan

_STATUS = "git --no-optional-locks status --porcelain=v2 --branch --untracked-files=no"
_COMMIT = "# branch.oid "
#: A record of the commit is not worth a long wait for a very large repository.
_SECONDS = 5


def with_provenance(plan: Plan, folder: Path, label: str | None) -> Plan:
    """The plan, whose result will carry this label and the folder's git commit, if it has one."""
    try:
        status = subprocess.run(_STATUS.split(), cwd=folder, capture_output=True, timeout=_SECONDS)
        lines = status.stdout.decode("ascii", "replace").splitlines()
    except (OSError, subprocess.TimeoutExpired):
        lines = []
    head = next((line.removeprefix(_COMMIT) for line in lines if line.startswith(_COMMIT)), "")
    commit = head if head.isalnum() else ""  # Before the first commit, it is "(initial)".
    changed = bool(commit) and any(not line.startswith("#") for line in lines)
    blank = evolve(plan.blank, label=(label or "").strip(), commit=commit, uncommitted=changed)
    return evolve(plan, blank=blank)
