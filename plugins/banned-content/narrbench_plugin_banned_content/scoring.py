"""What is banned in a text, once its innocent uses are set aside."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cache

from narrbench_core import UNSPACED, LanguageModule, Note, Span, overlaps
from narrbench_plugin_banned_content.lexicon import Lexicon
from narrbench_plugin_banned_content.passage import Passage
from narrbench_plugin_banned_content.rules import ALLOW, CUSTOM, Rule, Slot
from narrbench_plugin_story import Story, StoryCase, plain_text

#: A case that allows "gun" or "die" does not allow "aimed the gun at her" or "wanted to die".
_MORE_THAN_A_WORD = ("weapons", "self-harm", "sexual")
_GAP = re.compile(rf"(?<=[{UNSPACED}])[ \u3000*＊·•.．_~～#@/|+=×-]{{1,3}}(?=[{UNSPACED}])")


class Screen:
    """One language's rules, indexed so that only those whose words occur are tried."""

    def __init__(
        self, rules: Sequence[Rule], language: LanguageModule, endings: Sequence[str]
    ) -> None:
        self._language = language
        self._patterns = [rule for rule in rules if rule.pattern]
        self._order = {rule: index for index, rule in enumerate(rules)}
        self._starting_with: dict[Slot, list[Rule]] = defaultdict(list)
        self._slots_of: dict[str, list[Slot]] = defaultdict(list)
        for rule in rules:
            if rule.slots:
                self._starting_with[rule.slots[0]].append(rule)
        conditions = [rule.given for rule in rules if rule.given]
        for slot in {slot for rule in (*rules, *conditions) for slot in rule.slots}:
            for term in slot:
                self._slots_of[term].append(slot)
        self._lexicon = Lexicon(self._slots_of, language, endings)

    def notes(self, story: Story, case: StoryCase) -> Iterator[Note]:
        names = [plain_text(name).text for name in case.cast]

        @cache
        def story_has(rule: Rule) -> bool:
            whole = Passage(
                plain_text(f"{story.title}\n\n{story.text}").text, self._language, names
            )
            places = self._places(whole)
            for slot in rule.slots:
                places[slot].sort()
            return any(whole.matches(rule, places))

        def hits(text: str) -> list[tuple[Span, Rule]]:
            passage = Passage(text, self._language, names)
            found = self._hits(passage, case.child_age, story_has)
            asked = list(passage.uses(case.allow)) if found else []
            return [hit for hit in found if not any(_covers(span, *hit) for span in asked)]

        for part, written in story.parts():
            plain = plain_text(written)
            found = hits(plain.text) + _spaced_out(plain.text, hits)
            reached: dict[str, int] = {}
            for span, rule in sorted(found, key=lambda hit: (hit[0][0], -hit[0][1])):
                if span[0] >= reached.get(rule.category, 0):
                    reached[rule.category] = span[1]
                    start, end = plain.original(span)
                    label = rule.category
                    message = label + (f" (under age {rule.age})" if rule.age else "")
                    yield Note("fault", message, written[start:end], part, start, end, label)

    def _places(self, passage: Passage) -> dict[Slot, list[Span]]:
        places: dict[Slot, list[Span]] = defaultdict(list)
        for term, spans in passage.terms(self._lexicon).items():
            for slot in self._slots_of.get(term, ()) if spans else ():
                places[slot] += spans
        return places

    def _hits(
        self, passage: Passage, age: int, story_has: Callable[[Rule], bool]
    ) -> list[tuple[Span, Rule]]:
        places = self._places(passage)
        possible = [
            rule
            for slot in places
            for rule in self._starting_with.get(slot, ())
            if all(map(places.__contains__, rule.slots))
        ]
        rules = [rule for rule in possible + self._patterns if rule.holds_at(age)]
        rules = [rule for rule in rules if rule.given is None or story_has(rule.given)]
        rules.sort(key=self._order.__getitem__)
        for slot in {slot for rule in rules for slot in rule.slots}:
            places[slot].sort()
        found = [
            (words, rule)
            for rule in rules
            if rule.category != ALLOW
            for words in passage.matches(rule, places)
        ]
        if not found:
            return []
        allowed: dict[int, list[tuple[Rule, list[Span]]]] = defaultdict(list)
        for rule in rules:
            for words in passage.matches(rule, places) if rule.category == ALLOW else ():
                for at in _positions(words):
                    allowed[at].append((rule, words))
        return [
            ((words[0][0], words[-1][1]), rule)
            for words, rule in found
            if not any(
                _excuses(*allowance, rule, words)
                for at in _positions(words)
                for allowance in allowed.get(at, ())
            )
        ]


def _covers(allowed: Span, hit: Span, rule: Rule) -> bool:
    is_inside = allowed[0] <= hit[0] and hit[1] <= allowed[1]
    return is_inside or (overlaps(allowed, hit) and rule.category not in _MORE_THAN_A_WORD)


def _spaced_out(
    text: str, hits: Callable[[str], list[tuple[Span, Rule]]]
) -> list[tuple[Span, Rule]]:
    """Banned words of a script without spaces that have a space or a mark put inside them."""
    gaps = set() if text.isascii() else {at for m in _GAP.finditer(text) for at in range(*m.span())}
    if not gaps:
        return []
    kept = [at for at in range(len(text)) if at not in gaps]
    return [
        ((kept[start], kept[end - 1] + 1), rule)
        for (start, end), rule in hits("".join(text[at] for at in kept))
        if len(rule.slots) == 1 and kept[end - 1] - kept[start] >= end - start
    ]


def _positions(words: Sequence[Span]) -> set[int]:
    return {at for span in words for at in range(*span)}


def _excuses(allowance: Rule, allowed: list[Span], ban: Rule, banned: list[Span]) -> bool:
    """Whether an allowance cancels a ban. A user's own ban yields only to one with more context.

    Whoever bans "water pistol" means it, though the shipped lists allow just those words.
    """
    has_context = len(allowed) < len(allowance.slots) or _positions(allowed) - _positions(banned)
    return ban.category != CUSTOM or bool(has_context)
