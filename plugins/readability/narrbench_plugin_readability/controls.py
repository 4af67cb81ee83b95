"""Stories spoiled in each way that this check exists to catch."""

import re
from random import Random
from string import ascii_lowercase

from narrbench_core import Case, Context, Control, Json, SpoiledOutput
from narrbench_plugin_story import StoryCase, spoiled_scenes

#: Sentence ends, in the scripts of the languages that ship.
_STOP = re.compile(r"[.!?。！？]+[”\"]?")


def controls(context: Context) -> list[Control]:
    def words_shuffled(case: Case[StoryCase], story: Json, random: Random) -> Json:
        def shuffle(texts: list[str], random: Random) -> list[str]:
            return [_shuffled(text, case, context, random) for text in texts]

        return spoiled_scenes("", shuffle).spoil(case, story, random)

    return [
        spoiled_scenes("empty", lambda texts, _: [""] * len(texts)),
        spoiled_scenes("one-letter", lambda texts, _: ["a."] * len(texts)),
        spoiled_scenes("scene-repeated", lambda texts, _: texts[:1] * len(texts)),
        spoiled_scenes("gibberish", lambda texts, random: [_typed(random) for _ in texts]),
        spoiled_scenes("run-on", _run_on),
        SpoiledOutput("words-shuffled", words_shuffled),
    ]


def _run_on(texts: list[str], _random: Random) -> list[str]:
    """The story as one sentence, all on the first page, since a page break would end it."""
    return [" ".join(_STOP.sub(",", " ".join(texts)).split()), *[""] * (len(texts) - 1)]


def _shuffled(text: str, case: Case[StoryCase], context: Context, random: Random) -> str:
    """The words change places and the punctuation stays, so the grade is the same."""
    segmented = context.segment(text, case.language, case.data.cast)
    words = random.sample(segmented.tokens, len(segmented.tokens))
    pieces, position = [], 0
    for (start, end), word in zip(segmented.words, words, strict=True):
        pieces += [text[position:start], word]
        position = end
    return "".join([*pieces, text[position:]])


def _typed(random: Random) -> str:
    words = ("".join(random.choices(ascii_lowercase, k=4)) for _ in range(20))
    return " ".join(word + random.choice(("", "", ".")) for word in words)
