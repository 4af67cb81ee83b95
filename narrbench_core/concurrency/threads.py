"""Running plain methods off the event loop.

The standard pool will not do: it waits at exit for a generator that hangs, and it wakes the loop
once for every result, which costs more than scoring a short story.
"""

import asyncio
import inspect
import threading
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from queue import SimpleQueue
from typing import Any

_Outcome = tuple[Any, BaseException | None]
_Call = tuple["asyncio.Future[_Outcome]", Callable[..., Any], tuple[Any, ...]]


class Threads:
    """A pool of daemon threads that grows as needed, and delivers results in batches."""

    def __init__(self) -> None:
        self._calls: SimpleQueue[_Call | None] = SimpleQueue()
        self._done: deque[tuple[asyncio.Future[_Outcome], _Outcome]] = deque()
        self._started = 0
        self._busy = 0
        self._woken = False
        self._batch: list[_Call] = []

    async def call(self, function: Callable[..., Any], *arguments: Any) -> Any:
        """The result of a function, whether it is plain or `async`."""
        code = getattr(function, "__code__", None)
        if code.co_flags & inspect.CO_COROUTINE if code else inspect.iscoroutinefunction(function):
            return await function(*arguments)
        loop = asyncio.get_running_loop()
        future: asyncio.Future[_Outcome] = loop.create_future()
        self._busy += 1
        if self._busy > self._started:
            self._started += 1
            threading.Thread(target=self._work, daemon=True, name="narrbench").start()
        if not self._batch:
            loop.call_soon(self._hand_over)
        self._batch.append((future, function, arguments))
        result, error = await future
        if error is not None:
            raise error
        return await result if hasattr(type(result), "__await__") else result

    def close(self) -> None:
        for _ in range(self._started):
            self._calls.put(None)
        self._started = 0

    def _hand_over(self) -> None:
        """Queue all the calls of one turn of the event loop at once, to save thread switches."""
        batch, self._batch = self._batch, []
        for call in batch:
            self._calls.put(call)

    def _work(self) -> None:
        while call := self._calls.get():
            future, function, arguments = call
            self._wake(future)
            try:
                self._done.append((future, (function(*arguments), None)))
            except BaseException as error:
                self._done.append((future, (None, error)))
            self._wake(future)

    def _wake(self, future: "asyncio.Future[_Outcome]") -> None:
        """Have the loop deliver results. While calls are queued, the next thread to start does."""
        if self._done and not self._woken and self._calls.empty():
            self._woken = True
            with suppress(RuntimeError):  # The run ended while this call hung.
                future.get_loop().call_soon_threadsafe(self._deliver)

    def _deliver(self) -> None:
        self._woken = False
        while self._done:
            future, outcome = self._done.popleft()
            self._busy -= 1
            if not future.done():
                future.set_result(outcome)


def run_to_end(coroutine: Any) -> Any:
    """`asyncio.run` that also works inside a running loop, as in a notebook."""
    try:
        asyncio.get_running_loop()
    except RuntimeError:
        pass
    else:
        from concurrent.futures import ThreadPoolExecutor

        with ThreadPoolExecutor(1) as pool:
            return pool.submit(asyncio.run, coroutine).result()
    return asyncio.run(coroutine)
