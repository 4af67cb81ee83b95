"""Events rushed past in a chain, or long sentences with no relief."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from narrbench_core import Span
from narrbench_plugin_style_prose.analyser.page import Flaw, Page

#: Three steps are a natural sequence. A fourth "and then" makes it a recital.
_LINKS = 4
#: Two long sentences together are common in good prose.
_LONG_IN_A_ROW = 3
#: A burst of clipped sentences is fast action. So many in a row are a stammer.
_CLIPPED_IN_A_ROW = 8


def find(page: Page) -> Iterator[Flaw]:
    lengths = page.lengths
    for group in page.clusters(page.phrases["sequence"]):
        if (
            len(group) >= _LINKS
            and group[-1][1] - group[0][0] <= len(group) * lengths.plain_sentence
        ):
            yield Flaw(
                page.passage(group),
                page.rules.say(
                    "{count} events in one chain of {words}, all of one weight. "
                    "Slow down for the one that matters.",
                    count=len(group),
                    words=page.cite(group),
                ),
            )
    for span in page.matches("runOn"):
        yield Flaw(
            page.passage([span]),
            page.rules.say("Event follows event in one breath. Give the main one a sentence."),
        )
    shortest = min(_LONG_IN_A_ROW * lengths.long_sentence, lengths.endless_sentence)
    for run in page.runs:
        if len(run) >= _CLIPPED_IN_A_ROW:
            yield from _choppy(page, run)
        if run[-1][1] - run[0][0] < shortest:
            continue
        for long, alike in groupby(run, lambda span: span[1] - span[0] >= lengths.long_sentence):
            if not long:
                continue
            sentences = list(alike)
            size = sentences[-1][1] - sentences[0][0]
            if len(sentences) >= _LONG_IN_A_ROW or size >= lengths.endless_sentence:
                yield Flaw(
                    page.passage(sentences),
                    page.rules.say(
                        "{size} characters go by without a short sentence. "
                        "Split one, to give the reader a breath.",
                        size=f"{size:,}",
                    ),
                )


def _choppy(page: Page, run: Sequence[Span]) -> Iterator[Flaw]:
    limit = page.lengths.clipped_sentence
    for clipped, alike in groupby(run, lambda span: span[1] - span[0] <= limit):
        if clipped and len(sentences := list(alike)) >= _CLIPPED_IN_A_ROW:
            message = page.rules.say(
                "{count} clipped sentences in a row. Let one of them run.", count=len(sentences)
            )
            yield Flaw(page.passage(sentences), message)
