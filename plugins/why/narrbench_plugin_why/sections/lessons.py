"""Craft lessons: something that this book measurably does, where, and what a writer can try."""

from collections import Counter
from collections.abc import Iterator
from statistics import fmean, median

from narrbench_plugin_signals import Sentence
from narrbench_plugin_why.report import Claim
from narrbench_plugin_why.sections.rhythm import CLEAR_MOVE
from narrbench_plugin_why.sections.suspense import plant_claim, plants
from narrbench_plugin_why.study import Study

#: A lead is away if for this share of the book they are named at under this share of their rate.
_ABSENCE, _TRICKLE = 0.2, 0.35
#: With fewer sentences about someone or something, a pattern among them is chance.
_WELL_KNOWN = 20
#: Something is a habit of the book if it happens this many times as often as chance would have it.
_HABIT = 2
#: A minor character takes over a crisis if named this many times as often there as before.
_TAKEOVER = 4
#: The few who are named most are never minor.
_LEADS = 4
#: A motif is among this many key words, and is in this share of the chapters.
_KEY_WORDS, _SPREAD = 30, 0.5
#: So much of it comes with threat. A word that nearly always does is a word for threat itself.
_LOADED, _ALWAYS = 0.3, 0.9
#: A shorter run of words is a term, and no refrain.
_REFRAIN_WORDS = 4


def lessons(study: Study) -> Iterator[Claim]:
    yield from _takeover(study)
    yield from _absence(study)
    yield from _motif(study)
    planted = plants(study)
    for plant, payoff, label in planted[:1]:
        yield plant_claim(study, "lesson-plant", plant, payoff, label)
    yield from _refrain(study, {plant for plant, _, _ in planted})
    if not study.is_cut:
        yield from _endings(study)
        yield from _warnings(study)
    for original, copy in [pair for pair in study.pasted if pair[0].quotable][:1]:
        places = {"first": study.place(original), "last": study.place(copy)}
        yield study.claim("check-pasted", original, copy, count=len(study.pasted), **places)


def _menace(sentence: Sentence) -> bool:
    return bool(sentence.danger + sentence.fear)


def _takeover(study: Study) -> Iterator[Claim]:
    peak = study.tension.index(max(study.tension))
    crisis, before = study.passages[peak], study.story.sentences[: study.passages[peak][0].index]
    if study.tension[peak] - median(study.tension) < CLEAR_MOVE:
        return
    for name, count in Counter(name for s in crisis for name in s.cast).most_common(2):
        if name in list(study.story.cast)[:_LEADS]:
            continue
        seen = [s for s in before if name in s.cast]
        rates = count / len(crisis), len(seen) / max(1, len(before))
        early, there = (
            [s for s in part if s.quotable and name in s.cast] for part in (seen, crisis)
        )
        if count >= _TAKEOVER and early and there and rates[0] >= _TAKEOVER * rates[1]:
            first = max(early[:_WELL_KNOWN], key=lambda s: (s.cast == (name,), -s.spoken))
            yield study.claim(
                "lesson-takeover",
                first,
                max(there, key=lambda s: s.charge - s.fortune - s.length / 20),
                name=name,
                first=study.place(first),
                last=study.place(peak),
                after=rates[0],
                before=rates[1],
            )
            return


def _absence(study: Study) -> Iterator[Claim]:
    """Talk of someone is not their presence, so only narration counts."""
    for name in list(study.story.cast)[:1]:
        seen = [s for s in study.story.sentences if name in s.cast and s.spoken < 1]
        if len(seen) < _WELL_KNOWN:
            return
        between = int(len(seen) * _ABSENCE * _TRICKLE)
        spans = zip(seen, seen[between + 1 :], strict=False)
        gone, back = max(spans, key=lambda span: span[1].index - span[0].index)
        if study.share(back.index) - study.share(gone.index) >= _ABSENCE:
            yield study.claim(
                "lesson-absence",
                gone,
                back,
                name=name,
                first=study.place(gone),
                last=study.place(back),
                gap=study.percent(back) - study.percent(gone),
                count=between,
                total=len(seen),
            )


def _motif(study: Study) -> Iterator[Claim]:
    story = study.story
    usual = fmean(map(_menace, story.sentences))
    least, motifs = max(_LOADED, _HABIT * usual), []
    for word in sorted(story.keyness, key=lambda word: -story.keyness[word])[:_KEY_WORDS]:
        held = story.concordance[word]
        share, spread = fmean(map(_menace, held)), len(set(map(study.number, held)))
        if len(held) >= _WELL_KNOWN and least <= share < _ALWAYS and story.names_a_thing(word):
            shown = [s for s in held if s.quotable and _menace(s)]
            if spread >= _SPREAD * len(study.passages) and len(shown) > 1:
                motifs.append(((share - usual) * len(held), word, share, spread, shown))
    for _, word, share, spread, shown in sorted(motifs, key=lambda motif: -motif[0])[:1]:
        fifth = max(1, len(shown) // 5)
        parts = shown[:fifth], shown[-fifth:]
        first, last = (max(part, key=lambda s: s.charge - s.length / 15) for part in parts)
        yield study.claim(
            "lesson-motif",
            first,
            last,
            word=study.say.quoted([story.as_written(word, first)]),
            count=len(story.concordance[word]),
            units=study.units(spread),
            share=share,
            usual=usual,
        )


def _refrain(study: Study, told: set[Sentence]) -> Iterator[Claim]:
    for device in study.devices:
        long = len(study.story.pack.words(device.subject)) >= _REFRAIN_WORDS
        if device.dimension == "structure" and long and told.isdisjoint(device.sentences):
            yield study.claim(
                "lesson-refrain",
                *device.sentences,
                subject=study.say.quoted([device.subject]),
                first=study.place(device.sentences[0]),
                last=study.place(device.sentences[-1]),
            )


def _endings(study: Study) -> Iterator[Claim]:
    def pull(sentence: Sentence) -> int:
        return sentence.danger + sentence.fear + sentence.asks

    ends = [passage[-1] for passage in study.passages[:-1]]
    hooks = [sentence for sentence in ends if pull(sentence)]
    usual = fmean(bool(pull(sentence)) for sentence in study.story.sentences)
    shown = [sentence for sentence in hooks if sentence.quotable]
    if shown and len(hooks) > max(2, _HABIT * usual * len(ends)):
        best = max(shown, key=lambda sentence: pull(sentence) / (10 + sentence.length))
        place = study.place(best)
        yield study.claim("lesson-hook", best, count=len(hooks), total=len(ends), place=place)


def _warnings(study: Study) -> Iterator[Claim]:
    for fault in study.suspense.cliffhanger_warnings[:1]:
        sentence = study.in_passage(fault.chapter_id, fault.start)
        yield study.claim(f"check-{fault.kind}", sentence, place=study.place(sentence))
