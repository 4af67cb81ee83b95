"""Miswritten words in a language written in characters.

A character is wrong if another of the same sound or shape makes the passage far likelier.
"""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterator, Mapping
from operator import add, or_
from typing import TYPE_CHECKING, NamedTuple

from narrbench_core import Span
from narrbench_plugin_guardian.analyser.cast import Cast
from narrbench_plugin_guardian.analyser.chinese_dictionary import (
    HAN_RUN,
    RAREST,
    dictionary,
    look_alikes,
    surroundings,
)
from narrbench_plugin_guardian.analyser.manuscript import Manuscript, Page, searchable
from narrbench_plugin_guardian.analyser.proofreading.slip import Slip, is_deliberate
from narrbench_plugin_guardian.analyser.proofreading.spelling import corrections
from narrbench_plugin_zh import load_once

if TYPE_CHECKING:
    from ahocorasick_rs import AhoCorasick

#: By how many powers of ten a correction must raise the likelihood. The more ways there are to
#: find a candidate by chance, the more it has to gain.
_GAIN_LISTED, _GAIN_PHRASE = -0.5, {3: 4.0, 4: 3.0}
#: For a character like the right one in both shape and sound, and in only one of them.
_GAIN_BOTH, _GAIN_EITHER = 3.3, 4.1
#: An everyday character stands beside anything, so a pair with one must gain this much more.
_GAIN_BESIDE_EVERYDAY = 1.0
#: And so must a homophone of another tone. Two characters that seldom stand alone need less.
_GAIN_OTHER_TONE, _GAIN_STRANDED = 0.5, -0.6
#: So does a look-alike whose count as a word of its own is under the second figure.
_GAIN_RARE, _RARE = -1.0, 4000
#: For one of an older book's own words, miswritten once.
_GAIN_OWN = 3.3
#: So many of its commonest words are taken to be spelt as it means them.
_OWN_WORDS = 3000
#: The least dictionary count of a two-character correction.
_COMMON_WORD = 40
#: A variant is outnumbered by less than this.
_DIED_OUT = 50
#: A form used this often is the author's own.
_CONSISTENT = 3
#: For a guessed pair, the likeliest kind of false alarm, twice is enough.
_REPEATED = 2
#: A word with this count is read wherever its characters meet, however they are segmented.
_EVERYDAY_WORD = 3000
#: Shorter phrases sound like too many others to be sure of.
_IDIOM = 4


class _Fix(NamedTuple):
    right: str
    #: What it has to gain.
    needed: float


def slips(manuscript: Manuscript, cast: Cast) -> Iterator[Slip]:
    listed, count = corrections(manuscript), dictionary().count
    fixes = _phrases(manuscript) | (_own_words if manuscript.is_older else _pairs)(manuscript)
    fixes |= {wrong: _Fix(right, _GAIN_LISTED) for wrong, right in listed.items()}
    found = list(manuscript.strings(fixes))
    counts = Counter(wrong for _, _, wrong in found)
    variant = manuscript.patterns.ahead("{old_variants}")
    for page, span, wrong in found:
        right, needed = fixes[wrong]
        # What the dictionary lists was a variant in its day, unless it has all but died out.
        alive = count(wrong) and (wrong not in listed or count(right) <= _DIED_OUT * count(wrong))
        if manuscript.is_older and alive:
            continue
        if (manuscript.is_older or wrong not in listed) and (
            counts[wrong] >= (_CONSISTENT if wrong in listed or len(wrong) > 2 else _REPEATED)
            or any(a != b and variant.fullmatch(a + b) for a, b in zip(wrong, right, strict=False))
        ):
            continue
        if _gain(page, span, right) < needed or wrong in manuscript.bible.folded:
            continue
        if _is_coined(manuscript, cast, page, span) or is_deliberate(manuscript, page, span):
            continue
        if _splits_word(page, span) or (wrong not in listed and _is_name(manuscript, page, span)):
            continue
        is_idiom = len(wrong) >= _IDIOM and not manuscript.is_older
        sure = wrong in listed or (is_idiom and not _reads_as_words(wrong, right))
        message = manuscript.say(
            "“{word}” has a wrong character: write “{right}”."
            if sure
            else "“{word}” may have a wrong character: was “{right}” meant?",
            word=page.quote(span),
            right=right,
        )
        yield Slip(page, span, message, wrong, sure)


def _splits_word(page: Page, span: Span) -> bool:
    """Whether one end belongs to a word that goes on outside it, and the other can do without."""
    words = dictionary()
    joined = [_is_inside_word(page, edge) for edge in span]
    ends = page.folded[span[0]], page.folded[span[1] - 1]
    free = [end in words.commonest or end not in words.bound for end in ends]
    return any(joined) and all(map(or_, joined, free))


def _is_inside_word(page: Page, position: int) -> bool:
    count, text = dictionary().count, page.folded
    if not 0 < position < len(text):
        return False
    start, end = page.spans.words[page.word_index(position)]
    return count(text[position - 1 : position + 1]) >= _EVERYDAY_WORD or (
        start < position < end and count(text[start:end]) > RAREST
    )


def _is_name(manuscript: Manuscript, page: Page, span: Span) -> bool:
    """Whether a pair may be part of a name that no bible lists: a surname opens or precedes it."""
    surname = manuscript.patterns.ahead("{surname}")
    starts = range(max(span[0] - 1, 0), span[0] + 1) if span[1] - span[0] == 2 else ()
    return any(surname.match(page.folded, start) for start in starts)


def _reads_as_words(wrong: str, right: str) -> bool:
    """Whether the half of an idiom that differs is a word too, as when an author varies it."""
    half = slice(2) if wrong[2:] == right[2:] else slice(2, None)
    return dictionary().count(wrong[half]) > RAREST


def _gain(page: Page, span: Span, right: str) -> float:
    before, after = surroundings(page.folded, *span)
    likelihood = dictionary().likelihood
    wrong = page.folded[span[0] : span[1]]
    if before.endswith(wrong[-1]):
        # A verb said twice, as in 躺一躺, is no slip.
        return -math.inf
    return likelihood(before + right + after) - likelihood(before + wrong + after)


def _is_coined(manuscript: Manuscript, cast: Cast, page: Page, span: Span) -> bool:
    """Whether it is a name, or stands in quotation marks of its own as a pun on a sign does."""
    patterns, text = manuscript.patterns, page.folded
    start = page.sentence(span[0])[0]
    return bool(
        patterns.behind("{opens_label}").match(text, start, span[0])
        and patterns.ahead("{closes_label}").match(text, span[1])
    ) or any(mention.end > span[0] for mention in cast.within(page, (start, span[1])))


def _pairs(manuscript: Manuscript) -> dict[str, _Fix]:
    """Neighbouring characters that segmentation could put in no known word."""
    words, similar = dictionary(), look_alikes(manuscript)
    loose = {
        word: form if len(form) == 1 or words.count(form) <= RAREST else " "
        for word, form in manuscript.forms.items()
    }
    pairs: set[str] = set()
    for page in manuscript.pages:
        text = "".join(map(loose.__getitem__, page.spans.tokens))
        pairs.update(map(add, text, text[1:]))
    fixes = {}
    counted = manuscript.patterns.ahead("{numeral}")
    for pair in filter(HAN_RUN.fullmatch, pairs):
        # Almost any character can be counted, as a measure or a quick action.
        if counted.match(pair):
            continue
        ranked = [(words.log_share(w) - gain, w, gain) for w, gain in _options(pair, similar)]
        if ranked and max(ranked)[0] >= sum(map(words.log_share, pair)):
            fixes[pair] = _Fix(*max(ranked)[1:])
    return fixes


def _own_words(manuscript: Manuscript) -> dict[str, _Fix]:
    """Where the dictionary is no guide, the book is: look-alikes of its own frequent words."""
    similar, everyday = look_alikes(manuscript), dictionary().commonest
    frequent = [manuscript.forms[word] for word, _ in manuscript.counts.most_common(_OWN_WORDS)]
    return {
        right.replace(character, other, 1): _Fix(right, _GAIN_OWN)
        for right in frequent
        if len(right) == 2 and everyday.isdisjoint(right)
        for character in right
        for other in similar.get(character, set()) - everyday
    }


def _options(pair: str, similar: Mapping[str, set[str]]) -> Iterator[tuple[str, float]]:
    """The common words that differ from the pair in one character of like shape or sound."""
    words = dictionary()
    same_sound = [word for word in words.sounding_like(pair) if word != pair]
    # A pair that the dictionary has seen a few times is as often a slip that others made too.
    suspect = words.bound.issuperset(pair) or 0 < words.count(pair) <= RAREST
    stranded = _GAIN_STRANDED * (suspect and words.commonest.isdisjoint(pair))
    for index, (odd, kept) in enumerate(zip(pair, reversed(pair), strict=True)):
        extra = _GAIN_BESIDE_EVERYDAY * (not words.commonest.isdisjoint(pair))
        rare = _GAIN_RARE * (words.count(odd) < _RARE)
        for other in similar.get(odd, ()):
            if words.count(word := kept + other if index else other + kept) >= _COMMON_WORD:
                yield word, extra + rare + (_GAIN_BOTH if words.rhyme(odd, other) else _GAIN_EITHER)
        for word in same_sound:
            if word[1 - index] == kept:
                tone = 0 if words.same_tone(word[index], odd) else _GAIN_OTHER_TONE
                yield word, extra + stranded + tone + _GAIN_EITHER


@load_once
def _phrase_matcher() -> tuple[AhoCorasick, list[str]]:
    from ahocorasick_rs import AhoCorasick, Implementation

    words = dictionary()
    sounds = words.phrases.translate(words.sounds).split()
    return AhoCorasick(sounds, implementation=Implementation.ContiguousNFA), words.phrases.split()


def _phrases(manuscript: Manuscript) -> dict[str, _Fix]:
    """Characters that sound like an idiom or a long word, and differ from it in one."""
    words, (matcher, phrases) = dictionary(), _phrase_matcher()
    numeral = manuscript.patterns.ahead("{numeral}|[百千万]")
    fixes = {}
    for page in manuscript.pages:
        text = page.folded
        sounds = searchable(text.translate(words.sounds))
        for index, start, end in matcher.find_matches_as_indexes(sounds, overlapping=True):
            wrong, right = text[start:end], phrases[index]
            if wrong == right or (manuscript.is_older and len(right) < max(_GAIN_PHRASE)):
                continue
            changed = [a for a, b in zip(wrong, right, strict=True) if a != b]
            if len(changed) != 1 or not HAN_RUN.fullmatch(wrong):
                continue
            # One number is as good as another, and may count anything.
            if not numeral.match(changed[0]) and not all(map(numeral.match, wrong[:-1])):
                fixes[wrong] = _Fix(right, _GAIN_PHRASE[len(right)])
    return fixes
