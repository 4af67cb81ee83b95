"""What an audit finds."""

from typing import Literal

from attrs import field, frozen

from narrbench_core import EXIT_FAILED, EXIT_NO_ANSWER, EXIT_OK, SPARSE

Kind = Literal[
    "oracle", "reference", "system", "non-reader", "spoiled-input", "spoiled-output", "waiver"
]
#: "measured" is a figure that no rule applies to.
Status = Literal["pass", "fail", "measured", "waived", "not audited", "error"]
Verdict = Literal["pass", "partly audited", "fail", "not audited", "error"]


@frozen
class Trial:
    """One control, or the real system, on one evaluator's headline metric."""

    name: str
    kind: Kind
    status: Status = "measured"
    #: None when nothing was scored.
    value: float | None = None
    low: float | None = None
    high: float | None = None
    n: int = 0
    #: What the oracle or the reference must reach, or the best that another control may get.
    limit: float | None = None
    reason: str = ""
    #: Derived by the audit, since the evaluator has no such control.
    generic: bool = field(default=False, metadata=SPARSE)


@frozen
class EvaluatorAudit:
    evaluator: str
    verdict: Verdict
    metric: str = ""
    reason: str = ""
    trials: tuple[Trial, ...] = ()

    def trial(self, name: str) -> Trial:
        return {trial.name: trial for trial in self.trials}[name]


@frozen
class Audit:
    #: The real system.
    generator: str
    seed: int
    evaluators: tuple[EvaluatorAudit, ...]
    #: Why the audit has no full answer.
    problems: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()

    def __getitem__(self, evaluator: str) -> EvaluatorAudit:
        return {found.evaluator: found for found in self.evaluators}[evaluator]

    @property
    def exit_code(self) -> int:
        verdicts = {found.verdict for found in self.evaluators}
        if "fail" in verdicts:
            return EXIT_FAILED
        return EXIT_NO_ANSWER if self.problems or "error" in verdicts else EXIT_OK

    @property
    def passed(self) -> bool:
        return self.exit_code == EXIT_OK

    @property
    def headline(self) -> str:
        word = {EXIT_OK: "PASS", EXIT_FAILED: "FAIL"}.get(self.exit_code, "NO ANSWER")
        verdicts = [found.verdict for found in self.evaluators]
        counts = [f"{verdicts.count(v)} {said}" for v, said in _COUNTED.items() if v in verdicts]
        return f"{word}: {', '.join(counts) or 'no evaluators'}"


_COUNTED: dict[Verdict, str] = {
    "pass": "passed",
    "partly audited": "partly audited",
    "fail": "failed",
    "error": "in error",
    "not audited": "not audited",
}
