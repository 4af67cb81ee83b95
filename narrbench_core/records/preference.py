"""Which side's answers were preferred, as a result file keeps it."""

from typing import Literal

from attrs import evolve, field, frozen

from narrbench_core.formats.convert import SPARSE
from narrbench_core.records.llm import Usage

#: Against a baseline, the baseline is first and the later run second.
Winner = Literal["first", "second", "tie"]


@frozen
class Rate:
    """A percentage with its 95% interval. `n` counts cases, not repeats."""

    value: float
    low: float
    high: float
    n: int

    def __str__(self) -> str:
        return f"{self.value:.1f} [{self.low:.0f}, {self.high:.0f}] n={self.n}"


@frozen
class Vote:
    #: Who chose: a rater, or the judge, which votes once for each order.
    by: str
    winner: Winner
    #: The side that was shown as A. The reason speaks of A and B.
    shown_first: Literal["first", "second"]
    reason: str = ""


@frozen
class JudgedPair:
    """Two answers to one case."""

    case_id: str
    repeat: int
    #: None when it has no verdict.
    winner: Winner | None
    votes: tuple[Vote, ...] = ()
    #: Why it has no verdict, or needed none.
    note: str = field(default="", metadata=SPARSE)
    language: str = "en"
    #: What was asked for, and the two answers, as they were shown. A private result has none.
    brief: str = field(default="", metadata=SPARSE)
    first: str = field(default="", metadata=SPARSE)
    second: str = field(default="", metadata=SPARSE)

    @property
    def margin(self) -> float:
        """From -1, when every vote is for the first, to 1."""
        winners = [vote.winner for vote in self.votes] or [self.winner or "tie"]
        return (winners.count("second") - winners.count("first")) / len(winners)


@frozen
class Matchup:
    """Two sides over the cases that they share. The figures are those of the second."""

    first: str
    second: str
    #: A tie counts as half a win. None when no pair has a verdict.
    win_rate: Rate | None
    #: What the win rate would be if the longer answer always won.
    win_rate_by_length: float | None
    #: Of the pairs that were won and differ in length, the percentage that the longer one won.
    longer_won: float | None
    #: The pairs that the judge saw in both orders, and those where it chose one position in both.
    both_orders: int = 0
    same_position: int = 0
    pairs: tuple[JudgedPair, ...] = ()

    def count(self, winner: Winner | None) -> int:
        return sum(pair.winner == winner for pair in self.pairs)


@frozen
class Rank:
    generator: str
    #: Its chance of beating an average generator of the run, by Bradley and Terry's model.
    strength: Rate
    #: The generators that it cannot be told apart from.
    level_with: tuple[str, ...] = ()


@frozen
class RaterAgreement:
    """Between every two raters, over the pairs that both labelled."""

    agreement: Rate
    #: Cohen's kappa. None when every label is the same.
    kappa: float | None


@frozen
class Preference:
    #: "provider:model", or the raters' names.
    judge: str
    #: The `id` of the baseline. None when a run's generators were compared with one another.
    baseline: str | None
    matchups: tuple[Matchup, ...]
    #: Best first, for three generators or more.
    ranking: tuple[Rank, ...] = ()
    raters: RaterAgreement | None = None
    usage: Usage = field(factory=Usage)
    notes: tuple[str, ...] = ()

    def without_text(self) -> "Preference":
        def bare(pair: JudgedPair) -> JudgedPair:
            votes = tuple(evolve(vote, reason="") for vote in pair.votes)
            return evolve(pair, votes=votes, note="", brief="", first="", second="")

        matchups = (evolve(m, pairs=tuple(map(bare, m.pairs))) for m in self.matchups)
        return evolve(self, matchups=tuple(matchups))
