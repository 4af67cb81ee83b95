"""A time-out that can be pushed back while work is visibly going on."""

import asyncio
import math
import threading
from types import TracebackType

from narrbench_core.errors import CaseError

#: Time-outs that fall this close together are dealt with in one go.
_RESOLUTION = 0.005
_thread = threading.local()


class _SharedTimer:
    """One timer for all the deadlines of a loop. A timer each would cost more than a short step."""

    def __init__(self, loop: asyncio.AbstractEventLoop) -> None:
        self.loop = loop
        self.running: dict[Deadline, None] = {}
        self.next = math.inf
        self._handle: asyncio.TimerHandle | None = None

    def wake(self, at: float) -> None:
        if self._handle is not None:
            self._handle.cancel()
        self.next, self._handle = at, self.loop.call_at(at, self._check)

    def _check(self) -> None:
        now, self.next = self.loop.time(), math.inf
        for deadline in [deadline for deadline in self.running if deadline.at <= now]:
            del self.running[deadline]
            deadline.expire()
        if self.running:
            self.wake(max(now + _RESOLUTION, min(deadline.at for deadline in self.running)))


class Deadline:
    """Cancels the block that it guards, and raises CaseError in its place."""

    __slots__ = ("_task", "_timer", "at", "expired", "seconds")

    def __init__(self, seconds: float) -> None:
        self.seconds = seconds
        self.expired = False

    def __enter__(self) -> "Deadline":
        loop = asyncio.get_running_loop()
        timer: _SharedTimer | None = getattr(_thread, "timer", None)
        if timer is None or timer.loop is not loop:
            timer = _thread.timer = _SharedTimer(loop)
        self._timer, self._task = timer, asyncio.current_task(loop)
        self.at = loop.time() + self.seconds
        timer.running[self] = None
        if self.at < timer.next:
            timer.wake(self.at)
        return self

    def restart(self, after: float = 0) -> None:
        self.at = max(self.at, self._timer.loop.time() + after + self.seconds)

    def expire(self) -> None:
        if self._task is not None:
            self.expired = True
            self._task.cancel()

    def __exit__(
        self, kind: type | None, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        self._timer.running.pop(self, None)
        if self.expired and hasattr(self._task, "uncancel"):
            self._task.uncancel()  # type: ignore[union-attr]
        # An `async` method that never awaits cannot be cancelled, but it is late all the same.
        if self.expired or (error is None and self._timer.loop.time() > self.at):
            raise CaseError(
                f"timed out after {self.seconds:g} s; raise `timeout` under [run] to wait longer"
            ) from None
