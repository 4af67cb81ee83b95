"""A stretch of history or exposition that halts the scene."""

from collections.abc import Iterator

from narrbench_plugin_style_prose.analyser.page import Flaw, Page

#: A line of backstory has a date or two. An encyclopedia entry has one mark after another.
_LEAST_MARKS = 6
#: Dates alone make a diary, and "had been" alone a memory.
_LEAST_TERMS = 3
#: The marks may be this many sentences apart.
_REACH = 2


def find(page: Page) -> Iterator[Flaw]:
    terms = set(page.phrases["exposition"])
    for group in page.clusters({*terms, *page.matches("dated")}, _REACH):
        if len(group) < _LEAST_MARKS:
            continue
        start, end = page.passage(group)
        distinct = {page.plain(*span) for span in group if span in terms}
        dense = end - start <= len(group) * page.lengths.plain_sentence
        if len(distinct) >= _LEAST_TERMS and dense and end - start >= page.lengths.exposition:
            yield Flaw(
                (start, end),
                page.rules.say(
                    "The scene stops for background ({words}). "
                    "Keep what the reader needs now, and let the rest come out in the action.",
                    words=page.cite(group),
                ),
            )
