"""Spoiled copies of a book, for the audit of any evaluator that reads one."""

import re
from collections.abc import Callable, Iterable
from random import Random

from narrbench_core import WIDE, JsonObject, SpoiledInput

_WORD = re.compile(rf"(?!\s)[{WIDE}]|[^\s{WIDE}]+")
_SENTENCE = re.compile(
    r"""\S.*?(?:[.!?…]["'”’»]*(?=\s)|[。！？]+[”’」』]*|(?=\n[^\S\n]*\n)|\Z)""", re.DOTALL
)


def _with_contents(input: JsonObject, contents: Iterable[str]) -> JsonObject:
    pairs = zip(input["chapters"], contents, strict=True)
    return input | {"chapters": [chapter | {"content": content} for chapter, content in pairs]}


def _empty(input: JsonObject, random: Random) -> JsonObject:
    return _with_contents(input, [""] * len(input["chapters"]))


def _shuffled(unit: re.Pattern[str]) -> Callable[[JsonObject, Random], JsonObject]:
    """Units move across the whole book, so that no chapter keeps even its vocabulary."""

    def spoil(input: JsonObject, random: Random) -> JsonObject:
        texts = [chapter["content"] for chapter in input["chapters"]]
        units = [found for text in texts for found in unit.findall(text)]
        random.shuffle(units)
        return _with_contents(input, [unit.sub(lambda _: units.pop(), text) for text in texts])

    return spoil


def _chapters_shuffled(input: JsonObject, random: Random) -> JsonObject:
    """The ids stay in order, and every text moves (Sattolo's shuffle)."""
    texts = [chapter["content"] for chapter in input["chapters"]]
    for last in range(len(texts) - 1, 0, -1):
        other = random.randrange(last)
        texts[last], texts[other] = texts[other], texts[last]
    return _with_contents(input, texts)


EMPTY = SpoiledInput("empty", _empty)
WORDS_SHUFFLED = SpoiledInput("words-shuffled", _shuffled(_WORD))
SENTENCES_SHUFFLED = SpoiledInput("sentences-shuffled", _shuffled(_SENTENCE))
CHAPTERS_SHUFFLED = SpoiledInput("chapters-shuffled", _chapters_shuffled)
