"""How often the preference judge chooses what people chose."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from attrs import evolve, frozen

from narrbench_core import (
    EXIT_FAILED,
    EXIT_NO_ANSWER,
    EXIT_OK,
    Estimate,
    EstimateRow,
    JsonObject,
    Metric,
    Usage,
    Vote,
    Winner,
    estimate_interval,
    open_session,
    run_to_end,
    to_json,
)
from narrbench_plugin_calibrate.labelled_pairs import LabelledPair
from narrbench_plugin_calibrate.measure import judge_config
from narrbench_plugin_calibrate.scoring import Figure
from narrbench_plugin_preference import (
    ask_all,
    by_most_raters,
    estimate_all,
    follows_position,
    if_both_agree,
    longer,
)

PAIR_JUDGE = "preference"


@frozen
class PairResult:
    pair: LabelledPair
    #: The judge's, in both orders. None after an error.
    votes: tuple[Vote, ...]
    error: str = ""

    @property
    def winner(self) -> Winner:
        return if_both_agree(self.votes)


@frozen
class PairCalibration:
    model: str
    results: tuple[PairResult, ...]
    usage: Usage
    min_agreement: float = 0

    @property
    def judged(self) -> list[PairResult]:
        return [result for result in self.results if result.votes]

    @property
    def errors(self) -> list[PairResult]:
        return [result for result in self.results if not result.votes]

    @property
    def figures(self) -> dict[str, Figure | None]:
        """Agreement with people's choice, in percent. A tie earns half."""

        def by_length(result: PairResult) -> Winner:
            return longer(result.pair.texts.first, result.pair.texts.second)

        def agreement(choose: Callable[[PairResult], Winner], flip: bool = False) -> Figure | None:
            points = ((r.pair.group, _points(choose(r), r.pair.winner)) for r in self.judged)
            return _pooled((group, abs(flip - point)) for group, point in points)

        return {
            "agreement": agreement(lambda result: result.winner),
            "longerWins": agreement(by_length),
            "shorterWins": agreement(by_length, flip=True),
            "oneRaterAgainstTheOthers": _pooled(
                (result.pair.group, _points(one.winner, others))
                for result in self.judged
                for one, others in _held_out(result.pair.votes)
            ),
            "samePosition": _pooled(
                (r.pair.group, float(follows_position(r.votes))) for r in self.judged
            ),
        }

    @property
    def shortfalls(self) -> list[str]:
        figures = self.figures
        if self.errors or (found := figures["agreement"]) is None:
            return []
        length = max(f.value for name in ("longerWins", "shorterWins") if (f := figures[name]))
        faults = {
            "its interval does not lie above a coin's 50": (found.low or 0) <= 50,
            "it does no better than length alone": found.value <= length,
            f"agreement is below {self.min_agreement:g}": found.value < self.min_agreement,
        }
        return [fault for fault, holds in faults.items() if holds]

    @property
    def exit_code(self) -> int:
        return EXIT_NO_ANSWER if self.errors else EXIT_FAILED if self.shortfalls else EXIT_OK

    def to_json(self, private: bool = False) -> JsonObject:
        results = [
            {
                "id": result.pair.id,
                "agrees": _points(result.winner, result.pair.winner) if result.votes else None,
                "reasons": [] if private else [vote.reason for vote in result.votes],
                "error": result.error and ("withheld" if private else result.error),
            }
            for result in self.results
        ]
        return {
            "format": 1,
            "judge": PAIR_JUDGE,
            "model": self.model,
            "n": len(self.results),
            "errors": len(self.errors),
            **{name: figure and to_json(figure) for name, figure in self.figures.items()},
            "shortfalls": self.shortfalls,
            "passed": self.exit_code == EXIT_OK,
            "exitCode": self.exit_code,
            "usage": to_json(self.usage),
            "results": results,
        }


def calibrate_pairs(
    pairs: Sequence[LabelledPair],
    *,
    min_agreement: float = 0,
    config: Any = None,
    model: str | None = None,
    **options: Any,
) -> PairCalibration:
    """Measure the preference judge. The other arguments are those of `calibrate`."""

    async def ask() -> PairCalibration:
        async with open_session(config=judge_config(config, model), **options) as session:
            judge, context = session.plugin("judges", PAIR_JUDGE), session.context()
            votes = await ask_all(judge, [pair.texts for pair in pairs], context)
            results = tuple(_result(pair, votes[pair.texts]) for pair in pairs)
            return PairCalibration(judge.model_name(context), results, context.usage)

    return evolve(run_to_end(ask()), min_agreement=min_agreement)  # type: ignore[no-any-return]


def estimate_pairs(
    pairs: Sequence[LabelledPair], *, config: Any = None, model: str | None = None, **options: Any
) -> Estimate:
    session = open_session(config=judge_config(config, model), **options)
    calls = estimate_all(session.plugin("judges", PAIR_JUDGE), [p.texts for p in pairs], session)
    return Estimate(0, (EstimateRow(f"{PAIR_JUDGE} judge", *calls),), ())


def _result(pair: LabelledPair, votes: tuple[Vote, ...] | str) -> PairResult:
    return PairResult(pair, (), votes) if isinstance(votes, str) else PairResult(pair, votes)


def _points(chosen: Winner, wanted: Winner) -> float:
    return 0.5 if chosen == "tie" else float(chosen == wanted)


def _held_out(votes: Sequence[Vote]) -> Iterable[tuple[Vote, Winner]]:
    """Each vote with the winner of the others, where they have one."""
    for index, one in enumerate(votes):
        if (others := by_most_raters([*votes[:index], *votes[index + 1 :]])) != "tie":
            yield one, others


def _pooled(points: Iterable[tuple[str, float]]) -> Figure | None:
    """Over all pairs, with an interval over their groups."""
    groups = defaultdict(list)
    for group, point in points:
        groups[group].append(point)
    found = estimate_interval(Metric("rate"), [(sum(p), float(len(p))) for p in groups.values()])
    return None if found is None else Figure(found.value, found.low, found.high, found.n)
