"""From what a server did to what the harness should do about it."""

from __future__ import annotations

import re
import time
from collections.abc import Iterable, Mapping
from contextlib import suppress
from email.utils import parsedate_to_datetime

from attrs import field, frozen

from narrbench_core import (
    CaseError,
    JsonError,
    NarrbenchError,
    PromptTooLong,
    StopRun,
    TransientError,
    Unreachable,
    one_line,
    parse_json,
    redact,
)
from narrbench_plugin_service.addresses import public_url, url_secrets

#: Seconds to open a connection. How long a reply may take is the harness's business.
CONNECT_TIMEOUT = 15.0

_SPENT = re.compile(
    r"insufficient_quota|billing_hard_limit|billing_error|credit balance is too low"
    r"|reached your .{0,30}usage limits|spend_limit_reached|arrearage|free ?tier ?only",
    re.IGNORECASE,
)
#: Alibaba's limit on tokens a minute has the code that OpenAI gives a spent quota.
_THROTTLED = re.compile(r"(?<!free )allocated quota exceeded|#token-limit", re.IGNORECASE)
#: Gemini's words for a wrong key, which come with a 400.
_WRONG_KEY = re.compile(r"api[ _]key[ _](?:not valid|invalid|expired)|pass a valid api key", re.I)
#: OpenRouter refuses one flagged input with a 403.
_FLAGGED = re.compile(r"moderation|was flagged|guardrail", re.IGNORECASE)
#: The wordings of OpenAI, Anthropic, llama.cpp, vLLM, Qwen and Gemini.
_TOO_LONG = re.compile(
    r"context[ _](?:length|size|window|limit)|(?:prompt|input) is too long|string_above_max_length"
    r"|maximum model length|request too large|range of input length"
    r"|input token count.{0,20}exceeds",
    re.IGNORECASE,
)
_RETRIED = {408, 409, 425, 429}


@frozen
class Faults:
    """Turns one service's failures into errors, with its secrets masked."""

    url: str = field(repr=False)
    #: What to do about a rejected key, and about a 404.
    key_advice: str
    missing_advice: str
    secrets: tuple[str, ...] = field(repr=False)

    @classmethod
    def of(cls, url: str, key_advice: str, missing_advice: str, sent: Iterable[str]) -> Faults:
        secrets = sorted(filter(_is_secret, {*sent, *url_secrets(url)}), key=len, reverse=True)
        return cls(public_url(url), key_advice, missing_advice, tuple(secrets))

    def mask(self, text: str) -> str:
        return redact(text, self.secrets)

    def of_status(self, status: int, headers: Mapping[str, str], body: str) -> NarrbenchError:
        answered = f"{self.url} answered {status}"
        if status == 401 or (status == 400 and _WRONG_KEY.search(body)):
            # The server's words are left out: they often quote a part of the key.
            return StopRun(f"{answered}: the key is missing or wrong. {self.key_advice}")
        said = f"{answered}: {self.quote(body)}".rstrip(":. ")
        if status == 402 or (status < 500 and _SPENT.search(body) and not _THROTTLED.search(body)):
            return StopRun(f"{said}. The quota is spent: add credit, then go on with --resume")
        if status == 403:
            flagged = _FLAGGED.search(body)
            return CaseError(said) if flagged else StopRun(f"{said}. {self.key_advice}")
        if status in (404, 405):
            return StopRun(f"{said}. {self.missing_advice}")
        if 300 <= status < 400:
            return StopRun(f"{answered}, a redirect, which is not followed. Give the final address")
        if status == 413 or (status < 500 and _TOO_LONG.search(body)):
            return PromptTooLong(said)
        if status in _RETRIED or status >= 500:
            return TransientError(said, _retry_after(headers))
        return CaseError(said)

    def of_connection(self, error: BaseException) -> TransientError:
        """For an httpx2 error, or an SDK's error that one caused."""
        import httpx2

        cause = error if isinstance(error, httpx2.HTTPError) else error.__cause__ or error
        why = self.quote(str(cause)).rstrip(".") or type(cause).__name__
        if isinstance(cause, httpx2.ConnectError | httpx2.ConnectTimeout):
            return Unreachable(f"cannot connect to {self.url}: {why}. Check that it is running")
        if isinstance(cause, httpx2.ProxyError):
            return Unreachable(f"the proxy refused {self.url}: {why}. Check HTTPS_PROXY, NO_PROXY")
        lost = TransientError(f"the connection to {self.url} was lost: {why}")
        lost.billed = None
        return lost

    def quote(self, body: str) -> str:
        """A server's message on one line, masked before it is cut so that no half key stays."""
        with suppress(JsonError, TypeError, KeyError):
            data = parse_json(body)
            error = (data[0] if data and isinstance(data, list) else data)["error"]
            body = str(error["message"] if isinstance(error, dict) else error)
        return one_line(redact(self.mask(body)))


def header_value(value: str, variable: str) -> str:
    """The contents of an environment variable, if a header can carry them."""
    value = value.strip()
    if not (value.isascii() and value.isprintable()):
        raise StopRun(f"{variable} holds a line break or another stray character. Set it again")
    return value


def _is_secret(value: str) -> bool:
    """Whether a key is worth masking.

    Local servers take dummies such as "none" or "anything", which a story may well contain.
    """
    return len(value) >= 12 or (len(value) >= 6 and not value.isalpha())


def _retry_after(headers: Mapping[str, str]) -> float | None:
    with suppress(KeyError, ValueError):
        return float(headers["retry-after-ms"]) / 1000
    with suppress(KeyError, ValueError):
        return float(headers["retry-after"])
    with suppress(KeyError, ValueError, OverflowError):
        return max(0.0, parsedate_to_datetime(headers["retry-after"]).timestamp() - time.time())
    return None
