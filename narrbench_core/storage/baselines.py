"""Result files that are saved under a name, to compare later runs against."""

import re
from pathlib import Path

from attrs import evolve

from narrbench_core.errors import InputError, NarrbenchError, choices, tell
from narrbench_core.formats.files import packaged
from narrbench_core.scoring.gate import unanswered
from narrbench_core.scoring.scorecard import Scorecard
from narrbench_core.storage.result_file import load_scorecard, save_scorecard

_BASELINE_NAME = re.compile(r"\w[\w.@+-]{0,99}")


def baseline_path(name: str, folder: Path) -> Path:
    stem = name.removesuffix(".json")
    if not _BASELINE_NAME.fullmatch(stem):
        raise InputError(
            f"{name!r} cannot name a baseline. Use letters, digits, dots and hyphens, as in main."
        )
    return folder / "baselines" / f"{stem}.json"


def save_baseline(scorecard: Scorecard, name: str, folder: Path | None = None) -> Path:
    """Save a run under `baselines/` in `folder`. An incomplete run is refused."""
    path = baseline_path(name, folder or Path.cwd())
    if problems := unanswered(scorecard):
        raise NarrbenchError(f"the baseline {name!r} was not saved: {problems[0]}")
    # Its preference was against an earlier baseline, and holds that one's stories.
    save_scorecard(evolve(scorecard, preference=None), path)
    return path


def load_baseline(name: str | Path, folder: Path | None = None) -> Scorecard:
    """A baseline by name or a result file by path. `default` also ships with narrbench."""
    folder, name = folder or Path.cwd(), str(name)
    if not _BASELINE_NAME.fullmatch(name) or (name.endswith(".json") and Path(name).is_file()):
        return load_scorecard(name)
    own = baseline_path(name, folder)
    saved = sorted(own.parent.glob("*.json"))
    alike = [path for path in saved if path.name.replace("_", "-") == own.name.replace("_", "-")]
    for path in (own, *alike, Path(name)):
        if path.is_file():
            return load_scorecard(path)
    if (shipped := packaged("baselines") / own.name).is_file():
        tell(f"warning: there is no {own}, so the baseline is the one that ships with narrbench")
        return load_scorecard(shipped)
    raise InputError(
        f"{own}: no such baseline or result file. {choices(name, (path.stem for path in saved))} "
        f"Save one with `narrbench run --save-baseline {own.stem}`."
    )
