"""Word lists that match any inflection, and lists of patterns."""

import re
from collections.abc import Iterable, Mapping
from functools import lru_cache

from narrbench_core import UNSPACED, Context, LanguageModule

_SPACED_WORD = re.compile(rf"[^\W_{UNSPACED}]+(?:['’]([^\W_{UNSPACED}]+))?")


def lemma_key(folded: str, pack: LanguageModule) -> str:
    """A text as lexicons read it: each spaced word as <its lemma>, and no white space."""

    def keyed(word: re.Match[str]) -> str:
        # A lemma drops what follows an apostrophe, which may be a negation.
        return f"<{pack.lemma(word[0])}>" + (f"<'{word[1]}>" if word[1] else "")

    return "".join(_SPACED_WORD.sub(keyed, folded).split())


class Lexicon:
    """Named word lists, searched in one pass. The longest entry at a place hides those in it."""

    def __init__(self, lists: Mapping[str, Iterable[str]], pack: LanguageModule) -> None:
        from ahocorasick_rs import AhoCorasick, MatchKind

        self._names: dict[str, set[str]] = {}
        for name, entries in lists.items():
            for entry in entries:
                if key := lemma_key(pack.fold(entry), pack):
                    self._names.setdefault(key, set()).add(name)
        self._matcher = AhoCorasick(list(self._names), matchkind=MatchKind.LeftmostLongest)

    @classmethod
    def load(cls, context: Context, package: str, language: str, *names: str) -> "Lexicon":
        """From a plugin's `data/<language>/<name>.txt` files."""
        lists = tuple((n, context.word_list(package, language, f"{n}.txt")) for n in names)
        return _built(lists, _PackKey(context.language(language)))

    def find(self, key: str) -> list[tuple[str, int]]:
        """The list and the offset of each entry in a `Sentence.key`."""
        return [
            (name, start)
            for _, start, end in self._matcher.find_matches_as_indexes(key)
            for name in self._names[key[start:end]]
        ]


class _PackKey:
    """A language pack as a cache key, by identity. A third party's need not be hashable."""

    def __init__(self, pack: LanguageModule) -> None:
        self.pack = pack

    def __hash__(self) -> int:
        return id(self.pack)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _PackKey) and other.pack is self.pack


@lru_cache(32)
def _built(lists: tuple[tuple[str, tuple[str, ...]], ...], key: _PackKey) -> Lexicon:
    return Lexicon(dict(lists), key.pack)
