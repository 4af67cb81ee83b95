"""The book's own name for each chapter, and the chapter that an author means by a name."""

import difflib
from collections import Counter
from collections.abc import Mapping, Sequence

from attrs import frozen

from narrbench_core import Context, InputError, one_line
from narrbench_plugin_book import Chapter
from narrbench_plugin_manuscript.conventions import PACKAGE, read_conventions
from narrbench_plugin_manuscript.headings import NAMED, PART, Headings, letters

#: A title that stands in a sentence is cut to this length.
_LONGEST_CITED = 40


@frozen
class Wording:
    """The keys of `names.toml`: what to call a chapter whose heading does not say."""

    chapter: str = "Chapter {n}"
    opening: str = "Opening pages"
    untitled: str = "Untitled section"
    quoted: str = "“{title}”"


@frozen
class _Numbered:
    number: int
    #: The heading up to the end of its number, as in "Part Two, Chapter 3".
    label: str
    #: Whether that is a number alone.
    bare: bool


def name_chapters(chapters: Sequence[Chapter], language: str, context: Context) -> "ChapterNames":
    """The names by which every command and page refers to these chapters."""
    wording = context.settings(Wording, PACKAGE, language, "names.toml")
    return ChapterNames(chapters, Headings(read_conventions(context)), wording)


class ChapterNames:
    """`full`, `short` and `numbers` are by chapter id. No two chapters share a name."""

    def __init__(
        self, chapters: Sequence[Chapter], headings: Headings, wording: Wording | None = None
    ) -> None:
        self._chapters, self._headings = chapters, headings
        self._wording = wording or Wording()
        self._titles = {chapter.id: one_line(chapter.title, 400) for chapter in chapters}
        own = {id: found for id, title in self._titles.items() if (found := self._number(title))}
        counted = self._counted(own)
        # One story called "1984" does not number a collection.
        is_numbered = 2 * len(own) >= len(counted)
        #: Whether `numbers` come from the headings.
        self.is_numbered = is_numbered
        self._own = own if is_numbered else {id: n for id, n in own.items() if not n.bare}
        #: The number in the heading, or in an unnumbered book the count. A prologue has none.
        self.numbers: Mapping[str, int] = (
            {id: found.number for id, found in own.items()}
            if is_numbered
            else {id: number for number, id in enumerate(counted, 1)}
        )
        full = {id: self._full(id) for id in self._titles}
        short = {id: self._short(id, name) for id, name in full.items()}
        uses = Counter(short.values())
        #: For a list or a heading: "Chapter 21: Salt".
        self.full: Mapping[str, str] = _distinct(full)
        #: For a sentence or a chart: "Chapter 21", or an unnumbered title in quotation marks.
        self.short: Mapping[str, str] = _distinct(
            {id: name if uses[name] == 1 else self._quoted(id, full) for id, name in short.items()}
        )

    def resolve(self, name: int | str, where: str) -> str:
        """The id of the chapter with this number, name, title or id."""
        text = str(name).strip()
        if isinstance(name, str) and text in self._titles:
            return text
        found = self._fitting(text)
        if len(found) == 1:
            return found[0]
        if found:
            listed = ", ".join(f"{self.full[id]!r} ({id})" for id in found[:6])
            raise InputError(
                f"{where}: {name!r} fits several chapters: {listed}. Give one of them."
            )
        names = list(self.full.values())
        parsed = map(self._headings.parse, self._titles.values())
        near = difflib.get_close_matches(text, names + [h.title for h in parsed if h], n=1)
        hint = f"Did you mean {near[0]!r}? " if near and self._asked(text) is None else ""
        raise InputError(
            f"{where}: there is no chapter {name!r}. {hint}Give a chapter's number or title: "
            f"the book runs from {names[0]!r} to {names[-1]!r}."
        )

    def _fitting(self, text: str) -> list[str]:
        wanted, number = letters(text), self._asked(text)
        if not wanted:
            return []
        for names in () if text.isdecimal() else (self.full, self.short, self._titles):
            if exact := [id for id, name in names.items() if letters(name) == wanted]:
                return exact
        if number is not None:
            numbered = [id for id, own in self.numbers.items() if own == number]
            return numbered or [id for id, title in self._titles.items() if title == text]
        return [id for id, title in self._titles.items() if wanted in letters(title)]

    def _asked(self, text: str) -> int | None:
        """The number in "21", "XXI" or "chapter twenty-one"."""
        heading = self._headings.parse(text.title())
        if heading and heading.kind != PART and not heading.title:
            return heading.number
        return self._headings.number_in(text)

    def _number(self, title: str) -> _Numbered | None:
        heading = self._headings.opening_label(title)
        if heading and heading.kind == PART:
            inner = self._number(heading.title) if heading.title else None
            part = title[: title.rfind(heading.title)]
            return inner and _Numbered(inner.number, part + inner.label, False)
        if heading and heading.number is None:
            return None
        found = self._headings.label_of(title)
        return found and _Numbered(*found, self._headings.number_in(found[1]) is not None)

    def _counted(self, own: Mapping[str, _Numbered]) -> list[str]:
        """The chapters that a reader would count: no dedication, prologue or part's title page."""
        untitled = sum(not title for title in self._titles.values())

        def counts(id: str, title: str) -> bool:
            if not title:
                return id != self._chapters[0].id or untitled > 1 or len(self._titles) == 1
            heading = self._headings.parse(title)
            aside = heading is not None and heading.kind in (PART, *NAMED)
            return id in own or not (aside or self._headings.is_front_matter(title))

        return [id for id, title in self._titles.items() if counts(id, title)] or list(self._titles)

    def _full(self, id: str) -> str:
        title, own = self._titles[id], self._own.get(id)
        if own and own.bare:
            rest = title.partition(own.label)[2]
            return self._wording.chapter.format(n=own.label) + (rest if letters(rest) else "")
        if title:
            return title
        if id in self.numbers:
            return self._wording.chapter.format(n=self.numbers[id])
        return self._wording.opening if id == self._chapters[0].id else self._wording.untitled

    def _short(self, id: str, full: str) -> str:
        if own := self._own.get(id):
            return self._wording.chapter.format(n=own.label) if own.bare else own.label
        return self._quoted(id, {id: full})

    def _quoted(self, id: str, full: Mapping[str, str]) -> str:
        if not self._titles[id]:
            return full[id]
        return self._wording.quoted.format(title=one_line(full[id], _LONGEST_CITED))


def _distinct(names: Mapping[str, str]) -> dict[str, str]:
    """A narrator's name may head many chapters: "Ann (1)", "Ann (2)"."""
    uses, seen = Counter(names.values()), Counter[str]()
    distinct = {}
    for id, name in names.items():
        seen[name] += 1
        distinct[id] = name if uses[name] == 1 else f"{name} ({seen[name]})"
    return distinct
