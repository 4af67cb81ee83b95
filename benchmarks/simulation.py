"""Coverage of the intervals, and false alarms and power of `[gate] significant`, by simulation.

usage: python benchmarks/simulation.py [TRIALS]
"""

import math
import sys
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from random import Random
from statistics import fmean

from attrs import frozen

from narrbench_core import PASS_RATE, Gate, Metric, Result, Scorecard, decide, diff_scorecards
from narrbench_core.records.results import CaseInfo, EvaluatorInfo, GeneratorInfo
from narrbench_core.scoring.intervals import Pair, difference, estimate_interval
from narrbench_core.scoring.summary import over_repeats

SIZES = (5, 8, 12, 18, 30, 60, 200)
#: Samples are drawn from so many cases, whose pooled figure is then the exact truth.
POPULATION = 4000
RATE, MEAN = Metric("rate"), Metric("mean", "units")
CORRECTED = Metric("corrected", chance_corrected=True)

Draw = Callable[[Random], Pair]
DrawBoth = Callable[[Random], tuple[Pair, Pair]]


def _around(random: Random, mean: float, alike: float) -> float:
    """One case's own rate. The lower `alike` is, the more the cases differ."""
    return random.betavariate(mean * alike, (1 - mean) * alike)


def _hits(random: Random, tries: int, p: float) -> int:
    return sum(random.random() < p for _ in range(tries))


def _repeated(random: Random, p: float, repeats: int) -> Pair:
    return over_repeats([{"m": (random.random() < p, 1)} for _ in range(repeats)])["m"]


def _size(random: Random) -> int:
    return math.ceil(random.lognormvariate(2, 0.8))


def _book(random: Random, gold: int, recall: float, broken: float = 0) -> dict[str, Pair]:
    """A `broken` share of the answers find nothing at all."""
    hits = 0 if random.random() < broken else _hits(random, gold, recall)
    found = hits + int(random.expovariate(4 / gold))
    return {"recall": (hits, gold), "precision": (hits, found), "f1": (2 * hits, gold + found)}


def _findings(name: str, recall: float, broken: float) -> Draw:
    return lambda r: _book(r, _size(r), _around(r, recall, 5), broken)[name]


def _correlation(random: Random, centre: float, spread: float) -> Pair:
    return math.tanh(random.gauss(centre, spread)), 1


def _settings(make: Callable[..., Draw], *values: float) -> list[Draw]:
    return [make(value) for value in values]


SUMMARIES: dict[str, tuple[Metric, list[Draw]]] = {
    "pass rates, 1% to 99%": (
        RATE,
        _settings(
            lambda p: lambda r: (r.random() < p, 1),
            0.01,
            0.05,
            0.2,
            0.5,
            0.7,
            0.85,
            0.9,
            0.97,
            0.99,
        ),
    ),
    "5 repeats, cases of unequal difficulty": (
        RATE,
        _settings(lambda p: lambda r: _repeated(r, _around(r, p, 1.5), 5), 0.05, 0.5, 0.8, 0.97),
    ),
    "F1, precision, recall; unequal books": (
        RATE,
        [
            _findings(name, recall, broken)
            for name in ("f1", "precision", "recall")
            for recall, broken in ((0.1, 0), (0.6, 0), (0.95, 0), (0.9, 0.1))
        ],
    ),
    "chance-corrected scores": (
        CORRECTED,
        _settings(lambda centre: lambda r: _correlation(r, centre, 0.5), -0.3, 0, 0.4, 1.5),
    ),
    "means: normal, skewed, rare counts": (
        MEAN,
        [
            lambda r: (r.gauss(0.7, 1.2), 1),
            lambda r: (r.gauss(6, 1), 1),
            lambda r: (round(r.lognormvariate(5.5, 0.5)), 1),
            lambda r: (r.lognormvariate(0, 1), 1),
            lambda r: (r.expovariate(1), 1),
            lambda r: (int(r.expovariate(2)), 1),
        ],
    ),
}


def _flips(passing: float, down: float, up: float) -> DrawBoth:
    def draw(r: Random) -> tuple[Pair, Pair]:
        was = r.random() < passing
        return (was, 1), (was != (r.random() < (down if was else up)), 1)

    return draw


def _repeats_twice(p: float, kept: float) -> DrawBoth:
    def draw(r: Random) -> tuple[Pair, Pair]:
        own = _around(r, p, 1.5)
        return _repeated(r, own, 5), _repeated(r, own * kept, 5)

    return draw


def _findings_twice(name: str, kept: float, broken: float) -> DrawBoth:
    def draw(r: Random) -> tuple[Pair, Pair]:
        gold, own = _size(r), _around(r, 0.8, 5)
        return _book(r, gold, own)[name], _book(r, gold, own * kept, broken)[name]

    return draw


def _shifted(move: Callable[[Random, float], float]) -> DrawBoth:
    def draw(r: Random) -> tuple[Pair, Pair]:
        was = r.lognormvariate(1, 0.5)
        return (was, 1), (move(r, was), 1)

    return draw


def _correlations_twice(lost: float) -> DrawBoth:
    return lambda r: (
        _correlation(r, own := r.gauss(0.5, 0.4), 0.3),
        _correlation(r, own - lost, 0.3),
    )


_FLIPS = (1, 0.02, 0), (1, 0.15, 0), (1, 0.9, 0), (0.9, 0.1, 0.9), (0.5, 0.5, 0.5), (0.7, 0.3, 0.1)
DIFFERENCES: dict[str, tuple[Metric, list[DrawBoth]]] = {
    "paired: flips and ties": (RATE, [_flips(*setting) for setting in _FLIPS]),
    "paired: 5 repeats": (RATE, [_repeats_twice(p, k) for p in (0.5, 0.95) for k in (1, 0.7)]),
    "paired: F1, precision, recall": (
        RATE,
        [
            _findings_twice(name, kept, broken)
            for name in ("f1", "precision", "recall")
            for kept, broken in ((1, 0), (0.6, 0), (1, 0.15))
        ],
    ),
    "paired: chance-corrected": (CORRECTED, [_correlations_twice(0), _correlations_twice(0.5)]),
    "paired: means, skewed or mostly tied": (
        MEAN,
        [
            _shifted(lambda r, was: was + r.gauss(0.5, 1)),
            _shifted(lambda r, was: was * r.lognormvariate(0.2, 0.4)),
            _shifted(lambda r, was: was + (r.random() < 0.2) * r.expovariate(1)),
        ],
    ),
}


@frozen
class Coverage:
    n: int
    covered: float
    #: The mean width, over that of an interval that knew the figure's true standard error.
    width: float


def _pooled(metric: Metric, pairs: Sequence[Pair]) -> float:
    return metric.value(sum(y for y, _ in pairs), sum(d for _, d in pairs))


def coverage(family: str, trials: int, sizes: Sequence[int] = SIZES) -> Iterator[Coverage]:
    """One figure for each setting of the family and each number of cases."""
    paired = family in DIFFERENCES
    metric = (DIFFERENCES[family] if paired else SUMMARIES[family])[0]

    def interval(sample: Sequence[tuple[Pair, ...]]) -> tuple[float, float, float] | None:
        if paired:
            moved = difference(metric, *zip(*sample, strict=True))
            if moved and moved.low is not None and moved.high is not None:
                return moved.after - moved.before, moved.low, moved.high
            return None
        found = estimate_interval(metric, [case[0] for case in sample])
        if found and found.low is not None and found.high is not None:
            return found.value, found.low, found.high
        return None

    random = Random(family)
    populations: list[list[tuple[Pair, ...]]]
    if paired:
        populations = [[d(random) for _ in range(POPULATION)] for d in DIFFERENCES[family][1]]
    else:
        populations = [[(d(random),) for _ in range(POPULATION)] for d in SUMMARIES[family][1]]
    for cases in populations:
        sides = [_pooled(metric, side) for side in zip(*cases, strict=True)]
        truth = sides[1] - sides[0] if paired else sides[0]
        for n in sizes:
            drawn = (interval(random.choices(cases, k=n)) for _ in range(trials))
            found = [each for each in drawn if each]
            error = math.sqrt(fmean((value - truth) ** 2 for value, _, _ in found))
            covered = fmean(low - 1e-9 <= truth <= high + 1e-9 for _, low, high in found)
            width = fmean(high - low for _, low, high in found)
            yield Coverage(n, 100 * covered, width / (2 * 1.96 * error))


@frozen
class Suite:
    """A noisy system on five checks and, if it has books, five readers of ten rates each."""

    stories: int
    books: int = 0
    passing: float = 0.8
    repeats: tuple[int, int] = (1, 1)
    max_drop: float = 10
    #: The first check's pass rate before and after, if it really changes.
    check: tuple[float, float] | None = None
    #: The share of its hits that the first reader keeps.
    kept: float = 1

    def exit_code(self, random: Random) -> int:
        ease = [[_around(random, self.passing, 4) for _ in range(self.stories)] for _ in range(5)]
        books = [(_size(random), _around(random, 0.7, 5)) for _ in range(self.books)]
        before, after = (self._run(random, side, ease, books) for side in (0, 1))
        return decide(after, diff_scorecards(before, after)).exit_code

    def _run(
        self, random: Random, side: int, ease: list[list[float]], books: list[tuple[int, float]]
    ) -> Scorecard:
        results = []
        for repeat in range(self.repeats[side]):
            for e, rates in enumerate(ease):
                for c, p in enumerate(rates):
                    ok = random.random() < (self.check[side] if self.check and not e else p)
                    key, counts = ("g", f"check{e}", f"s{c}", repeat), {PASS_RATE: (ok, 1)}
                    results.append(Result(*key, "scored", ok, counts=counts))
            for e in range(5):
                for c, (gold, p) in enumerate(books):
                    p *= self.kept if side and not e else 1
                    scores = {m.name: _book(random, gold, p)["f1"] for m in _READING}
                    results.append(
                        Result("g", f"reader{e}", f"b{c}", repeat, "scored", counts=scores)
                    )
        return Scorecard(
            gate=Gate(max_drop=self.max_drop, significant=True),
            generators=(GeneratorInfo("g"),),
            evaluators=_EVALUATORS,
            results=tuple(results),
            cases=_cases(self.stories, self.books),
        )


_READING = tuple(Metric(f"rate{n}", headline=not n) for n in range(10))
_EVALUATORS = (
    *(
        EvaluatorInfo(f"check{n}", "t", "1", "1", (Metric(PASS_RATE, headline=True),))
        for n in range(5)
    ),
    *(EvaluatorInfo(f"reader{n}", "t", "1", "1", _READING) for n in range(5)),
)


@cache
def _cases(stories: int, books: int) -> tuple[CaseInfo, ...]:
    ids = [*(f"s{n}" for n in range(stories)), *(f"b{n}" for n in range(books))]
    return tuple(CaseInfo(name, "", "en") for name in ids)


UNCHANGED = {
    "5 checks, 6 stories": Suite(6),
    "5 checks, 18 stories": Suite(18),
    "5 checks, 18 stories, half of them passing": Suite(18, passing=0.5),
    "5 checks, 18 stories, 5 repeats, `max_drop = 0`": Suite(18, repeats=(5, 5), max_drop=0),
    "5 checks, 18 stories, 1 repeat against 5": Suite(18, passing=0.88, repeats=(1, 5)),
    "5 checks, 200 stories, `max_drop = 0`": Suite(200, max_drop=0),
    "55 metrics, 18 stories, 8 books": Suite(18, 8),
    "55 metrics, 18 stories, 16 books, `max_drop = 0`": Suite(18, 16, max_drop=0),
}
WORSE = {
    "100% to 0% on 12 stories; 55 metrics": Suite(12, 16, check=(1, 0)),
    "100% to 0% on 4 stories; 5 checks": Suite(4, check=(1, 0)),
    "95% to 45% on 18 stories; 5 checks": Suite(18, check=(0.95, 0.45)),
    "90% to 60% on 18 stories; 5 checks": Suite(18, check=(0.9, 0.6)),
    "90% to 60% on 18 stories, 5 repeats; 5 checks": Suite(18, repeats=(5, 5), check=(0.9, 0.6)),
    "90% to 70% on 100 stories; 5 checks": Suite(100, check=(0.9, 0.7)),
    "half the hits lost on 8 books; 55 metrics": Suite(18, 8, kept=0.5),
    "half the hits lost on 16 books; 55 metrics": Suite(18, 16, kept=0.5),
}


def exits(suite: Suite, trials: int) -> dict[int, float]:
    """The percentage of comparisons that end in each exit code."""
    random = Random(repr(suite))
    codes = Counter(suite.exit_code(random) for _ in range(trials))
    return {code: 100 * codes[code] / trials for code in (0, 1, 3)}


def main(trials: int) -> None:
    print("| figure | settings | lowest coverage | mean | width at n = 8 | 30 | 200 |")
    print("|---|--:|--:|--:|--:|--:|--:|")
    for family in (*SUMMARIES, *DIFFERENCES):
        cells = list(coverage(family, trials))
        rates = [cell.covered for cell in cells]
        widths = (fmean(c.width for c in cells if c.n == n) for n in (8, 30, 200))
        figures = f"{len(cells)} | {min(rates):.1f}% | {fmean(rates):.1f}%"
        print(f"| {family} | {figures} | {' | '.join(f'{w:.1f}×' for w in widths)} |", flush=True)
    for title, suites in (("a noisy system against itself", UNCHANGED), ("a real drop", WORSE)):
        print(f"\n| {title} | exit 1 | exit 3 | exit 0 |\n|---|--:|--:|--:|")
        for name, suite in suites.items():
            share = exits(suite, trials // 2)
            print(f"| {name} | {share[1]:.1f}% | {share[3]:.1f}% | {share[0]:.1f}% |", flush=True)


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 2000)
