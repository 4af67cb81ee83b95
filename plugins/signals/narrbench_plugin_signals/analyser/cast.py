"""Who is in a story: the bible's characters, or else the names that speak and act."""

import re
from collections import Counter
from collections.abc import Collection, Mapping, Sequence

from narrbench_core import UNSPACED, Context, LanguageModule
from narrbench_plugin_book import Book
from narrbench_plugin_signals.cue_words import cues

#: Once may be an accident of the pattern.
_FEWEST_ACTS = 2
#: Enough for the leads of a long novel; the tail holds most of the mistakes.
_LARGEST_CAST = 60
#: Where no capital marks a name, a word as common as this (Zipf) is taken for an ordinary one.
_COMMON = 4.0
#: In a cased script, a name is capitalised at least this many times for each time it is not.
_CAPITALISED = 4
_LETTER = rf"[^\W{UNSPACED}]"
_WORD = re.compile(rf"\b{_LETTER}+")


def find_cast(
    book: Book, language: str, context: Context, stop_words: Collection[str]
) -> dict[str, str]:
    """Each character's name, by each way of writing it."""
    characters = [entry for entry in book.knowledge_base if entry.is_character]
    if not characters:
        return _discovered(book, language, context, stop_words)
    cast = {name.strip(): entry.title for entry in characters for name in entry.names}
    # "Ann Lee" is also "Ann", unless another character shares that part.
    parts = [(p, e.title) for e in characters for p in set(re.split(r"[\s·•]+", e.title))]
    owners = Counter(part for part, _ in parts)
    short = {
        part: title
        for part, title in parts
        if owners[part] == 1 and len(part) > 1 and not part.islower()
        if part.lower().rstrip(".") not in stop_words
    }
    return {name: title for name, title in (short | cast).items() if name}


def _discovered(
    book: Book, language: str, context: Context, stop_words: Collection[str]
) -> dict[str, str]:
    pack = context.language(language)
    acting, located = (cues(context, __name__, language, name) for name in ("actors", "places"))
    text = "\n".join(chapter.content for chapter in book.chapters)
    written = Counter(_WORD.findall(text))
    # Case is what marks a name, so only text without it is folded.
    cased = sum(map(len, written.elements())) * 2 > len(text)
    text = " ".join(text.split()) if cased else text
    source = text if cased else pack.fold(text)
    acts, places = (
        Counter(match[match.lastindex or 0] for match in pattern.finditer(source))
        for pattern in (acting, located)
    )
    names: list[str] = []
    for name, count in acts.most_common():
        last = name.split()[-1]
        # Without spaces or capitals, the pattern may take a neighbouring word with a name.
        stray = not cased and any(word in name for word in (*names, *stop_words))
        if count < _FEWEST_ACTS or len(names) == _LARGEST_CAST:
            break
        if stray or pack.lemma(last) in stop_words or places[name] >= count:
            continue
        names += [name] if _is_name(last, written, pack) else []
    apart = context.word_list(__name__, language, "family-titles.txt")
    cast: dict[str, str] = {}
    for group in _grouped(names, apart):
        at = source.find(group[0])
        cast |= dict.fromkeys(group, text[at : at + len(group[0])])
    return cast


def _grouped(names: Sequence[str], apart: Collection[str]) -> list[list[str]]:
    """Each person's names, the most used first. "Mr. Lee" is "Lee", and "Miss Lee" is not."""
    groups: dict[str, list[str]] = {}
    for name in names:
        parts = name.split()
        known = [] if parts[0].lower().rstrip(".") in apart else [p for p in names if p in parts]
        groups.setdefault(known[0] if known else name, []).append(name)
    return list(groups.values())


def _is_name(name: str, written: Mapping[str, int], pack: LanguageModule) -> bool:
    if name.lower() == name:
        return pack.frequency(name) < _COMMON
    return written.get(name, 0) >= _CAPITALISED * written.get(name.lower(), 0)


class Mentions:
    """Finds the cast in a sentence."""

    def __init__(self, cast: Mapping[str, str], pack: LanguageModule) -> None:
        self._titles = {_one_line(pack.fold(name)): title for name, title in cast.items()}
        self._capitalised = {_one_line(pack.fold(name)) for name in cast if name[0].isupper()}
        names = sorted(self._titles, key=len, reverse=True)
        self._pattern = re.compile("|".join(map(_whole, names)) or "(?!)")

    def __call__(self, text: str, folded: str) -> tuple[str, ...]:
        """Their titles, in the order of first mention. "Will" is a name, and "will" is not."""
        found = (
            self._titles[name]
            for match in self._pattern.finditer(folded)
            if (name := _one_line(match[0])) not in self._capitalised
            or text[match.start()].isupper()
        )
        return tuple(dict.fromkeys(found))


def _one_line(name: str) -> str:
    return " ".join(name.split())


def _whole(name: str) -> str:
    first, rest = re.escape(name[0]), re.escape(name[1:]).replace(r"\ ", r"\s+")
    # The look-behind comes after the first letter, so that the search can skip ahead to it.
    before = rf"(?<!{_LETTER}.)" if re.match(_LETTER, name[0]) else ""
    return first + before + rest + (rf"(?!{_LETTER})" if re.match(_LETTER, name[-1]) else "")
