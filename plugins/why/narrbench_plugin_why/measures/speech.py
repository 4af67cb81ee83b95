"""How much of each passage stands inside quotation marks."""

from collections.abc import Iterator

from narrbench_plugin_why.report import Claim
from narrbench_plugin_why.study import Passage, Study

#: Two passages differ in kind if this much more of one is quoted.
_CLEAR_GAP = 0.3
#: A book with less than this marks its speech in some other way, as a play does.
_LEAST_QUOTED = 0.1
#: If this share of the quotation marks are of another style, it is unsure which of them pair.
_MIXED = 0.02


def speech_claims(study: Study) -> Iterator[Claim]:
    text = "".join(chapter.content for chapter in study.story.book.chapters)
    straight, curly = text.count('"'), text.count("“") + text.count("”")
    if min(straight, curly) > _MIXED * (straight + curly):
        return
    shares = {n: _quoted(study.passages[n]) for n in study.comparable}
    most, least = max(shares, key=shares.__getitem__), min(shares, key=shares.__getitem__)
    overall = _quoted(study.story.sentences)
    talk = [s for s in study.passages[most] if s.quotable and s.spoken > 0.5]
    told = [s for s in study.passages[least] if s.quotable and not s.spoken]
    if overall >= _LEAST_QUOTED and shares[most] - shares[least] >= _CLEAR_GAP and talk and told:
        yield study.claim(
            "quoted-share",
            max(talk, key=lambda sentence: sentence.opens_paragraph),
            told[0],
            overall=overall,
            high=study.place(most),
            most=shares[most],
            low=study.place(least),
            least=shares[least],
        )


def _quoted(passage: Passage) -> float:
    return sum(s.spoken * s.length for s in passage) / sum(s.length for s in passage)
