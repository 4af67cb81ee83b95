"""Words of another language that slipped in, as against those that the story means to use."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from itertools import chain

from narrbench_core import UNSPACED, LanguageModule, Note, Span
from narrbench_plugin_leftovers.part import Part
from narrbench_plugin_leftovers.rules import Rules

#: A stray word has at least this Zipf frequency in its own language...
_COMMON_THERE = 4.0
#: ...and less than this in the story's.
_RARE_HERE = 3.5
#: A word with a capital, in a script that has none, is a name unless it is this common.
_TOO_COMMON_FOR_A_NAME = 4.5
#: A word such as "means" explains a foreign one up to this many characters away.
_CUE_REACH = 60
_LATIN = "a-zA-ZÀ-ÖØ-öø-ɏḀ-ỿ"
_LATIN_RUN = re.compile(rf"[{_LATIN}]+(?:[ '’-][{_LATIN}]+)*")
_OTHER_RUN = re.compile(rf"[^\W\d_{_LATIN}]+(?: [^\W\d_{_LATIN}]+)*")
_NEITHER_RUN = re.compile(rf"[^\W\d_{_LATIN}{UNSPACED}]{{2,}}|[ぁ-ゖァ-ヺ]{{2,}}")
_UNSPACED = re.compile(f"[{UNSPACED}]")
_LOWER_CASE_WORD = re.compile(r"(?<![\w'’\\&<\/-])[a-zß-öø-ÿœ]{3,}(?![\w'’-])")
_CLAUSE_BEFORE = re.compile(r"(?:^|[^\w\s])\s*\Z")
_CLAUSE_AFTER = re.compile(r"\s*(?:[^\w\s]|\Z)")
_ENCLOSED = re.compile(r"[(（《“\"‘「][^\w\n]*\Z")
_HELD = re.compile(r"(.)\1\1|^(.{2,4})[ -]?\2")


def foreign_words(parts: Sequence[Part], rules: Rules, given: str) -> Iterator[Note]:
    """`given` is the folded text of the case and of `allow`, whose words are never stray."""
    whole = "\n".join(part.text for part in parts)
    is_latin = whole.isascii() or 2 * _letters(_OTHER_RUN, whole) < _letters(_LATIN_RUN, whole)
    translation = rules.cues["translation"]
    if is_latin:
        # In one script, only a story with no sign of a second language can tell us anything.
        rare = _rare_words(whole, parts[0].language, rules)
        if rare and any(translation.search(text) for text in (given, *(p.folded for p in parts))):
            rare = set()
        if not rare and whole.isascii():
            return
    for part in parts:
        if is_latin:
            words = (m for m in _LOWER_CASE_WORD.finditer(part.text) if m[0] in rare)
            found = chain(words, filter(_is_writing, _OTHER_RUN.finditer(part.text)))
        else:
            runs = (m for m in _LATIN_RUN.finditer(part.text) if _is_prose(m[0], whole, rules))
            own = bool(_UNSPACED.search(part.text)) and rules.borrows_from
            found = chain(runs, _NEITHER_RUN.finditer(part.text) if own else ())
        for start, end in map(re.Match.span, found):
            folded = part.folded[start:end]
            if not (
                folded in given
                or rules.cues["loanword"].fullmatch(folded)
                or _is_set_apart(part, (start, end))
                or translation.search(part.folded, max(start - _CUE_REACH, 0), end + _CUE_REACH)
                or translation.search(given)
            ):
                yield part.fault("foreign", (start, end))


def _letters(run: re.Pattern[str], text: str) -> int:
    return sum(map(len, run.findall(text)))


def _is_writing(run: re.Match[str]) -> bool:
    """Whether a run is text in another script.

    A π or a ² is a symbol, and a ﬁ or a full-width letter is Latin.
    """
    plain = unicodedata.normalize("NFKC", run[0])
    return bool(_UNSPACED.search(plain)) or sum(map(len, _OTHER_RUN.findall(plain))) > 1


def _is_set_apart(part: Part, span: Span) -> bool:
    """In brackets or quotation marks of its own, or a whole clause that somebody says."""
    before = part.text[max(span[0] - 4, 0) : span[0]]
    if not _CLAUSE_AFTER.match(part.text, span[1]):
        return False
    is_clause = part.is_spoken(span[0]) and _CLAUSE_BEFORE.search(before)
    return bool(is_clause or _ENCLOSED.search(before))


def _is_prose(run: str, story: str, rules: Rules) -> bool:
    """Latin letters among other writing, unless they are a name, an abbreviation or a noise."""
    words = re.split("[ -]", run)
    if any(word.islower() and word[1:] for word in words):
        return not _HELD.search(run) and (
            len(words) > 1 or len(run) > 5 or _frequency_abroad(run, rules) > 0
        )
    return (
        len(run) > 2
        and run.istitle()
        and _frequency_abroad(run.lower(), rules) >= _TOO_COMMON_FOR_A_NAME
        and story.find(run) == story.rfind(run)
        and any(_is_in_dictionary(run.lower(), code) for code in rules.borrows_from)
    )


def _rare_words(story: str, language: LanguageModule, rules: Rules) -> set[str]:
    # The dictionaries take some of the commonest words of other languages for their own.
    listed = rules.cues["foreign"].fullmatch
    return {
        word
        for word in set(_LOWER_CASE_WORD.findall(story))
        if listed(word)
        or (
            language.frequency(word) < _RARE_HERE
            and not _is_in_dictionary(word, language.code)
            and _frequency_abroad(word, rules) >= _COMMON_THERE
        )
    }


@lru_cache(1 << 14)
def _is_in_dictionary(word: str, code: str) -> bool:
    import simplemma

    try:
        return simplemma.is_known(word, code) and simplemma.lemmatize(word, code).islower()
    except ValueError:  # There is no dictionary for this language.
        return True


def _frequency_abroad(word: str, rules: Rules) -> float:
    return max((_common_words(code).get(word, 0) for code in rules.borrows_from), default=0)


@cache
def _common_words(code: str) -> dict[str, float]:
    """A few thousand words with their Zipf frequencies. A whole list would cost 50 MB or more."""
    import wordfreq

    # The words at index n have a frequency of n centibels below 1, which is 9 on the Zipf scale.
    bands = wordfreq.read_cBpack(wordfreq.available_languages("small")[code])
    common = bands[: round(100 * (9 - _COMMON_THERE)) + 1]
    return {word: 9 - index / 100 for index, words in enumerate(common) for word in words}
