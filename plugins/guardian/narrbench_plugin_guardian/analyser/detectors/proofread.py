"""Misspellings, doubled words, confused words and faults of agreement."""

from collections import Counter
from collections.abc import Iterator

from narrbench_plugin_book import Finding
from narrbench_plugin_guardian.analyser.cast import Cast
from narrbench_plugin_guardian.analyser.manuscript import Manuscript
from narrbench_plugin_guardian.analyser.proofreading import doubled, miswritten, rules, spelling

ID = "l2.proofread"
#: From this many repeats, an older usage is the book's convention and is reported once.
_HABIT = 8


def detect(manuscript: Manuscript, cast: Cast) -> Iterator[Finding]:
    spaced = manuscript.patterns.spaced
    words = spelling.slips(manuscript) if spaced else miswritten.slips(manuscript, cast)
    slips = [*doubled.slips(manuscript), *rules.slips(manuscript), *words]
    # Of two that overlap only the first is reported, and that should not be a guess.
    slips.sort(key=lambda slip: not slip.sure)
    repeats = Counter(slip.habit for slip in slips)
    told = set()
    for slip in slips:
        if slip.habit is None or repeats[slip.habit] < _HABIT:
            yield slip.page.finding(ID, slip.span, slip.message, slip.sure)
        elif slip.habit not in told:
            told.add(slip.habit)
            note = manuscript.say(
                " The book does this {count} times; only this one is reported.",
                count=repeats[slip.habit],
            )
            yield slip.page.finding(ID, slip.span, slip.message + note, slip.sure)
