"""What every HTTP client of ours needs: a limit on replies, and no proxy for this machine."""

from __future__ import annotations

from collections.abc import AsyncGenerator
from typing import TYPE_CHECKING, Any

from narrbench_core import MAX_OUTPUT_BYTES, CaseError

if TYPE_CHECKING:
    import httpx2

#: As httpx2's `mounts`. A proxy would take these addresses for its own.
NO_PROXY_FOR_LOOPBACK: dict[str, Any] = dict.fromkeys(
    ["all://localhost", "all://127.0.0.1", "all://[::1]"]
)


async def limit_reply(response: httpx2.Response) -> None:
    """A response hook. It counts the bytes after decompression, however the SDK reads them."""
    chunks = response.aiter_bytes

    async def limited(chunk_size: int | None = None) -> AsyncGenerator[bytes, None]:
        size = 0
        async for chunk in chunks(chunk_size):
            if (size := size + len(chunk)) > MAX_OUTPUT_BYTES:
                error = CaseError(f"the reply is over the limit of {MAX_OUTPUT_BYTES // 2**20} MB")
                error.billed = None
                raise error
            yield chunk

    response.aiter_bytes = limited  # type: ignore[method-assign]
