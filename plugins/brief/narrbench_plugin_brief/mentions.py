"""The people, animals and pronouns of a story's narration, in order."""

import re
from collections import defaultdict
from functools import lru_cache
from typing import Literal, NamedTuple

from narrbench_core import Segmented, Span
from narrbench_plugin_brief.names import mentions
from narrbench_plugin_brief.vocabulary import Vocabulary, any_word, compiled, entries
from narrbench_plugin_story import StoryCase

_BLANK = " "
_NEXT_WORD = re.compile(r" (\w+)")
_IN_SENTENCE = re.compile(r"[a-z,] ")
#: From this Zipf frequency up, a word in a script without capitals is not taken for a name.
_ORDINARY_WORD = 3.8

Noun = Literal["child", "pet", "animal", "other", "thing"]
Role = Noun | Literal["subject", "possessive", "reflexive", "object"]


class Mention(NamedTuple):
    span: Span
    role: Role
    #: The set of pronouns that it is from, or that this person takes. Empty if unknown.
    takes: str = ""

    @property
    def is_pronoun(self) -> bool:
        return self.role in ("subject", "possessive", "reflexive", "object")


def narration_of(text: Segmented) -> str:
    """The folded text with speech blanked out, since a speaker may mean anybody."""
    pieces: list[str] = []
    at = 0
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
    others = vocabulary.listed("people")
    groups.append((vocabulary.animals.pattern, "animal", ""))
    groups += [(any_word(others), "other", ""), (vocabulary.pattern("thing").pattern, "thing", "")]
    either = "|".join(f"(?P<g{index}>{group[0]})" for index, group in enumerate(groups))
    return compiled(f"(?<![a-z])(?:{either})"), [group[1:] for group in groups]


def find_mentions(
    case: StoryCase, text: Segmented, narration: str, vocabulary: Vocabulary
) -> list[Mention]:
    own = [case.child_name, *filter(None, [case.nickname])]
    found = [
        Mention(span, "child" if name in own else "pet" if name == case.pet_name else "other")
        for name in case.cast
        for span in mentions(name, text, vocabulary)
        if narration[span[0]] != _BLANK
    ]
    pattern, roles = _finder(vocabulary)
    found += [
        Mention(m.span(), *roles[int(str(m.lastgroup)[1:])]) for m in pattern.finditer(narration)
    ]
    found += [
        Mention(s, "other") for s in _other_names(text, vocabulary) if narration[s[0]] != _BLANK
    ]
    # Of those that overlap, the one that was found first stands.
    taken: set[int] = set()
    kept = []
    for mention in found:
        if taken.isdisjoint(range(*mention.span)):
            taken.update(range(*mention.span))
            kept.append(mention)
    return sorted(kept)


def _other_names(text: Segmented, vocabulary: Vocabulary) -> list[Span]:
    """What is shaped like a name, and is no ordinary word."""
    places: dict[str, list[Span]] = defaultdict(list)
    for found in vocabulary.pattern("name").finditer(text.text):
        places[text.folded[found.start() : found.end()]].append(found.span())
    openers: dict[str, list[Span]] = defaultdict(list)
    for found in vocabulary.pattern("name-if-repeated").finditer(text.folded):
        openers[found[0]].append(found.span())
    places |= {name: uses for name, uses in openers.items() if len(uses) > 1}
    return [
        span
        for name, uses in places.items()
        if name not in vocabulary.listed("not-names") and _is_name(name, uses, text)
        for span in uses
    ]


def _is_name(name: str, uses: list[Span], text: Segmented) -> bool:
    language = text.language
    if not text.text[uses[0][0]].isupper():
        return language.frequency(name) < _ORDINARY_WORD
    if f" {name}" in text.text:
        return False
    for start, end in uses:
        following = _NEXT_WORD.match(text.folded, end)
        acts = following and language.lemma(following[1]) != following[1]
        if _IN_SENTENCE.match(text.text, max(start - 2, 0)) or (
            acts and language.lemma(name) == name
        ):
            return True
    return False
