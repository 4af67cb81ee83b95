"""Where the commonest names stand. A pronoun or an unlisted nickname is not counted."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain, pairwise

from attrs import frozen

from narrbench_plugin_manuscript import infer_cast
from narrbench_plugin_signals import Mentions as NameFinder, Sentence
from narrbench_plugin_why.report import Claim, Mentions
from narrbench_plugin_why.study import Study

#: How many names are charted, and how many of those get a claim.
_CHARTED, _DESCRIBED = 6, 4
#: In fewer sentences, a name's spread is chance.
_FEWEST_SENTENCES = 10
#: A name is missing for long if that is this many passages in a row, and this share of the book.
_GAP_PASSAGES, _GAP_SHARE = 2, 0.08
#: One name gives way to another if each stands beside the lead's this many times as often in its
#: own half of the book, and in at least this many sentences.
_SHIFT, _FEWEST_SHARED = 1.8, 5


@frozen
class Name:
    #: The ways of writing it that are counted, as a sentence lists them.
    spellings: str
    #: Those that hold one of them, even inside a longer name, as a search would find them.
    sentences: Sequence[Sentence]
    mentions: Mentions


def commonest_names(study: Study) -> list[Name]:
    """Ranked by the narration alone: a narrator's name, which only others say, shows nothing."""
    story = study.story
    told = Counter(name for s in story.sentences if not s.spoken for name in s.cast)
    titles = [title for title, count in told.most_common() if count >= _FEWEST_SENTENCES]
    if not any(entry.is_character for entry in story.book.knowledge_base):
        # Either way of guessing the cast takes some words for names, but seldom the same ones.
        guessed = infer_cast(story.book, story.language, study.context)
        words = {word for name in chain(guessed, *guessed.values()) for word in name.split()}
        titles = [title for title in titles if title.split()[-1] in words]
    return [name for title in titles[:_CHARTED] if (name := _find(study, title)).sentences]


def name_claims(study: Study, names: Sequence[Name]) -> Iterator[Claim]:
    for name in names[:_DESCRIBED]:
        yield _spread(study, name)
    if names:
        yield from _shift(study, names[0], names[1:])


def _find(study: Study, title: str) -> Name:
    story, say = study.story, study.say
    fold = story.pack.fold
    written = {fold(s): s for s, owner in story.spellings.items() if owner == title}
    if fold(title) in written:
        written[fold(title)] = title
    for entry in story.book.knowledge_base:
        if entry.is_character and entry.title == title:
            # Of "William Collins", the part that the book seldom uses is mostly someone else's.
            usual = max(written, key=lambda key: sum(key in s.folded for s in story.sentences))
            kept = {usual, *map(fold, entry.names)}
            written = {key: spelling for key, spelling in written.items() if key in kept}
    finders = {key: NameFinder({spelling: title}, story.pack) for key, spelling in written.items()}
    # "Mr. Lee" adds nothing to "Lee".
    shortest = [
        s for key, s in written.items() if sum(bool(f(s, key)) for f in finders.values()) < 2
    ]
    find = NameFinder(dict.fromkeys(shortest, title), story.pack)
    sentences = [s for s in story.sentences if find(" ".join(s.text.split()), s.folded)]
    counts = Counter(map(study.number, sentences))
    return Name(
        say("or").join(say("quoted", text=spelling) for spelling in shortest),
        sentences,
        Mentions(title, tuple(counts[n] for n in range(len(study.passages)))),
    )


def _example(sentences: Sequence[Sentence]) -> Sentence:
    return max(sentences, key=lambda s: (s.quotable, not s.spoken, -len(s.cast)))


def _spread(study: Study, name: Name) -> Claim:
    counts = name.mentions.counts
    most = counts.index(max(counts))
    quotes, gap = [_example([s for s in name.sentences if study.number(s) == most])], ""
    held = [n for n in study.body if counts[n]]
    edges = [study.body[0] - 1, *held, study.body[-1] + 1]
    before, after = max(pairwise(edges), key=lambda pair: pair[1] - pair[0])
    share = sum(study.lengths[before + 1 : after]) / sum(study.lengths)
    if held[1:] and after - before > _GAP_PASSAGES and share >= _GAP_SHARE:
        first, last = study.place(before + 1), study.place(after - 1)
        gap = study.say("name-gap", first=first, last=last, share=share)
        returns = (s for s in name.sentences if study.number(s) == after)
        quotes.append(next(returns, name.sentences[-1]))
    return study.claim(
        "name-spread",
        *sorted(quotes, key=lambda sentence: sentence.index),
        name=name.spellings,
        held=len(held),
        units=study.units(len(study.body)),
        place=study.place(most),
        count=counts[most],
        total=len(name.sentences),
        gap=gap,
    )


def _shift(study: Study, lead: Name, others: Sequence[Name]) -> Iterator[Claim]:
    """A name that shares the lead's sentences in the first half, and one in the second."""
    own = {sentence.index for sentence in lead.sentences}
    early: dict[str, list[Sentence]] = {}
    late: dict[str, list[Sentence]] = {}
    for other in others:
        shared = [sentence for sentence in other.sentences if sentence.index in own]
        early[other.spellings] = [s for s in shared if study.share(s.index) < 0.5]
        late[other.spellings] = shared[len(early[other.spellings]) :]

    def leaning(here: dict[str, list[Sentence]], there: dict[str, list[Sentence]]) -> str | None:
        clear = (n for n in here if len(here[n]) >= max(_FEWEST_SHARED, _SHIFT * len(there[n])))
        return max(clear, key=lambda name: len(here[name]), default=None)

    if (old := leaning(early, late)) and (new := leaning(late, early)):
        yield study.claim(
            "name-shift",
            _example(early[old]),
            _example(late[new]),
            lead=lead.spellings,
            old=old,
            new=new,
            a=len(early[old]),
            b=len(late[old]),
            c=len(early[new]),
            d=len(late[new]),
        )
