"""Progress on stderr, for runs that take long enough to need it."""

import sys
import time

from narrbench_core.concurrency.time_left import Pace

#: A quick run stays quiet.
_QUIET_SECONDS = 2
_REDRAW_SECONDS = 0.2
#: A log gets whole lines, and few of them.
_LOG_SECONDS = 10


def _roughly(seconds: float) -> str:
    return f"{max(1, seconds):.0f} s" if seconds < 120 else f"{seconds / 60:.0f} min"


class ProgressLine:
    def __init__(self, counted: str = "answers scored") -> None:
        self._counted = counted
        self._pace = Pace(time.monotonic)
        self._next = time.monotonic() + _QUIET_SECONDS
        self._live = sys.stderr.isatty()

    def __call__(self, done: int, total: int) -> None:
        now, each = time.monotonic(), self._pace.seconds_each(done, total)
        if now < self._next:
            return
        self._next = now + (_REDRAW_SECONDS if self._live else _LOG_SECONDS)
        line = f"{done}/{total} {self._counted}"
        if each is not None and done < total:
            line += f", about {_roughly(each * (total - done))} left"
        print(
            f"\r{line:<79}" if self._live else line, end="" if self._live else "\n", file=sys.stderr
        )

    def clear(self) -> None:
        if self._live:
            print(f"\r{'':<79}\r", end="", file=sys.stderr)
