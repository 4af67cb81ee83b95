"""Showing how far a model has come with a book, and what it took."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from narrbench_core import ProgressLine, Session, Usage, tell
from narrbench_plugin_manuscript.wording import counted

_TICK_SECONDS = 0.5


@asynccontextmanager
async def showing_progress(session: Session) -> AsyncIterator[None]:
    """Redrawn by the clock, since the one call for a whole book may take minutes."""
    line, current, counts = ProgressLine(), "", (0, 0)

    def hear(step: str, done: int, total: int) -> None:
        nonlocal line, current, counts
        if step != current:
            line.clear()
            line, current = ProgressLine(f"calls answered ({step})"), step
        counts = done, total

    async def redraw() -> None:
        while True:
            await asyncio.sleep(_TICK_SECONDS)
            if current:
                line(*counts)

    spent: list[Usage] = []
    session.calls.budget.on_spending = spent.append
    session.on_progress, redrawing = hear, asyncio.ensure_future(redraw())
    try:
        yield
    finally:
        session.on_progress = session.calls.budget.on_spending = None
        redrawing.cancel()
        if current:
            line.clear()
        if spent:
            calls = counted(spent[-1].calls, "LLM call")
            tokens = f"{spent[-1].input_tokens:,} tokens in and {spent[-1].output_tokens:,} out"
            cost = "unknown" if spent[-1].cost is None else f"${spent[-1].cost:.4f}"
            tell(f"Paid for {calls}: {tokens}, cost {cost}.")
