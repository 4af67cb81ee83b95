"""The command as a process: its signals, its standard streams and its exit."""

import io
import os
import signal
import sys
import threading
from contextlib import suppress
from typing import Any, NoReturn

#: An idle thread ends well within this.
_THREAD_GRACE_SECONDS = 0.5


class _Log(io.FileIO):
    """Standard error that ignores write errors, so that a full disk cannot fail the run."""

    def write(self, data: Any) -> int:
        with suppress(OSError):
            return super().write(data) or len(data)
        return len(data)


def stop_signals() -> list[signal.Signals]:
    """The signals by which CI or a closing terminal stops a job, less any that `nohup` ignores."""
    names = (name for name in ("SIGTERM", "SIGHUP", "SIGQUIT") if hasattr(signal, name))
    numbers = (signal.Signals[name] for name in names)
    return [number for number in numbers if signal.getsignal(number) != signal.SIG_IGN]


def prepare_process() -> None:
    """Make every stop signal unwind as Ctrl-C does, so that no child process is left running."""
    for number in stop_signals():
        signal.signal(number, signal.default_int_handler)
    if sys.stderr is None:
        sys.stderr = io.TextIOWrapper(_Log(os.devnull, "w"))
    elif os.name == "posix":  # A Windows console needs Python's own stream for Unicode.
        log = _Log(sys.stderr.fileno(), "w", closefd=False)
        sys.stderr = io.TextIOWrapper(log, sys.stderr.encoding, write_through=True)


def end_process(code: int) -> NoReturn:
    """Exit with this code, which Python's own shutdown could replace."""
    abandoned = [thread for thread in threading.enumerate() if thread.name == "narrbench"]
    for thread in abandoned:
        thread.join(_THREAD_GRACE_SECONDS / len(abandoned))
    try:
        print(end="", flush=True)
    except OSError:
        os._exit(code)
    if any(thread.is_alive() for thread in abandoned):
        os._exit(code)  # Shutting down under a thread that is still in compiled code aborts.
    sys.exit(code)
