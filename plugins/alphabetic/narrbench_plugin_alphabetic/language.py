"""A `LanguageModule` that lacks only its conventions, its syllables and its formula."""

from __future__ import annotations

import re
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Sequence

from narrbench_core import Reading, Segmented, Span
from narrbench_plugin_alphabetic import lexicon
from narrbench_plugin_alphabetic.conventions import Conventions
from narrbench_plugin_alphabetic.dialogue import dialogue
from narrbench_plugin_alphabetic.numbers import NUMBER
from narrbench_plugin_alphabetic.sentences import sentences
from narrbench_plugin_alphabetic.words import fold, normal_form, words

#: The ending of 3rd or 1990s, which is spoken as part of the number.
_ENDING = re.compile(r"(?<=\d)[b-df-hj-np-tv-xz]{1,2}$")


class AlphabeticLanguage(ABC):
    """A language that puts spaces between its words and capitals at the start of sentences."""

    @property
    @abstractmethod
    def code(self) -> str: ...

    @property
    @abstractmethod
    def conventions(self) -> Conventions: ...

    @abstractmethod
    def count_syllables(self, form: str) -> int:
        """The syllables of a word in lower case, with its accents composed."""

    @abstractmethod
    def grade(self, words_per_sentence: float, syllables_per_word: float) -> float: ...

    def sentences(self, text: str) -> Sequence[Span]:
        return sentences(text, self.conventions)

    def words(self, text: str, names: Sequence[str] = ()) -> Sequence[Span]:
        """Names need no help: no word is ever cut, and "Mary Jane" counts as two."""
        return words(text)

    def dialogue(self, text: str) -> Sequence[Span]:
        return dialogue(text, self.conventions)

    def fold(self, text: str) -> str:
        return fold(text)

    def lemma(self, word: str) -> str:
        return lexicon.lemma(word, self.code, self.conventions.clitics)

    def frequency(self, word: str) -> float:
        return lexicon.frequency(word, self.code)

    def syllables(self, word: str) -> int:
        """At least one. A number has those of its spoken form."""
        form = normal_form(word)
        if not form.isalpha() and (numbers := self.conventions.numbers):
            form = NUMBER.sub(lambda number: f" {numbers.spell(number)} ", _ENDING.sub("", form))
        return max(self.count_syllables(form), 1)

    def length(self, text: Segmented) -> int:
        return len(text.words)

    def reading(self, text: Segmented) -> Reading:
        word_count, sentence_count = len(text.words), len(text.sentences)
        if not word_count:
            return Reading(None, 0, 0, 0)
        syllables = sum(self.syllables(word) * n for word, n in Counter(text.tokens).items())
        grade = self.grade(word_count / sentence_count, syllables / word_count)
        return Reading(grade, sentence_count, word_count, syllables)
