"""What kind of word each of a book's distinct words is."""

from collections.abc import Iterable
from itertools import compress

from narrbench_plugin_style_prose.analyser.rules import Rules


class Vocabulary:
    """The sets hold words as they are written, so that no detector folds a word twice."""

    def __init__(self, rules: Rules, names: Iterable[str]) -> None:
        self._rules = rules
        self._names = {rules.fold(part) for name in names for part in (name, *name.split())}
        self.modifiers: set[str] = set()
        self.crutches: set[str] = set()
        #: The folded form of those whose repeats a reader may notice.
        self.repeatable: dict[str, str] = {}
        self._known: set[str] = set()

    def learn(self, tokens: Iterable[str]) -> None:
        rules = self._rules
        new = list(set(tokens) - self._known)
        self._known.update(new)
        # One call folds them all, and then no step of Python is taken for a plain word.
        folded = rules.fold("\n".join(new)).split("\n")
        if len(folded) != len(new):  # A name may hold a line end.
            folded = list(map(rules.fold, new))
        words = set(folded) - self._names
        modifiers, crutches = rules.modifiers_among(words), words & rules.words["crutch-words"]
        self.modifiers.update(compress(new, map(modifiers.__contains__, folded)))
        self.crutches.update(compress(new, map(crutches.__contains__, folded)))
        listed = modifiers | crutches
        watched = listed.union(filter(rules.pattern("repeatable").fullmatch, words))
        pairs = compress(zip(new, folded, strict=True), map(watched.__contains__, folded))
        self.repeatable |= {
            token: word for token, word in pairs if word in listed or not token[0].isupper()
        }
