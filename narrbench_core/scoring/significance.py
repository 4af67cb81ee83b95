"""Whether a drop is more than noise: an exact paired test, corrected for the number of metrics."""

import math
from collections.abc import Sequence

from attrs import frozen

from narrbench_core.scoring.intervals import Pair

#: The chance of a false alarm that `[gate] significant` allows, over all metrics together.
ALPHA = 0.05
#: With more changed cases than this, the normal curve is as good as counting.
_MOST_COUNTED = 64
#: Moves are rounded to this many sizes, so that their sums can be counted. The test stays exact.
_SIZES = 24


@frozen
class Evidence:
    #: The chance of so large a drop if each case's two scores were as likely the other way round.
    p: float
    #: The cases whose score moved, and all that were compared.
    changed: int
    n: int


def evidence_of_drop(before: Sequence[Pair], after: Sequence[Pair], higher: bool) -> Evidence:
    """A one-sided sign-flip test over cases. `higher` says that higher is better."""
    pairs = [(old, new) for old, new in zip(before, after, strict=True) if old[1] or new[1]]
    total = sum(old[1] + new[1] for old, new in pairs)
    pooled = sum(old[0] + new[0] for old, new in pairs) / total if total else 0
    moves = ((y1 - y0) - pooled * (d1 - d0) for (y0, d0), (y1, d1) in pairs)
    gains = [move if higher else -move for move in moves if abs(move) > 1e-12]
    p = _counted(gains) if len(gains) <= _MOST_COUNTED else _approximated(gains)
    return Evidence(p, len(gains), len(pairs))


def threshold(tests: Sequence[Evidence]) -> float:
    """Tarone's correction: Bonferroni's, among the metrics that moved on enough cases to count."""
    best = [0.5**test.changed for test in tests]
    shares = 1
    while sum(p <= ALPHA / shares for p in best) > shares:
        shares += 1
    return ALPHA / shares


def _counted(gains: Sequence[float]) -> float:
    largest = max(map(abs, gains), default=1)
    sizes = [max(1, round(_SIZES * abs(gain) / largest)) for gain in gains]
    gained = sum(size for size, gain in zip(sizes, gains, strict=True) if gain > 0)
    # One long integer holds a table: its digit k counts the ways for the gains to add up to k.
    width = len(gains) + 2
    ways, kept = 1, (1 << width * (gained + 1)) - 1
    for size in sizes:
        ways = (ways + (ways << width * size)) & kept
    digit_sum = ways % ((1 << width) - 1)
    return digit_sum / (1 << len(gains))


def _approximated(gains: Sequence[float]) -> float:
    z = (sum(gains) + min(map(abs, gains))) / math.hypot(*gains)
    return math.erfc(-z / math.sqrt(2)) / 2
