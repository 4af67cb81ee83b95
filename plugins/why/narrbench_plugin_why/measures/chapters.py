"""How long the chapters are, and how they end."""

import re
from collections.abc import Iterator
from statistics import median

from narrbench_plugin_signals import Sentence
from narrbench_plugin_why.report import Claim
from narrbench_plugin_why.study import Passage, Study

#: Chapters are uneven if the longest is this many times as long as the shortest.
_UNEVEN = 1.5
#: One such ending is no habit.
_FEWEST_QUESTIONS = 2
#: More examples would be a list.
_MOST_QUOTES = 3
#: A question mark, with nothing after it but closing marks.
_ENDS_IN_QUESTION = re.compile(r"[?？][\W_]*$")


def length_claims(study: Study) -> Iterator[Claim]:
    if study.is_cut:
        return
    lengths, total = study.lengths, sum(study.lengths)
    chapters = sorted(study.body, key=lengths.__getitem__)
    shortest, longest = chapters[0], chapters[-1]
    if len(chapters) > 1:
        yield study.claim(
            "lengths" if lengths[longest] >= _UNEVEN * lengths[shortest] else "lengths-even",
            _opening(study.passages[longest]),
            _opening(study.passages[shortest]),
            longest=study.place(longest),
            most=lengths[longest] / total,
            shortest=study.place(shortest),
            least=lengths[shortest] / total,
            usual=median(lengths[n] for n in chapters) / total,
        )


def ending_claims(study: Study) -> Iterator[Claim]:
    if study.is_cut:
        return
    ends = [study.passages[n][-1] for n in study.body[:-1]]
    asking = [sentence for sentence in ends if _ENDS_IN_QUESTION.search(sentence.text)]
    if len(asking) >= _FEWEST_QUESTIONS:
        shown = asking[:_MOST_QUOTES]
        yield study.claim("question-endings", *shown, count=len(asking), total=len(ends))


def _opening(passage: Passage) -> Sentence:
    return next((sentence for sentence in passage if sentence.quotable), passage[0])
