"""Sending the prompts of one round together."""

import asyncio
from collections.abc import Callable, Sequence

from narrbench_core import (
    AnswerPending,
    BoundProvider,
    Completion,
    Context,
    NarrbenchError,
    Prompt,
)


async def complete_all(
    llm: BoundProvider,
    prompts: Sequence[Prompt],
    context: Context,
    step: str,
    accept: Callable[[Completion], bool] | None = None,
) -> list[Completion]:
    """The replies in order, with up to `[run] concurrency` calls at a time.

    After a failure no call starts, but those under way end, since they are paid for and the cache
    keeps them. A prompt that waits in a batch stops nothing: the others join that batch.
    Without `accept`, an invalid reply is cached too: asking again must not buy a pass.
    """
    replies: dict[int, Completion] = {}
    failures: list[NarrbenchError] = []
    pending: list[AnswerPending] = []
    queue = iter(enumerate(prompts))

    async def work() -> None:
        for index, prompt in queue:
            if failures:
                return
            try:
                replies[index] = await llm.complete(prompt, accept)
            except AnswerPending as error:
                pending.append(error)
            except NarrbenchError as error:
                failures.append(error)
            context.report_progress(step, len(replies), len(prompts))

    context.report_progress(step, 0, len(prompts))
    await asyncio.gather(*(work() for _ in prompts[: context.config.run.concurrency]))
    if errors := failures or pending:
        raise errors[0]
    return [replies[index] for index in range(len(prompts))]
