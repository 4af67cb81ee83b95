"""Narration that contradicts a plain fact in the bible, such as eyes, age or kinship."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator

from narrbench_core import Span
from narrbench_plugin_book import Finding
from narrbench_plugin_guardian.analyser.cast import NAME_MARK, Cast, Mention, Person, narration
from narrbench_plugin_guardian.analyser.facts import KIN, Facts, Statement, named_at, statements
from narrbench_plugin_guardian.analyser.manuscript import REACH, Manuscript, Page

ID = "l1.entity-contradiction"
#: Further back than this many sentences, a pronoun could be anyone's.
_PRONOUN_REACH = 16


def detect(manuscript: Manuscript, cast: Cast) -> Iterator[Finding]:
    facts, patterns, say = Facts(manuscript, cast), manuscript.patterns, manuscript.say
    for page, sentence, topics in _on_topic(manuscript, facts):
        text = narration(cast, page, sentence)
        attributes = [name for name in facts.attributes if name in topics]
        for stated in statements(patterns, text, page.text[slice(*sentence)], "text", attributes):
            span = sentence[0] + stated.span[0], sentence[0] + stated.span[1]
            table = patterns.tables["facts"][stated.attribute]
            scope = _scope(manuscript, text, stated)
            if patterns.cue("not_asserted").search(scope):
                continue
            if patterns.whole(table["excused"]).search(scope):
                continue
            people = _candidates(manuscript, cast, page, sentence, stated, stated.who)
            relatives: list[Person | None] = [None]
            if stated.attribute == KIN:
                found = _candidates(manuscript, cast, page, sentence, stated, stated.whose)
                relatives = [other for other in found if other not in people]
            held = [
                facts.at(person, (stated.attribute, relative), page.index)
                for person in people
                for relative in relatives
            ]
            agrees = any(v.meanings & stated.value.meanings for values in held for v in values)
            if held and held[0] and not agrees:
                fact = say(table["label"])
                if relatives[0]:
                    fact = say("{fact} to {other}", fact=fact, other=relatives[0].entry.title)
                message = say(
                    "The bible gives {name}'s {fact} as “{held}”, but here it is “{stated}”.",
                    name=people[0].entry.title,
                    fact=fact,
                    held=held[0][-1].words,
                    stated=stated.value.words,
                )
                yield page.finding(ID, span, message)


def _scope(manuscript: Manuscript, text: str, stated: Statement) -> str:
    """The words that can qualify a statement: not those of a later clause about someone else."""
    if thought := manuscript.patterns.ahead("{own_thought}").search(text, stated.span[1]):
        text = text[: thought.start()]
    clause = manuscript.patterns.ahead("{next_clause}").search(text, stated.span[1])
    return text[: clause.start()] if clause and NAME_MARK in text[clause.end() :] else text


def _on_topic(manuscript: Manuscript, facts: Facts) -> Iterator[tuple[Page, Span, set[str]]]:
    """The sentences that touch on something that the bible has a fact about, with their topics."""
    patterns = manuscript.patterns
    topics: dict[str, set[str]] = defaultdict(set)
    places: list[tuple[Page, Span, str]] = []
    vocabulary = "\n".join(manuscript.forms.values())
    for name in facts.attributes:
        topic = patterns.topic(name)
        if patterns.spaced:
            for match in topic.finditer(vocabulary):
                start = vocabulary.rfind("\n", 0, match.start()) + 1
                topics[vocabulary[start : start + REACH].partition("\n")[0]].add(name)
        else:
            topics[name].add(name)
            places += [
                (p, m.span(), name) for p in manuscript.pages for m in topic.finditer(p.folded)
            ]
    if patterns.spaced:
        topics = {word: topics[form] for word, form in manuscript.forms.items() if form in topics}
        places = list(manuscript.words(topics))
    sentences: list[tuple[Page, Span, set[str]]] = []
    for page, (start, _), word in sorted(places, key=lambda place: (place[0].index, place[1])):
        if not page.speech(start):
            if not sentences or sentences[-1][0] is not page or start >= sentences[-1][1][1]:
                sentences.append((page, page.sentence(start), set()))
            sentences[-1][2].update(topics[word])
    return iter(sentences)


def _candidates(
    manuscript: Manuscript,
    cast: Cast,
    page: Page,
    sentence: Span,
    stated: Statement,
    place: Span | None,
) -> list[Person]:
    """Whom a statement may be about, likeliest first."""
    patterns, text = manuscript.patterns, page.folded
    at = sentence[0] + (place or stated.span)[0]
    if place and (named := named_at(cast.within(page, sentence), at)):
        return [named.person] if named.person and not cast.is_someone_else(page, named) else []
    gender = next(
        (g for g in ("male", "female") if place and patterns.cue(g).match(text, at)), None
    )
    first = page.spans.sentences[max(page.sentence_index(at) - _PRONOUN_REACH, 0)][0]
    start = max(first, at - 4 * REACH) if place else sentence[0]
    earlier: list[Mention] = [
        mention
        for mention in cast.within(page, (start, at))
        if not page.speech(mention.start)
        and (mention.person is None or not gender or mention.person.gender in (gender, None))
    ]
    if not earlier:
        return []
    opposite = {"male": "female", "female": "male"}.get(gender or "")
    for stranger in patterns.cue("stranger").finditer(narration(cast, page, (earlier[-1].end, at))):
        if not (opposite and patterns.cue(opposite).search(stranger[0])):
            return []
    # A pronoun goes back to the last subject sooner than to the last name.
    is_object = patterns.behind("{not_subject}")
    earlier.sort(key=lambda m: (bool(is_object.match(text, start, m.start)), -m.start))
    if earlier[0].person is None:
        # The subject has a name that several share, so the pronoun could be any of theirs.
        return []
    people = [m.person for m in earlier if m.person and not cast.is_someone_else(page, m)]
    return list(dict.fromkeys(people))
