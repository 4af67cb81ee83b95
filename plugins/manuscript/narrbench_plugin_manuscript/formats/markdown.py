"""Hiding Markdown's markup in place.

A parser would lose the columns that findings are reported at, and read an indented paragraph as
code. Every pattern here is bounded, so that an unclosed mark costs little and hides nothing.
"""

import html
import re
from collections.abc import Callable

from narrbench_plugin_manuscript.account import Account, Omission
from narrbench_plugin_manuscript.blocks import HIDDEN, LINE_BREAK, PARAGRAPH_BREAK

_FRONT_MATTER = re.compile(
    r"[\s\x00]*(?:---|\+\+\+)[ \t]*\n((?:.*\n){1,200}?)(?:---|\+\+\+|\.\.\.)[ \t]*(?:\n|\Z)"
)
_SETTING = re.compile(r"[\w-]+[ \t]*[:=].*|[ \t]+.*|[-#\[].*|")
_TITLE = re.compile(r"^title[ \t]*[:=](.*)", re.I | re.M)
_NOT_NEWLINE = re.compile(r"[^\n]")

_ASIDES = (("<!--", "-->"), ("%%", "%%"), ("{>>", "<<}"))
_CODE = (("<style", "</style>"), ("<script", "</script>"))
_LINK_TITLE = r"""(?:[ \t]+(?:".*"|'.*'|\(.*\)))?[ \t]*$"""
#: Text that a reader does not see. Where a pattern has a group, the rest is markup.
_OMITTED = [
    (re.compile(pattern, re.M), why)
    for pattern, why in (
        # A link that leads nowhere, as in `[//]: # (note)`.
        (
            r"""^ {0,3}\[[^\[\]^\n]{1,40}\]:[ \t]*(?:#|<>)[ \t]+["'(](.*)["')][ \t]*$""",
            Omission.COMMENTS,
        ),
        (r"^ {0,3}\[([^\[\]^\n]{1,2000})\]:[ \t]*(?:#|<>)[ \t]*$", Omission.COMMENTS),
        (r"^\[\^[^\[\]\s]{1,40}\]:(.*(?:\n(?: {4}|\t).*)*)", Omission.NOTES),
        (r"!\[([^\[\]\n]{0,300})\](?:\([^()\n]{0,2000}\)|\[[^\[\]\n]{0,99}\])", Omission.PICTURES),
        (r"!\[([^\[\]\n]{0,300})\]\(<?data:[\w/;,+=-]+>?\)", Omission.PICTURES),
        (r"<r[tp]>([^<]{0,100})(?:</r[tp]>|(?=</ruby>))", Omission.GLOSSES),
        (r"<(?:del|s)>([^<]{0,1000})</(?:del|s)>", Omission.DELETED),
        (r"~~([^~\n]{1,1000})~~(?!~)", Omission.DELETED),
    )
]
_UNSEEN = re.compile(
    # A link's address. "[Ann]: Well...no" is a line of a chat.
    r"^ {0,3}\[[^\[\]^\n]{1,100}\]:[ \t]*"
    rf"(?:<[^<>\n]*>|(?:[a-z]+:|www\.|\.{{0,2}}/|#)\S+|[\w/%-]+\.[a-z]{{2,5}}){_LINK_TITLE}"
    r"|\[\^[^\[\]\s]{1,40}\]"  # a footnote's mark
    r"|^(?:```|~~~)\w*[ \t]*$|^ {0,3}(?:> ?)+|[ ]\{[#.-][^{}\n]{0,100}\}[ \t]*$",
    re.M,
)
_LINK = re.compile(
    r"(\[)([^\[\]]{1,500})(\]\((?:[^()\n]|\([^()\n]{0,99}\)){0,999}\)|\]\[[\w-]{0,40}\])"
)
_BLOCK_TAGS = "p|div|blockquote|center|section|hr|li|ul|ol|table|tr|pre|figure|figcaption|h[1-6]"
_INLINE_TAGS = "a|b|i|u|em|strong|span|font|small|big|sup|sub|img|ruby|mark|cite|code|ins|td|th|q"
_TAG = re.compile(
    rf"</?(?:({_BLOCK_TAGS})|(br)|{_INLINE_TAGS})(?:\s+[\w-]+=[^<>]{{0,1000}})?\s*/?>", re.I
)
_HEADING_TAG = re.compile(r"^[ \t]{0,3}<h([1-6])(?:\s[^<>\n]{0,300})?>", re.I | re.M)
_EMPHASIS = re.compile(
    r"(?<![\\*])(\*{1,3})(?![\s*])((?:[^*\n]|\n(?!\n)){1,2000})(?<![\s\\])(\1)"
    r"|(?<![\\\w])(_{1,3})(?![\s_])((?:[^_\n]|\n(?!\n)){1,2000})(?<![\s\\])(\4)(?!\w)"
    r"|(`)([^`\n]{1,300})(`)"
)
_ESCAPE = re.compile(r"\\([!-/:-@\[-`{-~])")
_HARD_BREAK = re.compile(r"\\$", re.M)
_ENTITY = re.compile(r"&#?\w{1,10};")


def hide(match: re.Match[str]) -> str:
    return _hidden(match[0])


def omitting(account: Account, why: Omission) -> Callable[[re.Match[str]], str]:
    """As `hide`, for text: the match, or its group if it has one, is entered in the account."""

    def omit(match: re.Match[str]) -> str:
        account.omit(why, match[match.lastindex or 0])
        return hide(match)

    return omit


def _hidden(text: str) -> str:
    return _NOT_NEWLINE.sub(HIDDEN, text)


def without_front_matter(text: str, account: Account) -> tuple[str, str]:
    """The text, and the title that its front matter gives. Prose between two rules is kept."""
    found = _FRONT_MATTER.match(text)
    if not found or not re.match(r"\s*[\w-]+[ \t]*[:=]", found[1]):
        return text, ""
    if not all(map(_SETTING.fullmatch, found[1].split("\n"))):
        return text, ""
    account.omit(Omission.TITLE_PAGE, found[1])
    title = _TITLE.search(found[1])
    return hide(found) + text[found.end() :], title[1].strip(" \t\"'") if title else ""


def without_markup(text: str, account: Account) -> str:
    for opener, closer in _ASIDES:
        text = _without_asides(text, opener, closer, account)
    for opener, closer in _CODE:
        text = _without_asides(text, opener, closer, Account())
    for pattern, why in _OMITTED:
        text = pattern.sub(omitting(account, why), text)
    text = _UNSEEN.sub(hide, text)
    text = _HEADING_TAG.sub(_hashes, text)
    text = _TAG.sub(_tag, text)
    text = _LINK.sub(_inner, text)
    # Twice, for emphasis within emphasis.
    text = _EMPHASIS.sub(_inner, _EMPHASIS.sub(_inner, text))
    text = _HARD_BREAK.sub(LINE_BREAK, _ESCAPE.sub(lambda match: HIDDEN + match[1], text))
    return _ENTITY.sub(_character, text)


def _without_asides(text: str, opener: str, closer: str, account: Account) -> str:
    pieces, position = [], 0
    while (start := text.find(opener, position)) >= 0:
        end = text.find(closer, start + len(opener))
        if end < 0:
            break
        account.omit(Omission.COMMENTS, text[start + len(opener) : end])
        pieces += [text[position:start], _hidden(text[start : end + len(closer)])]
        position = end + len(closer)
    return "".join([*pieces, text[position:]])


def _hashes(tag: re.Match[str]) -> str:
    """An HTML heading as a Markdown one of the same length."""
    return ("#" * min(int(tag[1]), len(tag[0]) - 1)).ljust(len(tag[0]))


def _tag(tag: re.Match[str]) -> str:
    mark = PARAGRAPH_BREAK if tag[1] else LINE_BREAK if tag[2] else HIDDEN
    return mark + hide(tag)[1:]


def _inner(match: re.Match[str]) -> str:
    opener, text, closer = (group for group in match.groups() if group is not None)
    return _hidden(opener) + text + _hidden(closer)


def _character(entity: re.Match[str]) -> str:
    character = html.unescape(entity[0])
    return (" " if character.isspace() else character).ljust(len(entity[0]), HIDDEN)
