"""Trying again after a fault that may pass."""

from __future__ import annotations

import asyncio
import random
from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING, TypeVar

from narrbench_core.concurrency.deadline import Deadline
from narrbench_core.errors import CaseError, StopRun, TransientError, Unreachable

if TYPE_CHECKING:
    from narrbench_core.context import Context

T = TypeVar("T")

#: Doubled for each retry, so that the default six span about half a minute.
FIRST_WAIT = 0.5
LONGEST_WAIT = 30.0
#: Rate limits reset by the minute. A server that asks for much longer must not park the run.
LONGEST_RETRY_AFTER = 120.0
_HEARTBEAT = 1.0
_jitter = random.Random()


async def with_retries(attempt: Callable[[], Awaitable[T]], context: Context) -> T:
    """The first result of `attempt`, which is tried again after each TransientError."""
    retries = context.config.limits.retries
    failures = 0
    while True:
        try:
            return await attempt()
        except TransientError as fault:
            if failures == retries:
                # With nobody listening, every later case would sit through the same waits.
                kind = StopRun if isinstance(fault, Unreachable) else CaseError
                raise kind(
                    f"{fault} (tried {retries + 1} times)" if retries else str(fault)
                ) from None
            await without_timeout(asyncio.sleep(wait_before(failures, fault.retry_after)), context)
            failures += 1


def wait_before(retry: int, retry_after: float | None) -> float:
    """Seconds to wait. Jitter keeps calls that failed together from returning together."""
    if retry_after is not None and retry_after >= 0:
        return min(retry_after * _jitter.uniform(1, 1.25), LONGEST_RETRY_AFTER)
    return float(min(FIRST_WAIT * 2**retry, LONGEST_WAIT) * _jitter.uniform(0.5, 1))


async def unless_stalled(call: Awaitable[T], context: Context) -> T:
    """The result of one try, or TransientError if it stalls. The case's time-out is held off."""
    configured = context.config.limits.call_timeout
    seconds = configured or context.timeout
    context.keep_alive(seconds)
    deadline = Deadline(seconds)
    try:
        with deadline:
            result = await call
            deadline.restart()  # A reply that came in a moment late is paid for all the same.
            return result
    except CaseError:
        if not deadline.expired:
            raise
    option = "`call_timeout` under [limits]" if configured else "--timeout"
    stalled = TransientError(f"timed out after {seconds:g} s; raise {option} to wait longer")
    stalled.billed = None
    raise stalled


async def without_timeout(wait: Awaitable[T], context: Context) -> T:
    """Await a delay of the harness, such as a back-off, with the case's time-out suspended."""
    loop = asyncio.get_running_loop()
    timer: asyncio.Handle

    def beat() -> None:
        nonlocal timer
        context.keep_alive(_HEARTBEAT)
        timer = loop.call_later(_HEARTBEAT, beat)

    timer = loop.call_soon(beat)
    try:
        return await wait
    finally:
        timer.cancel()
