"""Who may call a provider, and when: the caps, the rate limit, and the end of a run.

A run has one Admission. Only plain records cross its two methods, so that calls made in other
processes can share it through a proxy that is set as `session.calls.admission`.
"""

import asyncio
import time
from collections.abc import Callable
from typing import Protocol

from attrs import evolve

from narrbench_core.config import Limits
from narrbench_core.errors import StopRun
from narrbench_core.records.llm import Usage


class Admission(Protocol):
    async def admit(self, most: Usage) -> int:
        """Wait until a try that takes at most this much may start. Gives a ticket, or StopRun."""

    async def settle(self, ticket: int, taken: Usage, stop: str | None = None) -> None:
        """Record what the try with this ticket took. After a `stop`, nothing more is admitted."""


class Budget:
    """Enforces the caps and the rate limit.

    It reserves the most that each running call may take, so only the last call can exceed a cap.
    """

    def __init__(self, limits: Limits) -> None:
        #: What the run that this one resumes had spent. The caps count it.
        self.earlier = Usage()
        #: Called with the total, `earlier` included, whenever it grows.
        self.on_spending: Callable[[Usage], None] | None = None
        self._limits = limits
        #: Without prompts that wait for an answer, which a later run will count when it comes.
        self._paid = Usage()
        self._spent = Usage()
        #: The most that any call has taken, in case the estimates are too low.
        self._largest_call = Usage()
        self._running: dict[int, Usage] = {}
        self._tickets = 0
        self._next_start = 0.0
        self._stop: str | None = None
        self._queue = asyncio.Lock()
        self._settled = asyncio.Event()

    async def admit(self, most: Usage) -> int:
        async with self._queue:
            while True:
                if stop := self._stop or self._reached(self._spent, most):
                    self._stop = stop
                    raise StopRun(stop)
                if self._must_wait(most):
                    await self._next_settlement(None)
                elif (early := self._next_start - time.monotonic()) > 0:
                    await self._next_settlement(early)
                else:
                    break
            if self._limits.requests_per_minute is not None:
                self._next_start = time.monotonic() + 60 / self._limits.requests_per_minute
            self._tickets += 1
            self._running[self._tickets] = most
            return self._tickets

    async def settle(self, ticket: int, taken: Usage, stop: str | None = None) -> None:
        del self._running[ticket]
        self._spent += taken
        self._largest_call = _larger(self._largest_call, taken)
        self._stop = self._stop or stop
        self._settled.set()
        if taken.calls and not taken.pending:
            self._paid += taken
            if self.on_spending is not None:
                self.on_spending(self.earlier + self._paid)

    def _must_wait(self, most: Usage) -> bool:
        if not self._running or (self._limits.max_cost is self._limits.max_tokens is None):
            return False
        if not self._spent.calls:
            return True  # The first call goes alone, to show what one really takes.
        held = (_larger(self._largest_call, running) for running in self._running.values())
        return self._reached(sum(held, self._spent), most) is not None

    def _reached(self, spent: Usage, most: Usage) -> str | None:
        cost, tokens = self._limits.max_cost, self._limits.max_tokens
        if self.earlier.calls:
            spent += evolve(self.earlier, cost=self.earlier.cost or 0)
        if cost is not None and most.cost and (spent.cost or 0) >= cost:
            return (
                f"the cost cap of ${cost:g} is reached. Raise --max-cost, or `max_cost` under "
                "[limits], and go on with --resume"
            )
        if tokens is not None and spent.input_tokens + spent.output_tokens >= tokens:
            return (
                f"the cap of {tokens:,} tokens is reached. Raise `max_tokens` under [limits], "
                "and go on with --resume"
            )
        return None

    async def _next_settlement(self, seconds: float | None) -> None:
        self._settled.clear()
        timer = (
            asyncio.get_running_loop().call_later(seconds, self._settled.set) if seconds else None
        )
        try:
            await self._settled.wait()
        finally:
            if timer is not None:
                timer.cancel()


def _larger(a: Usage, b: Usage) -> Usage:
    return Usage(
        input_tokens=max(a.input_tokens, b.input_tokens),
        output_tokens=max(a.output_tokens, b.output_tokens),
        cost=max(a.cost or 0, b.cost or 0),
    )
