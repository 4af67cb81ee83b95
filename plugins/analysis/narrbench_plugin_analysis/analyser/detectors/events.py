"""The events that change a life, such as a death or a marriage, and whom they befall."""

import re
from collections.abc import Iterator

from attrs import frozen

from narrbench_core import Context, Span
from narrbench_plugin_signals import Narrative, Sentence, cues

_KINDS = ("death", "marriage", "flight", "punishment", "harm", "ruin")
#: An event is someone's if it stands within this many words of their name, in one clause.
_REACH = 3
_CLAUSE_END = re.compile(r"[,;:，；：。．“”\"]")


@frozen
class Event:
    name: str
    kind: str
    sentence: Sentence
    #: In `sentence.folded`, from the name to the word for the event, whichever comes first.
    span: Span

    @property
    def words(self) -> str:
        """The span as it is written."""
        return " ".join(self.sentence.text.split())[slice(*self.span)]


class Events:
    def __init__(self, narrative: Narrative, context: Context) -> None:
        language, fold = narrative.language, narrative.pack.fold
        self._kinds = {kind: cues(context, __name__, language, f"event-{kind}") for kind in _KINDS}
        #: Finds a sentence that only asks, supposes or wishes.
        self.unreal = cues(context, __name__, language, "unreal")
        #: Finds what denies a state or an event, or gives it to someone else.
        self.denied = cues(context, __name__, language, "denied")
        aliases = {entry.title: entry.names for entry in narrative.book.knowledge_base}
        self._forms = {
            name: [fold(form) for form in (*aliases.get(name, [name]), *reversed(name.split()))]
            for name in narrative.cast
        }

    def named(self, name: str, sentence: Sentence) -> Span:
        """Where a sentence names one of its cast, in `folded`. (0, 0) if by an unknown form."""
        spans = ((sentence.folded.find(form), len(form)) for form in self._forms[name])
        return next(((at, at + size) for at, size in spans if at >= 0), (0, 0))

    def count(self, sentence: Sentence) -> int:
        return sum(bool(pattern.search(sentence.folded)) for pattern in self._kinds.values())

    def of(self, sentence: Sentence) -> Iterator[Event]:
        """The events of a sentence, each given to the nearest name."""
        names = {n: span for n in sentence.cast if (span := self.named(n, sentence))[1]}
        for kind, pattern in self._kinds.items() if names else ():
            if match := pattern.search(sentence.folded):
                gaps = {
                    name: sentence.folded[min(end, match.end()) : max(start, match.start())]
                    for name, (start, end) in names.items()
                }
                joined = [name for name, gap in gaps.items() if self._joins(gap, sentence)]
                if name := min(joined, key=lambda name: len(gaps[name]), default=None):
                    edges = *names[name], *match.span()
                    yield Event(name, kind, sentence, (min(edges), max(edges)))

    def _joins(self, gap: str, sentence: Sentence) -> bool:
        apart = _CLAUSE_END.search(gap) or self.denied.search(gap)
        return not apart and len(gap) <= words_in_characters(_REACH, sentence)


def words_in_characters(words: int, sentence: Sentence) -> int:
    """The length in characters of this many average words of the sentence."""
    return round(words * len(sentence.folded) / sentence.length)
