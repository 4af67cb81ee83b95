"""Rhythm: where tension peaks, climbs and lets go, and how talk and narration alternate."""

from collections.abc import Iterator
from statistics import median

from attrs import evolve

from narrbench_plugin_chapter_suspense import tensest_sentence
from narrbench_plugin_signals import Sentence
from narrbench_plugin_why.report import Citation, Claim
from narrbench_plugin_why.study import Passage, Study

#: On the scale of 0 to 5, a smaller move is within the noise of counting words.
CLEAR_MOVE = 1.0
#: A climb takes this many passages, and a second peak stands this share of the book from the first.
_CLIMB, _APART = 3, 0.2
#: Two passages differ in kind if this much more of one is speech.
_SPEECH_GAP = 0.3


def rhythm(study: Study) -> Iterator[Claim]:
    quoted: set[Citation] = set()
    for claim in (*_peaks(study), *_climb(study), *_release(study), *_speech(study)):
        # A peak is often also the top of a climb and the start of a release: it is quoted once.
        if fresh := tuple(citation for citation in claim.citations if citation not in quoted):
            quoted.update(fresh)
            yield evolve(claim, citations=fresh)


def calmest_sentence(passage: Passage) -> Sentence | None:
    quiet = [s for s in passage if s.quotable and not s.danger + s.fear and s.fortune >= 0]
    return max(quiet, key=lambda s: (s.calm - s.emotion, -s.spoken, bool(s.cast)), default=None)


def _peaks(study: Study) -> Iterator[Claim]:
    tension, usual = study.tension, median(study.tension)
    ranked = sorted(range(len(tension)), key=lambda n: -tension[n])
    apart = [
        n
        for n in ranked
        if abs(n - ranked[0]) > max(1, _APART * len(tension))
        if tension[n] == max(tension[max(0, n - 1) : n + 2])
    ]
    for key, n in zip(("peak", "second-peak"), [ranked[0], *apart], strict=False):
        passage = study.passages[n]
        if tension[n] - usual >= CLEAR_MOVE / 2 and (quote := tensest_sentence(passage)):
            yield study.claim(
                key,
                quote,
                place=study.place(n),
                percent=study.percent(quote),
                value=tension[n],
                usual=usual,
                who=study.who(passage),
            )


def _climb(study: Study) -> Iterator[Claim]:
    tension, start, runs = study.tension, 0, []
    for n in range(1, len(tension)):
        start = start if tension[n] > tension[n - 1] else n
        if n - start + 1 >= _CLIMB and tension[n] - tension[start] >= CLEAR_MOVE:
            runs.append(((n - start) * (tension[n] - tension[start]), start, n))
    if runs:
        _, first, last = max(runs)
        yield from _move(study, "climb", first, last)


def _release(study: Study) -> Iterator[Claim]:
    tension = study.tension
    drops = [(tension[n] - tension[n + 1], n) for n in range(len(tension) - 1)]
    drop, n = max(drops, default=(0, 0))
    if drop >= CLEAR_MOVE:
        yield from _move(study, "release", n, n + 1)


def _move(study: Study, key: str, first: int, last: int) -> Iterator[Claim]:
    low, high = sorted((first, last), key=study.tension.__getitem__)
    calm, tense = calmest_sentence(study.passages[low]), tensest_sentence(study.passages[high])
    if calm and tense:
        yield study.claim(
            key,
            *sorted((calm, tense), key=lambda sentence: sentence.index),
            units=study.units(last - first + 1),
            first=study.place(first),
            last=study.place(last),
            before=study.tension[first],
            after=study.tension[last],
        )


def _speech(study: Study) -> Iterator[Claim]:
    def spoken(passage: Passage) -> float:
        return sum(s.spoken * s.length for s in passage) / sum(s.length for s in passage)

    shares = list(map(spoken, study.passages))
    most, least = shares.index(max(shares)), shares.index(min(shares))
    talk = [s for s in study.passages[most] if s.quotable and s.spoken > 0.5]
    told = [s for s in study.passages[least] if s.quotable and not s.spoken]
    if shares[most] - shares[least] >= _SPEECH_GAP and talk and told:
        yield study.claim(
            "speech",
            max(talk, key=lambda s: (s.opens_paragraph, bool(s.cast), s.emotion)),
            told[0],
            overall=spoken(study.story.sentences),
            talky=study.place(most),
            most=shares[most],
            who=study.who(study.passages[most]),
            told=study.place(least),
            least=shares[least],
        )
