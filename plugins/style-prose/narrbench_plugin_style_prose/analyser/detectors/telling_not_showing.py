"""Feelings that the narrator names instead of showing."""

from collections.abc import Iterator

from narrbench_core import Span
from narrbench_plugin_style_prose.analyser.page import Flaw, Page

#: A feeling scores 1, 1 more if it is asserted ("was sad"), and 1 more if it is insisted on ("felt
#: sad", "very sad"). Good prose often says "was afraid" in passing, so that alone is too little.
_ENOUGH = 3


def find(page: Page) -> Iterator[Flaw]:
    for group in page.clusters(page.phrases["emotions"]):
        first, last = page.passage(group[:1]) if len(group) == 1 else (0, 0)
        if last - first > page.lengths.plain_sentence:
            continue  # It would fail the last test, and the patterns are slow.
        weights = [_weight(page, span) for span in group]
        named = [span for span, weight in zip(group, weights, strict=True) if weight]
        if sum(weights) < _ENOUGH or max(weights) == 1:
            continue
        start, end = page.passage(named)
        # In a long sentence with other business, a feeling is only mentioned.
        if end - start <= len(named) * page.lengths.plain_sentence:
            yield Flaw(
                (start, end),
                page.rules.say(
                    "The narrator names the feeling: {words}. "
                    "Show it in what the character does, says or notices.",
                    words=page.cite(named),
                ),
            )


def _weight(page: Page, span: Span) -> int:
    start, end = span
    sentence = page.sentences[page.sentence_at(start)]
    before = page.plain(max(sentence[0], start - page.lengths.clause), start)
    after = page.plain(end, min(sentence[1], end + page.lengths.clause))
    pattern = page.rules.pattern
    if pattern("denied").search(before) or pattern("notAFeeling").match(after):
        return 0
    if pattern("insisted").search(before) or pattern("overwhelms").match(after):
        return _ENOUGH
    return 2 if pattern("asserted").search(before) else 1
