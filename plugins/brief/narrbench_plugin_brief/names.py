"""Where a text has a name that its case gives."""

import re
import unicodedata
from collections.abc import Iterator

from narrbench_core import Segmented, Span
from narrbench_plugin_brief.vocabulary import Vocabulary, is_unspaced


def mentions(name: str, text: Segmented, vocabulary: Vocabulary) -> list[Span]:
    """The name or its usual short form. "Big brother Tom (5)" is Tom, and 李小雨 is also 小雨."""
    spans: list[Span] = []
    for span in sorted(
        (span for form in _forms(name, text, vocabulary) for span in _places(form, name, text)),
        key=lambda span: (span[0], -span[1]),
    ):
        if not spans or span[0] >= spans[-1][1]:
            spans.append(span)
    return spans


def _forms(name: str, text: Segmented, vocabulary: Vocabulary) -> set[str]:
    whole = text.language.fold(name)
    bare = vocabulary.pattern("not-of-the-name").sub(" ", whole).strip() or whole
    first = re.split(r"[\s·]", bare)[0]
    forms = {whole, bare, first if first[1:] else bare}
    if is_unspaced(first) and len(first) > 2:
        forms.add(first[-2:])
    return {unicodedata.normalize(how, form) for form in forms for how in ("NFC", "NFD") if form}


def _places(form: str, name: str, text: Segmented) -> Iterator[Span]:
    folded, spaced = text.folded, not is_unspaced(form)
    start = folded.find(form)
    while start >= 0:
        end = start + len(form)
        # An s may be a possessive, as in German.
        beside = folded[max(start - 1, 0) : start] + folded[end : end + 2].removeprefix("s")[:1]
        in_word = any(letter.isalpha() and not is_unspaced(letter) for letter in beside)
        is_lower = text.text[start].islower() and not name[0].islower()
        if not (spaced and (in_word or is_lower)):
            yield start, end
        start = folded.find(form, end)
