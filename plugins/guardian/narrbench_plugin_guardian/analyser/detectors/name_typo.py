"""A name from the bible, or one of the book's own frequent names, mistyped."""

from collections.abc import Iterator

from narrbench_plugin_book import Finding
from narrbench_plugin_guardian.analyser.cast import Cast
from narrbench_plugin_guardian.analyser.manuscript import Manuscript
from narrbench_plugin_guardian.analyser.names import alphabetic, chinese
from narrbench_plugin_guardian.analyser.names.near_miss import NearMiss

ID = "l1.name-typo"


def detect(manuscript: Manuscript, cast: Cast) -> Iterator[Finding]:
    script = alphabetic if manuscript.patterns.spaced else chinese
    misses = list(script.near_misses(manuscript, cast))
    # Someone introduced once is the same stranger at every other mention.
    strangers = {miss.page.quote(miss.span) for miss in misses if _introduced(manuscript, miss)}
    for miss in misses:
        slip = miss.page.quote(miss.span)
        if slip not in strangers:
            message = manuscript.say(
                "“{slip}” looks like a mistyped name: the bible has “{name}”."
                if miss.in_bible
                else "“{slip}” looks like a mistyped name: the book elsewhere has “{name}”.",
                slip=slip,
                name=miss.name,
            )
            yield miss.page.finding(ID, miss.span, message)


def _introduced(manuscript: Manuscript, miss: NearMiss) -> bool:
    """Whether the text presents the spelling as someone else's name, or remarks on it."""
    patterns, text = manuscript.patterns, miss.page.folded
    start, end = miss.page.sentence(miss.span[0])
    if patterns.cue("about_spelling").search(text, start, end):
        return True
    if patterns.ahead("{is_sent_for}").match(text, miss.span[1], end):
        return False
    if patterns.behind("{introduces}").match(text, start, miss.span[0]):
        return True
    return miss.doubtful and bool(
        patterns.behind("{may_introduce}").match(text, start, miss.span[0])
        or patterns.ahead("{describes_newcomer}").match(text, miss.span[1], end)
    )
