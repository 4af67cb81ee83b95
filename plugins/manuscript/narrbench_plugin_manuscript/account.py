"""How much of a file's text was left out of the book, and as what."""

import re
from collections import Counter
from enum import Enum

from narrbench_core import one_line

#: Front and back matter may be this many characters, and this share of the book besides.
_MATTER, _MATTER_SHARE = 3000, 0.05
#: Project Gutenberg's header and licence have been up to this long.
_LICENCE = 25_000
#: Anything else is worth a warning from this many characters and this share of the book.
_OTHER, _OTHER_SHARE = 200, 0.02
_BLANK = re.compile(r"[\s\x00-\x02]+")


class Omission(Enum):
    TITLE_PAGE = "title and copyright pages"
    CONTENTS = "contents and navigation"
    GUTENBERG = "Project Gutenberg's header and licence"
    EMPTY_HEADINGS = "headings with no text"
    PAGE_MARKS = "page numbers, running heads and note marks"
    GLOSSES = "phonetic guides"
    PICTURES = "pictures' descriptions"
    NOTES = "footnotes and endnotes"
    COMMENTS = "comments"
    MARGIN = "comments in the margin"
    DELETED = "deleted text"
    HIDDEN = "hidden text"
    BESIDE = "README, SUMMARY and licence files"
    OUTSIDE = "files outside the reading order"


_FRONT_AND_BACK = (Omission.TITLE_PAGE, Omission.CONTENTS, Omission.EMPTY_HEADINGS, Omission.BESIDE)
#: No passage of the story can be among these, however many there are.
_NEVER_STORY = (Omission.PAGE_MARKS, Omission.GLOSSES, Omission.MARGIN)


def size(text: str) -> int:
    """In characters other than white space, so that a file's layout does not count."""
    return len(_BLANK.sub("", text))


class Account:
    """Filled in by the readers as they go. Markup is not text, and is not counted."""

    def __init__(self) -> None:
        self.kept = 0
        self.left_out: Counter[Omission] = Counter()
        self._longest: dict[Omission, str] = {}

    def omit(self, why: Omission, text: str) -> None:
        if count := size(text):
            self.left_out[why] += count
            self._longest[why] = max(self._longest.get(why, ""), text, key=len)

    def summary(self) -> str:
        total = self.left_out.total()
        if not total:
            return "Left out nothing."
        whole = total + self.kept
        kinds = "".join(f"\n{n:>8,} {why.value}" for why, n in self.left_out.most_common())
        share = f"{total / whole:.1%}"
        return f"Left out {total:,} of {whole:,} characters besides spaces ({share}):{kinds}"

    def warnings(self) -> list[str]:
        """One for each kind that holds more text than a book's front and back matter explain."""
        return [
            f"left out {count:,} characters ({count / (self.kept + self.left_out.total()):.0%} of "
            f"the text) as {why.value}, such as “{self._sample(why)}”. If that is part of the "
            "story, make it ordinary text under a chapter's heading."
            for why, count in self.left_out.most_common()
            if why not in _NEVER_STORY and count > self._allowed(why)
        ]

    def _allowed(self, why: Omission) -> float:
        if why is Omission.GUTENBERG:
            return _LICENCE
        if why in _FRONT_AND_BACK:
            return min(_MATTER, max(_OTHER, self.kept)) + _MATTER_SHARE * self.kept
        return max(_OTHER, _OTHER_SHARE * self.kept)

    def _sample(self, why: Omission) -> str:
        return one_line(_BLANK.sub(" ", self._longest[why][:400]).strip(), 60)
