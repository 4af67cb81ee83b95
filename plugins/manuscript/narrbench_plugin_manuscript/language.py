"""Telling a book's language by its commonest words."""

import re
from collections import Counter
from collections.abc import Sequence

from narrbench_core import WIDE, Context
from narrbench_plugin_manuscript.conventions import PACKAGE, known_languages

#: The standard code for a language that could not be told.
UNDETERMINED = "und"
#: A language's own list covers a third of a text, and a stranger's about a twentieth.
_LEAST_SHARE = 0.12
#: Samples from all through the book, so that a foreign preface cannot decide.
_SAMPLES, _SAMPLE_SIZE = 20, 1000
_TOKEN = re.compile(rf"(?=\w)[{WIDE}]|[^\W\d_{WIDE}]+")


def detect_language(texts: Sequence[str], context: Context) -> str:
    text = "\n".join(texts)
    step = max(_SAMPLE_SIZE, len(text) // _SAMPLES)
    sample = "".join(text[start : start + _SAMPLE_SIZE] for start in range(0, len(text), step))
    counts = Counter(_TOKEN.findall(sample.lower()))

    def hits(language: str) -> int:
        lines = context.word_list(PACKAGE, language, "common-words.txt")
        return sum(counts[word] for word in {word for line in lines for word in line.split()})

    best = max(known_languages(context), key=hits)
    return best if hits(best) > _LEAST_SHARE * counts.total() else UNDETERMINED
