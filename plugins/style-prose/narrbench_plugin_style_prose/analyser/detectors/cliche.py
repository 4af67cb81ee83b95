"""Stock phrases in the narration. Characters may speak in them."""

from collections.abc import Iterator

from narrbench_plugin_style_prose.analyser.page import Flaw, Page


def find(page: Page) -> Iterator[Flaw]:
    stale = set(page.phrases["cliches"])
    for group in page.clusters({*stale, *page.phrases["literal-cliches"]}):
        # A phrase that can be meant literally is a cliché only in the company of another.
        if stale.intersection(group) or len({page.plain(*span) for span in group}) > 1:
            yield Flaw(
                page.passage(group),
                page.rules.say(
                    "Stock phrasing: {words}. Say what is particular to this moment.",
                    words=page.cite(group),
                ),
            )
