"""Pronouns that stand for the child, and are not the child's.

Nothing here resolves every pronoun. It weighs those for which the child is a natural reading, and
wants enough of them to be wrong with no right one in between.
"""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from narrbench_core import Note, Segmented, Span, span_at
from narrbench_plugin_brief.attention import CERTAIN, LIKELY, ONLY, PLAIN, POSSIBLE, Attention
from narrbench_plugin_brief.mentions import Mention, find_mentions, narration_of
from narrbench_plugin_brief.vocabulary import Vocabulary, any_word, compiled, entries
from narrbench_plugin_story import Story, StoryCase, fault_at

#: However many pronouns merely could be the child's, they count for no more than this.
_MOST_FROM_POSSIBLE = 2
#: "A boy whose name was" is shorter than this.
_REACH = 40


class Use(NamedTuple):
    """A pronoun that seems to stand for the child."""

    pronoun: Mention
    weight: int
    #: Pronouns that follow on from one another are right or wrong together, and share this number.
    chain: int


def pronouns_asked(case: StoryCase, vocabulary: Vocabulary) -> set[str]:
    """Empty for "any", and for whatever else names no set."""
    words = set(re.findall(r"[^\W\d_]+", (case.pronouns or "").lower()))
    return {key for key, ways in vocabulary.asked.items() if words & set(entries(ways))}


def wrong_pronouns(
    case: StoryCase, story: Story, text: Segmented, vocabulary: Vocabulary
) -> Iterator[Note]:
    asked = pronouns_asked(case, vocabulary)
    narration = narration_of(text)
    found = find_mentions(case, text, narration, vocabulary)
    uses = [
        use
        for use in _uses(found, text, Attention(narration, vocabulary))
        if not vocabulary.pronouns[use.pronoun.takes].plural
        or (use.pronoun.takes in asked and use.weight >= PLAIN)
    ]
    message = f'the child\'s pronouns are "{case.pronouns}"'
    for span in _misnamed(found, narration, vocabulary, asked):
        yield fault_at(story, span, message, "pronouns")
    rows = [list(row) for _, row in groupby(uses, lambda use: use.pronoun.takes in asked)]
    for row in rows:
        # It takes less where the right ones do not come back, and less again if they never came.
        enough = CERTAIN if row is not rows[-1] else PLAIN if len(rows) == 1 < len(uses) else ONLY
        if row[0].pronoun.takes not in asked and _evidence(row) >= enough:
            span = max(row, key=lambda use: use.weight).pronoun.span
            yield fault_at(story, span_at(text.sentences, span[0]) or span, message, "pronouns")


def _uses(found: Sequence[Mention], text: Segmented, attention: Attention) -> Iterator[Use]:
    chain = 0
    starts = [start for start, _ in text.sentences]
    for number, sentence in groupby(found, lambda mention: bisect_right(starts, mention.span[0])):
        attention.start_sentence(number)
        for mention in sentence:
            chain += mention.role in ("child", "pet", "other")
            if weight := attention.hear(mention):
                yield Use(mention, weight, chain)


def _evidence(row: Sequence[Use]) -> int:
    chains = [[use.weight for use in uses] for _, uses in groupby(row, lambda use: use.chain)]
    # A chain counts as its surest pronoun, and a little more for each other that is likely.
    weights = [max(chain) + sum(w >= LIKELY for w in sorted(chain)[-3:-1]) for chain in chains]
    possible = weights.count(POSSIBLE)
    return sum(weights) - possible + min(possible, _MOST_FROM_POSSIBLE)


def _misnamed(
    found: Sequence[Mention], narration: str, vocabulary: Vocabulary, asked: set[str]
) -> Iterator[Span]:
    """Where the child is introduced with the wrong noun, as in "a boy named Mia"."""
    for key, each in vocabulary.pronouns.items():
        if key not in asked and each.child:
            pattern = compiled(
                f"{any_word(entries(each.child))}(?:{vocabulary.pattern('named').pattern})\\Z"
            )
            for start, end in (mention.span for mention in found if mention.role == "child"):
                if named := pattern.search(narration, max(start - _REACH, 0), start):
                    yield named.start(), end
