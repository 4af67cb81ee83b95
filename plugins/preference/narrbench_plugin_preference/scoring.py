"""From votes to win rates."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import combinations
from statistics import fmean

from narrbench_core import (
    JudgedPair,
    Matchup,
    Metric,
    Rate,
    RaterAgreement,
    Vote,
    Winner,
    estimate_interval,
)

#: What the second side earns.
POINTS = {"first": 0.0, "tie": 0.5, "second": 1.0}


def length(text: str) -> int:
    """In characters that are not space, which serves every language."""
    return len("".join(text.split()))


def longer(first: str, second: str) -> Winner:
    gap = length(second) - length(first)
    return "second" if gap > 0 else "first" if gap else "tie"


def if_both_agree(votes: Sequence[Vote]) -> Winner:
    """A judge's win must hold in both orders."""
    return votes[0].winner if votes[0].winner == votes[1].winner else "tie"


def by_most_raters(votes: Sequence[Vote]) -> Winner:
    counts = Counter(vote.winner for vote in votes)
    lead = counts["second"] - counts["first"]
    return "second" if lead > 0 else "first" if lead else "tie"


def follows_position(votes: Sequence[Vote]) -> bool:
    """Whether the judge's winner changed with the order."""
    return {vote.winner for vote in votes} == {"first", "second"}


def by_case(points: Iterable[tuple[str, float]]) -> dict[str, float]:
    """The repeats of a case are not independent, so they count as one."""
    cases = defaultdict(list)
    for case, value in points:
        cases[case].append(value)
    return {case: fmean(values) for case, values in cases.items()}


def rate(points: Iterable[tuple[str, float]]) -> Rate | None:
    found = estimate_interval(Metric("rate"), [(p, 1.0) for p in by_case(points).values()])
    if found is None or found.low is None or found.high is None:
        return None
    return Rate(found.value, found.low, found.high, found.n)


def matchup(first: str, second: str, pairs: Sequence[JudgedPair], by_judge: bool) -> Matchup:
    decided = [
        (pair, pair.winner, longer(pair.first, pair.second)) for pair in pairs if pair.winner
    ]
    by_length = rate((pair.case_id, POINTS[long]) for pair, _, long in decided)
    wins = [winner == long for pair, winner, long in decided if "tie" not in (winner, long)]
    both = [pair.votes for pair in pairs if by_judge and pair.votes]
    return Matchup(
        first,
        second,
        rate((pair.case_id, POINTS[winner]) for pair, winner, _ in decided),
        by_length.value if by_length else None,
        100 * fmean(wins) if wins else None,
        len(both),
        sum(map(follows_position, both)),
        tuple(pairs),
    )


def rater_agreement(pairs: Iterable[JudgedPair]) -> RaterAgreement | None:
    """None unless two raters labelled the same pair."""
    twos = [(p.case_id, a.winner, b.winner) for p in pairs for a, b in combinations(p.votes, 2)]
    if (agreement := rate((case, float(a == b)) for case, a, b in twos)) is None:
        return None
    left, right = Counter(a for _, a, _ in twos), Counter(b for _, _, b in twos)
    chance = sum(left[winner] * right[winner] for winner in left) / len(twos) ** 2
    observed = fmean(a == b for _, a, b in twos)
    return RaterAgreement(agreement, (observed - chance) / (1 - chance) if chance < 1 else None)
