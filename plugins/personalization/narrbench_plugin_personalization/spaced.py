"""Names in scripts with spaces and capitals."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache

from narrbench_core import LanguageModule
from narrbench_plugin_personalization.page import Mention, Page
from narrbench_plugin_personalization.vocabulary import Vocabulary

#: From this Zipf frequency up, a capital at the start of a sentence is no sign of a name.
_COMMON = 4.2
#: A word under this that is twice the subject of a verb is somebody. "Night" and "Rain" lie above.
_SUBJECT = 4.5
#: From here up, a word that is in no list of names is no name, wherever it stands.
_EVERYDAY = 5.3
#: From this many letters, two slips still leave a name recognisable.
_LONG_NAME = 7
#: "A small grey rabbit, Milo" puts three words between a role and the name at most.
_CUE_WORDS = 3
_SEPARATORS = r"[\s.'·-]"
_TITLE = re.compile(r"\b([A-Z][b-df-hj-np-tv-z]{0,2}|Sra)\. $")
_ALIKE = (("ph", "f"), ("ck", "k"), ("ch", "k"), ("c", "k"), ("z", "s"), ("y", "i"), ("h", ""))


class SpacedName:
    def __init__(self, name: str, vocabulary: Vocabulary, language: LanguageModule) -> None:
        self._name, self._vocabulary, self._language = name, vocabulary, language
        self._folded = language.fold(name)
        self._pieces = [piece for piece in re.split(f"{_SEPARATORS}+", self._folded) if piece]
        # "Mary Jane" may be "Mary" and "Mr Whiskers" "Whiskers", but "Anne-Marie" is one name.
        words = [word.strip(".") for word in self._folded.split()]
        skipped = vocabulary.roles | vocabulary.determiners
        self._short = [word for word in words if word not in skipped and word[1:]][:1]
        forms = [f"{_SEPARATORS}{{0,3}}".join(map(re.escape, self._pieces))]
        forms += map(re.escape, self._short)
        endings = "|".join(map(re.escape, vocabulary.endings))
        self._pattern = f"(?:{'|'.join(forms)})(?:{endings})?"

    def mentions(self, page: Page) -> Iterator[Mention]:
        if not any(start in page.folded for start in self._pieces[:1] + self._short):
            return iter(())
        return filter(self._names_somebody, page.find_word(self._pattern))

    def _names_somebody(self, mention: Mention) -> bool:
        if mention.text.islower() and not self._name.islower():
            return self._folded in self._vocabulary.given_names or mention.page.text.islower()
        if self._is_in_longer_name(mention):
            return False
        # "Will you come?" and "May I?" name nobody.
        return not (mention.opens_sentence and mention.next_word in self._vocabulary.subjects)

    def _is_in_longer_name(self, mention: Mention) -> bool:
        """Whether it is part of another name: Anne in Anne-Marie, or Mary in Mary Jean."""
        text, start, end = mention.page.text, mention.start, mention.end
        if not text[end + 1 : end + 3].istitle():
            is_joined = text[start - 1 : start] == "-"
            return is_joined and not self._vocabulary.given_names.isdisjoint(
                mention.words_before[-1:]
            )
        if text[end] == "-":
            return True
        is_short = len(self._pieces) > 1 and mention.folded in self._short
        longer = " ".join([mention.folded, *mention.words_after[:1]])
        return text[end] == " " and is_short and _is_near(longer, self._folded)

    def is_whole(self, mention: Mention) -> bool:
        return True

    def other_names(self, pages: Sequence[Page]) -> Iterator[Mention]:
        """A word that shows itself to be a name once is one wherever it has a capital."""
        lower_case = set().union(*(page.lower_case for page in pages))
        uses: dict[str, list[Mention]] = defaultdict(list)
        for page in pages:
            words = page.capitalised
            for index, word in enumerate(words):
                if self._pieces[1:] and (run := words[index : index + len(self._pieces)])[1:]:
                    whole = Mention(page, word.start, run[-1].end)
                    if self.is_misspelling(whole):
                        yield whole
                if (folded := word.folded) not in lower_case:
                    uses[folded].append(word)
        for folded, words in uses.items():
            if self._is_name(folded, words):
                yield from words

    def _is_name(self, folded: str, uses: Sequence[Mention]) -> bool:
        vocabulary = self._vocabulary
        if folded in vocabulary.given_names or folded in vocabulary.pet_names:
            return True
        frequency = self._language.frequency(folded)
        if len(folded) < 2 or frequency >= _EVERYDAY or folded in vocabulary.other_words:
            return False
        is_word = _is_dictionary_word(folded, self._language.code, vocabulary.nouns_too)
        leading = {word for use in uses for word in use.words_before[-2 if is_word else -1 :]}
        if not vocabulary.determiners.isdisjoint(leading):
            return False
        if _sound(folded) == _sound(self._folded):
            return not is_word or frequency < _COMMON or any(map(self._has_telling_capital, uses))
        if not is_word:
            # Where nouns have capitals, an unknown word may well be a new compound.
            return not vocabulary.nouns_too or len(uses) > 1 or self.is_misspelling(uses[0])
        if any(map(self._has_telling_capital, uses)):
            return True
        is_uncommon = frequency < _SUBJECT and not vocabulary.nouns_too
        return is_uncommon and len(uses) > 1 and any(map(self._acts, uses))

    def _acts(self, word: Mention) -> bool:
        """Whether it is one person doing something: "Daisy found", but not "Birds sang"."""
        following = word.next_word
        if following in self._vocabulary.pets:
            return True
        lemma = self._language.lemma
        is_plural = word.folded.startswith(stem := lemma(word.folded)) and stem != word.folded
        return not is_plural and lemma(following) != following

    def _has_telling_capital(self, word: Mention) -> bool:
        """Whether its capital suggests a name.

        It does not in a title, in a shout, after a comma that opens speech, or in German.
        """
        in_prose = word.page.scene is not None and not self._vocabulary.nouns_too
        return in_prose and word.before.rstrip()[-1:].isalpha() and not word.text.isupper()

    def is_misspelling(self, mention: Mention) -> bool:
        return any(_is_near(mention.folded, form) for form in (self._folded, *self._short))

    def is_plain_name(self, mention: Mention) -> bool:
        """The dictionary or the frequency list knows it, but not as an ordinary word."""
        nouns_too, code = self._vocabulary.nouns_too, self._language.code
        is_word = _is_dictionary_word(mention.folded, code, nouns_too)
        return not (is_word or nouns_too) and self._language.frequency(mention.folded) > 0

    def is_introduced(self, mention: Mention) -> bool:
        vocabulary, before = self._vocabulary, mention.words_before
        leading = f" {' '.join(before[-_CUE_WORDS:])}"
        if any(leading.endswith(f" {cue}") for cue in vocabulary.introductions):
            return True
        opens_phrase = vocabulary.determiners | vocabulary.possessives
        # "A girl called Mila" gives her name. "Mia called Mila" does not.
        if before and before[-1] in vocabulary.namings:
            return not (opens_phrase | vocabulary.copulas).isdisjoint(before[-_CUE_WORDS - 2 :])
        if before and mention.before.rstrip()[-1].isalpha():
            is_place = before[-1] in vocabulary.place_words and not mention.after.startswith("'")
            if before[-1] in vocabulary.roles or is_place:
                return True
        elif before and before[-1] in vocabulary.roles:
            # "Her friend, Mila, came" names the friend. "With her friend, Mila went" does not.
            return not mention.next_word
        title = _TITLE.search(mention.page.text, max(mention.start - 6, 0), mention.start)
        if title and title[1].lower() in vocabulary.roles:
            return True
        after = mention.words_after[: _CUE_WORDS + 2]
        if mention.after.startswith(",") and not vocabulary.relatives.isdisjoint(after[:1]):
            return True
        is_apposition = not opens_phrase.isdisjoint(after[:1]) and (
            mention.after.startswith(",") or after[0] in vocabulary.determiners
        )
        if is_apposition:
            return not (vocabulary.roles | vocabulary.pets).isdisjoint(after)
        return not vocabulary.copulas.isdisjoint(after[:1]) and not vocabulary.roles.isdisjoint(
            mention.words_after[: 2 * _CUE_WORDS]
        )


@lru_cache(1 << 14)
def _is_dictionary_word(folded: str, code: str, nouns_too: bool) -> bool:
    """Whether it is an ordinary word, and not a name.

    A pack's lemma is folded, and only the dictionary's own capital tells Emma from enigma.
    """
    import simplemma

    try:
        known = simplemma.is_known(folded, code)
    except ValueError:  # There is no dictionary for this language.
        return True
    return known and (nouns_too or simplemma.lemmatize(folded, code).islower())


@lru_cache(1 << 14)
def _sound(word: str) -> str:
    """Equal for Sofia and Sophia, Lily and Lillie, Zoë and Zoe."""
    letters = "".join(filter(str.isalpha, unicodedata.normalize("NFD", word)))
    for spelling, sound in _ALIKE:
        letters = letters.replace(spelling, sound)
    return re.sub(r"(.)\1+", r"\1", re.sub("(?<=..)(?:ie|ei|ee)$", "i", letters))


def _is_near(word: str, name: str) -> bool:
    from rapidfuzz.distance import OSA

    if _sound(word) == _sound(name):
        return True
    slips = 2 if len(name) >= _LONG_NAME else 1
    # A short name with another first letter is another name: Mia and Nia, Ben and Ken.
    same_start = _sound(word)[:1] == _sound(name)[:1] or len(name) > 4
    distance = min(OSA.distance(word, name), OSA.distance(_sound(word), _sound(name)) + slips - 1)
    return same_start and distance <= slips and abs(len(word) - len(name)) <= 2
