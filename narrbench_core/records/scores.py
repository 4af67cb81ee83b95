"""What an evaluator declares, and what it gives back."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from attrs import field, frozen

from narrbench_core.formats.convert import SPARSE

#: The harness adds this metric to every evaluator that passes or fails its cases.
PASS_RATE = "passRate"
#: The share of the gold that a system claims. Any drop in it is a regression.
COVERAGE = "coverage"


@frozen
class Metric:
    name: str
    #: "rate" runs from 0 to 100. Anything else names the unit of a mean.
    unit: str = "rate"
    #: None for a figure that only informs, and never regresses.
    higher_is_better: bool | None = True
    #: The wrong-way move that is tolerated. A rate without one uses `[gate] max_drop`.
    tolerance: float | None = None
    #: The one metric that stands for its evaluator, in the audit and in reports.
    headline: bool = False
    #: Chance scores 0, so the figure can be negative.
    chance_corrected: bool = False
    description: str = ""
    #: Its evaluator holds each case to a limit. So a move in the mean is by itself no regression
    #: or improvement, unless the user has set a tolerance for it.
    limited: bool = field(default=False, metadata=SPARSE)

    def value(self, numerator: float, denominator: float) -> float:
        return (100 if self.unit == "rate" else 1) * numerator / denominator


class Score(NamedTuple):
    """A fraction that is kept apart, so that totals are pooled. Over 0, it means "unscored"."""

    numerator: float
    denominator: float = 1


@frozen
class Note:
    """Evidence for a score. `--verbose` prints it, and the HTML report marks it in the text."""

    #: "hit", "miss", "false-alarm", "trap", "fault", "judge", "info", or "context" for a passage
    #: that another note rests on. `--verbose` leaves out hits and context.
    kind: str
    message: str
    quote: str = field(default="", metadata=SPARSE)
    #: Where the quote is: a chapter's id, or a path in the output such as "scenes[2].text".
    part: str = field(default="", metadata=SPARSE)
    start: int | None = field(default=None, metadata=SPARSE)
    end: int | None = field(default=None, metadata=SPARSE)
    #: A detector id or a category.
    label: str = field(default="", metadata=SPARSE)


@frozen
class Evaluation:
    """An evaluator's finding about one output."""

    #: By metric name. A bare number is a score over 1.
    scores: Mapping[str, Score | float] = field(factory=dict)
    #: None from an evaluator that only measures.
    passed: bool | None = None
    reason: str = ""
    notes: Sequence[Note] = ()
    #: Scores for parts of the case, by "dimension=value", such as "detector=l1.name-typo".
    slices: Mapping[str, Mapping[str, Score]] = field(factory=dict)
    #: About the config, without any of the case's text. Shown once, if many cases have the same.
    advice: str = ""
