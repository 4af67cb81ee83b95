"""The subjects, pairs and people that a story keeps troubling, and where each trouble starts."""

import math
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import combinations
from statistics import fmean

from narrbench_core import Context
from narrbench_plugin_chapter_suspense.types import Thread, ThreadKind
from narrbench_plugin_signals import Lexicon, Narrative, Sentence, cues

#: Besides one main thread and one deadline, a short story gets these, and a novel twice as many.
_EACH: dict[ThreadKind, int] = {"relationship": 2, "character": 1}
_NOVEL_SENTENCES = 1500
#: Of so many key words, so many are the book's subjects, and so many of those make a label.
_KEY_WORDS, _SUBJECTS, _LABEL_WORDS = 400, 20, 3
#: Of equal sentences, the one that raises the question is the earlier: worth falls by e over this
#: share of the book.
_FADE = 0.15
#: Threads belong to the leads, and a sentence that names a crowd says little about two of them.
_LEADS, _CROWD = 8, 3
#: A word for a problem, and some danger or a second such word.
_PRESSING = 1.5
#: A sentence of more words gathers cues by its length alone.
_PLAIN_LENGTH = 20
#: Beyond this share of the narration, "I" is a character.
_FIRST_PERSON = 0.1
#: A thread is still alive in a chapter that gives it this share of its fullest chapter.
_ALIVE = 0.3

Cue = Callable[[Sentence], float]


def threads(narrative: Narrative, context: Context) -> list[Thread]:
    finder = _Finder(narrative, context)
    found = [*finder.of_time(), *finder.of_plot(), *finder.of_pairs(), *finder.of_people()]
    order = narrative.book.order
    return sorted(found, key=lambda t: (order[t.opens_at.chapter_id], t.opens_at.start or 0))


class _Finder:
    def __init__(self, narrative: Narrative, context: Context) -> None:
        self._story, language = narrative, narrative.language
        lexicon = Lexicon.load(context, __name__, language, "stakes", "bonds", "secrets")
        self._cues = Counter(
            (name, s.index) for s in narrative.sentences for name, _ in lexicon.find(s.key)
        )
        self._deadline = cues(context, __name__, language, "deadlines")
        self._is_novel = len(narrative.sentences) > _NOVEL_SENTENCES
        self._people = _people(narrative, context)
        counts = Counter(name for names in self._people for name in names)
        self._leads = [name for name, _ in counts.most_common(_LEADS)]
        self._subjects = self._ranked_subjects()
        self._taken: set[int] = set()

    def of_plot(self) -> Iterator[Thread]:
        subjects = set(self._subjects)

        def problem(sentence: Sentence) -> float:
            about = len(subjects.intersection(sentence.words))
            return self._pressure(sentence) * math.sqrt(1 + about)

        if opening := self._opening(self._story.sentences, problem):
            chief = self._subjects[:_LABEL_WORDS] or opening.words[:_LABEL_WORDS]
            returns = [s for s in self._story.sentences if not set(chief).isdisjoint(s.words)]
            yield self._thread("main", self._label(chief), opening, returns)

    def of_time(self) -> Iterator[Thread]:
        # A novel is full of appointments, so there a deadline must have something at stake.
        least = _PRESSING if self._is_novel else 0
        timed = [
            s
            for s in self._story.sentences
            if self._pressure(s) >= least and self._deadline.search(s.folded)
        ]
        if opening := self._opening(timed, lambda s: 1 + self._pressure(s)):
            match = self._deadline.search(opening.folded)
            yield self._thread("temporal", match[0] if match else "", opening, timed)

    def of_pairs(self) -> Iterator[Thread]:
        def feeling(sentence: Sentence) -> float:
            cue = 2 * self._cues["bonds", sentence.index] + sentence.emotion
            return cue / len(self._people[sentence.index]) ** 3

        shared: dict[tuple[str, str], list[Sentence]] = {}
        for sentence, names in zip(self._story.sentences, self._people, strict=True):
            if 1 < len(names) <= _CROWD and feeling(sentence):
                for pair in combinations([name for name in self._leads if name in names], 2):
                    shared.setdefault(pair, []).append(sentence)
        closest = sorted(shared, key=lambda pair: -sum(map(feeling, shared[pair])))
        for pair in closest[: self._wanted("relationship")]:
            if opening := self._opening(shared[pair], feeling):
                yield self._thread("relationship", " & ".join(pair), opening, shared[pair])

    def of_people(self) -> Iterator[Thread]:
        def privacy(sentence: Sentence) -> float:
            # A bare "he dared not" names no struggle, so content counts up to a plain length.
            fullness = min(sentence.length / _PLAIN_LENGTH, 1)
            return self._cues["secrets", sentence.index] * (1 + sentence.emotion) * fullness

        private = [s for s in self._story.sentences if privacy(s) and not s.spoken and s.words]
        for name in self._leads[: self._wanted("character")]:
            own = [sentence for sentence in private if self._people[sentence.index] == (name,)]
            if opening := self._opening(own, privacy):
                yield self._thread("character", name, opening, own)

    def _wanted(self, kind: ThreadKind) -> int:
        return _EACH[kind] * (2 if self._is_novel else 1)

    def _pressure(self, sentence: Sentence) -> float:
        return self._cues["stakes", sentence.index] + min(sentence.danger + sentence.fear, 2) / 2

    def _ranked_subjects(self) -> list[str]:
        """Things that this book names more than others do, by the trouble that goes with them."""
        story = self._story
        key = sorted(story.keyness, key=lambda word: -story.keyness[word])[:_KEY_WORDS]

        def trouble(sentence: Sentence) -> float:
            return (self._pressure(sentence) + self._cues["bonds", sentence.index]) / max(
                sentence.length, _PLAIN_LENGTH
            )

        worth = {
            word: story.keyness[word] * fmean(map(trouble, story.concordance[word]))
            for word in key
            if story.names_a_thing(word)
        }
        return sorted(filter(worth.get, worth), key=lambda word: -worth[word])[:_SUBJECTS]

    def _opening(self, sentences: Sequence[Sentence], cue: Cue) -> Sentence | None:
        def worth(sentence: Sentence) -> float:
            early = math.exp(-sentence.index / len(self._story.sentences) / _FADE)
            return cue(sentence) * early / math.sqrt(max(sentence.length, _PLAIN_LENGTH))

        free = (s for s in sentences if s.quotable and cue(s) and s.index not in self._taken)
        if (best := max(free, key=worth, default=None)) is not None:
            self._taken.add(best.index)
        return best

    def _label(self, words: Sequence[str]) -> str:
        return ", ".join(self._story.as_written(w, self._story.concordance[w][0]) for w in words)

    def _thread(
        self, kind: ThreadKind, label: str, opening: Sentence, returns: Sequence[Sentence]
    ) -> Thread:
        """It closes in the last chapter that keeps it alive, if a later one does."""
        later = (sentence for sentence in returns if sentence.index > opening.index)
        counts = Counter(sentence.chapter_id for sentence in (opening, *later))
        fullest = max(counts.values())
        last = [chapter for chapter, count in counts.items() if count >= _ALIVE * fullest][-1]
        return Thread(kind, label, opening.quote, None if last == opening.chapter_id else last)


def _people(narrative: Narrative, context: Context) -> list[tuple[str, ...]]:
    """Who is in each sentence. A narrator goes by the first entry of `narrator.txt`."""
    pronouns = context.word_list(__name__, narrative.language, "narrator.txt")
    lexicon = Lexicon({"narrator": pronouns}, narrative.pack)
    told = [sentence for sentence in narrative.sentences if not sentence.spoken]
    own = {sentence.index for sentence in told if lexicon.find(sentence.key)}
    narrator = pronouns[:1] if len(own) > _FIRST_PERSON * len(told) else ()
    return [(*s.cast, *narrator) if s.index in own else s.cast for s in narrative.sentences]
