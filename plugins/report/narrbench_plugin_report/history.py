"""The saved runs of a project, as a table and as charts."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from attrs import frozen

from narrbench_core import (
    InputError,
    Scorecard,
    SummaryRow,
    decide,
    load_scorecard,
    tell,
)

#: Of a commit's hash.
_SHORT = 7


@frozen
class Series:
    """One headline of one generator."""

    evaluator: str
    metric: str
    #: Empty for runs of one generator, which follow one another whatever it is called.
    generator: str
    is_rate: bool


@frozen
class SavedRun:
    """What a history needs of a result file, so that many need not be held whole."""

    path: Path
    started: str
    label: str
    commit: str
    generators: tuple[str, ...]
    #: Of the run alone, without any baseline.
    verdict: str
    exit_code: int
    headlines: dict[Series, SummaryRow]

    @property
    def when(self) -> str:
        return self.started[:16].replace("T", " ")


def result_files(folder: Path) -> list[Path]:
    """The files that runs left in `reports/`, oldest first."""
    paths = (folder / "reports").glob(f"{'[0-9]' * 8}T*Z-*.json")
    return sorted(paths, key=lambda path: (path.name.partition("-")[0], path.stat().st_mtime))


def read_history(paths: Sequence[Path]) -> list[SavedRun]:
    """Oldest first. A file that cannot be read is left out, with a warning."""
    runs = []
    for path in paths:
        try:
            runs.append(_saved(path, load_scorecard(path)))
        except InputError as error:
            tell(f"warning: left out {error}")
    return sorted(runs, key=lambda run: run.started)


def _saved(path: Path, card: Scorecard) -> SavedRun:
    decision, commit = decide(card), card.commit[:_SHORT] + "+" * card.uncommitted
    names = tuple(info.name for info in card.generators)
    verdict = decision.verdict, decision.exit_code
    return SavedRun(path, card.started, card.label, commit, names, *verdict, dict(_headlines(card)))


def _headlines(card: Scorecard) -> Iterator[tuple[Series, SummaryRow]]:
    headlines = {info.name: info.headline for info in card.evaluators if info.metrics}
    for row in card.summary:
        metric = headlines.get(row.evaluator)
        if row.slice is None and metric is not None and metric.name == row.metric:
            generator = row.generator if len(card.generators) > 1 else ""
            yield Series(row.evaluator, row.metric, generator, metric.unit == "rate"), row
