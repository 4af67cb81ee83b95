"""95% intervals for pooled figures. The case is the unit that is sampled, never the repeat.

Each bound is a quantile of the Bayesian bootstrap, over the cases and one unseen case at that end
of the scale. So cases that happen to agree leave room for one that does not. This approximates
Gaffke's bound, which for passes and failures is Clopper and Pearson's.
"""

import math
from collections.abc import Sequence
from operator import mul, truediv
from typing import NamedTuple

from attrs import frozen

from narrbench_core.records.scores import Metric

#: One case's numerator and denominator, averaged over its repeats.
Pair = tuple[float, float]

_Z = 1.959964
#: Rates that lie between all and nothing show their spread sooner than passes and failures do,
#: so their unseen case weighs less than a whole one.
_UNSEEN_GRADED = 0.6
#: A mean has no end of scale, so its unseen case lies this many standard deviations away:
#: further above values that start at 0, since lengths and counts have long upper tails.
_REACH, _TAIL_REACH = 3.5, 7
#: With fewer pairs, not even a drop on every one of them is significant at 5%.
FEWEST_PAIRS = 5


@frozen
class Estimate:
    value: float
    low: float | None
    high: float | None
    n: int


@frozen
class Difference:
    """After minus before, over the same cases. It has no bounds when they are too few to tell."""

    before: float
    after: float
    low: float | None
    high: float | None
    n: int


class Sums(NamedTuple):
    """All that an interval needs of some cases, whose numerators are y and denominators d."""

    n: int
    y: float
    d: float
    yy: float
    yd: float
    dd: float
    #: Not 0 if any case's value is other than a whole number.
    fractions: int
    least: float
    most: float

    @classmethod
    def of(cls, pairs: Sequence[Pair]) -> "Sums | None":
        """None when no case has anything to score."""
        if not (ds := [d for _, d in pairs if d]):
            return None
        ys = [y for y, d in pairs if d]
        values = set(map(truediv, ys, ds))
        yy, yd, dd = (sum(map(mul, a, b)) for a, b in ((ys, ys), (ys, ds), (ds, ds)))
        fractions = not all(map(float.is_integer, values))
        return cls(len(ds), sum(ys), sum(ds), yy, yd, dd, fractions, min(values), max(values))

    @classmethod
    def joined(cls, parts: Sequence["Sums"]) -> "Sums":
        *totals, least, most = zip(*parts, strict=True)
        return cls._make([*map(sum, totals), min(least), max(most)])

    @property
    def mean(self) -> float:
        return self.y / self.d

    def squares(self, centre: float) -> float:
        return max(0, self.yy - 2 * centre * self.yd + centre * centre * self.dd)

    @property
    def deviation(self) -> float:
        return math.sqrt(self.squares(self.mean) / self.dd * self.n / max(1, self.n - 1))


def estimate_interval(metric: Metric, pairs: Sequence[Pair]) -> Estimate | None:
    """None when no case has anything to score."""
    sums = Sums.of(pairs)
    return None if sums is None else estimate_from(metric, sums)


def estimate_from(metric: Metric, sums: Sums) -> Estimate:
    value, scale = metric.value(sums.y, sums.d), metric.value(1, 1)
    if metric.unit == "rate":
        floor = -1 if metric.chance_corrected else 0
        low, high = _bounds(sums, max(floor, sums.mean - 1), 1, graded=bool(sums.fractions))
    elif sums.n > 1:
        from_zero = sums.least >= 0
        below = _reach(_REACH * sums.deviation, sums)
        above = _reach(_TAIL_REACH * sums.deviation, sums) if from_zero else below
        low, high = _bounds(sums, sums.mean - below, sums.mean + above)
        low = max(0, low) if from_zero else low
    else:
        return Estimate(value, None, None, sums.n)
    return Estimate(value, min(value, low * scale), max(value, high * scale), sums.n)


def difference(metric: Metric, before: Sequence[Pair], after: Sequence[Pair]) -> Difference | None:
    """None when one side has nothing to score."""
    old, new = Sums.of(before), Sums.of(after)
    if old is None or new is None:
        return None
    moved, scale = new.mean - old.mean, metric.value(1, 1)
    # To first order, a difference of pooled ratios is a weighted mean of one move for each case.
    moves = []
    for (y0, d0), (y1, d1) in zip(before, after, strict=True):
        weight = (d0 / old.d + d1 / new.d) / 2
        residual = (y1 - new.mean * d1) / new.d - (y0 - old.mean * d0) / old.d
        moves.append((moved * weight + residual, weight))
    sums = Sums.of(moves)
    values = metric.value(old.y, old.d), metric.value(new.y, new.d)
    if sums is None or sums.n < FEWEST_PAIRS:
        return Difference(*values, None, None, sums.n if sums else 0)
    if metric.unit == "rate":
        both = Sums.joined([old, new])
        span = max(1, both.most) - min(-1 if metric.chance_corrected else 0, both.least)
        # The unseen case is a whole scale away, and at least mirrors the largest move.
        lowest, highest = min(moved - 1, -sums.most), max(moved + 1, -sums.least)
        low, high = _bounds(sums, max(-span, lowest), min(span, highest), bool(both.fractions))
        low, high = max(-span, low), min(span, high)
    else:
        # Among ties, the unseen case may move by as much as two cases differ.
        apart = math.hypot(old.deviation, new.deviation)
        reach = _reach(max(_REACH * sums.deviation, apart), Sums.joined([old, new]))
        low, high = _bounds(sums, moved - reach, moved + reach)
    return Difference(*values, low * scale, high * scale, sums.n)


def _reach(distance: float, sums: Sums) -> float:
    """Counts that all agree could still differ by one."""
    return distance if sums.fractions else max(1, distance)


def _bounds(sums: Sums, lowest: float, highest: float, graded: bool = False) -> tuple[float, float]:
    weight = _UNSEEN_GRADED if graded else 1
    low = _bound(sums, min(lowest, sums.least), sums.most, weight)
    high = _bound(sums, max(highest, sums.most), sums.least, weight)
    return min(low, sums.mean), max(high, sums.mean)


def _bound(sums: Sums, unseen: float, far: float, weight: float) -> float:
    """The bound on the side of the unseen case. `far` is the case that lies furthest from it."""
    # The unseen case is as large as the case that a typical item belongs to.
    size, count = sums.dd / sums.d, sums.n + weight
    total = sums.d + weight * size
    mean = (sums.y + weight * size * unseen) / total
    squares = sums.squares(mean) + weight * (size * (unseen - mean)) ** 2
    variance = squares / total**2 * count / (count + 1)
    if math.isclose(far, unseen, abs_tol=1e-12) or not variance:
        return unseen
    # A beta distribution between the two, with the bootstrap's mean and variance.
    share = (mean - unseen) / (far - unseen)
    shape = share * (1 - share) * (far - unseen) ** 2 / variance - 1
    return unseen + (far - unseen) * _beta_low(share * shape, (1 - share) * shape)


def _beta_low(a: float, b: float) -> float:
    """The 2.5th percentile of Beta(a, b), by Paulson's approximation to the F distribution."""
    if a <= 0 or b <= 0:
        return 0
    va, vb = 1 / (9 * a), min(1, 1 / (9 * b))
    room = (1 - va) ** 2 - _Z**2 * va
    if va >= 1 or room <= 0:
        return 0
    root = room / ((1 - va) * (1 - vb) + _Z * math.sqrt(va * (1 - vb) ** 2 + vb * room))
    return a * root**3 / (a * root**3 + b)
