"""Cutting plain text or Markdown into a title and scenes. No words but the labels are dropped."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import pairwise
from typing import Literal, NamedTuple

from attrs import evolve, frozen

from narrbench_core import Context, language_code
from narrbench_plugin_story.markdown import render_inline

_PACKAGE = "narrbench_plugin_story"
_HEADING = re.compile(r"(#{1,6})(?:\s+|(?=[^\x00-\x7f]))(.*)")
_RULE = re.compile(r"(?:[-*_=~—] *){3,}")
_UNDERLINE = re.compile(r"={3,}")
_ORNAMENTS = "[\u2190-\u2bff\ufe0f\u200d\U0001f000-\U0001faff ]*"
_OPENING_ORNAMENTS = re.compile(_ORNAMENTS)
_EMPHASISED = re.compile(rf"{_ORNAMENTS}(\*{{1,3}}|_{{2,3}})[^*_]+\1{_ORNAMENTS}")
_NUMBERED = re.compile(r"(\d{1,2}|[IVX]+)(?:[.)]\s+|[.)]?$|、|\.(?=[^\x00-\x7f]))")
_ROMAN = "I II III IV V VI VII VIII IX X XI XII XIII XIV XV XVI XVII XVIII XIX XX"
_ROMAN_VALUES = {numeral: value for value, numeral in enumerate(_ROMAN.split(), 1)}
_BEFORE_LABEL = r"[-—=~\[(【（ ]*"
_AFTER_LABEL = (
    r"(?:[-—=~\])】） ]*$|[\])】）]?\s*[:：.、|\-–—]+\s*|[\])】）]\s*|(?<=[^\x00-\u2e7f])\s+)"
)
_TITLE_MARKS = ("《》", "【】", "“”", '""')
_SENTENCE_END = tuple('.,;:!?…—"”»」』。，；：！？')
#: In bytes of UTF-8, which suits Chinese and English alike: about fifteen words.
_LONGEST_TITLE = 90
#: A title comes after at most this many lines of chat.
_LONGEST_PREAMBLE = 3


@frozen
class Labels:
    """How a language announces a page, a title and the end."""

    page: Sequence[re.Pattern[str]]
    title: re.Pattern[str]
    ending: re.Pattern[str]


class TextScene(NamedTuple):
    text: str
    #: The captions of its Markdown images.
    pictures: str


class TextStory(NamedTuple):
    title: str
    scenes: list[TextScene]


@frozen
class _Line:
    text: str
    kind: Literal["text", "heading", "bold", "rule"]
    #: A heading's, from 1.
    level: int = 0
    #: Whether a blank line, or nothing, comes before it.
    opens: bool = False
    pictures: str = ""
    #: Which of `Labels.page` it began with. The label is gone from `text`.
    label: int | None = None


def load_labels(language: str, context: Context) -> Labels:
    """Models often label a story in English, whatever its language."""
    codes = dict.fromkeys((language_code(language), "en"))
    page, title, ending = (
        tuple(line for code in codes for line in context.word_list(_PACKAGE, code, name))
        for name in ("page-labels.txt", "title-labels.txt", "endings.txt")
    )
    return _compiled(page, title, ending)


@cache
def _compiled(page: tuple[str, ...], title: tuple[str, ...], ending: tuple[str, ...]) -> Labels:
    return Labels(
        [re.compile(f"{_BEFORE_LABEL}(?:{label}){_AFTER_LABEL}", re.I) for label in page],
        re.compile(rf"(?:{'|'.join(title)})\s*[:：]\s*", re.I),
        re.compile(rf"\W*(?:{'|'.join(ending)})\W*", re.I),
    )


def cut_text(text: str, labels: Labels, known_title: object = None) -> TextStory:
    """With a `known_title`, only a line that repeats it is taken for the title."""
    lines = _numbers_as_labels(list(_lines(text, labels)))
    title, start = "", 0
    if (found := _title_index(lines, labels)) is not None:
        written = _bare_title(lines[found].text, labels)
        if known_title in (None, written):
            title, start = written, found
            lines[found] = _Line("", "text", opens=True)
    starts = [start + index for index in _scene_starts(lines[start:], labels)]
    starts = _with_pictures_above(starts, lines)
    # Whatever stands before the first scene, such as a model's chat, joins it.
    edges = [0, *starts[1:], len(lines)]
    scenes = [_scene(lines[first:last]) for first, last in pairwise(edges)]
    return TextStory(title, scenes if starts or scenes[0].text else [])


def _lines(text: str, labels: Labels) -> Iterator[_Line]:
    written = [line.strip(" \t\ufeff\u3000\xa0") for line in text.splitlines()]
    opens = True
    for line, following in zip(written, [*written[1:], ""], strict=False):
        line = re.sub(r"^(?:>\s?)+|\\$", "", line)
        if not line:
            opens = True
        elif _RULE.fullmatch(line):
            if opens or not _UNDERLINE.fullmatch(line):
                yield _Line("", "rule", opens=True)
            opens = True
        else:
            if opens and _UNDERLINE.fullmatch(following):
                line = f"# {line}"
            read = _line(line, opens, labels)
            yield read
            opens = read.kind == "heading"


def _line(line: str, opens: bool, labels: Labels) -> _Line:
    heading = _HEADING.fullmatch(line)
    text, pictures = render_inline(heading[2].rstrip("# ") if heading else line)
    if heading:
        read = _Line(text, "heading", len(heading[1]), True, pictures)
    else:
        read = _Line(text, "bold" if _EMPHASISED.fullmatch(line) else "text", 0, opens, pictures)
    bare = _OPENING_ORNAMENTS.sub("", text, count=1)
    for index, pattern in enumerate(labels.page):
        if label := pattern.match(bare):
            return evolve(read, text=bare[label.end() :], label=index)
    return read


def _numbers_as_labels(lines: list[_Line]) -> list[_Line]:
    """In a text with no labels, lines numbered 1, 2, 3 from near its start are its pages."""
    found = {i: number for i, line in enumerate(lines) if (number := _NUMBERED.match(line.text))}
    values = [int(n[1]) if n[1].isdigit() else _ROMAN_VALUES.get(n[1]) for n in found.values()]
    in_order = values == list(range(1, len(found) + 1))
    if len(found) < 3 or not in_order or any(line.label is not None for line in lines):
        return lines
    if sum(_is_sentence(line) for line in lines[: min(found)]) > 1:
        return lines  # A list within the story.
    return [
        evolve(line, text=line.text[found[i].end() :], label=-1) if i in found else line
        for i, line in enumerate(lines)
    ]


def _is_sentence(line: _Line) -> bool:
    return line.kind == "text" and line.text.endswith(_SENTENCE_END)


def _title_index(lines: Sequence[_Line], labels: Labels) -> int | None:
    written = [index for index, line in enumerate(lines) if line.text or line.label is not None]
    for place, index in enumerate(written[:-1][: _LONGEST_PREAMBLE + 1]):
        line, following = lines[index], lines[written[place + 1]]
        if line.label is not None:
            break
        if labels.title.match(line.text):
            return index
        marked = following.label is not None or following.kind == "heading"
        if line.kind == "heading":
            others = (other for other in lines[index + 1 :] if _is_scene_heading(other, labels))
            alike = any(other.level <= line.level and other.label is None for other in others)
            return index if marked or not alike else None
        announced = place == 0 or lines[written[place - 1]].text.endswith((":", "："))
        announced = announced or lines[index - 1].kind == "rule"
        if line.kind == "bold" and (announced or marked or _is_caption(line.text)):
            return index
        alone = following.opens or not any(other.opens for other in lines[index + 1 :])
        if (marked or (announced and alone)) and _is_caption(_bare_title(line.text, labels)):
            return index
    return None


def _bare_title(text: str, labels: Labels) -> str:
    text = text[label.end() :] if (label := labels.title.match(text)) else text
    return text[1:-1] if text[:1] + text[-1:] in _TITLE_MARKS else text


def _is_caption(text: str) -> bool:
    """Short, and no sentence. "Where Is Teddy?" shows that by its capitals."""
    text = _without_ornaments(text)
    if not 0 < len(text.encode("utf-8", "replace")) <= _LONGEST_TITLE or not text[0].isalnum():
        return False
    words = text.rstrip("?!").split()
    if text.endswith(("?", "!")) and len(words) > 2 and not text.isupper():
        return all(word[0].isupper() and not word.endswith(_SENTENCE_END) for word in words)
    return not text.endswith(_SENTENCE_END)


def _without_ornaments(text: str) -> str:
    """Without the emoji at either end."""
    for _ in range(2):
        text = _OPENING_ORNAMENTS.sub("", text, count=1)[::-1]
    return text


def _is_scene_heading(line: _Line, labels: Labels) -> bool:
    return line.kind == "heading" and not labels.ending.fullmatch(line.text)


def _scene_starts(lines: list[_Line], labels: Labels) -> list[int]:
    """By the surest marks that the text has. Of chapters and their pages, the pages count."""
    if used := Counter(line.label for line in lines if line.label is not None):
        commonest = used.most_common(1)[0][0]
        if used[commonest] > 1:
            return [index for index, line in enumerate(lines) if line.label == commonest]
    headings = [index for index, line in enumerate(lines) if _is_scene_heading(line, labels)]
    if len(headings) > 1:
        level = Counter(lines[index].level for index in headings).most_common(1)[0][0]
        if len(starts := [index for index in headings if lines[index].level == level]) > 1:
            return starts
    story = [index for index, line in enumerate(lines) if line.text]
    ending = next((i for i in story[1:] if labels.ending.fullmatch(lines[i].text)), len(lines))
    story = [index for index in story if index < ending]
    bold = [i for i in story if lines[i].kind == "bold" and _is_caption(lines[i].text)]
    ruled = [*story[:1], *(index for index in story[1:] if lines[index - 1].kind == "rule")]
    for starts in bold, ruled:
        if len(starts) > 2 and starts[0] in story[:2]:
            return starts
    # What follows a lone rule is an afterword.
    story = [index for index in story if len(ruled) != 2 or index < ruled[1]]
    paragraphs = [*story[:1], *(index for index in story[1:] if lines[index].opens)]
    starts = paragraphs if len(paragraphs) > 1 else story
    # An opening line that ends in a colon announces the next.
    return starts[1:] if starts[1:] and lines[starts[0]].text.endswith((":", "：")) else starts


def _with_pictures_above(starts: list[int], lines: Sequence[_Line]) -> list[int]:
    """Where a story opens with a picture, each picture belongs to the paragraph below it."""
    if next((line.text for line in lines if line.text or line.pictures), ""):
        return starts
    pictures = {index for index, line in enumerate(lines) if line.pictures and not line.text}
    plain = {i for i in starts if lines[i].kind == "text" and lines[i].label is None}
    return [start - 1 if start in plain and start - 1 in pictures else start for start in starts]


def _scene(lines: Sequence[_Line]) -> TextScene:
    text = "".join(("\n\n" if line.opens else "\n") + line.text for line in lines if line.text)
    return TextScene(text.strip(), " ".join(line.pictures for line in lines if line.pictures))
