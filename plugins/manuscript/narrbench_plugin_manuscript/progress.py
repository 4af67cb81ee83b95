"""Showing how far a model has come with a book."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from narrbench_core import ProgressLine, Session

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

    session.on_progress, redrawing = hear, asyncio.ensure_future(redraw())
    try:
        yield
    finally:
        session.on_progress = None
        redrawing.cancel()
        if current:
            line.clear()
