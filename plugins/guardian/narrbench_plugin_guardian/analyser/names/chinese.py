"""Names with one character of the same sound or shape, or with two characters swapped."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping

from narrbench_core import Span
from narrbench_plugin_guardian.analyser.alphabetic_dictionary import swaps
from narrbench_plugin_guardian.analyser.cast import Cast
from narrbench_plugin_guardian.analyser.chinese_dictionary import (
    HAN_RUN,
    RAREST,
    dictionary,
    look_alikes,
    surroundings,
)
from narrbench_plugin_guardian.analyser.manuscript import Manuscript, Page
from narrbench_plugin_guardian.analyser.names.near_miss import CONSISTENT, FREQUENT, NearMiss

_FULL_NAME = 3
#: About the length of a scene, in characters.
_SCENE = 1000
#: A surname and the next character lead on to the same third this often, if they are a name.
_FIXED = 0.7
#: A word with this count, made of the odd character and its neighbour, explains that character.
_EXPLAINS = 60


def near_misses(manuscript: Manuscript, cast: Cast) -> Iterator[NearMiss]:
    fold, title = manuscript.language.fold, manuscript.patterns.cue("honorific")
    listed = {fold(name): name for name in manuscript.book.names}
    for name in manuscript.book.names:
        listed = {part: part for part in cast.parts(name)} | listed
    triples: Counter[str] = Counter()
    for page in manuscript.pages:
        triples.update(manuscript.patterns.ahead("(?=({surname}..))").findall(page.folded))
    inferred = {name: name for name in _frequent_names(triples) if not title.search(name)}
    names = {form: name for form, name in (inferred | listed).items() if HAN_RUN.fullmatch(form)}
    similar = look_alikes(manuscript)
    close = {slip: name for name in names for slip in _variants(name, similar)}
    people = [name for name in listed if cast.forms.get(name) and not title.search(name)]
    far = _same_but_one(people, triples)
    slips = {slip: name for slip, name in (far | close).items() if slip not in names}
    found = [place for place in manuscript.strings(slips) if not _is_word(place[2])]
    counts = Counter(slip for _, _, slip in found)
    taken: set[tuple[int, int]] = set()
    for page, span, slip in sorted(found, key=lambda place: -len(place[2])):
        name = slips[slip]
        places = {(page.index, position) for position in range(*span)}
        overlapping = not taken.isdisjoint(places)
        taken |= places
        if overlapping or counts[slip] >= CONSISTENT or slip in manuscript.bible.folded:
            continue
        if name not in listed and triples[name] < counts[slip] * FREQUENT:
            continue
        doubtful = slip not in close or len(slip) < _FULL_NAME
        if len(slip) < _FULL_NAME and not _starts_word_near(cast, page, span, name):
            continue
        # A shorter name beside a word of its own is no slip.
        word_before = slip not in close or _stands_alone(slip[0])
        if slip[:-1] in names or (slip[1:] in names and word_before):
            continue
        # Nothing is left of the name but a form of address, which anyone may have.
        if slip[0] != name[0] and manuscript.patterns.cue("address").fullmatch(slip[1:]):
            continue
        if not _holds_name(cast, page, span) and _stands_out(page, span, name, doubtful):
            yield NearMiss(page, span, names[name], name in listed, doubtful)


def _stands_alone(character: str) -> bool:
    """Whether it is an everyday word, a conjunction, an adverb or a preposition."""
    return character in dictionary().commonest or dictionary().tag(character) in ("c", "d", "p")


def _is_word(text: str) -> bool:
    words = dictionary()
    return words.count(text) > (RAREST if words.tag(text).startswith("nr") else 0)


def _frequent_names(triples: Counter[str]) -> Iterator[str]:
    words = dictionary()
    pairs: Counter[str] = Counter()
    for triple, count in triples.items():
        pairs[triple[:-1]] += count
    for triple, count in triples.items():
        if count < FREQUENT or count < _FIXED * pairs[triple[:-1]]:
            continue
        everyday = [words.count(part) >= _EXPLAINS for part in (triple[:2], triple[1:])]
        if (words.tag(triple) or "nr").startswith("nr") and not any(everyday):
            yield from [triple] if triple[-1] not in words.commonest else []


def _variants(name: str, similar: Mapping[str, set[str]]) -> Iterator[str]:
    words = dictionary()
    if len(name) >= _FULL_NAME:
        yield from swaps(name)
    for index, character in enumerate(name if len(name) > 1 else ""):
        for other in words.homophones(character) | similar.get(character, set()):
            yield name[:index] + other + name[index + 1 :]


def _same_but_one(names: list[str], triples: Counter[str]) -> dict[str, str]:
    """Strings that occur once and differ from a full name in one character of its given name.

    They are all candidates, since no list has every look-alike.
    """

    def blanked(text: str) -> list[str]:
        return [f"{text[0]}?{text[2:]}", f"{text[:2]}?"]

    index = {key: name for name in names if len(name) == _FULL_NAME for key in blanked(name)}
    return {
        triple: index[key]
        for triple, count in triples.items()
        if count == 1 and len(triple) == _FULL_NAME
        for key in blanked(triple)
        if key in index and HAN_RUN.fullmatch(triple)
    }


def _starts_word_near(cast: Cast, page: Page, span: Span, name: str) -> bool:
    """Whether the span starts a word, in a scene that has the person.

    Two characters match by chance too often to be trusted elsewhere.
    """
    near = cast.within(page, (span[0] - _SCENE, span[1] + _SCENE))
    person = cast.forms.get(name)
    return page.spans.words[page.word_index(span[0])][0] == span[0] and (
        len(page.text) < _SCENE or any(mention.person is person for mention in near)
    )


def _holds_name(cast: Cast, page: Page, span: Span) -> bool:
    """Whether a real name, as long as the slip, covers some of it."""
    length = span[1] - span[0]
    return any(
        mention.end > span[0]
        and (mention.end - mention.start >= length or not span[0] <= mention.start < span[1] - 1)
        for mention in cast.within(page, (span[0] - length, span[1]))
    )


def _stands_out(page: Page, span: Span, name: str, doubtful: bool) -> bool:
    """Whether the changed characters have no better reading as ordinary words."""
    words, slip = dictionary(), page.folded[span[0] : span[1]]
    before, after = surroundings(page.folded, *span)
    changed = [index for index in range(len(name)) if slip[index] != name[index]]
    kept = "".join(character for character in slip if character in name)
    if not doubtful and 0 not in changed and not words.count(kept):
        return True
    across = []
    if doubtful or 0 in changed:
        across += [before[-n:] + slip[0] for n in (1, 2) if before]
    if doubtful or len(name) - 1 in changed:
        across += [slip[-1] + after[:n] for n in (1, 2, 3) if after]
    if doubtful and any(slip[index] in words.commonest for index in changed):
        return False
    if doubtful and len(slip) == _FULL_NAME:
        across += [slip[1:]]
    floor = _EXPLAINS if doubtful else _EXPLAINS * 10
    return all(words.count(word) < floor for word in across)
