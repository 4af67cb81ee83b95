"""Misspellings in a language spelt with letters: non-words one slip from a common word."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from string import ascii_lowercase

from narrbench_plugin_guardian.analyser.alphabetic_dictionary import Lexicon, lexicon, swaps
from narrbench_plugin_guardian.analyser.manuscript import Manuscript
from narrbench_plugin_guardian.analyser.proofreading.slip import Slip, is_deliberate

#: Shares of running text. No misspelling is as frequent as the first, and a word as frequent as
#: the second is a likely one to have been meant in any book.
_SURELY_A_WORD, _EVERYDAY = 3e-6, 3e-5
#: From this length, a word is seldom one edit from another by chance.
_LONG = 8
#: A variant spelling is less outnumbered than this by the usual one.
_OUTNUMBERED = 15
#: A real word rarer than the first, and outnumbered by the second, is more often a slip.
_OBSCURE, _DWARFED = 2e-7, 300
#: Shorter non-words are mostly noises, and near too many words.
_SHORTEST, _SHORTEST_FOR_ANY_EDIT, _LONGEST = 4, 6, 24
#: A non-word used this often is the author's own.
_CONSISTENT = 3
_LETTERS = re.compile("[a-z]+")


def slips(manuscript: Manuscript) -> Iterator[Slip]:
    listed, words = corrections(manuscript), lexicon(manuscript.language.code)
    meant = set(map(manuscript.language.fold, manuscript.bible.tokens))
    counts: Counter[str] = Counter()
    for word, form in manuscript.forms.items():
        if (words.common.get(form, 0) < _SURELY_A_WORD or form in listed) and form not in meant:
            counts[form] += manuscript.counts[word]
    unknown = {form for form in counts if not words.is_word(form) and _LETTERS.fullmatch(form)}
    if dialect := manuscript.is_told_in_dialect:
        counts = Counter({form: count for form, count in counts.items() if count < _CONSISTENT})
    fixes = {form: (listed[form], True) for form in counts if form in listed}
    for form in unknown - set(fixes):
        if 0 < counts[form] < _CONSISTENT and (fix := _correction(manuscript, form)):
            fixes[form] = fix
    for form in () if manuscript.is_older else counts.keys() - unknown - fixes.keys():
        if right := _with_lost_letter(form, words):
            fixes[form] = right, False
    wanted = {word for word, form in manuscript.forms.items() if form in fixes}
    for page, span, word in manuscript.words(wanted):
        form = manuscript.forms[word]
        right, typical = fixes[form]
        if not word.islower() and not (page.opens_sentence(span[0]) and word.istitle()):
            continue
        if form not in listed:
            clipped = {page.folded[span[0] - 1 : span[0]], page.folded[span[1] : span[1] + 1]}
            # Speech is spelt as it sounds, which puts its short words one slip from others.
            spoken = page.speech(span[0]) and (not typical or len(form) < _SHORTEST_FOR_ANY_EDIT)
            if spoken or clipped & set("'_*-"):
                continue
            # Several non-words together are another language, or an older one.
            start, end = page.sentence(span[0])
            near = page.spans.tokens[page.word_index(start) : page.word_index(end) + 1]
            if sum(other in unknown for other in {*near} - {word}) >= (2 if typical else 1):
                continue
        if is_deliberate(manuscript, page, span):
            continue
        # A word that no dictionary has may be rare, old or foreign, however near another it is.
        telling = (typical or len(right) > len(form)) and len(form) > _SHORTEST
        if (form in listed or telling) and not dialect:
            yield Slip(page, span, f"“{word}” is misspelt: write “{right}”.")
        else:
            yield Slip(page, span, f"“{word}” may be misspelt: was “{right}” meant?", sure=False)


def corrections(manuscript: Manuscript) -> dict[str, str]:
    """The known misspellings. A line holds `wrong>right` pairs, with `_` for a space."""
    return _paired(manuscript.word_list("misspellings.txt"))


@lru_cache(8)
def _paired(lines: tuple[str, ...]) -> dict[str, str]:
    pairs = (pair.partition(">") for line in lines for pair in line.split())
    return {wrong: right.replace("_", " ") for wrong, _, right in pairs if wrong and right}


def _correction(manuscript: Manuscript, form: str) -> tuple[str, bool] | None:
    """The word that was meant, and whether the slip is of a kind that writers often make."""
    words = lexicon(manuscript.language.code)
    if not _SHORTEST <= len(form) <= _LONGEST or manuscript.patterns.cue("noise").fullmatch(form):
        return None
    floor = words.share(form) * _OUTNUMBERED

    def best(options: set[str]) -> str | None:
        found = [w for w in options & words.common.keys() if words.common[w] >= floor]
        return max(sorted(filter(words.is_word, found)), key=words.share, default=None)

    if manuscript.is_older:
        # Older books respell freely, but no age has put letters in the wrong order.
        misordered = len(form) >= _SHORTEST_FOR_ANY_EDIT and form in manuscript.counts
        right = best(swaps(form) & manuscript.counts.keys()) if misordered else None
        return (right, True) if right else None
    if form not in manuscript.counts:
        # Capitalised, it may be a name, unless it is long and others have misspelt it so too.
        known = floor and len(form) > _SHORTEST_FOR_ANY_EDIT + 1
        right = best(swaps(form) | _respelt(manuscript, form)) if known else None
        return (right, True) if right else None
    derived = _is_derived(manuscript, form)
    typical = swaps(form) | _respelt(manuscript, form)
    # A coinage is a slip only if a letter was lost or kept at its joint, as in "stoped".
    if right := best({word for word in typical if not derived or len(word) != len(form)}):
        return right, True
    if derived or len(form) < _SHORTEST_FOR_ANY_EDIT - 1:
        return None
    # A short word is near many, so only a dropped letter counts.
    cuts = (0, 1) if len(form) >= _SHORTEST_FOR_ANY_EDIT else (0,)
    # Another last letter is how a word looks in another language, or as a kindred word.
    sides = [(form[:i], form[i + cut :]) for cut in cuts for i in range(1, len(form) - cut)]
    edits = {head + letter + tail for head, tail in sides for letter in ascii_lowercase}
    right = best(edits | {head + tail for head, tail in sides})
    # A rare, foreign or invented word is often one edit from some word or other.
    likely = right and (
        right in manuscript.counts or len(form) >= _LONG or words.share(right) >= _EVERYDAY
    )
    return (right, False) if right and likely else None


def _doublings(form: str) -> set[str]:
    return {form[:i] + form[i] + form[i:] for i in range(1, len(form))}


def _with_lost_letter(form: str, words: Lexicon) -> str | None:
    """For a word that only a dictionary knows, such as "stoped", the everyday one."""
    share = words.share(form)
    if not 0 < share < _OBSCURE or len(form) < _SHORTEST_FOR_ANY_EDIT:
        return None
    found = (w for w in sorted(_doublings(form)) if words.common.get(w, 0) > share * _DWARFED)
    return next(found, None)


def _respelt(manuscript: Manuscript, form: str) -> set[str]:
    """With a letter doubled or undoubled, or a spelling changed for another of the same sound."""
    found = {form[:i] + form[i + 1 :] for i in range(1, len(form)) if form[i] == form[i - 1]}
    found |= _doublings(form)
    if len(form) > _SHORTEST_FOR_ANY_EDIT:
        found = found.union(*map(_doublings, found))
    for group in manuscript.patterns.tables["script"]["same_sound"]:
        for old in group:
            for match in re.finditer(old, form[1:]) if old in form else ():
                found |= {
                    form[: match.start() + 1] + new + form[match.end() + 1 :] for new in group
                }
    return found - {form}


def _is_derived(manuscript: Manuscript, form: str) -> bool:
    """Whether it is a coinage from real words, such as "unsalted" or "boatshed"."""
    words = lexicon(manuscript.language.code)
    prefix, suffix = manuscript.patterns.cue("prefix"), manuscript.patterns.cue("suffix")

    def is_part(part: str) -> bool:
        return len(part) >= _SHORTEST and words.share(part) > 0 and words.is_word(part)

    return any(
        (is_part(head) or prefix.fullmatch(head)) and (is_part(tail) or suffix.fullmatch(tail))
        for head, tail in ((form[:cut], form[cut:]) for cut in range(1, len(form)))
    )
