"""A very long paragraph with nothing to guide the reader through it."""

from collections.abc import Iterator, Sequence

from narrbench_core import Span, span_at
from narrbench_plugin_book import touched
from narrbench_plugin_style_prose.analyser.page import Flaw, Page

#: A paragraph that is mostly one speech is a monologue, which a voice can carry.
_MOSTLY = 0.7
#: "The first... the second..." gives a long paragraph a shape,
_SIGNPOSTS = 3
#: and so does a rhythm in which this share of the sentences are short.
_SHORT_SHARE = 0.15
#: At this many times the limit, no shape is enough.
_BEYOND_SHAPE = 2


def find(page: Page) -> Iterator[Flaw]:
    for span in page.paragraphs:
        if span[1] - span[0] < page.lengths.wall:
            continue
        size = len(page.plain(*span))
        if size < page.lengths.wall or _monologue(page, span):
            continue
        sentences = [page.sentences[n] for n in touched(page.sentences, span)]
        if size >= _BEYOND_SHAPE * page.lengths.wall or not _shaped(page, sentences):
            yield Flaw(
                span,
                page.rules.say(
                    "One paragraph of {size} characters. "
                    "Break it where the subject, the time or the speaker changes.",
                    size=f"{size:,}",
                ),
            )


def _monologue(page: Page, span: Span) -> bool:
    dialogue = page.segmented.dialogue
    speeches = [dialogue[n][1] - dialogue[n][0] for n in touched(dialogue, span)]
    return sum(sorted(speeches)[-2:]) > _MOSTLY * (span[1] - span[0])


def _shaped(page: Page, sentences: Sequence[Span]) -> bool:
    signposts = (span_at(page.phrases["signposts"], start) for start, _ in sentences)
    if len({page.plain(*signpost) for signpost in signposts if signpost}) >= _SIGNPOSTS:
        return True
    short = sum(end - start < 2 * page.lengths.clipped_sentence for start, end in sentences)
    return short > _SHORT_SHARE * len(sentences)
