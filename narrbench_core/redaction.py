"""Keeping keys out of messages, journals and reports."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping

_SECRET_NAME = re.compile(r"API_?KEY|(?:^|_)(?:TOKEN|SECRET|PASSWORD|KEY)$", re.IGNORECASE)
#: A shorter value is a dummy such as "none", and masking it would mangle ordinary text.
_SHORTEST = 12
#: Every piece of that length holds one whole block of this length, which is quick to search for.
_BLOCK = _SHORTEST // 2
#: A phrase, a path or an address shares pieces with ordinary text, so it is masked only whole.
_NOT_A_TOKEN = re.compile(r"\s|^[/~.]|:[/\\]")
MASK = "[redacted]"
_remembered: list[str] = []


def secrets(environment: Mapping[str, str] = os.environ) -> list[str]:
    """The values of the environment variables that hold keys, and any that were remembered."""
    values = (value.strip() for name, value in environment.items() if _SECRET_NAME.search(name))
    return with_remembered([value for value in values if len(value) >= _SHORTEST])


def remember_secrets(values: Iterable[str]) -> None:
    """Mask these too, from now on: keys that a plugin took from its options."""
    _remembered.extend(value for value in values if value not in _remembered)


def with_remembered(known: list[str]) -> list[str]:
    """Brings an earlier result of `secrets` up to date, without reading the environment again."""
    return list(dict.fromkeys(known + _remembered)) if _remembered else known


def redact(text: str, known: Iterable[str] | None = None, keep_length: bool = False) -> str:
    """The text without these secrets, or by default without those of the environment.

    A key that was cut or wrapped is masked too, in each piece of 12 characters or more.
    """
    known = secrets() if known is None else known
    spans: list[list[int]] = []
    for start, end in sorted(
        span for secret in known if secret for span in find_secret(secret, text)
    ):
        if spans and start < spans[-1][1]:
            spans[-1][1] = max(end, spans[-1][1])
        else:
            spans.append([start, end])
    pieces: list[str] = []
    at = 0
    for start, end in spans:
        pieces += text[at:start], MASK.ljust(end - start if keep_length else 0, "*")
        at = end
    return "".join([*pieces, text[at:]])


def find_secret(secret: str, text: str) -> Iterator[tuple[int, int]]:
    whole = len(secret) <= _SHORTEST or _NOT_A_TOKEN.search(secret)
    size = len(secret) if whole else _BLOCK
    covered: set[tuple[int, int]] = set()
    for offset in range(0, len(secret) - size + 1, size):
        at = -1
        while (at := text.find(secret[offset : offset + size], at + 1)) >= 0:
            origin = at - offset  # Where the whole secret would begin.
            if (origin, offset - size) not in covered:
                start = at - _shared(text[max(origin, 0) : at][::-1], secret[:offset][::-1])
                end = at + _shared(text[at : origin + len(secret)], secret[offset:])
                if whole or end - start >= _SHORTEST:
                    yield start, end
            covered.add((origin, offset))


def _shared(a: str, b: str) -> int:
    """How many characters they begin with in common."""
    pairs = enumerate(zip(a, b, strict=False))
    return next((index for index, (x, y) in pairs if x != y), min(len(a), len(b)))
