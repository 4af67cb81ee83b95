"""From flagged tests to the metrics of `continuity`."""

from collections import defaultdict
from collections.abc import Collection, Sequence

from narrbench_core import Metric, Score
from narrbench_plugin_book import ContinuityTest, distance_band

METRICS = (
    Metric(
        "continuity",
        headline=True,
        chance_corrected=True,
        description="The share of broken tests flagged, minus the share of sound ones flagged.",
    ),
    Metric("recall", description="The share of broken tests that were flagged."),
    Metric("fpr", higher_is_better=False, description="The share of sound tests flagged."),
    Metric("precision", description="The share of all findings that flag a broken test."),
)

Scores = dict[str, Score]


def score(
    tests: Sequence[ContinuityTest], flagged: Collection[int]
) -> tuple[Scores, dict[str, Scores]]:
    """The scores of an edition, and of its slices."""
    parts: dict[str, list[tuple[bool, bool]]] = defaultdict(list)
    for number, test in enumerate(tests):
        names = ["", f"level={test.level}", f"distance={distance_band(test.distance)}"]
        for name in names + [f"kind={test.kind}"] * bool(test.kind):
            parts[name].append((test.broken, number in flagged))
    scores = {name: _rates(outcomes) for name, outcomes in parts.items()}
    return scores.pop(""), scores


def _rates(outcomes: list[tuple[bool, bool]]) -> Scores:
    broken = sum(is_broken for is_broken, _ in outcomes)
    hits, wrong = outcomes.count((True, True)), outcomes.count((False, True))
    return {
        # A pair has as many sound tests as broken ones, so over both twins one divisor serves.
        "continuity": Score(hits - wrong, broken),
        "recall": Score(hits, broken),
        "fpr": Score(wrong, len(outcomes) - broken),
    }
