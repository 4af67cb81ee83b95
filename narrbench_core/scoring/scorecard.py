"""The result of a run. A baseline is the same thing."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from attrs import evolve, field, frozen

from narrbench_core.config import Gate
from narrbench_core.errors import InputError, choices
from narrbench_core.formats.json_text import fingerprint
from narrbench_core.names import __version__, canonical
from narrbench_core.records.llm import Usage
from narrbench_core.records.preference import Preference
from narrbench_core.records.results import (
    CaseInfo,
    EvaluatorInfo,
    GeneratorInfo,
    Output,
    Result,
    Selection,
    SummaryRow,
)

FORMAT = 1


@frozen
class CaseVerdict:
    """How one case did on one check, over its repeats."""

    generator: str
    evaluator: str
    case_id: str
    passed: bool
    results: tuple[Result, ...]

    @property
    def passes(self) -> int:
        return sum(result.passed is not False for result in self.results)

    @property
    def flaky(self) -> bool:
        return 0 < self.passes < len(self.results)

    @property
    def reason(self) -> str:
        """The reason of its first failure, or else of its first repeat."""
        return next((r for r in self.results if r.passed is False), self.results[0]).reason


@frozen
class Scorecard:
    format: int = FORMAT
    narrbench: str = __version__
    #: UTC, in ISO 8601.
    started: str = ""
    seconds: float = 0
    #: The user's name for this run.
    label: str = field(default="", kw_only=True)
    #: The project's git commit, and whether tracked files had changed since.
    commit: str = field(default="", kw_only=True)
    uncommitted: bool = field(default=False, kw_only=True)
    #: Whether all that it scored was narrbench's own `local`.
    demo: bool = field(default=False, kw_only=True)
    private: bool = False
    selection: Selection = field(factory=Selection)
    gate: Gate = field(factory=Gate)
    #: Why the run has no full answer, beyond what its results say.
    problems: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()
    generators: tuple[GeneratorInfo, ...] = ()
    evaluators: tuple[EvaluatorInfo, ...] = ()
    summary: tuple[SummaryRow, ...] = field(default=(), repr=False)
    results: tuple[Result, ...] = field(default=(), repr=False)
    cases: tuple[CaseInfo, ...] = field(default=(), repr=False)
    outputs: tuple[Output, ...] = field(default=(), repr=False)
    #: What `--prefer` found.
    preference: Preference | None = field(default=None, repr=False, kw_only=True)
    #: Where it was saved or read from. This is not part of the file.
    path: Path | None = field(default=None, eq=False)

    @property
    def id(self) -> str:
        """Tells runs apart, wherever their files are copied."""
        return fingerprint(self.started, float(self.seconds), [g.name for g in self.generators])

    def against(self, baseline: "Scorecard") -> "Scorecard":
        """This run, without a preference that was judged against some other baseline."""
        if self.preference is None or self.preference.baseline in (None, baseline.id):
            return self
        return evolve(self, preference=None)

    @property
    def exit_code(self) -> int:
        """What `narrbench run` would exit with, without a baseline."""
        from narrbench_core.scoring.gate import decide

        return decide(self).exit_code

    @property
    def passed(self) -> bool:
        return self.exit_code == 0

    def value(
        self, evaluator: str, metric: str, generator: str | None = None, slice: str | None = None
    ) -> float:
        """One summary figure. One that was not scored is an error, never a default."""
        if generator is None and len(self.generators) > 1:
            raise InputError(f"name a generator: {', '.join(g.name for g in self.generators)}.")
        rows = {
            f"{row.evaluator}.{row.metric}": row.value
            for row in self.summary
            if row.slice == slice and generator in (None, row.generator)
        }
        # An evaluator that was passed as an object keeps its own spelling.
        names = [info.name for info in self.evaluators]
        alike = (name for name in names if canonical(name) == canonical(evaluator))
        wanted = f"{evaluator if evaluator in names else next(alike, evaluator)}.{metric}"
        if wanted not in rows:
            raise InputError(f"this run has no figure for {wanted}. {choices(wanted, rows)}")
        return rows[wanted]

    def usage(self, generator: str | None = None) -> Usage:
        """What the LLM calls took, for generating and judging together."""
        spent = [o.usage for o in self.outputs if o.usage and generator in (None, o.generator)]
        spent += [r.usage for r in self.results if r.usage and generator in (None, r.generator)]
        spent += [self.preference.usage] if self.preference and generator is None else []
        return sum(spent, Usage())

    def verdicts(self, gate: Gate | None = None) -> Iterator[CaseVerdict]:
        """Each case that a check passed or failed, or whose output was invalid."""
        threshold = (gate or self.gate).pass_threshold
        blocking = {info.name for info in self.evaluators if info.blocking}
        repeated = any(result.repeat for result in self.results)
        cases: dict[tuple[str, str, str], list[Result]] = {}
        for result in self.results:
            if result.answered:
                key = result.generator, result.evaluator, result.case_id
                if repeated:
                    cases.setdefault(key, []).append(result)
                elif result.passed is not None:  # A large run is spared the grouping.
                    yield CaseVerdict(*key, result.passed, (result,))
        for key, results in cases.items():
            if any(result.passed is not None for result in results):
                passes = sum(result.passed is not False for result in results)
                needed = 100 if key[1] in blocking else threshold
                yield CaseVerdict(*key, 100 * passes >= needed * len(results), tuple(results))

    def advice(self) -> list[str]:
        """What an evaluator advises for half of its outputs, or for a tenth and at least three."""
        given = Counter((r.evaluator, r.advice) for r in self.results if r.advice)
        totals = Counter(r.evaluator for r in self.results if r.answered) if given else Counter()
        return [
            f"{name}: {count} of {totals[name]} {advice}."
            for (name, advice), count in given.items()
            if count >= min(max(3, totals[name] / 10), totals[name] / 2)
        ]

    def without_text(self) -> "Scorecard":
        """A copy with ids, tags and figures, and no input, output, reason or quote."""
        return evolve(
            self,
            private=True,
            warnings=(),
            preference=self.preference and self.preference.without_text(),
            cases=tuple(evolve(case, record=None) for case in self.cases),
            outputs=tuple(
                evolve(
                    o,
                    encoded=b"null",
                    encoded_original=None,
                    faults=(),
                    error=o.error and "withheld",
                )
                for o in self.outputs
            ),
            results=tuple(evolve(result, reason="", notes=()) for result in self.results),
        )
