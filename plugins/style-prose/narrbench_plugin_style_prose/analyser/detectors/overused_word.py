"""A modifier or a filler, repeated in a short space. A passage may repeat its subject."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import compress, count, pairwise

from narrbench_plugin_style_prose.analyser.page import Flaw, Page

#: Three times may be a figure of speech.
_TIMES = 4
#: On average this many words apart, or nearer, a repeat is heard.
_APART = 14
#: A word that no list has must describe or act in this share of its uses. Else it is the subject.
_DESCRIBING = 0.5
#: The uses may be this many sentences apart.
_REACH = 2


def find(page: Page) -> Iterator[Flaw]:
    words = page.segmented.words
    for found in _crowded(page):
        close = {words[n]: n for n in found}
        for group in page.clusters((span for span in close if page.narrated(span[0])), _REACH):
            if len(group) >= _TIMES and _careless(page, [close[span] for span in group]):
                yield Flaw(
                    page.passage(group),
                    page.rules.say(
                        "{words} comes {count} times in a few lines. "
                        "Cut most of them, or find the exact word for each.",
                        words=page.cite(group[:1]),
                        count=len(group),
                    ),
                )


def _crowded(page: Page) -> Iterable[list[int]]:
    """For each word, the indexes of its uses that stand close to enough others."""
    forms = list(map(page.vocabulary.repeatable.get, page.segmented.tokens))
    reach = _APART * (_TIMES - 1)
    last: dict[str | None, int] = {}
    runs: dict[str | None, list[int]] = {}
    crowded: defaultdict[str | None, list[int]] = defaultdict(list)
    for n in compress(count(), forms):
        form = forms[n]
        if form in last and n - last[form] <= reach:
            run = runs.get(form)
            if run is None or run[-1] != last[form]:
                run = runs[form] = [last[form]]
            run.append(n)
            if len(run) >= _TIMES and n - run[-_TIMES] <= reach:
                crowded[form] += run[-_TIMES:]
        last[form] = n
    return crowded.values()


def _careless(page: Page, uses: Sequence[int]) -> bool:
    tokens, vocabulary = page.segmented.tokens, page.vocabulary
    if any(b - a == 1 for a, b in pairwise(uses)):  # "Slowly, slowly" is meant.
        return False
    if tokens[uses[0]] in vocabulary.crutches:
        return True
    spans, reach = [page.segmented.words[n] for n in uses], page.lengths.clause
    before = [page.plain(start - reach, start) for start, _ in spans]
    opens_clauses = not any(text[-1:].isalnum() for text in before)
    if opens_clauses or len({tuple(tokens[n + 1 : n + 3]) for n in uses}) == 1:  # A refrain.
        return False
    if tokens[uses[0]] in vocabulary.modifiers:
        return True
    join, describing = page.rules.joiner.join, page.rules.pattern("describing")
    settings = (
        join([text, f"<{page.plain(*span)}>", page.plain(span[1], span[1] + reach)])
        for text, span in zip(before, spans, strict=True)
    )
    return sum(bool(describing.search(text)) for text in settings) >= _DESCRIBING * len(uses)
