"""The files that a new project starts from."""

from pathlib import Path

from narrbench_core.config import CONFIG_NAME
from narrbench_core.formats.files import read_text, write_atomically

WORKFLOW = Path(".github", "workflows", "narrbench.yml")
#: Both hold story text.
_IGNORED = ("reports/", ".narrbench-cache/")


def init_project(folder: Path, workflow: bool = False) -> dict[Path, bool]:
    """Write what is missing, and overwrite nothing. Says of each file whether it was written."""
    wanted = {folder / CONFIG_NAME: "bench.toml"}
    if workflow:
        wanted[folder / WORKFLOW] = "workflow.yml"
    written = {path: not path.exists() for path in wanted}
    for path, template in wanted.items():
        if written[path]:
            write_atomically(path, read_text(Path(__file__).with_name("templates") / template))
    ignore = folder / ".gitignore"
    text = read_text(ignore) if ignore.exists() else ""
    if missing := [line for line in _IGNORED if line not in text.splitlines()]:
        gap = "\n" if text and not text.endswith("\n") else ""
        write_atomically(ignore, text + gap + "\n".join(missing) + "\n")
    return written | {ignore: bool(missing)}
