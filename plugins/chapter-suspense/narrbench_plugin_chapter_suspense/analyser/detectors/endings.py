"""Hooks that come to nothing, hooks in a heap, and rescues from nowhere."""

import re
from collections.abc import Iterator, Sequence

from narrbench_core import Context
from narrbench_plugin_chapter_suspense.types import CliffhangerWarning, WarningKind
from narrbench_plugin_signals import Lexicon, Narrative, Sentence, cues

#: A hook is in a chapter's last sentences, and its let-down in the next one's first.
_EDGE = 3
#: Two hooks can be one event; three in separate clauses are a heap.
_HEAP = 3
#: A heap is about things that the story has not met and does not take up: this share of its words.
_UNRELATED = 0.5
#: A rescue answers a danger in this many sentences before it.
_PERIL = 8
#: Long sentences gather two alarming words by chance, so there must be one in this many.
_WORDS_PER_ALARM = 30
#: A let-down comes within this many characters of its sentence's start.
_AT_ONCE = 80
_CLAUSE = re.compile(r"[,;，；]")


def cliffhanger_warnings(narrative: Narrative, context: Context) -> Iterator[CliffhangerWarning]:
    reader = _Endings(narrative, context)
    chapters = [chapter for chapter in narrative.chapters if chapter]
    for chapter, following in zip(chapters, [*chapters[1:], ()], strict=False):
        found: dict[WarningKind, Sentence | None] = {
            "deus_ex_machina": reader.rescue(chapter),
            "overloaded_suspense": (heap := reader.heap(chapter[-_EDGE:])),
            "false_cliffhanger": None if heap else reader.let_down(chapter[-_EDGE:], following),
        }
        for kind, at in found.items():
            if at is not None:
                yield CliffhangerWarning(kind, at.chapter_id, at.text, at.start)


class _Endings:
    def __init__(self, narrative: Narrative, context: Context) -> None:
        self._narrative, language = narrative, narrative.language
        self._hooks = Lexicon.load(context, __name__, language, "hooks")
        self._deflating, self._piling, self._luck, self._saving = (
            cues(context, __name__, language, name)
            for name in ("deflating", "piling", "luck", "saving")
        )

    def let_down(
        self, ending: Sequence[Sentence], following: Sequence[Sentence]
    ) -> Sentence | None:
        hook = max(reversed(ending), key=self._alarm)
        alarm, words = sum(map(self._alarm, ending)), sum(s.length for s in ending)
        if self._is_threat(ending) and alarm >= max(2, words / _WORDS_PER_ALARM):
            for sentence in following[: _EDGE - 1]:
                if self._deflating.search(sentence.folded, 0, _AT_ONCE):
                    return None if sentence.danger > 1 or sentence.fortune < 0 else hook
        return None

    def heap(self, ending: Sequence[Sentence]) -> Sentence | None:
        hooks = [sentence for sentence in ending if self._alarm(sentence)]
        separate = sum(min(self._alarm(s), len(_CLAUSE.split(s.text))) for s in hooks)
        joins = sum(len(self._piling.findall(sentence.folded)) for sentence in hooks)
        if separate >= _HEAP and joins >= _HEAP - 1 and self._unrelated(hooks):
            return max(hooks, key=self._alarm)
        return None

    def rescue(self, chapter: Sequence[Sentence]) -> Sentence | None:
        for n, sentence in enumerate(chapter):
            if not sentence.spoken and self._luck.search(sentence.folded):
                peril = sum(s.danger + s.fear for s in chapter[max(0, n - _PERIL) : n])
                saved = any(self._saving.search(s.folded) for s in chapter[n : n + 2])
                if peril > 1 and saved and self._unrelated([sentence]):
                    return sentence
        return None

    def _is_threat(self, ending: Sequence[Sentence]) -> bool:
        """Whether the ending has dread or a hook. Words of danger alone may be figurative."""
        return any(self._alarm(sentence) > sentence.danger for sentence in ending[-2:])

    def _alarm(self, sentence: Sentence) -> int:
        return sentence.danger + sentence.fear + len(self._hooks.find(sentence.key))

    def _unrelated(self, sentences: Sequence[Sentence]) -> bool:
        words = {word for sentence in sentences for word in sentence.words}
        new = [w for w in words if self._narrative.concordance[w][0].index >= sentences[0].index]
        return len(new) >= _UNRELATED * len(words)
