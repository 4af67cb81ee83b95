"""Suspense weaving: the questions that are kept open, and what is planted for later."""

import math
from collections import Counter
from collections.abc import Iterator

from narrbench_plugin_chapter_suspense import Thread
from narrbench_plugin_signals import Sentence, cues
from narrbench_plugin_why.report import Band, Claim
from narrbench_plugin_why.study import Study

#: Of each kind of claim. More would be a list, and no longer an explanation.
_MOST = 3
#: Of the relationships, the closest two.
_PAIRS = 2
#: A question's matter is two of its words. Each is in at most this share of the sentences, or few.
_PARTICULAR, _FEW = 0.03, 4
#: It is kept open if that matter returns this often, and this share of the book later.
_RETURNS, _KEPT = 3, 0.1
#: And if its sentences hold this many words for danger or fear, on average.
_TROUBLE = 0.4
#: A word as common as this (Zipf) recurs by chance.
_COMMON = 5.2
#: What two sentences share is no accident if it is this rare: steps under `_COMMON`, summed.
_RARE_ENOUGH = 3


def _spans(study: Study) -> Iterator[tuple[Thread, Sentence, int]]:
    """Each thread that the story takes up again, its opening, and its last passage."""
    for thread in study.suspense.threads:
        opening = study.in_passage(thread.opens_at.chapter_id, thread.opens_at.start)
        # Two people who are only named together in someone's speech are not yet a pair.
        hearsay = thread.kind == "relationship" and opening.spoken > 0.5
        if thread.closes_in is not None and not hearsay:
            yield thread, opening, int(thread.closes_in)


def threads(study: Study) -> list[Band]:
    return [
        Band(
            thread.kind,
            thread.label,
            opening.chapter_id,
            study.share(opening.index),
            study.share(study.passages[last][-1].index + 1),
        )
        for thread, opening, last in _spans(study)
    ]


def suspense(study: Study) -> Iterator[Claim]:
    yield from _questions(study)
    shown: Counter[str] = Counter()
    for thread, raised, last in sorted(_spans(study), key=lambda s: -_closeness(study, s[0])):
        opening = _first_threat(study, thread, last) or raised
        # Only a later sentence about the same people or things shows that a thread was held.
        if shown[thread.kind] < _PAIRS and (later := _taken_up(study, thread, opening, last)):
            shown[thread.kind] += 1
            yield study.claim(
                f"thread-{thread.kind}",
                opening,
                later,
                label=study.say.listed(thread.label.split(" & ")),
                words=study.say.quoted(thread.label.split(", ")),
                first=study.place(opening),
                last=study.place(last),
                units=study.units(last - study.number(opening) + 1),
            )
    for plant, payoff, label in plants(study)[1:_MOST]:
        yield plant_claim(study, "plant", plant, payoff, label)


def _closeness(study: Study, thread: Thread) -> float:
    """The feeling in the sentences that a pair has to itself. Other threads come before pairs."""
    names = set(thread.label.split(" & "))
    alone = (sentence for sentence in study.story.sentences if set(sentence.cast) == names)
    return sum(s.emotion for s in alone) if thread.kind == "relationship" else math.inf


def _first_threat(study: Study, thread: Thread, last: int) -> Sentence | None:
    """Where the main thread's chief word first comes with danger, if it mostly does."""
    held = study.story.concordance.get(study.story.pack.lemma(thread.label.split(", ")[0]), ())
    grim = [sentence for sentence in held if sentence.danger + sentence.fear]
    if thread.kind != "main" or 2 * len(grim) < len(held):
        return None
    return next((s for s in grim if s.quotable and study.number(s) < last), None)


def _taken_up(study: Study, thread: Thread, opening: Sentence, last: int) -> Sentence | None:
    names = set(thread.label.split(" & "))
    words = set(map(study.story.pack.lemma, thread.label.split(", ")))

    def about(sentence: Sentence) -> bool:
        if thread.kind == "relationship":
            return names == set(sentence.cast)
        return thread.kind != "character" and not words.isdisjoint(sentence.words)

    if not about(opening) and thread.kind != "temporal":
        return None
    later = (s for s in study.passages[last] if s.quotable and about(s))
    return max(later, key=lambda s: s.emotion + s.danger - s.length / 20, default=None)


def _questions(study: Study) -> Iterator[Claim]:
    """Questions that the text asks outright, about a matter that it goes on returning to."""
    story = study.story
    asking = cues(study.context, __name__, story.language, "wondering")
    found = []
    for question in story.sentences:
        if question.asks and question.quotable and asking.search(question.folded):
            found += [(*kept, question) for kept in _matter(study, question)]
    taken: set[str] = set()
    chosen: list[tuple[Sentence, list[str], list[Sentence]]] = []
    for _, words, returns, question in sorted(found, key=lambda each: -each[0]):
        if len(chosen) < _MOST and taken.isdisjoint(words):
            taken.update(words)
            chosen.append((question, words, returns))
    for question, words, returns in sorted(chosen, key=lambda each: each[0].index):
        yield study.claim(
            "question",
            question,
            returns[-1],
            first=study.place(question),
            last=study.place(returns[-1]),
            words=study.say.quoted(story.as_written(word, question) for word in words),
            count=len(returns),
            gap=study.percent(returns[-1]) - study.percent(question),
        )


def _matter(study: Study, question: Sentence) -> Iterator[tuple[float, list[str], list[Sentence]]]:
    story = study.story
    most = max(_FEW, _PARTICULAR * len(story.sentences))
    key = [w for w in dict.fromkeys(question.words) if story.keyness.get(w)]
    key = [w for w in key if len(story.concordance[w]) <= most and story.zipf(w) < _COMMON]
    words = sorted(key, key=lambda word: -story.keyness[word])[:2]
    if len(words) < 2 or not any(map(story.names_a_thing, words)):
        return
    later = (s for s in story.concordance[words[1]] if s.index > question.index and s.quotable)
    returns = [s for s in later if words[0] in s.words]
    if (
        len(returns) >= _RETURNS
        and study.share(returns[-1].index) - study.share(question.index) >= _KEPT
    ):
        trouble = sum(s.danger + s.fear for s in (question, *returns)) / (len(returns) + 1)
        weight = sum(story.keyness[word] for word in words) * math.log(1 + len(returns))
        if trouble >= _TROUBLE:
            yield weight * trouble * (2 - question.spoken), words, returns


def plants(study: Study) -> list[tuple[Sentence, Sentence, str]]:
    """Those that chance cannot well explain, the likeliest first."""
    story = study.story

    def evidence(plant: Sentence, payoff: Sentence, label: str) -> float:
        shared = set(plant.words) & set(payoff.words)
        rarity = sum(
            max(0, _COMMON - story.zipf(w)) for w in shared if len(story.concordance[w]) <= 2 * _FEW
        )
        return rarity + min(plant.danger, 1) * min(payoff.danger, 1)

    def matters(plant: Sentence, payoff: Sentence, label: str) -> bool:
        """One word that merely comes back is no payoff, and nor is what never went away."""
        uses = [len(story.concordance.get(story.pack.lemma(w), ())) for w in label.split(", ")]
        hidden = min(uses) <= max(_FEW, _PARTICULAR * 2 * len(story.sentences))
        apart = study.number(plant) != study.number(payoff)
        return hidden and apart and bool(uses[1:] or payoff.danger + payoff.emotion)

    pairs = [
        (study.sentence(pair.plant), study.sentence(pair.payoff), pair.label)
        for pair in study.structure.foreshadowing
    ]
    # A short text has few chances of an accident.
    needed = _RARE_ENOUGH * min(1, max(0, math.log10(len(story.sentences)) - 2))
    sure = (pair for pair in pairs if evidence(*pair) >= needed and matters(*pair))
    return sorted(sure, key=lambda pair: -evidence(*pair))


def plant_claim(study: Study, key: str, plant: Sentence, payoff: Sentence, label: str) -> Claim:
    return study.claim(
        key,
        plant,
        payoff,
        words=study.say.quoted(label.split(", ")),
        first=study.place(plant),
        last=study.place(payoff),
        gap=study.percent(payoff) - study.percent(plant),
    )
