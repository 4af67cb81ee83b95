"""`difficulty`: a reading grade that also knows how rare the words are."""

import math
import unicodedata
from functools import lru_cache
from typing import NamedTuple

from attrs import frozen

from narrbench_core import LanguageModule, Segmented

#: The Zipf frequency from which every reader knows a word: about the 3,000 commonest in English.
_FAMILIAR = 4.5
#: Below this a word is simply unknown, so that a made-up one weighs no more than a very rare one.
_UNKNOWN = 2.0


class Measures(NamedTuple):
    log_sentence_length: float
    rarity: float
    long_share: float


# Fitted to teachers' ratings of the CLEAR corpus by `benchmarks/clear_difficulty.py --fit`.
WEIGHTS = Measures(3.86, 23.59, 25.18)
CONSTANT = -15.09


@frozen
class Scale:
    """What puts a language's difficulty on the English scale. The defaults are English."""

    #: The fewest letters of a long word.
    long_word: int = 8
    offset: float = 0.0


@lru_cache(16)  # Each story's is wanted by several steps in a row.
def vocabulary(text: Segmented) -> frozenset[str]:
    """The distinct words, folded. A child knows the cast's names, and numbers are not words."""
    language = text.language
    cast = {
        _plain(language.fold(name[start:end]))
        for name in text.names
        for start, end in language.words(name, text.names)
    }
    folded = text.folded
    words = {word for word in {folded[a:b] for a, b in text.words} if word[0].isalpha()}
    words = words if folded.isascii() else set(map(_plain, words))
    # A name with a clitic or a possessive ending is still the name: Mia's, d'Amélie, Mias.
    held = {word for name in cast for word in words if name in word}
    named = {w for w in held if cast.intersection([w, w.removesuffix("s"), *w.split("'")])}
    return frozenset(words - named)


def _plain(word: str) -> str:
    return unicodedata.normalize("NFC", word)


def rarity(word: str, language: LanguageModule) -> float:
    """From 0 for a familiar word to 2.5. Whoever knows "jump" knows "jumped"."""
    frequency = language.frequency(word)
    if frequency < _FAMILIAR:
        frequency = max(frequency, language.frequency(language.lemma(word)))
    return _FAMILIAR - min(max(frequency, _UNKNOWN), _FAMILIAR)


def measures(text: Segmented, scale: Scale) -> Measures:
    """Over distinct words: a hard word is learnt once, and repeating a text changes nothing."""
    words = vocabulary(text)
    count = max(len(words), 1)
    return Measures(
        math.log(len(text.words) / max(len(text.sentences), 1)),
        math.sqrt(math.fsum(rarity(word, text.language) for word in words) / count),
        sum(len(word) >= scale.long_word for word in words) / count,
    )


def difficulty(text: Segmented, scale: Scale) -> float:
    weighed = zip(WEIGHTS, measures(text, scale), strict=True)
    return CONSTANT + scale.offset + sum(weight * measure for weight, measure in weighed)
