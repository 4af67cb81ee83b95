"""Plain text, and Markdown once its markup is hidden."""

import re

from narrbench_plugin_manuscript import gutenberg
from narrbench_plugin_manuscript.account import Account, Omission
from narrbench_plugin_manuscript.blocks import Document, masked, visible
from narrbench_plugin_manuscript.formats import markdown as markup
from narrbench_plugin_manuscript.headings import Headings, looks_like_title
from narrbench_plugin_manuscript.unwrapping import paragraphs_of

_HASHES = re.compile(r"([ \x00]{0,3})(#{1,6})(?:[ \t\u3000]+(?=\S)|(?=[^\x00-\x7f]))")
_LINE_END = re.compile(r"\r{0,2}\n|\r")
_UNDERLINE = re.compile(r" {0,3}(?:(=){3,}|-{3,})\s*")


def read_plain(
    text: str, file: str, headings: Headings, account: Account, markdown: bool
) -> Document:
    glued = _glued_lines(text)
    text, title = markup.without_front_matter(masked(text), account)
    text = gutenberg.PICTURE.sub(markup.omitting(account, Omission.PICTURES), text)
    levels: dict[int, int] = {}
    if markdown:
        text = markup.without_markup(text, account)
    lines = text.split("\n")
    body = gutenberg.body_of(lines)
    title = title or gutenberg.title_in(lines[: body.start])
    account.omit(Omission.GUTENBERG, "\n".join(lines[: body.start] + lines[body.stop :]))
    lines = [""] * body.start + lines[body.start : body.stop]
    # People type these two kinds of heading in plain text too.
    for index, line in enumerate(lines):
        if hashes := _HASHES.match(line):
            levels[index] = len(hashes[2])
            rest = line[hashes.end() :].rstrip()
            closed = rest.rstrip("#")
            lines[index] = markup.hide(hashes) + (closed if closed.endswith(" ") else rest)
        elif index and (rule := _UNDERLINE.fullmatch(line)):
            above = visible(lines[index - 1])
            alone = index < 2 or not visible(lines[index - 2])
            if alone and (looks_like_title(above) or headings.parse(above)):
                levels.setdefault(index - 1, 1 if rule[1] else 2)
                lines[index] = ""
    return Document(paragraphs_of(lines, levels, file, headings, glued), title)


def _glued_lines(text: str) -> set[int]:
    """The numbers of the lines that start with a no-break space, which masking makes plain."""
    lines = _LINE_END.split(text) if "\xa0" in text else []
    return {number for number, line in enumerate(lines, 1) if line.lstrip(" ")[:1] == "\xa0"}
