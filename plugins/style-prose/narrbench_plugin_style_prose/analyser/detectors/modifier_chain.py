"""Adjectives or adverbs piled on one word. A list of things is not one."""

from collections.abc import Iterator
from itertools import pairwise

from narrbench_core import Span
from narrbench_plugin_book import touched
from narrbench_plugin_style_prose.analyser.page import Flaw, Page

#: Three are a triad, which good prose is full of. Two triads in one sentence are a pile.
_TRIAD, _PILE = 3, 4
#: One adjective may stand in a list of things.
_KNOWN = 2


def find(page: Page) -> Iterator[Flaw]:
    piles = page.matches("modifierChain") + list(_series(page))
    triads: list[Span] = []
    for chain in _chains(page):
        if page.narrated(chain[0][0]):
            (piles if len(chain) >= _PILE else triads).append((chain[0][0], chain[-1][1]))
    piles += [span for group in page.clusters(triads, 0) if len(group) > 1 for span in group]
    for group in page.clusters(piles):
        yield Flaw(
            page.passage(group),
            page.rules.say(
                "Modifiers are piled up: {words}. Keep the one or two that matter.",
                words=page.cite(group[:1]),
            ),
        )


def _series(page: Page) -> Iterator[Span]:
    """Runs of single words between commas, of which enough are known to be modifiers."""
    words, tokens = page.segmented.words, page.segmented.tokens
    for start, end in page.matches("series"):
        items = touched(words, (start - 1, end))
        if sum(tokens[n] in page.vocabulary.modifiers for n in items) >= _KNOWN:
            yield words[items[0]][0], end


def _chains(page: Page) -> Iterator[list[Span]]:
    words, modifiers = page.segmented.words, page.vocabulary.modifiers
    places = page.places_of(modifiers)
    link = page.rules.pattern("modifierLink")
    chain: list[Span] = []
    for last, n in pairwise(places):
        # The link may hold one word: an "and", or (its group) a modifier that no list has.
        if n - last > 2 or not (joined := link.fullmatch(page.plain(words[last][1], words[n][0]))):
            continue
        if not chain or chain[-1] != words[last]:
            if len(chain) >= _TRIAD:
                yield chain
            chain = [words[last]]
        chain += words[last + 1 : n + 1] if joined.lastindex else [words[n]]
    if len(chain) >= _TRIAD:
        yield chain
