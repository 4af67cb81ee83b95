"""A gesture, and then the narrator's explanation of it."""

from collections.abc import Iterator

from narrbench_plugin_book import touched
from narrbench_plugin_style_prose.analyser.page import Flaw, Page

#: Any two of: a listed gesture, words that can only be a gloss, and a state of mind after them.
_SIGNS = 2


def find(page: Page) -> Iterator[Flaw]:
    phrases, reach = page.phrases, page.lengths.plain_sentence
    gestures, plain = phrases["gestures"], set(phrases["glosses"])
    for gloss in sorted({*plain, *phrases["weak-glosses"]}):
        number = page.sentence_at(gloss[0])
        start, end = page.sentences[number]
        if number and gloss[0] - start < page.lengths.clipped_sentence:  # "It was a sign that..."
            start = page.sentences[number - 1][0]
        start = max(start, page.paragraphs[page.paragraph_at(gloss[0])][0], gloss[0] - reach)
        before = touched(gestures, (start, gloss[0]))
        # "Because" explains a gesture away only if a state of mind follows, not a physical cause.
        meaning = gloss[1], min(end, gloss[1] + page.lengths.clause)
        of_mind = any(touched(phrases[name], meaning) for name in ("emotions", "attitudes"))
        if sum([bool(before), gloss in plain, of_mind]) >= _SIGNS:
            yield Flaw(
                page.passage([gestures[before[-1]] if before else gloss, gloss]),
                page.rules.say(
                    "The gesture is explained from {words} on. "
                    "Cut the explanation, and trust the gesture.",
                    words=page.cite([gloss]),
                ),
            )
