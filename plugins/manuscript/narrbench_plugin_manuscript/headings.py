"""What one line looks like: a heading, a title or prose. `outline` decides which ones count."""

import re
import unicodedata
from functools import lru_cache

from attrs import evolve, frozen

from narrbench_core import WIDE
from narrbench_plugin_manuscript.blocks import ends_sentence, has_words, is_wide, width
from narrbench_plugin_manuscript.conventions import Conventions, any_of
from narrbench_plugin_manuscript.numerals import Numerals

PART, CHAPTER, SCENE = "part", "chapter", "scene"
OPENING, MIDDLE, CLOSING = "opening", "middle", "closing"
NAMED = (OPENING, MIDDLE, CLOSING)
#: A number with no label, and a number after a word that no list has, such as "Day 3".
BARE, WORD = "bare", "word"

#: Old novels sum up a chapter in its heading, over three lines or so.
_WIDEST_HEADING = 240
#: A title without a label fits on one line.
WIDEST_TITLE = 80
#: So many words are a sentence, even with no full stop.
_SENTENCE_WORDS = 8

_ORNAMENTS = " \t\u3000*_=~#-—–•·◆◇■□●○★☆§【】[]〔〕"
_SEPARATORS = ".:：、．,，-—–―)）]】|·︰"
#: Stars, hearts and emoji, and the comma that web novels put after them.
_LEADING_SYMBOLS = re.compile(r"^[、\s※\u2190-\u2bff\ufe0f\U0001f300-\U0001faff]+")
_SITE_TAG = re.compile(rf"[\[【(（][\w ]{{1,12}}[\]】)）]\s*|\w{{1,12}}\s+(?=[{WIDE}])")
_CLAUSE_MARK = re.compile("[，。；．]")
_PAGE_NUMBER = re.compile(r"(?:[.…·]{2}|\s\s|\t)[.…·\s]*\d+$")
_NOT_LETTERS = re.compile(r"[\W_]+")
_QUOTES = tuple("\"'“‘「『«„")


@frozen
class Heading:
    kind: str
    number: int | None = None
    #: What follows the label.
    title: str = ""
    #: Headings of one series are written alike.
    style: str = ""
    #: False if it may be a sentence, so that it counts only among its neighbours in number.
    certain: bool = True
    #: The first word of its label, which tells a "Letter 1" from a "Chapter 1".
    label: str = ""


class Headings:
    def __init__(self, conventions: Conventions) -> None:
        self._numerals = Numerals(conventions.numbers, conventions.joiners)
        # A label is first matched around a stand-in, so that the long pattern is compiled once.
        self._labels = [
            (kind, re.compile(pattern.replace("{n}", "\ue000"), re.I))
            for kind in (CHAPTER, PART, SCENE)
            for pattern in [any_of(getattr(conventions, kind))]
        ]
        self._names = [(k, re.compile(any_of(getattr(conventions, k)), re.I)) for k in NAMED]
        self._contents = re.compile(any_of(conventions.contents) + r"\W*", re.I)
        self._imprint = re.compile(any_of(conventions.imprint), re.I)
        self._dedication = re.compile(any_of(conventions.dedication), re.I)
        self._front_matter = re.compile(any_of(conventions.uncounted) + r"\W*", re.I)
        self._first_number = re.compile(rf"(?<![a-zà-ÿ]){self._numerals.pattern}", re.I)
        self._word = re.compile(r"([^\W\d_]{3,12}) \ue000")
        self.parse = lru_cache(4096)(self._parse)

    def _parse(self, line: str) -> Heading | None:
        if len(line) > _WIDEST_HEADING:
            return None
        return self.opening_label(line) or self._after_tag(line)

    def _after_tag(self, line: str) -> Heading | None:
        """A site's tag may stand before the label, as in "VIP章节 第三章" or "[Free] Chapter 3"."""
        tag = _SITE_TAG.match(line)
        heading = self.opening_label(line[tag.end() :]) if tag else None
        return evolve(heading, certain=False) if heading and heading.kind == CHAPTER else None

    def opening_label(self, line: str) -> Heading | None:
        """The heading that a line begins with, however long it runs on."""
        text = line[:_WIDEST_HEADING].strip(_ORNAMENTS).replace("\n", " ")
        text = _LEADING_SYMBOLS.sub("", text)
        for kind, pattern in self._names:
            if (name := pattern.match(text)) and (
                title := _subtitle(text[name.end() :])
            ) is not None:
                return Heading(kind, title=title)
        found = self._first_number.search(text[:48])
        if found is None:
            return None
        style, number = self._numerals.read(found[0])
        before, rest = text[: found.start()], text[found.end() :]
        shape = f"{before}\ue000{rest}"
        for kind, pattern in self._labels:
            if label := pattern.match(shape):
                rest = shape[label.end() :]
                inner = self.parse(rest.lstrip(_SEPARATORS + " \u3000")) if kind == PART else None
                if inner and inner.kind in (CHAPTER, SCENE):
                    return inner
                heading = _labelled(kind, number, rest, text)
                words = _NOT_LETTERS.split(label[0].replace("\ue000", "").strip().lower())
                return heading and evolve(heading, label=words[0])
        if word := self._word.match(shape):
            title = _subtitle(rest)
            return None if title is None else Heading(WORD, number, title, word[1].lower(), False)
        if before.strip("(（") or (found[0].islower() and rest):
            return None
        return _bare(style, number, rest)

    def number_in(self, text: str) -> int | None:
        """The value of a text that is a number and nothing else."""
        return self._numerals.read(text)[1] if self._first_number.fullmatch(text) else None

    def label_of(self, title: str) -> tuple[int, str] | None:
        """The number in a chapter's title, and the title as far as that: (3, "Chapter III")."""
        text = _LEADING_SYMBOLS.sub("", title.strip(_ORNAMENTS + "(（"))
        heading = self.opening_label(title)
        if heading is None and self._after_tag(title):
            return self.label_of(_SITE_TAG.sub("", title, count=1))
        if heading and heading.number is not None:
            label = text[: text.rfind(heading.title.rstrip(_ORNAMENTS))] if heading.title else text
            return heading.number, label.rstrip(_SEPARATORS + _ORNAMENTS)
        # Known to be a title, it may go on after its number as a sentence would.
        found = self._first_number.match(text)
        if found and text[found.end() :][:1] in _SEPARATORS + " " and found[0].isdecimal():
            return int(found[0]), found[0]
        return None

    def is_front_matter(self, title: str) -> bool:
        return self._front_matter.fullmatch(title.strip(_ORNAMENTS)) is not None

    def is_dedication(self, text: str) -> bool:
        return (
            len(text) <= _WIDEST_HEADING and self._dedication.match(text.lstrip("*_")) is not None
        )

    def is_contents(self, line: str) -> bool:
        return self._contents.fullmatch(line.strip(_ORNAMENTS)) is not None

    def is_imprint(self, text: str) -> bool:
        return len(text) <= 2 * _WIDEST_HEADING and self._imprint.search(text) is not None

    def key(self, line: str) -> str:
        """Equal for a heading and its entry in a table of contents."""
        line = _PAGE_NUMBER.sub("", line[:_WIDEST_HEADING])
        heading = self.parse(line)
        if heading and heading.kind in (PART, CHAPTER, SCENE):
            return f"{heading.kind} {heading.number}"
        return letters(heading.title or line if heading and heading.kind == BARE else line)


def _labelled(kind: str, number: int, rest: str, text: str) -> Heading | None:
    title = rest.lstrip(_SEPARATORS + " \t\u3000")
    if not title:
        return Heading(kind, number)
    if title == rest:
        # Chinese may run a title on from its label, but so does a sentence about that chapter.
        plain = is_wide(title) and looks_like_title(title.replace("，", " ").rstrip("！？"))
        return Heading(kind, number, title, certain=False) if plain else None
    mark = rest[: -len(title)].strip()
    if mark in ("", ",", "，") and title[0].islower() and ends_sentence(title):
        return None
    wordy = width(text) > WIDEST_TITLE or (mark in ("", ",", "，") and not looks_like_title(title))
    return Heading(kind, number, title, certain=not wordy or text.isupper())


def _bare(style: str, number: int, rest: str) -> Heading | None:
    title = rest.lstrip(_SEPARATORS + " \t\u3000")
    if not title:
        return Heading(BARE, number, style=style, certain=False)
    mark = rest[: -len(title)]
    if not mark or width(title) > WIDEST_TITLE or title[0].islower() or title[0].isdigit():
        return None
    if not mark.strip() and (ends_sentence(title) or not looks_like_title(title)):
        return None
    return Heading(BARE, number, title, f"{style} titled", False)


def _subtitle(rest: str) -> str | None:
    """What follows a label, or None if the label is only the start of a sentence."""
    title = rest.lstrip(_SEPARATORS + " \t\u3000")
    if not title:
        return ""
    mark = rest[: -len(title)]
    parted = mark.strip(" ,，") or (mark == " " and (is_wide(title) or title.isdigit()))
    fits = width(title) <= WIDEST_TITLE and (title.isupper() or not title.endswith((".", "。")))
    return title if parted and fits and not title[0].islower() else None


def letters(text: str) -> str:
    return _NOT_LETTERS.sub("", unicodedata.normalize("NFKC", text)).casefold()


def looks_like_title(text: str) -> bool:
    if len(text) > WIDEST_TITLE or width(text) > WIDEST_TITLE or not has_words(text):
        return False
    text = text.strip("*_")
    if text.startswith(_QUOTES) or text.endswith((",", ";", ":", "：", "︰", "-", "—")):
        return False
    if _CLAUSE_MARK.search(text) or text[0].islower():
        return False
    if any(map(is_wide, text)):
        return not ends_sentence(text)
    words = [word for word in text.split() if len(word) > 4]
    if ends_sentence(text):
        capitals = len(words) > 1 and not any(w[0].islower() for w in (*words, text.split()[-1]))
        return text.isupper() or (capitals and not text.endswith((*_QUOTES, "”", "’")))
    return len(text.split()) < _SENTENCE_WORDS or not any(word[0].islower() for word in words)


def looks_like_prose(text: str) -> bool:
    if width(text[: WIDEST_TITLE + 1]) > WIDEST_TITLE:
        return has_words(text)
    if looks_like_title(text):
        return False
    return ends_sentence(text) or len(text.split()) >= _SENTENCE_WORDS or "，" in text
