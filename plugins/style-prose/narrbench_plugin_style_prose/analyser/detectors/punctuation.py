"""Piled, mixed or badly spaced marks, and quotations that are left open."""

import re
from collections.abc import Iterator

from narrbench_core import Span, span_at
from narrbench_plugin_style_prose.analyser.page import Flaw, Page

#: A fault in more passages of a chapter than this is the book's convention. It is reported once.
_HABIT = 4
#: So many of one emphatic mark in neighbouring sentences lose their force.
_CROWD = 5
_PAIRS = ("“”", "「」", "『』", "()", "（）", "《》")
_OPENING = '"“「『'
#: A line of marks alone is an ornament between scenes, and no punctuation.
_SCENE_BREAK = re.compile(r"^(?:[^\w\n]|_)+$", re.MULTILINE)


def find(page: Page) -> Iterator[Flaw]:
    faults = {
        message: [match.span() for match in pattern.finditer(page.text) if match[0]]
        for message, pattern in page.rules.punctuation.items()
    }
    faults["A quotation mark or bracket has no partner."] = list(_unpaired(page))
    faults["Dashes, ellipses or exclamation marks crowd the passage."] = list(_crowded(page))
    messages: dict[Span, str] = {}
    breaks = [line.span() for line in _SCENE_BREAK.finditer(page.text)]
    for fault, spans in faults.items():
        in_prose = (span for span in spans if not span_at(breaks, span[0]))
        message, groups = page.rules.say(fault), page.clusters(in_prose)
        if len(groups) > _HABIT:
            message += page.rules.say(
                " The chapter has {count} more such places.", count=len(groups) - 1
            )
            groups = groups[:1]
        messages |= {span: message for group in groups for span in group}
    for group in page.clusters(messages):
        yield Flaw(page.passage(group), " ".join(dict.fromkeys(messages[span] for span in group)))


def _crowded(page: Page) -> Iterator[Span]:
    for group in page.clusters(page.matches("emphatic")):
        if len(group) >= _CROWD and group[-1][1] - group[0][0] <= len(group) * page.lengths.clause:
            yield from group


def _unpaired(page: Page) -> Iterator[Span]:
    text, paragraphs = page.text, page.paragraphs
    pairs = [pair for pair in _PAIRS if pair[0] in text or pair[1] in text]
    left_open = -1, ""
    for n, (start, end) in enumerate(paragraphs):
        block = text[start:end]
        marks = '"' * (block.count('"') % 2)
        for pair in pairs:
            if block.count(pair[0]) != block.count(pair[1]):
                marks += pair
        if not marks or (n + 1 < len(paragraphs) and block[-1].isalnum() and _wrapped(page, n)):
            continue
        if left_open == (n, marks) and block[0] not in _OPENING:
            continue  # The partner of the mark that was just reported.
        last = max(map(block.rfind, marks))
        # A speech that goes on in the next paragraph is left open, unless its tag has come.
        goes_on = n + 1 < len(paragraphs) and text[paragraphs[n + 1][0]] in _OPENING
        tagged = page.rules.pattern("speechTag").search(page.plain(start + last, end))
        if not (block[last] in _OPENING and goes_on and not tagged):
            left_open = n + 1, marks
            yield start + last, start + last + 1


def _wrapped(page: Page, n: int) -> bool:
    """Whether only a line end, perhaps in mid-sentence, parts this paragraph from the next."""
    return page.text.count("\n", page.paragraphs[n][1], page.paragraphs[n + 1][0]) == 1
