"""Matching free text by the words that it shares. It sees no paraphrase and no negation."""

import re

from narrbench_core import Context
from narrbench_plugin_analysis.gold import ARROW
from narrbench_plugin_analysis.types import FLAW_KINDS
from narrbench_plugin_book import Book
from narrbench_plugin_signals import Claim, cues

#: A word as common as this (Zipf) is shared by any two sentences.
_COMMON = 5.6
#: Dice's coefficient at which two lines count as one: two words in common out of eight each.
ALIKE = 0.25
#: One shared word is most often a name, unless the label has hardly more.
_FEWEST_SHARED = 2
#: An absent flaw is written "its name — why it only looks like one".
_REASON = re.compile(r"\s[—–-]\s|——")


class Wording:
    def __init__(self, book: Book, language: str, context: Context) -> None:
        self._book, self._pack = book, context.language(language)
        self._flaws: dict[str, re.Pattern[str]] = {
            kind: cues(context, __name__, language, f"flaw-{kind}") for kind in FLAW_KINDS
        }
        self._words: dict[str, frozenset[str]] = {}

    def likeness(self, gold: Claim, found: Claim) -> float:
        """From 0 to 1, against the answer's label or its quote. Both ends of a link must agree."""
        if not found.spots:
            return 0
        ends = len(found.spots)
        labels = (claim.label.split(ARROW, ends - 1) for claim in (gold, found))
        return min(
            max(self._dice(wanted, label), self._dice(wanted, spot.text))
            for wanted, label, spot in zip(*labels, found.spots, strict=True)
        )

    def overlap(self, a: str, b: str) -> int:
        return len(self._content(a) & self._content(b))

    def alleges(self, absent: str, flaw: Claim) -> bool:
        """Whether a flaw is of the kind that an absent one names, or is worded like it."""
        name = _REASON.split(absent)[0]
        if self._flaws[flaw.kind].search(self._pack.fold(name)):
            return True
        return max(self._dice(name, flaw.label), self._dice(absent, flaw.label)) >= ALIKE

    def character(self, name: str) -> str:
        """The same text for each way of naming one character."""
        fold, name = self._pack.fold, self._pack.fold(name).strip()
        known = {fold(e.title): [fold(n) for n in e.names] for e in self._book.knowledge_base}
        exact = [title for title, names in known.items() if name in names]
        owners = exact or [title for title in known if len(name) > 1 and name in title]
        return owners[0] if len(owners) == 1 else name

    def _dice(self, wanted: str, given: str) -> float:
        if wanted and wanted == given:  # Even a line of nothing but common words.
            return 1
        a, b = self._content(wanted), self._content(given)
        shared = len(a & b)
        enough = shared >= _FEWEST_SHARED or 0 < len(a) == shared
        return 2 * shared / (len(a) + len(b)) if enough else 0

    def _content(self, text: str) -> frozenset[str]:
        if text not in self._words:
            pack = self._pack
            lemmas = (pack.lemma(text[a:b]) for a, b in pack.words(text, self._book.names))
            self._words[text] = frozenset(w for w in lemmas if pack.frequency(w) < _COMMON)
        return self._words[text]
