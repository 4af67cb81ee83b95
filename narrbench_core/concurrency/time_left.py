"""How long the rest of a run will take, judged by its later jobs."""

from collections import deque
from collections.abc import Callable

#: The first jobs load language packs and SDKs, and finish in bunches, so they foretell nothing.
_FEWEST_JOBS = 16
#: A shorter stretch says more about the machine's other work than about the run.
_SHORTEST = 0.5
_SAMPLE_SECONDS = 0.05


class Pace:
    """Estimates the seconds per job, from the later half of the jobs done so far."""

    def __init__(self, clock: Callable[[], float]) -> None:
        self._clock = clock
        #: Readings of the clock with the jobs done by then, over the later half of the jobs.
        self._samples: deque[tuple[float, int]] = deque()
        #: A resumed run starts with some jobs done.
        self._before: int | None = None

    def seconds_each(self, done: int, total: int) -> float | None:
        """To be called as each job ends. None while it is too early to say."""
        now, samples = self._clock(), self._samples
        if self._before is None:
            self._before = done - 1
        if not samples or now - samples[-1][0] >= _SAMPLE_SECONDS:
            samples.append((now, done))
        while len(samples) > 1 and 2 * samples[1][1] <= done + self._before:
            samples.popleft()
        then, done_then = samples[0]
        too_few = done - self._before < min(_FEWEST_JOBS, (total - self._before) / 2)
        if too_few or done == done_then or now - then < _SHORTEST:
            return None
        return (now - then) / (done - done_then)
