"""What a calibration found, and whether the judge is good enough."""

from collections import Counter
from collections.abc import Iterable
from functools import cached_property

from attrs import evolve, field, frozen

from narrbench_core import EXIT_FAILED, EXIT_NO_ANSWER, EXIT_OK, JsonObject, Usage, to_json, within
from narrbench_plugin_calibrate.labelled import LabelledSet
from narrbench_plugin_calibrate.scoring import Figure, Table

#: By the usual reading of kappa, "substantial" agreement starts above this.
MIN_KAPPA = 0.6
TITLES = {
    "agreement": "agreement",
    "kappa": "Cohen's kappa",
    "missRate": "miss rate",
    "falseAlarmRate": "false-alarm rate",
}
_ROUNDING = 1e-9


@frozen
class Thresholds:
    """What a judge must reach. Rates run from 0 to 100."""

    min_kappa: float = field(default=MIN_KAPPA, validator=within(-1, 1))
    min_agreement: float = field(default=0, validator=within(0, 100))
    max_miss: float = field(default=100, validator=within(0, 100))
    max_false_alarm: float = field(default=100, validator=within(0, 100))

    def missed(self, figures: dict[str, Figure | None]) -> tuple[str, ...]:
        floors = {"kappa": self.min_kappa, "agreement": self.min_agreement}
        ceilings = {"missRate": self.max_miss, "falseAlarmRate": self.max_false_alarm}
        return tuple(
            f"{TITLES[name]} is {word} {bound:g}"
            for bounds, sign, word in ((floors, 1, "below"), (ceilings, -1, "above"))
            for name, bound in bounds.items()
            if (figure := figures[name]) and sign * (figure.value - bound) < -_ROUNDING
        )


@frozen
class Judged:
    """One text's label and verdict, each "pass" or "fail"."""

    id: str
    place: str
    label: str
    #: None after an error, which `reason` then gives.
    verdict: str | None
    reason: str
    quotes: tuple[str, ...] = ()


@frozen(slots=False)
class Calibration:
    judge: str
    #: "provider:model", if an LLM is behind the judge.
    model: str | None
    fingerprint: str
    labelled: LabelledSet = field(repr=False)
    results: tuple[Judged, ...] = field(repr=False)
    thresholds: Thresholds
    usage: Usage
    warnings: tuple[str, ...] = ()
    #: Whether `to_json` leaves out reasons and quotes.
    private: bool = False

    @cached_property
    def table(self) -> Table:
        return _table((result.label, result.verdict) for result in self.results)

    @cached_property
    def figures(self) -> dict[str, Figure | None]:
        """Over the texts that got a verdict."""
        return self.table.figures()

    @property
    def errors(self) -> list[Judged]:
        return [result for result in self.results if result.verdict is None]

    @property
    def disagreements(self) -> list[Judged]:
        """Misses first, since they do the harm."""
        wrong = [result for result in self.results if result.verdict not in (None, result.label)]
        return sorted(wrong, key=lambda result: result.label == "pass")

    @cached_property
    def shortfalls(self) -> tuple[str, ...]:
        """The thresholds that the judge would miss even if every error had been a right answer."""
        best = _table((result.label, result.verdict or result.label) for result in self.results)
        return self.thresholds.missed(best.figures())

    @property
    def exit_code(self) -> int:
        if self.usage.pending:
            return EXIT_NO_ANSWER
        return EXIT_FAILED if self.shortfalls else EXIT_NO_ANSWER if self.errors else EXIT_OK

    @property
    def passed(self) -> bool:
        return self.exit_code == EXIT_OK

    def to_json(self) -> JsonObject:
        def saved(results: Iterable[Judged]) -> list[JsonObject]:
            return [
                to_json(evolve(r, reason="", quotes=()) if self.private else r) for r in results
            ]

        return {
            "format": 1,
            "judge": self.judge,
            "model": self.model,
            "fingerprint": self.fingerprint,
            "source": self.labelled.name,
            "columns": to_json(self.labelled.columns),
            "labels": {k: "pass" if v else "fail" for k, v in self.labelled.meanings.items()},
            "leftOut": dict(self.labelled.left_out),
            "n": len(self.results),
            "errors": len(self.errors),
            **{name: figure and to_json(figure) for name, figure in self.figures.items()},
            "table": dict(zip(_CELLS, self.table, strict=True)),
            "thresholds": to_json(self.thresholds),
            "shortfalls": list(self.shortfalls),
            "passed": self.passed,
            "exitCode": self.exit_code,
            "notes": [*self.labelled.notes, *self.warnings],
            "usage": to_json(self.usage),
            "disagreements": saved(self.disagreements),
            "results": saved(self.results),
        }


_CELLS = {
    "bothPass": ("pass", "pass"),
    "falseAlarms": ("pass", "fail"),
    "misses": ("fail", "pass"),
    "bothFail": ("fail", "fail"),
}


def _table(pairs: Iterable[tuple[str, str | None]]) -> Table:
    counts = Counter(pairs)
    return Table(*(counts[cell] for cell in _CELLS.values()))
