"""Putting many pairs to the judge, or working out what that would take."""

from __future__ import annotations

import asyncio
from collections.abc import Collection, Iterable
from typing import TYPE_CHECKING, NamedTuple

from attrs import evolve

from narrbench_core import (
    CaseError,
    Context,
    ProgressLine,
    Session,
    StopRun,
    Usage,
    Vote,
    Winner,
    redact,
)
from narrbench_plugin_preference.labels import Position

if TYPE_CHECKING:
    from narrbench_plugin_preference.judge import PreferenceJudge

_TYPICAL_REPLY_TOKENS = 150


class Texts(NamedTuple):
    """All that the judge is shown of a pair."""

    brief: str
    first: str
    second: str
    language: str


#: The votes on each pair, or why there are none.
Votes = dict[Texts, tuple[Vote, ...] | str]


def vote(by: str, position: Position, second_is_a: bool, reason: str) -> Vote:
    chosen: Winner = "second" if (position == "A") == second_is_a else "first"
    return Vote(
        by, "tie" if position == "tie" else chosen, "second" if second_is_a else "first", reason
    )


async def ask_all(judge: PreferenceJudge, pairs: Collection[Texts], context: Context) -> Votes:
    """Two votes on each pair: with its first text as A, and then with its second."""
    waiting, progress, votes = iter(pairs), ProgressLine(), Votes()

    async def lane() -> None:
        for texts in waiting:
            try:
                one, two = await judge.both_orders(*texts, context)
                votes[texts] = (
                    vote("the judge", one.winner, False, one.reason),
                    vote("the judge", two.winner, True, two.reason),
                )
            except (CaseError, StopRun) as error:
                votes[texts] = redact(str(error))
            progress(len(votes), len(pairs))

    calls_a_pair = 2 * context.config.judge.votes
    lanes = max(1, context.config.run.concurrency // calls_a_pair)
    try:
        await asyncio.gather(*(lane() for _ in range(lanes)))
    finally:
        progress.clear()
    return votes


def estimate_all(
    judge: PreferenceJudge, pairs: Iterable[Texts], session: Session
) -> tuple[str, Usage, Usage]:
    """The model, what the calls are likely to take, and the most that they could."""
    context = session.context()
    llm, likely, most = judge.llm(context), Usage(), Usage()
    for brief, first, second, language in pairs:
        for a, b in (first, second), (second, first):
            prompt = judge.write_prompt(brief, a, b, language, context)
            for number in range(context.config.judge.votes):
                if session.calls.cached(llm.name, evolve(prompt, variant=number), 0) is None:
                    likely += llm.estimate(prompt, min(_TYPICAL_REPLY_TOKENS, prompt.max_tokens))
                    most += llm.estimate(prompt, prompt.max_tokens)
                else:
                    likely, most = likely + Usage(cached=1), most + Usage(cached=1)
    return str(llm), likely, most
