"""Guessing a book's cast from who speaks and acts."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path

from attrs import frozen

from narrbench_core import Context, InputError, Skip, merge_settings
from narrbench_plugin_book.types import Book

#: Enough for the leads of a long novel. The tail holds most of the mistakes.
_LARGEST_CAST = 40
#: On the Zipf scale. A commoner word is a name only if capitals mark it as one.
_COMMON = 4.0
#: A name is one of the cast from one cue in this many of its mentions. "Paris" has fewer.
_MENTIONS_PER_CUE = 40
#: Bounds the counting of mentions, which reads the whole book for each.
_CANDIDATES = 150
#: With this many names that have several cues, those with one are mostly noise.
_ENOUGH = 8
#: With this many such names, the weak cues would add more mistakes than people.
_PLENTY = 30
#: A short name goes to a longer one that is this many times as common as its rivals together.
_CLEAR_LEAD = 4
#: A full name is used at least once for this many uses of the given name alone.
_SHORT_PER_FULL = 50
#: A line may break inside a name.
_WRAP = re.compile(r"\n(?<=[a-z.]\n)(?=[A-Z][a-z])")


@frozen
class _Cues:
    """The keys of `cast.toml`, all lists of regular expressions."""

    #: What a name looks like.
    name: tuple[str, ...] = ()
    #: Places where only a person stands, with `{name}` for the name.
    cues: tuple[str, ...] = ()
    #: Places where a thing may stand too. They serve where the others find few people.
    weak: tuple[str, ...] = ()
    #: Where the name of a place stands. One that is there as often as at a cue is no person.
    places: tuple[str, ...] = ()
    #: Found in a candidate that is no name.
    never: tuple[str, ...] = ()
    #: Found in a name such as "Mrs. Hale", who is not the person called "Hale".
    formal: tuple[str, ...] = ()


def guess_cast(
    book: Book,
    language: str,
    context: Context,
    files: Sequence[Path] = (),
    patterns: Sequence[str] = (),
) -> dict[str, list[str]]:
    """Names with their aliases, the most mentioned first. Empty if the language has no cues.

    `files` add to `cast.toml`, and `patterns` are more cues, whose last group is the name.
    """
    files = [*context.data_files(__name__, language, "cast.toml"), *files]
    cues = merge_settings(_Cues, files)
    text = _WRAP.sub(" ", "\n\n".join(chapter.content for chapter in book.chapters))
    try:
        cued = _found((*cues.cues, *patterns), cues, text)
        if sum(count > 1 for count in cued.values()) < _PLENTY:
            cued += _found(cues.weak, cues, text)
        places, formal = _found(cues.places, cues, text), re.compile(_any_of(cues.formal))
    except re.error as error:
        raise InputError(
            f"{files[-1] if files else language}: {error.pattern!r} is not a regular expression "
            f"({error.msg}). Mend or escape it."
        ) from None
    candidates = [name for name, count in cued.most_common() if count > places[name]][:_CANDIDATES]
    if sum(cued[candidate] > 1 for candidate in candidates) >= _ENOUGH:
        candidates = [candidate for candidate in candidates if cued[candidate] > 1]
    mentions = {candidate: text.count(candidate) for candidate in candidates}
    names = [
        candidate
        for candidate, count in mentions.items()
        if 1 < count <= _MENTIONS_PER_CUE * cued[candidate]
        and not _is_word(candidate, count, text, language, context)
    ]
    # A name run together with the next word is far rarer than the name alone.
    names = [n for n in names if not any(_runs_on(n, other, mentions) for other in names)]
    cast = _with_aliases(
        {n: mentions[n] for n in sorted(names, key=lambda n: -mentions[n])}, formal
    )
    return dict(list(cast.items())[:_LARGEST_CAST])


def _any_of(patterns: Sequence[str]) -> str:
    return "|".join(patterns) or "(?!)"


def _found(patterns: Sequence[str], cues: _Cues, text: str) -> Counter[str]:
    """How often each name stands at one of the patterns. A place counts once."""
    name, never = f"(?P<name>{_any_of(cues.name)})", re.compile(_any_of(cues.never))
    found = {
        match.start(group): match[group]
        for pattern in patterns
        for match in re.finditer(pattern.replace("{name}", name), text)
        for group in [match.re.groupindex.get("name", match.lastindex or 0)]
    }
    counts = Counter(found.values())
    return Counter({each: n for each, n in counts.items() if each and not never.search(each)})


def _is_word(name: str, count: int, text: str, language: str, context: Context) -> bool:
    if name[0].isupper():
        return len(re.findall(rf" {re.escape(name.lower())}\b", text)) > count
    try:
        return context.language(language).frequency(name) >= _COMMON
    except Skip:
        return False


def _runs_on(name: str, other: str, mentions: dict[str, int]) -> bool:
    if name == other or name[0].isupper():
        return False
    if name.endswith(other):
        return (_SHORT_PER_FULL if other == other.lower() else 2) * mentions[name] < mentions[other]
    return name.startswith(other) and 2 * mentions[name] < mentions[other]


def _with_aliases(mentions: Mapping[str, int], formal: re.Pattern[str]) -> dict[str, list[str]]:
    """A short name is the person's whose longer name holds it, if that leaves little doubt."""

    def owner(name: str) -> str:
        spaced = name[0].isupper()
        fuller = [
            other
            for other in mentions
            if other != name and (f" {name} " in f" {other} " if spaced else other.endswith(name))
            if formal.search(name) or not formal.search(other)
        ]
        rivals = sum(mentions[other] for other in fuller[1:])
        return owner(fuller[0]) if fuller and mentions[fuller[0]] > _CLEAR_LEAD * rivals else name

    cast: dict[str, list[str]] = {}
    for name in mentions:
        title = owner(name)
        cast.setdefault(title, []).extend([name] if name != title else [])
    return cast
