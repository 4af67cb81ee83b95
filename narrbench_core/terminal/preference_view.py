"""A preference in plain sentences, for the terminal and the reports."""

from collections.abc import Iterator

from narrbench_core.records.preference import Matchup, Preference
from narrbench_core.terminal.figures import format_usage


def format_preference(preference: Preference) -> list[tuple[str, list[str]]]:
    """Each finding, with the lines that back it."""
    findings = [_ranking(preference)] if preference.ranking else []
    findings += [(_outcome(m), list(_figures(m))) for m in preference.matchups]
    facts = list(preference.notes)
    if raters := preference.raters:
        kappa = "" if raters.kappa is None else f", Cohen's kappa {raters.kappa:.2f}"
        facts.insert(0, f"agreement between raters {raters.agreement}{kappa}")
    usage = preference.usage
    if usage.calls or usage.cached or usage.pending:
        facts.append(format_usage(usage))
    return [*findings, ("how it was judged", [f"by {preference.judge}", *facts])]


def _outcome(matchup: Matchup) -> str:
    rate, first, second = matchup.win_rate, matchup.first, matchup.second
    if rate is None or matchup.count(None):
        return f"no full verdict on {second} against {first}"
    if rate.low > 50:
        return f"{second} is preferred to {first}"
    if rate.high < 50:
        return f"{first} is preferred to {second}"
    return f"{second} and {first} cannot be told apart"


def _figures(matchup: Matchup) -> Iterator[str]:
    if missing := matchup.count(None):
        yield f"{missing} of {len(matchup.pairs)} pairs have no verdict"
    if matchup.win_rate is None:
        return
    won, lost, tied = matchup.count("second"), matchup.count("first"), matchup.count("tie")
    yield f"win rate of {matchup.second} {matchup.win_rate}: won {won}, lost {lost}, tied {tied}"
    if matchup.win_rate_by_length is not None:
        yield f"if the longer one always won, that rate would be {matchup.win_rate_by_length:.1f}"
    if matchup.longer_won is not None:
        yield f"the winner was the longer one {matchup.longer_won:.0f}% of the time"
    if matchup.both_orders:
        same, seen = matchup.same_position, matchup.both_orders
        yield f"the judge followed position, not the text, on {same} of {seen} pairs"


def _ranking(preference: Preference) -> tuple[str, list[str]]:
    lines = [
        f"{place}. {rank.generator} {rank.strength}"
        + (f", cannot be told apart from {', '.join(rank.level_with)}" if rank.level_with else "")
        for place, rank in enumerate(preference.ranking, 1)
    ]
    return (
        f"{preference.ranking[0].generator} ranks first, by its chance of beating an average one",
        lines,
    )
