"""Messages in order, through queues on the scheduler, so that no side opens a port for the other.

dask's client blocks, so each end has a thread. Whatever is waiting goes as one batch, and an empty
batch is a heartbeat.
"""

import asyncio
import pickle
import threading
from collections.abc import Callable
from contextlib import suppress
from queue import Empty, SimpleQueue
from typing import Any

from distributed import Queue

#: Seconds between signs of life.
HEARTBEAT = 1.0
_END = object()


class Outbox:
    """If the scheduler is lost it falls silent, which the other side notices."""

    def __init__(self, client: Any, queue: str, sender: str) -> None:
        self._waiting: SimpleQueue[object] = SimpleQueue()
        _start(self._run, client, queue, sender)

    def send(self, message: object) -> None:
        self._waiting.put(message)

    def close(self) -> None:
        """Stop, once the messages that are already queued have been sent."""
        self._waiting.put(_END)

    def _run(self, client: Any, name: str, sender: str) -> None:
        queue = Queue(name, client)
        while True:
            batch = []
            with suppress(Empty):
                batch.append(self._waiting.get(timeout=HEARTBEAT))
                while True:
                    batch.append(self._waiting.get_nowait())
            messages = [message for message in batch if message is not _END]
            queue.put(pickle.dumps((sender, messages)))
            if len(messages) < len(batch):
                queue.close()
                return


class Inbox:
    """Calls `receive(sender, messages)` in the running event loop."""

    def __init__(self, client: Any, queue: str, receive: Callable[[str, list[Any]], None]) -> None:
        self._client, self._name, self._receive = client, queue, receive
        self._loop = asyncio.get_running_loop()
        self._closed = False
        self._thread = _start(self._run)

    def close(self) -> None:
        self._closed = True
        _start(self._wake)

    def wait(self) -> None:
        self._thread.join(HEARTBEAT)

    def _run(self) -> None:
        queue = Queue(self._name, self._client)
        # No time-out: the scheduler can drop an item that arrives just as one ends.
        while (packed := queue.get()) and not self._closed:
            self._loop.call_soon_threadsafe(self._receive, *pickle.loads(packed))
        queue.close()

    def _wake(self) -> None:
        queue = Queue(self._name, self._client)
        queue.put(b"")
        queue.close()


def _start(function: Callable[..., None], *arguments: object) -> threading.Thread:
    def quietly() -> None:
        # A closed client raises errors of many kinds. Either side reports the silence that follows.
        with suppress(Exception, asyncio.CancelledError):
            function(*arguments)

    thread = threading.Thread(target=quietly, daemon=True, name="narrbench-dask")
    thread.start()
    return thread
