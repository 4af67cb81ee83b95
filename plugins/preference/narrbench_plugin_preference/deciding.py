"""Getting a verdict on every pair of two runs, from the judge or from labels."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from attrs import evolve

from narrbench_core import InputError, JudgedPair, Preference, Scorecard, Session
from narrbench_plugin_preference import scoring
from narrbench_plugin_preference.asking import Texts, Votes, ask_all, vote
from narrbench_plugin_preference.labels import read_labels
from narrbench_plugin_preference.pairs import Pair, Sides, generators_to_pair, pair_runs
from narrbench_plugin_preference.ranking import rank
from narrbench_plugin_preference.stories import brief_of, stories_of, story_cases

if TYPE_CHECKING:
    from narrbench_plugin_preference.judge import PreferenceJudge

#: Stands for a story that is not yet written.
_TYPICAL_STORY = "word " * 600


async def by_judge(
    judge: PreferenceJudge, before: Scorecard | None, after: Scorecard, session: Session
) -> Preference:
    sides, context = list(pair_runs(before, after)), session.context()
    votes = await ask_all(judge, dict.fromkeys(pair.texts for pair in _to_read(sides)), context)
    found = _add_up(judge.model_name(context), before, sides, votes, by_judge=True)
    warnings = (warning for warning in session.warnings if warning not in after.warnings)
    return evolve(found, usage=context.usage, notes=(*found.notes, *warnings))


def by_labels(before: Scorecard | None, after: Scorecard, paths: Sequence[Path]) -> Preference:
    sides, labels = list(pair_runs(before, after)), read_labels(paths)
    pairs = _to_read(sides)
    strays = labels.keys() - {pair.id for pair in pairs}
    if strays and len(strays) == len(labels):
        raise InputError(
            f"{', '.join(map(str, paths))}: these labels are for the stories of other runs. "
            "Give `compare` the two runs that `review` was given."
        )
    votes: Votes = {pair.texts: "nobody has labelled it" for pair in pairs}
    for pair in (pair for pair in pairs if pair.id in labels):
        cast = (vote(x.rater, x.winner, pair.second_is_a, x.note) for x in labels[pair.id])
        votes[pair.texts] = tuple(cast)
    raters = dict.fromkeys(label.rater for given in labels.values() for label in given)
    found = _add_up(", ".join(raters) or "nobody", before, sides, votes, by_judge=False)
    notes = [f"labels for {len(strays)} pairs of other runs were left out"] * bool(strays)
    agreement = scoring.rater_agreement(pair for m in found.matchups for pair in m.pairs)
    return evolve(found, raters=agreement, notes=(*found.notes, *notes))


def planned_pairs(before: Scorecard | None, after: Scorecard, repeat: int) -> Iterator[Texts]:
    """What the judge would be shown. A run that is only planned gets stories of a usual length."""
    if after.results:
        yield from dict.fromkeys(pair.texts for pair in _to_read(list(pair_runs(before, after))))
        return
    for old, _ in generators_to_pair(before, after):
        earlier = stories_of(before, old) if before else None
        for case in story_cases(after).values():
            if earlier is None or case.id in earlier:
                texts = Texts(brief_of(case.input), _TYPICAL_STORY, _TYPICAL_STORY, case.language)
                yield from [texts] * max(repeat, len(earlier[case.id]) if earlier else 0)


def _to_read(sides: Sequence[Sides]) -> list[Pair]:
    return [pair for side in sides for pair in side.pairs if pair.needs_reading]


def _add_up(
    judge: str, before: Scorecard | None, sides: Sequence[Sides], votes: Votes, by_judge: bool
) -> Preference:
    def judged(pair: Pair) -> JudgedPair:
        if not pair.needs_reading:
            return pair.unjudged()
        if isinstance(cast := votes[pair.texts], str):
            return evolve(pair.unjudged(), note=cast)
        rule = scoring.if_both_agree if by_judge else scoring.by_most_raters
        return evolve(pair.unjudged(), votes=cast, winner=rule(cast))

    matchups = tuple(
        scoring.matchup(side.first, side.second, [*map(judged, side.pairs)], by_judge)
        for side in sides
    )
    notes = tuple(
        f"{side.left_out} of the cases of {side.second} are left out: {side.first} was not asked "
        "the same"
        for side in sides
        if side.left_out
    )
    complete = all(matchup.pairs and not matchup.count(None) for matchup in matchups)
    ranking = rank(matchups) if before is None and len(matchups) > 1 and complete else ()
    return Preference(judge, before.id if before else None, matchups, ranking, notes=notes)
