"""URLs, which may hold a password or a token and so are never shown whole."""

from typing import Any
from urllib.parse import parse_qsl, unquote, urlsplit


def check_url(_instance: Any, attribute: Any, url: Any) -> None:
    """An attrs validator. None passes."""
    if url is not None and not is_url(url):
        raise ValueError(f"{attribute.name} must be an address such as http://127.0.0.1:8080/v1")


def is_url(url: str) -> bool:
    try:
        parts = urlsplit(url)
        return parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        return False


def public_url(url: str) -> str:
    """The address without its user, password and query."""
    parts = urlsplit(url)
    return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path}".rstrip("/")


def url_secrets(url: str) -> list[str]:
    parts = urlsplit(url)
    values = (value for name, value in parse_qsl(parts.query) if name != "api-version")
    return [unquote(parts.password or ""), *values]
