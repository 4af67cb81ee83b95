"""Who is in a story: the bible's characters, or else the names that speak and act."""

import re
from collections import Counter
from collections.abc import Collection, Mapping

from narrbench_core import UNSPACED, Context, LanguageModule
from narrbench_plugin_book import Book, guess_cast

_LETTER = rf"[^\W{UNSPACED}]"


def find_cast(
    book: Book, language: str, context: Context, stop_words: Collection[str]
) -> dict[str, str]:
    """Each character's name, by each way of writing it."""
    characters = [entry for entry in book.knowledge_base if entry.is_character]
    if not characters:
        own = context.word_list(__name__, language, "actors.txt")
        guessed = guess_cast(book, language, context, patterns=own)
        return {name: title for title, aliases in guessed.items() for name in (title, *aliases)}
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
