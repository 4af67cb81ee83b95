"""A word typed twice."""

import re
from collections.abc import Iterator
from itertools import compress, count, islice
from operator import eq

from narrbench_plugin_guardian.analyser.manuscript import Manuscript
from narrbench_plugin_guardian.analyser.proofreading.slip import Slip

#: The context that can make a doubling grammatical is no longer than this.
_CONTEXT = 40
_REPEAT = re.compile(r"(.)(?=\1|(.)\1\2)")


def slips(manuscript: Manuscript) -> Iterator[Slip]:
    patterns = manuscript.patterns
    for page in manuscript.pages:
        text = page.folded
        if patterns.spaced:
            words = page.spans.words
            forms = list(map(manuscript.forms.__getitem__, page.spans.tokens))
            twice = compress(count(), map(eq, forms, islice(forms, 1, None)))
            pairs = [
                (words[i][0], words[i + 1][1], forms[i])
                for i in twice
                if text[words[i][1] : words[i + 1][0]].isspace()
                and not page.spans.tokens[i + 1][0].isupper() * (len(forms[i]) > 1)
                and forms[i] not in forms[max(i - 1, 0) : i] + forms[i + 2 : i + 3]
            ]
        else:
            never = patterns.ahead(r"({never_doubled})\1").match
            found = (never(text, repeat.start()) for repeat in _REPEAT.finditer(text))
            pairs = [(match.start(), match.end(), match[1]) for match in found if match]
        for start, end, word in pairs:
            if (
                word.isalpha()
                and end <= page.paragraph(start)[1]
                and not patterns.ahead("{may_double}").match(text, start, end + _CONTEXT)
            ):
                message = manuscript.say(
                    "“{word}” is doubled: delete one.", word=page.text[start : start + len(word)]
                )
                yield Slip(page, (start, end), message)
