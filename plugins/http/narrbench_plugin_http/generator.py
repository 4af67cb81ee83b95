"""Posting each request to the user's service."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any

from attrs import field, frozen

from narrbench_core import (
    MAX_OUTPUT_BYTES,
    Case,
    CaseError,
    Context,
    InputError,
    Json,
    Request,
    Template,
    dump_json,
    remember_secrets,
    unless_stalled,
    with_retries,
    within,
)
from narrbench_plugin_service import (
    CONNECT_TIMEOUT,
    NO_PROXY_FOR_LOOPBACK,
    Faults,
    check_url,
    header_value,
)

if TYPE_CHECKING:
    import httpx2

_VARIABLE = re.compile(r"\$\{(\w+)\}|\$([A-Za-z_]\w*)")
_HEADER_NAME = re.compile(r"[A-Za-z0-9!#$%&'*+.^_`|~-]+")


@frozen(slots=False)
class HttpGenerator:
    """Posts the request or your own `body` as JSON, and takes the reply as the output."""

    url: str = field(validator=check_url, repr=False)
    #: `${NAME}` in a value stands for that environment variable.
    headers: Mapping[str, str] = field(factory=dict, repr=False)
    max_bytes: int = field(default=MAX_OUTPUT_BYTES, validator=within(1, MAX_OUTPUT_BYTES))
    #: Sent in place of the request. Each text in it is a template, as in "{childName}".
    body: Mapping[str, Any] | None = None

    @headers.validator
    def _can_be_sent(self, _attribute: object, headers: Mapping[str, str]) -> None:
        for name, value in headers.items():
            if not (_HEADER_NAME.fullmatch(name) and value.isascii() and value.isprintable()):
                raise ValueError(f"the header {name!r} must be plain ASCII, on one line")

    def check_cases(self, cases: Sequence[Case[Any]]) -> None:
        for name, value in self._variables.items():
            if not value:
                raise InputError(
                    f"{name} is not set, and a header for {self._faults.url} needs it."
                )
        _fill(self.body, lambda template: template.check(cases))

    async def generate(self, request: Request, context: Context) -> str:
        own = self.body is not None
        sent = _fill(self.body, lambda t: t.value(request)) if own else request.to_json()
        body, client = dump_json(sent), self._client
        return await with_retries(
            lambda: unless_stalled(self._post(client, body), context), context
        )

    async def close(self) -> None:
        if "_client" in self.__dict__:
            await self._client.aclose()

    async def _post(self, client: httpx2.AsyncClient, body: bytes) -> str:
        import httpx2

        received = bytearray()
        try:
            async with client.stream("POST", self.url, content=body) as response:
                async for chunk in response.aiter_bytes():
                    received += chunk
                    if len(received) > self.max_bytes:
                        raise CaseError(f"the reply is over the limit of {self.max_bytes:,} bytes")
        except httpx2.HTTPError as error:
            raise self._faults.of_connection(error) from None
        text = received.decode(response.encoding or "utf-8", "replace").removeprefix("\ufeff")
        if not response.is_success:
            raise self._faults.of_status(response.status_code, response.headers, text)
        return text

    @cached_property
    def _variables(self) -> dict[str, str]:
        found = (m[1] or m[2] for v in self.headers.values() for m in _VARIABLE.finditer(v))
        return {name: header_value(os.environ.get(name, ""), name) for name in found}

    @cached_property
    def _faults(self) -> Faults:
        return Faults.of(self.url, "Check `headers`", "Check `url`", self._variables.values())

    @cached_property
    def _client(self) -> httpx2.AsyncClient:
        import httpx2

        self.check_cases(())
        remember_secrets(self._faults.secrets)
        headers = httpx2.Headers({"Content-Type": "application/json", "Accept": "application/json"})
        for name, value in self.headers.items():
            headers[name] = _VARIABLE.sub(lambda m: self._variables[m[1] or m[2]], value).strip()
        return httpx2.AsyncClient(
            headers=headers,
            follow_redirects=False,  # A redirect would carry the headers to another address.
            timeout=httpx2.Timeout(None, connect=CONNECT_TIMEOUT),
            mounts=NO_PROXY_FOR_LOOPBACK,
            limits=httpx2.Limits(max_connections=None),
        )


def _fill(part: Json, fill: Callable[[Template], Json], place: str = "body") -> Json:
    """A copy of a part of `body`, with `fill` applied to each of its texts."""
    if isinstance(part, Mapping):
        return {key: _fill(value, fill, f"{place}.{key}") for key, value in part.items()}
    if isinstance(part, list | tuple):
        return [_fill(value, fill, f"{place}[{index}]") for index, value in enumerate(part)]
    return fill(Template(part, f"the generator's `{place}`")) if isinstance(part, str) else part
