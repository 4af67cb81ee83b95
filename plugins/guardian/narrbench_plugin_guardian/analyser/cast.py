"""The bible's characters, the names that they go by, and where the text names them."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache, cached_property
from typing import TYPE_CHECKING

from attrs import frozen

from narrbench_core import Segmented, Span
from narrbench_plugin_book import Entry
from narrbench_plugin_guardian.analyser.chinese_dictionary import dictionary
from narrbench_plugin_guardian.analyser.manuscript import REACH, Manuscript, Page, searchable

if TYPE_CHECKING:
    from ahocorasick_rs import AhoCorasick

#: Each character of a name, and of speech, in the text that patterns see.
NAME_MARK, SPEECH_MARK = "@", "~"
#: A surname of one or two characters, then a given name of two.
_FULL_NAME_LENGTHS = (3, 4)
#: A given name with this count in the dictionary is an everyday word as well.
_EVERYDAY = 100
_NEXT_WORD = re.compile(r"[^\S\n]*\n?[^\S\n]*([^\W\d_]+)")
_LAST_WORD = re.compile(r"([^\W\d_]+)\.?\s{1,2}\Z")
_LONGEST_NAME = 30


@frozen(eq=False)
class Person:
    entry: Entry
    #: "male", "female", or None where the bible does not tell.
    gender: str | None


@frozen
class Mention:
    start: int
    end: int
    #: None for a place, a stranger, or a name that several share.
    person: Person | None


class Cast:
    def __init__(self, manuscript: Manuscript) -> None:
        self._manuscript = manuscript
        self._patterns = manuscript.patterns
        entries = manuscript.book.knowledge_base
        self.people = [Person(e, self._gender(e)) for e in entries if e.is_character]
        self.mentions = cache(self._mentions)

    def _gender(self, entry: Entry) -> str | None:
        fold = self._manuscript.language.fold
        stated = str(entry.metadata.get("gender") or entry.metadata.get("sex") or "")
        for text in (stated, *entry.names, entry.content):
            found = {
                match.start(): gender
                for gender in ("male", "female")
                if (match := self._patterns.cue(gender).search(fold(text)))
            }
            if found:
                return found[min(found)]
        return None

    def parts(self, name: str) -> list[str]:
        """The pieces of a name that can stand for it: "Ada" and "Byron", or a given name."""
        language = self._manuscript.language
        title = self._patterns.cue("honorific")
        pieces = [piece.strip(".,()“”\"'") for piece in re.split(r"[\s·•‧・]+", name)]
        if self._patterns.spaced or len(pieces) > 1:
            named = [language.fold(p) for p in pieces if len(p) > 1 and not p[0].islower()]
            return [piece for piece in named if not title.fullmatch(piece)]
        folded = language.fold(name)
        plain = len(name) in _FULL_NAME_LENGTHS and not title.search(folded)
        return [folded[-2:]] if plain and dictionary().count(folded[-2:]) < _EVERYDAY else []

    def _short_forms(self, person: Person) -> Iterator[str]:
        title = person.entry.title
        yield from self.parts(title)
        surname = self._patterns.ahead("{surname}").match(self._manuscript.language.fold(title))
        if surname:
            for template in self._patterns.tables["script"]["surname_forms"]:
                yield template.format(surname[0])

    @cached_property
    def forms(self) -> dict[str, Person | None]:
        """Each folded name, with the one character that it can mean."""
        fold = self._manuscript.language.fold
        short: dict[str, set[Person]] = defaultdict(set)
        full: dict[str, set[Person]] = defaultdict(set)
        for person in self.people:
            for form in self._short_forms(person):
                short[form].add(person)
            for name in filter(None, (str(name).strip() for name in person.entry.names)):
                full[fold(name)].add(person)
        forms: dict[str, Person | None] = dict.fromkeys(map(fold, self._manuscript.book.names))
        for form, owners in (short | full).items():
            if form in full or form not in forms:
                forms[form] = next(iter(owners)) if len(owners) == 1 else None
        return forms

    @cached_property
    def _matcher(self) -> AhoCorasick:
        from ahocorasick_rs import AhoCorasick, MatchKind

        return AhoCorasick(map(searchable, self.forms), matchkind=MatchKind.LeftmostLongest)

    def _mentions(self, page: Page) -> Sequence[Mention]:
        return self.find(page.spans)

    def find(self, spans: Segmented) -> list[Mention]:
        text, people = spans.text, self._people_by_form
        flat = searchable(spans.folded).replace("\n", " ")
        found: list[Mention] = []
        for index, start, end in self._matcher.find_matches_as_indexes(flat):
            person = people[index]
            if self._patterns.spaced:
                inside = text[start - 1 : start].isalnum() or text[end : end + 1].isalnum()
                if inside or text[start:end].islower():
                    continue
                last = found[-1] if found else None
                if last and last.person is person and text[last.end : start].isspace():
                    start = found.pop().start
            found.append(Mention(start, end, person))
        return found

    @cached_property
    def _people_by_form(self) -> list[Person | None]:
        return list(self.forms.values())

    def within(self, page: Page, span: Span) -> Sequence[Mention]:
        mentions = self.mentions(page)
        first, last = (bisect_left(mentions, at, key=lambda m: m.start) for at in span)
        return mentions[first:last]

    def other_names(self, page: Page, span: Span) -> list[str]:
        """The folded, capitalised words that stand against a name and so belong to it."""
        if not self._patterns.spaced:
            return []
        text, fold = page.text, self._manuscript.language.fold
        before = _LAST_WORD.search(text, max(span[0] - _LONGEST_NAME, 0), span[0])
        if before and (
            before.start() < page.sentence(span[0])[0]
            or (page.opens_sentence(before.start()) and self._is_word(before[1]))
        ):
            before = None
        words = [m[1] for m in (before, _NEXT_WORD.match(text, span[1])) if m and m[1].istitle()]
        title = self._patterns.cue("honorific")
        return [fold(word) for word in words if len(word) > 1 and not title.fullmatch(fold(word))]

    def _is_word(self, word: str) -> bool:
        form = self._manuscript.language.fold(word)
        return form in self._manuscript.counts or bool(self._patterns.cue("opener").fullmatch(form))

    def is_someone_else(self, page: Page, mention: Mention) -> bool:
        """Whether the words beside a name make it another's: "Tom Byron", or "Mrs" for a man."""
        others = self.other_names(page, (mention.start, mention.end))
        if any(self.forms.get(word, False) not in (mention.person, None) for word in others):
            return True
        gender = mention.person.gender if mention.person else None
        opposite = {"male": "{female_title} ", "female": "{male_title} "}.get(gender or "")
        start = max(mention.start - REACH, 0)
        return bool(
            opposite and self._patterns.behind(opposite).match(page.folded, start, mention.start)
        )


def narration(cast: Cast, page: Page, span: Span) -> str:
    """The span's text without names or speech: "Remember the lamp," is said in the present."""
    text, dialogue = masked(page.folded, span, cast.within(page, span)), page.spans.dialogue
    first, last = (bisect_left(dialogue, (position,)) for position in span)
    for spoken in dialogue[max(first - 1, 0) : last]:
        start, end = max(spoken[0] - span[0], 0), min(spoken[1], span[1]) - span[0]
        if start < end:
            text = text[:start] + SPEECH_MARK * (end - start) + text[end:]
    return text


def masked(folded: str, span: Span, mentions: Sequence[Mention]) -> str:
    """The span's text with its names hidden, so that Hope or Gray is never taken for a cue."""
    pieces, position = [], span[0]
    for mention in mentions:
        end = min(mention.end, span[1])
        pieces += [folded[position : mention.start], NAME_MARK * (end - mention.start)]
        position = end
    return "".join([*pieces, folded[position : span[1]]])
