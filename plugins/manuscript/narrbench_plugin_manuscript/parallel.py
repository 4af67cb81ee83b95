"""Sharing a large book's chapters among processes, for a system that reads each by itself."""

import asyncio
from itertools import accumulate, groupby

from attrs import evolve

from narrbench_core import Case, Session
from narrbench_plugin_book import Findings, Fixture

#: A process takes about as long to start as so much text, in bytes of UTF-8, takes to check.
BYTES_FOR_A_PROCESS = 1_500_000


def is_chapterwise(session: Session, generator: str, task: str) -> bool:
    """Whether it is a local analyser, and says that no chapter's findings depend on another."""
    analyser = session.system(generator, task).generator if session.is_local(generator) else None
    return getattr(analyser, "chapterwise", False) is True


def shares_of(case: Case[Fixture], processes: int | None) -> list[Case[Fixture]]:
    """Even runs of chapters, one for each process besides this one. Empty if none would pay."""
    chapters = case.data.chapters
    sizes = [len(chapter.content.encode("utf-8", "replace")) for chapter in chapters]
    total = sum(sizes)
    if total < BYTES_FOR_A_PROCESS:
        return []
    from narrbench_core import cores

    count = min(total // BYTES_FOR_A_PROCESS, (processes or cores()) - 1)
    if count < 1:
        return []
    middles = [end - size // 2 - 1 for end, size in zip(accumulate(sizes), sizes, strict=True)]
    shares = []
    for _, group in groupby(range(len(chapters)), lambda n: max(middles[n], 0) * count // total):
        run = list(group)
        own = slice(run[0], run[-1] + 1)
        data, input = evolve(case.data, chapters=chapters[own]), case.input["chapters"][own]
        shares.append(evolve(case, data=data, input=case.input | {"chapters": input}, record={}))
    return shares


async def ask_in_shares(
    session: Session, generator: str, task: str, shares: list[Case[Fixture]]
) -> Findings:
    from narrbench_core import ask_apart

    asked = (ask_apart(session, generator, session.task(task), share) for share in shares)
    answers: list[Findings] = await asyncio.gather(*asked)
    return Findings(tuple(finding for answer in answers for finding in answer.findings))
