"""The connection to a scheduler. Its methods block, so they are called in threads."""

import asyncio
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress
from typing import Any

import distributed

from narrbench_core import StopRun, redact
from narrbench_plugin_dask.local import LocalWorkers, local_scheduler, quiet_logs

#: Seconds for the workers to close their plugins. They go on with it if we leave first.
FAREWELL = 3.0
_ADVICE = "Mend that, or raise `timeout` under [executors.dask]"


class _Client(distributed.Client):
    def __del__(self) -> None:
        """dask's would wait on a client that never connected, and then print a traceback."""


class Cluster:
    """With no `address`, it starts `size` workers on this machine."""

    def __init__(self, address: str | None, size: int, timeout: float, folder: str) -> None:
        self.size, self.timeout = size, timeout
        self.client: Any = None
        self._address, self._folder = address, folder
        self._local: LocalWorkers | None = None
        self._tasks: dict[str, Any] = {}
        self._opened = ExitStack()
        self._opening = threading.Lock()

    def connect(self) -> None:
        with self._opening:
            self._opened.enter_context(quiet_logs())
            if self._address is None:
                self._address = self._opened.enter_context(local_scheduler(FAREWELL))
                self._local = LocalWorkers(self._address, self.size)
                self._opened.callback(self._local.close)
            try:
                self.client = _Client(  # type: ignore[no-untyped-call]
                    self._address, timeout=self.timeout, set_as_default=False, name="narrbench"
                )
            except OSError:
                raise StopRun(
                    f"no dask scheduler answered at {self._address} within {self.timeout:g} s. "
                    "Start it, or mend `address` under [executors.dask]"
                ) from None
            except (ValueError, TypeError, RuntimeError) as error:
                raise StopRun(
                    f"dask cannot use the address {self._address!r}: {error}. Mend `address` "
                    'under [executors.dask]; it is written like "tcp://HOST:8786"'
                ) from None
            self._opened.callback(self.client.close, timeout=FAREWELL)

    def addresses(self) -> set[str]:
        if self._local is not None:
            self._local.replace_dead()
        return set(self._ask(self.client.nthreads))

    def start_worker_loop(self, address: str, name: str, run: str, blueprint: bytes) -> None:
        """Start the run's task on one worker."""

        # Nested, so that it travels whole: the scheduler needs no narrbench, and a worker without
        # it can say so.
        def narrbench(*arguments: Any) -> str | None:
            try:
                from narrbench_plugin_dask.worker_loop import serve
            except ImportError as error:
                return (
                    f"it lacks narrbench or narrbench-plugin-dask, or has another version ({error})"
                )
            return serve(*arguments)

        arguments = name, run, self._folder, blueprint, self.timeout
        submit = self.client.submit
        self._tasks[name] = self._ask(submit, narrbench, *arguments, key=name, workers=[address])

    def ended(self, name: str) -> bool:
        return bool(self._tasks[name].done())

    def forget(self, name: str) -> None:
        """Release a worker's task, so that dask drops it and does not run it again."""
        self._tasks.pop(name, None)

    def refusal(self, name: str) -> str | None:
        """Why a task that has ended could not work. None if it was merely lost."""
        if (task := self._tasks.get(name)) is None:
            return None
        if task.status == "finished":
            with suppress(Exception):
                reason: str | None = task.result(FAREWELL)
                return reason
        elif task.status == "error":
            error = self._ask(task.exception)
            if not isinstance(error, distributed.KilledWorker):
                return redact(f"{type(error).__name__}: {error}")
        return None

    def close(self, names: Sequence[str]) -> None:
        end = time.monotonic() + FAREWELL
        while time.monotonic() < end and not all(map(self.ended, names)):
            time.sleep(0.02)
        # After Ctrl-C, `connect` may still be waiting for a scheduler that is not there.
        self._opening.acquire(timeout=FAREWELL)
        with suppress(Exception, asyncio.CancelledError):
            self._opened.close()

    def lost(self) -> str:
        return f"the dask scheduler at {self._address} is lost. Start it again"

    def no_workers(self, unready: int) -> str:
        within = f"within {self.timeout:g} s"
        if self._local is not None:
            return f"no local dask worker got ready {within}. {_ADVICE}"
        if unready:
            return (
                f"none of the {unready} dask workers at {self._address} got ready {within}: they "
                f"are busy, frozen or slow to load. {_ADVICE}"
            )
        return (
            f"the dask scheduler at {self._address} has had no worker for {self.timeout:g} s. "
            f"Start one with `dask worker {self._address}`"
        )

    def _ask(self, call: Callable[..., Any], *arguments: Any, **options: Any) -> Any:
        try:
            return call(*arguments, **options)
        except (Exception, asyncio.CancelledError) as error:
            if isinstance(error, OSError) or self.client.status != "running":
                raise StopRun(self.lost()) from None
            raise
