"""Causal chains: what the text gives as the reason for what."""

from collections import Counter
from collections.abc import Iterator

from narrbench_plugin_analysis import Event, Events
from narrbench_plugin_why.report import Claim
from narrbench_plugin_why.study import Study

#: Of each kind: more would be a list, and no longer an explanation.
_MOST = 3
#: In a text of fewer sentences, no stated cause is too slight to mention.
_SHORT = 300
#: Kinds of event that mostly happen to someone once. One lasts if this many passages mention it.
_ONCE, _LASTING = ("death", "flight", "punishment", "ruin"), 3


def causes(study: Study) -> Iterator[Claim]:
    yield from _aftershocks(study)
    yield from _links(study)


def _aftershocks(study: Study) -> Iterator[Claim]:
    """The events that the story keeps going back to."""
    events = Events(study.story, study.context)
    mentions: dict[tuple[str, str], list[Event]] = {}
    for sentence in study.story.sentences:
        if sentence.quotable and not events.unreal.search(sentence.folded):
            for event in events.of(sentence):
                mentions.setdefault((event.name, event.kind), []).append(event)
    spread = {key: {study.number(e.sentence) for e in found} for key, found in mentions.items()}
    # Someone who is often ill or in danger is not reliving one event.
    once = [key for key in spread if key[1] in _ONCE and len(spread[key]) >= _LASTING]
    for key in sorted(once, key=lambda key: -len(mentions[key]))[: _MOST - 1]:
        found = mentions[key]
        first = found[0].sentence
        later = [e for e in found if study.number(e.sentence) > study.number(first)]
        felt = max(later, key=lambda e: e.sentence.emotion - e.sentence.length / 30)
        yield study.claim(
            "aftershock",
            first,
            felt.sentence,
            words=study.say.quoted([felt.words]),
            first=study.place(first),
            last=study.place(found[-1].sentence),
            count=len(later),
            units=study.units(len(spread[key]) - 1),
        )


def _links(study: Study) -> Iterator[Claim]:
    shown: Counter[str] = Counter()
    chosen = []
    for link in sorted(study.causes, key=lambda link: -link.weight):
        matters = link.weighty or len(study.story.sentences) < _SHORT
        if link.words and matters and shown[link.basis] < _MOST:
            shown[link.basis] += 1
            chosen.append(link)
    for link in sorted(chosen, key=lambda link: link.sentences[1].index):
        cause, effect = link.sentences
        yield study.claim(
            f"cause-{link.basis}",
            cause,
            effect,
            first=study.place(cause),
            last=study.place(effect),
            percent=study.percent(effect),
            words=study.say.quoted(link.words),
            who=study.who(link.sentences),
        )
