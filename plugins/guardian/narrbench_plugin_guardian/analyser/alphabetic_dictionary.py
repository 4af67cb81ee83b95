"""The dictionary of a language that is spelt with letters."""

from __future__ import annotations

from functools import lru_cache

from narrbench_plugin_guardian.analyser.packed_tables import look_up, packed
from narrbench_plugin_zh import DiskCache, load_once

#: The share of running text from which a word is common enough to be offered as a correction.
COMMON = 1e-6
#: Several novels' vocabulary, yet bounded in a process that runs for days.
CACHED_WORDS = 1 << 17
#: With this many letters as its key, a row of the packed table is quick to search.
_WIDTH = 3
_WORD, _NAME, _NEITHER = "w", "n", "-"


class Lexicon:
    """simplemma's words, with wordfreq's shares of running text."""

    def __init__(self, code: str) -> None:
        store = DiskCache(f"guardian-words-{code}", __name__, "simplemma", "wordfreq")
        #: The share of each common word.
        self.common: dict[str, float]
        self.common, self._table = store.get(lambda: _derive(code))
        self._entry = lru_cache(CACHED_WORDS)(self._read)

    def _read(self, form: str) -> tuple[str, float]:
        entry = look_up(self._table, form, _WIDTH)
        return (entry[0], float(entry[1:])) if entry else (_NEITHER, 0.0)

    def share(self, form: str) -> float:
        return self.common.get(form) or self._entry(form)[1]

    def is_word(self, form: str) -> bool:
        """Whether the dictionary has it. Frequency lists cannot tell: they hold misspellings."""
        return self._entry(form)[0] != _NEITHER

    def is_name(self, form: str) -> bool:
        """Whether the dictionary has it with a capital, whatever else it may mean."""
        return self._entry(form)[0] == _NAME


def _derive(code: str) -> tuple[dict[str, float], dict[str, str]]:
    import wordfreq
    from simplemma.strategies import DefaultDictionaryFactory

    shares = wordfreq.get_frequency_dict(code, "best")
    listed = list(DefaultDictionaryFactory().get_dictionary(code))
    kinds = dict.fromkeys(shares, _NEITHER)
    kinds.update((word, _WORD) for word in listed)
    kinds |= {word.lower(): _NAME for word in listed if word.istitle()}
    written = {share: f"{share:.3g}" for share in {0, *shares.values()}}  # A few hundred.
    entries = ((word, kind + written[shares.get(word, 0)]) for word, kind in kinds.items())
    return {w: share for w, share in shares.items() if share >= COMMON}, packed(entries, _WIDTH)


lexicon = load_once(Lexicon)


def deletions(word: str) -> set[str]:
    return {word[:index] + word[index + 1 :] for index in range(len(word))}


def swaps(word: str) -> set[str]:
    return {word[:i] + word[i + 1] + word[i] + word[i + 2 :] for i in range(len(word) - 1)} - {word}
