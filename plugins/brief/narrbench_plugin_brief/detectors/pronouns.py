"""Pronouns that stand for the child, and are not the child's.

Nothing here resolves every pronoun. It follows who the narration is about, takes only the pronouns
for which the child is the plain reading, and wants several of them to be wrong in a row.
"""

import re
from collections import deque
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import groupby
from typing import Literal, NamedTuple

from narrbench_core import Note, Segmented, Span, span_at
from narrbench_plugin_brief.names import mentions
from narrbench_plugin_brief.vocabulary import Vocabulary, any_word, compiled, entries
from narrbench_plugin_story import Story, StoryCase, fault_at

#: How much a wrong pronoun shows: somebody else could be meant; nobody else is about; or the
#: grammar allows nobody else, as in "Mia told himself".
_WEAK, _FIRM, _CERTAIN = 1, 2, 4
#: What a row of wrong pronouns must add up to, where the story gets none right and where it does.
_ENOUGH_ALONE, _ENOUGH = 3, 4
#: A pronoun seldom reaches back over more sentences than this.
_MEMORY = 3
#: So many sentences hold fewer mentions than this. The bound keeps the work linear.
_REMEMBERED = 24
#: Characters after a pronoun that may show whose it is.
_REACH = 40
_BLANK = " "

Role = Literal["child", "other", "thing", "subject", "possessive", "reflexive", "object"]


class Mention(NamedTuple):
    span: Span
    role: Role
    #: The set of pronouns that it is from, or that this person takes. Empty if unknown.
    takes: str = ""


class Use(NamedTuple):
    """A pronoun that seems to stand for the child."""

    mention: Mention
    weight: int


def pronouns_asked(case: StoryCase, vocabulary: Vocabulary) -> set[str]:
    """Empty for "any", and for whatever else names no set."""
    words = set(re.findall(r"[^\W\d_]+", (case.pronouns or "").lower()))
    return {key for key, ways in vocabulary.asked.items() if words & set(entries(ways))}


def wrong_pronouns(
    case: StoryCase, story: Story, text: Segmented, vocabulary: Vocabulary
) -> Iterator[Note]:
    asked = pronouns_asked(case, vocabulary)
    narration = _narration(text)
    found = _mentions(case, text, narration, vocabulary)
    uses = [
        use
        for use in _uses(found, text, _Attention(narration, vocabulary, asked))
        if use.mention.takes in asked or not vocabulary.pronouns[use.mention.takes].plural
    ]
    message = f'the child\'s pronouns are "{case.pronouns}"'
    for span in _misnamed(found, narration, vocabulary, asked):
        yield fault_at(story, span, message, "pronouns")
    rows = [list(row) for _, row in groupby(uses, lambda use: use.mention.takes in asked)]
    for row in rows:
        enough = _ENOUGH if len(rows) > 1 else _ENOUGH_ALONE
        if row[0].mention.takes not in asked and sum(use.weight for use in row) >= enough:
            span = max(row, key=lambda use: use.weight).mention.span
            yield fault_at(story, span_at(text.sentences, span[0]) or span, message, "pronouns")


def _narration(text: Segmented) -> str:
    """The folded text with speech blanked out, since a speaker may mean anybody."""
    pieces, at = [], 0
    for start, end in text.dialogue:
        pieces += text.folded[at:start], '"'.rjust(end - start, _BLANK)
        at = end
    return "".join(pieces) + text.folded[at:]


@lru_cache(16)
def _finder(vocabulary: Vocabulary) -> tuple[re.Pattern[str], list[tuple[Role, str]]]:
    """One pattern, and what each of its groups stands for."""
    groups: list[tuple[str, Role, str]] = []
    for key, each in vocabulary.pronouns.items():
        groups += [(each.reflexive, "reflexive", key), (each.possessive, "possessive", key)]
        groups += [(each.subject, "subject", key), (each.object, "object", key)]
        groups += [(any_word(entries(each.people)), "other", key)]
    others = vocabulary.listed("people") | vocabulary.species_of.keys()
    groups += [(any_word(others), "other", ""), (vocabulary.pattern("thing").pattern, "thing", "")]
    either = "|".join(f"(?P<g{index}>{group[0]})" for index, group in enumerate(groups))
    return compiled(f"(?<![a-z])(?:{either})"), [group[1:] for group in groups]


def _mentions(
    case: StoryCase, text: Segmented, narration: str, vocabulary: Vocabulary
) -> list[Mention]:
    own = [case.child_name, *filter(None, [case.nickname])]
    found = [
        Mention(span, "child" if name in own else "other")
        for name in case.cast
        for span in mentions(name, text, vocabulary)
        if narration[span[0]] != _BLANK
    ]
    pattern, roles = _finder(vocabulary)
    found += [
        Mention(m.span(), *roles[int(str(m.lastgroup)[1:])]) for m in pattern.finditer(narration)
    ]
    found += [
        Mention(name.span(), "other")
        for name in vocabulary.pattern("name").finditer(text.text)
        if narration[name.start()] != _BLANK
        and text.folded[name.start() : name.end()] not in vocabulary.listed("not-names")
    ]
    # Of those that overlap, the one that was found first stands.
    taken: set[int] = set()
    kept = []
    for mention in found:
        if taken.isdisjoint(range(*mention.span)):
            taken.update(range(*mention.span))
            kept.append(mention)
    return sorted(kept)


class _Attention:
    """Who the narration is about, as its mentions go by."""

    def __init__(self, narration: str, vocabulary: Vocabulary, asked: set[str]) -> None:
        self._narration, self._vocabulary, self._asked = narration, vocabulary, asked
        self._sentence = 0
        #: Whether the sentence has had no subject yet.
        self._opens = True
        #: Everybody and everything else, with the sentence of each mention.
        self._others: deque[tuple[int, Mention]] = deque(maxlen=_REMEMBERED)
        #: Those of them that came after the child was last the subject. None if the child is not.
        self._since_child: list[Mention] | None = None
        self._subject: Mention | None = None

    def next_sentence(self) -> None:
        self._sentence += 1
        self._opens, self._subject = True, None

    def hear(self, mention: Mention) -> int:
        """How surely a pronoun stands for the child. 0 if it does not, and for a name or noun."""
        if mention.role in ("child", "other", "thing"):
            self._hear_noun(mention)
            return 0
        weight = self._object_weight(mention) if mention.role == "object" else self._weight(mention)
        if not weight and mention.takes not in self._asked:
            self._others.append((self._sentence, mention._replace(role="other")))
        if mention.role == "subject":
            self._opens, self._since_child = False, [] if weight else None
        return weight

    def _hear_noun(self, mention: Mention) -> None:
        start = mention.span[0]
        lead = self._narration[max(start - _REACH, 0) : start]
        acts = self._opens or self._vocabulary.pattern("before-subject").search(lead)
        self._opens = False
        if mention.role == "child":
            owns = self._is_before("owns-somebody", mention)
            self._since_child = [] if acts and not owns else None
            return
        self._others.append((self._sentence, mention))
        if acts:
            self._subject, self._since_child = mention, None
        elif self._since_child is not None:
            self._since_child = [*self._since_child[-_REMEMBERED:], mention]

    def _weight(self, pronoun: Mention) -> int:
        if self._since_child is None or self._is_before("of-an-animal", pronoun):
            return 0
        rivals = [each for each in self._since_child if each.takes in ("", pronoun.takes)]
        if any(each.role == "other" for each in rivals):
            return 0
        is_own = not self._opens and pronoun.role != "subject"
        if pronoun.role == "reflexive" and is_own and not rivals:
            return _CERTAIN
        if is_own and not rivals and self._is_before("own", pronoun):
            return _FIRM
        return _WEAK if rivals or self._recent(pronoun) else _FIRM

    def _object_weight(self, pronoun: Mention) -> int:
        """In "Dad hugged him", it is not Dad. With nobody else about, it is the child."""
        if self._subject is None or self._is_before("of-an-animal", pronoun):
            return 0
        return 0 if any(each != self._subject for each in self._recent(pronoun)) else _WEAK

    def _recent(self, pronoun: Mention) -> list[Mention]:
        """The others of the last few sentences who could take it."""
        return [
            each
            for sentence, each in self._others
            if self._sentence - sentence <= _MEMORY
            and each.role == "other"
            and each.takes in ("", pronoun.takes)
        ]

    def _is_before(self, job: str, mention: Mention) -> bool:
        end = mention.span[1]
        return bool(self._vocabulary.pattern(job).match(self._narration, end, end + _REACH))


def _uses(found: Sequence[Mention], text: Segmented, attention: _Attention) -> Iterator[Use]:
    for _, sentence in groupby(found, lambda mention: span_at(text.sentences, mention.span[0])):
        attention.next_sentence()
        for mention in sentence:
            if weight := attention.hear(mention):
                yield Use(mention, weight)


def _misnamed(
    found: Sequence[Mention], narration: str, vocabulary: Vocabulary, asked: set[str]
) -> Iterator[Span]:
    """ "A boy named Mia"."""
    for key, each in vocabulary.pronouns.items():
        if key not in asked and each.child:
            pattern = compiled(
                f"{any_word(entries(each.child))}(?:{vocabulary.pattern('named').pattern})\\Z"
            )
            for start, end in (mention.span for mention in found if mention.role == "child"):
                if named := pattern.search(narration, max(start - _REACH, 0), start):
                    yield named.start(), end
