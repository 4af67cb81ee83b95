"""A line of Markdown as its reader sees it."""

from functools import cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from markdown_it import MarkdownIt


def render_inline(line: str) -> tuple[str, str]:
    """The text without emphasis marks and addresses, and the captions of its images.

    HTML, code, escapes and unpaired marks stay, for the checks to see.
    """
    if not any(mark in line for mark in "*_["):
        return line, ""
    tokens = _parser().parseInline(line)[0].children or []
    text = "".join(token.content for token in tokens if token.type == "text")
    return text.strip(), " ".join(token.content for token in tokens if token.type == "image")


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt  # Slow to import, and most apps answer in JSON.

    return MarkdownIt("zero").enable(["emphasis", "link", "image"])
