"""Running one program so that it can neither flood narrbench nor outlive its case."""

import asyncio
import os
import signal
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from attrs import frozen

from narrbench_core import MAX_OUTPUT_BYTES, CaseError

#: Far more than is shown, so that a key is masked before the text is cut.
_STDERR_KEPT = 2**16
#: After the program exits, its pipes close at once unless a child of its own still holds them.
_LINGER_SECONDS = 1


@frozen
class Ended:
    code: int
    stdout: bytes
    stderr: bytes


class _Listener(asyncio.SubprocessProtocol):
    def __init__(self) -> None:
        self.stdout, self.stderr = bytearray(), b""
        self.done, self.closed = asyncio.Event(), asyncio.Event()

    def pipe_data_received(self, fd: int, data: bytes) -> None:
        if fd != 1:
            self.stderr = (self.stderr + data)[-_STDERR_KEPT:]
        elif len(self.stdout) <= MAX_OUTPUT_BYTES:
            self.stdout += data
        else:
            self.done.set()

    def process_exited(self) -> None:
        asyncio.get_running_loop().call_later(_LINGER_SECONDS, self.done.set)

    def connection_lost(self, exc: Exception | None) -> None:
        self.done.set()
        self.closed.set()


async def run_process(
    argv: Sequence[str], stdin: bytes, cwd: Path, env: Mapping[str, str]
) -> Ended:
    transport, listener = await asyncio.get_running_loop().subprocess_exec(
        _Listener, *argv, cwd=cwd, env=env, start_new_session=True
    )
    try:
        pipe = transport.get_pipe_transport(0)
        assert isinstance(pipe, asyncio.WriteTransport)
        pipe.write(stdin)
        pipe.write_eof()
        await listener.done.wait()
    finally:
        if hasattr(os, "killpg") and not listener.closed.is_set():
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(transport.get_pid(), signal.SIGKILL)
            with suppress(asyncio.TimeoutError):
                await asyncio.wait_for(listener.closed.wait(), _LINGER_SECONDS)
        transport.close()
    code = transport.get_returncode()
    if code is None or len(listener.stdout) > MAX_OUTPUT_BYTES:
        raise CaseError(f"the output is over the limit of {MAX_OUTPUT_BYTES // 2**20} MB")
    return Ended(code, bytes(listener.stdout), listener.stderr)
