"""Guessing a book's cast from who speaks, for a starter bible."""

import re
from collections import Counter
from collections.abc import Sequence

from attrs import frozen

from narrbench_core import Context, Skip, dump_json
from narrbench_plugin_book import Book
from narrbench_plugin_manuscript.conventions import PACKAGE, any_of, merged

#: An author will look through about this many.
_LARGEST_CAST = 40
#: On the Zipf scale. A commoner word is a name only if capitals mark it as one.
_COMMON = 4.0
#: A name is one of the cast from one cue in this many of its mentions. "Paris" has fewer.
_MENTIONS_PER_CUE = 40
#: Bounds the counting of mentions, which reads the whole book for each.
_CANDIDATES = 150
#: With this many names that have several cues, those with one are mostly noise.
_ENOUGH = 8

_PREFACE = """\
# A story bible, for `narrbench check BOOK --bible THIS_FILE`.
# The cast is a guess: delete what is wrong, and add what you know. A character may have:
#
#   aliases = ["Nell"]
#   status = "dead"        # before the story begins
#   dies_in = 12           # the chapter's own number, or its title
#   eyes = "grey"          # also hair, age, handedness, gender and notes
#   kin = { sister = "Ada" }
#   changes = [{ chapter = 7, hair = "white" }]

# Words, ids of findings, and detectors to leave alone.
ignore = []
"""


@frozen
class _Cues:
    """The keys of `cast.toml`, all lists of regular expressions."""

    #: What a name looks like.
    name: tuple[str, ...] = ()
    #: Places where only a person stands, with `{name}` for the name.
    cues: tuple[str, ...] = ()
    #: Found in a candidate that is no name.
    never: tuple[str, ...] = ()
    #: Found in a name such as "Mrs. Hale", who is not the person called "Hale".
    formal: tuple[str, ...] = ()


def infer_cast(book: Book, language: str, context: Context) -> dict[str, list[str]]:
    """Names with their aliases, the most mentioned first. Empty if the language has no cues."""
    cues = merged(_Cues, context.data_files(PACKAGE, language, "cast.toml"))
    text = "\n\n".join(chapter.content for chapter in book.chapters)
    name, never = f"(?P<name>{any_of(cues.name)})", re.compile(any_of(cues.never))
    cued = Counter(
        match["name"]
        for cue in cues.cues
        for match in re.finditer(cue.replace("{name}", name), text)
    )
    candidates = [n for n, _ in cued.most_common() if not never.search(n)][:_CANDIDATES]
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
    cast = _with_aliases(sorted(names, key=lambda n: -mentions[n]), any_of(cues.formal))
    return dict(list(cast.items())[:_LARGEST_CAST])


def _is_word(name: str, count: int, text: str, language: str, context: Context) -> bool:
    if name[0].isupper():
        return len(re.findall(rf" {re.escape(name.lower())}\b", text)) > count
    try:
        return context.language(language).frequency(name) >= _COMMON
    except Skip:
        return False


def _runs_on(name: str, other: str, mentions: dict[str, int]) -> bool:
    edge = name.startswith(other) or (name.endswith(other) and other != other.lower())
    longer = name != other and edge and not name[0].isupper()
    return longer and 2 * mentions[name] < mentions[other]


def _with_aliases(names: Sequence[str], formal: str) -> dict[str, list[str]]:
    """A short name that is part of just one longer name is that person's."""
    cast: dict[str, list[str]] = {}
    for name in names:
        spaced = name[0].isupper()
        fuller = [
            other
            for other in names
            if other != name and (name in other.split() if spaced else other.endswith(name))
        ]
        if len(fuller) == 1 and not re.search(formal, fuller[0]):
            cast.setdefault(fuller[0], []).append(name)
        else:
            cast.setdefault(name, [])
    return cast


def starter_bible(cast: dict[str, list[str]]) -> str:
    tables = [_PREFACE]
    for name, aliases in cast.items():
        # JSON's strings are also TOML's.
        quoted = [dump_json(each).decode() for each in (name, *aliases)]
        tables.append(f"[[characters]]\nname = {quoted[0]}\naliases = [{', '.join(quoted[1:])}]\n")
    return "\n".join(tables)
