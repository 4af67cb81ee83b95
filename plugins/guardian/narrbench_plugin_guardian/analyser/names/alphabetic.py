"""Capitalised words within an edit or two of a name."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping

from narrbench_core import Span
from narrbench_plugin_guardian.analyser.alphabetic_dictionary import deletions, lexicon
from narrbench_plugin_guardian.analyser.cast import Cast
from narrbench_plugin_guardian.analyser.manuscript import Manuscript, Page
from narrbench_plugin_guardian.analyser.names.near_miss import CONSISTENT, FREQUENT, NearMiss

#: Shorter names are one edit from too many others.
_SHORTEST, _SHORTEST_INFERRED = 4, 5
#: From this length, two edits still leave a name recognisable.
_LONG_NAME = 7
#: Nothing longer is a name, and its deletions would be many.
_LONGEST = 30
#: A spelling with this share of running text is a name or word in its own right.
_ESTABLISHED = 6e-7
#: And one with this share is too well known to be a slip of the fingers.
_WELL_KNOWN = 1.6e-5
_DOUBLED = re.compile(r"(.)(?=\1)|(?<=[aeiou])h$")
_STEM = re.compile(r"[^\W\d_]+(?:['’][^\W\d_]{3,})?")


def near_misses(manuscript: Manuscript, cast: Cast) -> Iterator[NearMiss]:
    stems = {
        word: stem[0]
        for word in manuscript.counts
        if word[0].isupper() and (stem := _STEM.match(word)) and len(stem[0]) <= _LONGEST
    }
    fold = manuscript.language.fold
    counts: Counter[str] = Counter()
    for word, stem_text in stems.items():
        counts[fold(stem_text)] += manuscript.counts[word]
    listed = {part for name in manuscript.book.names for part in cast.parts(name)}
    inferred = {
        form
        for form, count in counts.items()
        if count >= FREQUENT and len(form) >= _SHORTEST_INFERRED and form not in manuscript.counts
    }
    index = defaultdict(list)
    for name in sorted(listed | inferred):
        for key in {name, *deletions(name)} if len(name) >= _SHORTEST else ():
            index[key].append(name)
    by_sound = {_sound(manuscript, name): name for name in sorted(listed)}
    meant = listed | {fold(word) for word in manuscript.bible.tokens}
    nearest = {
        form: name
        for form, count in counts.items()
        if count < CONSISTENT and form not in meant
        for name in _nearest(form, index, counts) or [by_sound.get(_sound(manuscript, form), "")]
        if counts[name] >= count * FREQUENT or (name in listed and counts[name] >= 2 * count - 2)
    }
    wanted = {word for word, stem_text in stems.items() if fold(stem_text) in nearest}
    written = {fold(word): word for word in (*stems.values(), *manuscript.bible.tokens)}
    for page, (start, _), word in manuscript.words(wanted):
        span, form = (start, start + len(stems[word])), fold(stems[word])
        name = nearest[form]
        if _is_slip(manuscript, cast, page, span, name, name in listed):
            shown = written.get(name, name)
            shown = shown.title() if shown.isupper() or shown.islower() else shown
            doubtful = lexicon(manuscript.language.code).share(form) >= _ESTABLISHED
            yield NearMiss(page, span, shown, name in listed, doubtful)


def _sound(manuscript: Manuscript, form: str) -> str:
    """The same for two spellings of one name, such as Stephen and Steven."""
    for spelling, sound in manuscript.patterns.tables["script"].get("name_sounds", ()):
        form = form.replace(spelling, sound)
    return _DOUBLED.sub("", form)


def _nearest(form: str, index: Mapping[str, list[str]], counts: Counter[str]) -> list[str]:
    """The closest name, if there is one."""
    from rapidfuzz.distance import OSA

    close = {name for key in {form, *deletions(form)} for name in index.get(key, ())} - {form}
    ranked = sorted((OSA.distance(form, name), -counts[name], name) for name in close)
    return [name for edits, _, name in ranked[:1] if edits == 1 or len(name) >= _LONG_NAME]


def _is_slip(
    manuscript: Manuscript, cast: Cast, page: Page, span: Span, name: str, listed: bool
) -> bool:
    form, words = page.folded[span[0] : span[1]], lexicon(manuscript.language.code)
    same_sound = _sound(manuscript, form) == _sound(manuscript, name)
    derived = manuscript.patterns.ahead("{name_ending}")
    stems = (name,) if same_sound else (name, name[:-1])
    if any(form.startswith(stem) and derived.fullmatch(form, len(stem)) for stem in stems):
        return False
    beside = cast.other_names(page, span)
    if any(
        word not in cast.forms and manuscript.counts[word.title()] < FREQUENT for word in beside
    ):
        return False
    share, real = words.share(form), words.is_word(form)
    if not listed:
        return not real and share < _ESTABLISHED and form[0] == name[0]
    if any(word in cast.forms for word in beside):
        owners = {cast.forms.get(word) for word in (*beside, name)} - {None}
        return len(owners) <= 1
    if real and (beside or form in manuscript.counts):
        return False
    # A capital says nothing there, so only a word that is known as a name, and acts, is one.
    if real and page.opens_sentence(span[0]):
        acts = manuscript.patterns.ahead("{after_subject}").match(page.folded, span[1])
        if not (acts and words.is_name(form)):
            return False
    # Ann and Anna, Karen and Maren: neighbours that are names themselves differ at an end.
    other_name = share >= _ESTABLISHED and (form[1:] == name[1:] or len(form) < _SHORTEST)
    return (same_sound and (words.is_name(form) or share < _WELL_KNOWN)) or (
        share < _WELL_KNOWN and not other_name
    )
