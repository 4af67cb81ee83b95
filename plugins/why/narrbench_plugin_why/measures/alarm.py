"""Where words for danger and fear are dense, and where they are sparse."""

from collections.abc import Iterator
from math import sqrt
from statistics import median

from narrbench_plugin_signals import Sentence
from narrbench_plugin_why.report import TOP_TENSION, Claim, Tension
from narrbench_plugin_why.study import Passage, Study

#: A peak has this many such words, at this many times the median rate.
_FEWEST_WORDS, _PEAK = 5, 1.5
#: And its count is this many standard deviations over what the median rate would give by chance.
_DEVIATIONS = 3
#: A second peak stands this share of the book from the first.
_APART = 0.2
#: After a peak, a rate under this share of it is a drop.
_DROP = 0.5
#: The sentences on each side that count towards the choice of a quote.
_NEIGHBOURS = 2


def alarm_curve(study: Study) -> Iterator[Tension]:
    """Each passage's rate, scaled so that the highest is at the top."""
    rates = _rates(study)
    scale = TOP_TENSION / (max(rates[n] for n in study.comparable) or 1)
    for number, rate in enumerate(rates):
        densest = _densest(study.passages[number])
        value = round(min(TOP_TENSION, rate * scale), 3)
        yield study.tension(number, value, study.cite(densest) if densest else None)


def alarm_claims(study: Study) -> Iterator[Claim]:
    rates = _rates(study)
    usual = median(rates[n] for n in study.comparable)
    first, *others = sorted(study.comparable, key=lambda n: -rates[n])
    distant = [
        n
        for n in others
        if abs(n - first) > max(1, _APART * len(rates))
        if rates[n] == max(rates[max(0, n - 1) : n + 2])
    ]
    for key, n in zip(("alarm-peak", "alarm-second-peak"), [first, *distant], strict=False):
        passage = study.passages[n]
        count, quote = sum(map(_count, passage)), _densest(passage)
        expected = usual * study.lengths[n] / 1000
        enough = max(_FEWEST_WORDS, expected + _DEVIATIONS * sqrt(expected))
        if not quote or count < enough or rates[n] < _PEAK * usual:
            return
        then = ""
        if n + 1 in study.comparable and rates[n + 1] < _DROP * rates[n]:
            then = study.say("alarm-drop", place=study.place(n + 1), rate=rates[n + 1])
        yield study.claim(key, quote, place=study.place(n), rate=rates[n], usual=usual, then=then)


def _count(sentence: Sentence) -> int:
    return sentence.danger + sentence.fear


def _rates(study: Study) -> list[float]:
    """Per 1,000 words. One grim word in a dedication must not make it the peak."""
    return [
        1000 * sum(map(_count, passage)) / max(length, study.comparable_length)
        for passage, length in zip(study.passages, study.lengths, strict=True)
    ]


def _densest(passage: Passage) -> Sentence | None:
    def weight(n: int) -> tuple[bool, int]:
        around = passage[max(0, n - _NEIGHBOURS) : n + _NEIGHBOURS + 1]
        return passage[n].quotable, _count(passage[n]) + sum(map(_count, around))

    counted = [n for n, sentence in enumerate(passage) if _count(sentence)]
    return passage[max(counted, key=weight)] if counted else None
