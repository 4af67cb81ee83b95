"""Arc interplay: each lead's fortunes, and who stands beside the first of them."""

from collections import Counter
from collections.abc import Iterator, Sequence

from narrbench_plugin_analysis import Course
from narrbench_plugin_signals import Sentence
from narrbench_plugin_why.report import Claim, Line
from narrbench_plugin_why.study import Study

#: Two people who share fewer sentences have no relationship to speak of.
_FEWEST_SHARED = 3
#: In a long book, they must share at least this much of the lead's sentences.
_CLOSE = 0.06
#: Someone's share of the lead's company must change by this factor between the book's halves.
_SHIFT = 1.8


def _traced(study: Study) -> list[Course]:
    return [course for course in study.courses if course.is_firm and len(course.beats) > 1]


def lines(study: Study) -> list[Line]:
    return [
        Line(course.name, course.arc_type, tuple((study.share(n), v) for n, v in course.curve))
        for course in _traced(study)
    ]


def arcs(study: Study) -> Iterator[Claim]:
    for course in _traced(study):
        first, *_, last = map(study.place, course.beats)
        turn = study.place(course.beats[len(course.beats) // 2])
        death = "arc-death-at-once" if first == last else "arc-death"
        key = death if course.dies else f"arc-{course.arc_type}"
        yield study.claim(key, *course.beats, name=course.name, first=first, turn=turn, last=last)
    for lead in list(study.story.cast)[:1]:
        together = [
            s for s in study.story.sentences if lead in s.cast and s.cast[1:] and s.spoken < 1
        ]
        yield from _shift(study, lead, together) or _closest(study, lead, together)


def _company(lead: str, sentences: Sequence[Sentence]) -> Counter[str]:
    return Counter(name for sentence in sentences for name in sentence.cast if name != lead)


def _shown(sentences: Sequence[Sentence], name: str) -> Sentence:
    def felt(s: Sentence) -> tuple[bool, float]:
        return s.quotable, min(2, s.emotion) - s.spoken - len(s.cast) - s.length / 40

    return max((sentence for sentence in sentences if name in sentence.cast), key=felt)


def _shift(study: Study, lead: str, together: Sequence[Sentence]) -> list[Claim]:
    """One companion gives way to another."""
    early = [sentence for sentence in together if study.share(sentence.index) < 0.5]
    late = together[len(early) :]
    before, after = _company(lead, early), _company(lead, late)

    def leaning(here: Counter[str], there: Counter[str]) -> str | None:
        scale = here.total() / max(1, there.total())
        names = (n for n, count in here.most_common() if count >= _SHIFT * scale * there[n])
        return next((name for name in names if here[name] >= _FEWEST_SHARED + 1), None)

    old, new = leaning(before, after), leaning(after, before)
    if old is None or new is None:
        return []
    counts = {"a": before[old], "b": after[old], "c": before[new], "d": after[new]}
    quotes = _shown(early, old), _shown(late, new)
    return [study.claim("shift", *quotes, lead=lead, old=old, new=new, **counts)]


def _closest(study: Study, lead: str, together: Sequence[Sentence]) -> Iterator[Claim]:
    for name, count in _company(lead, together).most_common(1):
        if count >= max(_FEWEST_SHARED, _CLOSE * study.story.cast[lead]):
            shared = [sentence for sentence in together if name in sentence.cast]
            first, last = _shown(shared[: count // 3], name), _shown(shared[-(count // 3) :], name)
            yield study.claim(
                "pair",
                first,
                last,
                lead=lead,
                name=name,
                count=count,
                first=study.place(first),
                last=study.place(last),
            )
