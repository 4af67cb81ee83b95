"""What a preference means for the release decision."""

from collections.abc import Iterator

from narrbench_core.config import Gate
from narrbench_core.records.preference import Preference

#: A judge that keeps to one position on more than this share of so many pairs is not reading.
_MOST_BY_POSITION, _FEWEST_PAIRS = 4 / 5, 10


def preference_problems(preference: Preference) -> Iterator[str]:
    """Why the preference is no answer."""
    pairs = [pair for matchup in preference.matchups for pair in matchup.pairs]
    if missing := [pair for pair in pairs if pair.winner is None]:
        why = f" ({missing[0].case_id}: {missing[0].note})" if missing[0].note else ""
        yield f"no verdict on {len(missing)} of {len(pairs)} pairs{why}"
    yield from (
        f"{matchup.first} and {matchup.second} have no case in common to prefer one on"
        for matchup in preference.matchups
        if not matchup.pairs
    )
    counts = [(matchup.same_position, matchup.both_orders) for matchup in preference.matchups]
    pooled = sum(same for same, _ in counts), sum(seen for _, seen in counts)
    # Two generators of a ranking may be too alike to tell apart. Against a baseline, each counts.
    for same, seen in [pooled, *counts] if preference.baseline else [pooled]:
        if seen >= _FEWEST_PAIRS and same > _MOST_BY_POSITION * seen:
            yield (
                f"the judge chose the same position in both orders on {same} of {seen} pairs, "
                "so it cannot tell them apart. Choose a stronger model under [judge]"
            )
            return


def preference_losses(preference: Preference, gate: Gate) -> Iterator[str]:
    """Where the later run lost to its baseline. A ranking gates nothing."""
    if preference.baseline is None or any(preference_problems(preference)):
        return
    for matchup in preference.matchups:
        if (rate := matchup.win_rate) is None:
            continue
        stands = f"the win rate of {matchup.second} against {matchup.first} is {rate}"
        if rate.high < 50:
            yield f"{matchup.first} is preferred: the win rate of {matchup.second} is {rate}"
        elif gate.min_win_rate is not None and rate.value < gate.min_win_rate - 1e-9:
            yield f"{stands}, and [gate] wants {gate.min_win_rate:g} or better"
