"""Bradley and Terry's strengths, with intervals from a Bayesian bootstrap over the cases."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import combinations
from random import Random
from statistics import geometric_mean, quantiles

from narrbench_core import Matchup, Rank, Rate
from narrbench_plugin_preference.scoring import POINTS, by_case

#: Enough for the ends of an interval to be steady to about a point.
_DRAWS = 1000
_MOST_STEPS, _SETTLED = 200, 1e-4
#: A sliver of a tie between every two keeps the strength of one that never wins above 0.
_SLIVER = 0.05
#: Each draw adds an unseen case, in a random order, of about this weight. So cases that happen to
#: agree leave room for doubt: as in a sign test, it takes six to tell two generators apart.
_UNSEEN_WEIGHT = 2

#: For two generators, the points that the second earned.
Games = Mapping[tuple[str, str], float]


def rank(matchups: Sequence[Matchup]) -> tuple[Rank, ...]:
    names = list(dict.fromkeys(name for m in matchups for name in (m.first, m.second)))
    cases: dict[str, dict[tuple[str, str], float]] = defaultdict(dict)
    for matchup in matchups:
        points = by_case((p.case_id, POINTS[p.winner]) for p in matchup.pairs if p.winner)
        for case, value in points.items():
            cases[case][matchup.first, matchup.second] = value
    fitted = _strengths(names, [(1, games) for games in cases.values()])
    random, draws = Random(0), []
    for _ in range(_DRAWS):
        weighted: list[tuple[float, Games]] = [(random.expovariate(1), g) for g in cases.values()]
        unseen = dict.fromkeys(combinations(random.sample(names, len(names)), 2), 1.0)
        weighted.append((random.gammavariate(_UNSEEN_WEIGHT, 1), unseen))
        draws.append(_strengths(names, weighted))
    order, ranks = sorted(names, key=fitted.__getitem__, reverse=True), []
    for name in order:
        low, high = _interval(draw[name] for draw in draws)
        gaps = {other: _interval(draw[name] - draw[other] for draw in draws) for other in order}
        level = (other for other, (a, b) in gaps.items() if other != name and a <= 0 <= b)
        value = fitted[name]
        ranks.append(
            Rank(name, Rate(value, min(low, value), max(high, value), len(cases)), (*level,))
        )
    return tuple(ranks)


def _interval(values: Iterable[float]) -> tuple[float, float]:
    low, *_, high = quantiles(values, n=40)
    return low, high


def _strengths(names: Sequence[str], cases: Iterable[tuple[float, Games]]) -> dict[str, float]:
    """Each one's chance of beating an average one, in percent, by Newman's iteration."""
    wins = {name: {other: _SLIVER for other in names if other != name} for name in names}
    for weight, games in cases:
        for (first, second), points in games.items():
            wins[second][first] += weight * points
            wins[first][second] += weight * (1 - points)
    odds = dict.fromkeys(names, 1.0)
    for _ in range(_MOST_STEPS):
        last = dict(odds)
        for name, beaten in wins.items():
            won = sum(n * odds[other] / (odds[name] + odds[other]) for other, n in beaten.items())
            lost = sum(wins[other][name] / (odds[name] + odds[other]) for other in beaten)
            odds[name] = won / lost
        mean = geometric_mean(odds.values())
        odds = {name: value / mean for name, value in odds.items()}
        if all(abs(odds[name] / last[name] - 1) < _SETTLED for name in names):
            break
    return {name: 100 * value / (1 + value) for name, value in odds.items()}
