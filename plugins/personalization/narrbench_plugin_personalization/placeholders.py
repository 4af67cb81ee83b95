"""Template slots that were never filled."""

import re
from collections.abc import Iterator, Sequence

from narrbench_core import Note
from narrbench_plugin_personalization.page import LETTER, Page
from narrbench_plugin_personalization.vocabulary import Vocabulary

# No story has these, whatever is in them.
_CERTAIN = re.compile(
    r"""[$#%]?[{｛]+[^{}｛｝\n]{0,60}[}｝]+
      | <%[^<>\n]{1,60}%> | \[\[[^\[\]\n]{1,60}\]\] | \*\|\w{1,40}\|\*
      | %\(\w{1,40}\)[sd] | (?<!\d)%(?:\d\$)?[sd@](?![a-z]) | %[A-Za-z_][\w.]{1,40}%
      | \[object\ Object\]
      | (?<![_\w])_{3,}(?![_A-Za-z]) | (?<=[^\x00-\x7f])_{3,}
    """,
    re.VERBOSE,
)
# These are slots only around a word such as "name": stories have [asides] and <i>markup</i>.
_DOUBTFUL = re.compile(
    r"""\[[^\[\]\n]{1,40}\] | <+[^<>\n]{1,40}>+ | [【［〔＜][^】］〕＞\n]{1,20}[】］〕＞]
      | [$@](?:\([A-Za-z_.]{1,40}\)|[A-Za-z_]{1,40})
      | (?<![A-Za-z_])(?: __[A-Za-z_]{1,40}__ | [A-Za-z]{1,20}(?:_[A-Za-z]{1,20}){1,4}
                        | [A-Za-z][a-z]{1,20}Name )(?![A-Za-z])
    """,
    re.VERBOSE,
)
# Prose has brackets and capitals of its own, so here every word must be a slot's.
_PROSE_LIKE = re.compile(r"[(（][^()（）\n]{1,40}[)）]|\b[A-Z]{3,9}(?:['’]S)? NAME\b")
#: "Write your name here:" is shorter than this.
_FORM_REACH = 28
_PIECE = re.compile(rf"[A-Z]+(?![a-z])|[A-Z]?(?:(?![A-Z]){LETTER})+|[^\x00-\x7f\W]+")


def placeholders(page: Page, vocabulary: Vocabulary, names: Sequence[str]) -> Iterator[Note]:
    def slot_words(text: str) -> list[bool]:
        pieces = map(page.language.fold, _PIECE.findall(text))
        return [_is_slot_word(piece, vocabulary) for piece in pieces if len(piece) > 1]

    spans = [found.span() for found in _CERTAIN.finditer(page.text)]
    for found in _DOUBTFUL.finditer(page.text):
        flags = slot_words(found[0])
        # A longer aside may mention a child without standing for one.
        if any(flags) and (len(flags) <= 4 or sum(flags) > 1):
            spans.append(found.span())
    for found in _PROSE_LIKE.finditer(page.text):
        if (flags := slot_words(found[0])) and all(flags):
            spans.append(found.span())
    for word in vocabulary.unfilled:
        if word in page.folded:
            pattern = rf"(?<!{LETTER}){re.escape(word)}(?!{LETTER})" if word.isascii() else word
            spans += [(mention.start, mention.end) for mention in page.find(pattern)]
    reached = 0
    for start, end in sorted(spans, key=lambda span: (span[0], -span[1])):
        lead = page.folded[max(start - _FORM_REACH, 0) : start]
        is_blank = page.text[start] == "_" or page.text[start].islower()
        if is_blank and any(cue in lead for cue in vocabulary.form_cues):
            continue  # A form that somebody in the story fills in.
        if start >= reached and page.text[start:end] not in names:
            reached = end
            yield page.note((start, end), "placeholder", "a placeholder was never filled")


def _is_slot_word(piece: str, vocabulary: Vocabulary) -> bool:
    if piece in vocabulary.slot_words:
        return True
    # A compound: childname, Kindername, 孩子的名字.
    starts = any(map(piece.startswith, vocabulary.slot_words))
    return starts and any(map(piece.endswith, vocabulary.slot_words))
