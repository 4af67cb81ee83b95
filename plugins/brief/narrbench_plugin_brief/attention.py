"""Following who the narration is about, to tell how surely a pronoun stands for the child."""

import re
from collections import deque

from narrbench_plugin_brief.mentions import Mention
from narrbench_plugin_brief.vocabulary import Vocabulary

#: The child is the subject, but somebody else fits as well; fits less well; or is not about.
POSSIBLE, LIKELY, PLAIN = 1, 2, 3
#: The story has had nobody else who fits; or the grammar allows nobody, as in "Mia told himself".
ONLY, CERTAIN = 4, 5
#: A pronoun seldom reaches back over more sentences than this.
_MEMORY = 3
#: So many sentences hold fewer mentions than this. The bound keeps the work linear.
_REMEMBERED = 24
#: Characters beside a word that may show what it stands for.
_REACH = 40
_CLAUSE_END = re.compile("[,;，；]")


class Attention:
    def __init__(self, narration: str, vocabulary: Vocabulary) -> None:
        self._narration, self._vocabulary = narration, vocabulary
        self._animals_are_it = bool(vocabulary.pattern("animals-pronoun").search(narration))
        self._sentence = 0
        #: The subject of this sentence, once it has one.
        self._subject: Mention | None = None
        #: Everybody else, and each thing that was a subject, with the sentence of the mention.
        self._others: deque[tuple[int, Mention]] = deque(maxlen=_REMEMBERED)
        #: One mention for each kind of somebody else that the story has had.
        self._kinds: dict[tuple[str, str], Mention] = {}
        #: What came after the child was last the subject. None if the child is not.
        self._since_child: list[Mention] | None = None

    def start_sentence(self, number: int) -> None:
        self._sentence = number
        self._subject = None

    def hear(self, mention: Mention) -> int:
        """Take in the next mention. For a pronoun, return how surely it means the child; else 0."""
        if not mention.is_pronoun:
            self._hear_noun(mention)
            return 0
        recent = [
            (self._sentence - sentence, each)
            for sentence, each in self._others
            if self._sentence - sentence <= _MEMORY and self._fits(each, mention)
        ]
        is_taken = any(each.role != "thing" for _, each in recent)
        weight = 0 if self._is_before("of-an-animal", mention) else self._weight(mention, recent)
        if not weight or (weight == POSSIBLE and (self._since_child is None or is_taken)):
            role = recent[-1][1].role if recent else "thing"
            self._others.append((self._sentence, mention._replace(role=role)))
        if mention.role == "subject":
            self._subject = mention
            self._since_child = [] if weight > POSSIBLE else self._since_child if weight else None
        return weight

    def _hear_noun(self, mention: Mention) -> None:
        subject = self._subject
        acts = subject is None or self._is_after("before-subject", mention)
        # In "the old owl", the article is heard first, and then what it belongs to.
        if subject and subject.role == "thing" and self._is_after("in-noun-phrase", mention):
            acts = True
        if acts:
            self._subject = mention
        elif mention.role == "other" and self._is_before("in-passing", mention):
            return
        if mention.role == "child":
            if acts:
                self._since_child = None if self._is_before("owns-somebody", mention) else []
            return
        if mention.role == "thing" and self._is_after("speaks", mention):
            mention = mention._replace(role="other")
        if acts or mention.role != "thing":
            self._others.append((self._sentence, mention))
            self._kinds[mention.role, mention.takes] = mention
        if acts:
            self._since_child = None
        elif self._since_child is not None:
            self._since_child = [*self._since_child[-_REMEMBERED:], mention]

    def _fits(self, other: Mention, pronoun: Mention) -> bool:
        if other.role in ("pet", "animal") and self._animals_are_it:
            return False
        if other.role == "pet" and self._is_before("of-a-person", pronoun):
            return False
        # In "Dad hugged him", it is not Dad. In a later clause, it may be.
        is_actor = pronoun.role == "object" and other.span == (self._subject or pronoun).span
        is_actor = is_actor and not _CLAUSE_END.search(
            self._narration, other.span[1], pronoun.span[0]
        )
        return other.takes in ("", pronoun.takes) and not is_actor

    def _weight(self, pronoun: Mention, recent: list[tuple[int, Mention]]) -> int:
        beings = [(age, each) for age, each in recent if each.role != "thing"]
        is_alone = not any(self._fits(each, pronoun) for each in self._kinds.values())
        unrivalled = ONLY if is_alone else PLAIN
        if self._since_child is None:
            things = [age for age, each in recent if each.role == "thing" and age <= 1]
            return 0 if beings else POSSIBLE if things and pronoun.role != "object" else LIKELY
        if pronoun.role == "object":
            return 0 if beings or self._subject else LIKELY
        rivals = [each for each in self._since_child if self._fits(each, pronoun)]
        if others := [each for each in rivals if each.role != "thing"]:
            is_open = all(each.role != "pet" and not each.takes for each in others)
            return POSSIBLE if is_open else 0
        is_bound = self._subject is not None and self._subject.role == "child"
        if is_bound and pronoun.role == "reflexive" and not rivals:
            return CERTAIN
        if is_bound and pronoun.role == "possessive" and self._is_before("own", pronoun):
            touches = not is_alone and self._is_after("touches", pronoun)
            return POSSIBLE if touches else unrivalled
        if not is_alone and self._is_after("after-speech", pronoun):
            return POSSIBLE  # A new speech is often a new speaker's.
        if beings:
            # Somebody who is known to take this pronoun is a stronger rival than one who might.
            is_close = any(each.takes and age < _MEMORY for age, each in beings)
            return POSSIBLE if is_close or self._is_after("touches", pronoun) else LIKELY
        if is_bound and pronoun.role == "possessive":
            return LIKELY
        if any(self._is_before("indefinite", each, 0) for each in rivals):
            return POSSIBLE
        return LIKELY if recent or rivals else unrivalled

    def _is_before(self, job: str, mention: Mention, side: int = 1) -> bool:
        at = mention.span[side]
        return bool(self._vocabulary.pattern(job).match(self._narration, at, at + _REACH))

    def _is_after(self, job: str, mention: Mention) -> bool:
        at = mention.span[0]
        return bool(self._vocabulary.pattern(job).search(self._narration, max(at - _REACH, 0), at))
