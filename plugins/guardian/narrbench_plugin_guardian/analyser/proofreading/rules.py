"""Real words in the wrong place, found by the rules of `proofread.toml`."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache

from attrs import frozen

from narrbench_core import InputError, ShapeError, Span, from_json, list_faults
from narrbench_plugin_guardian.analyser.chinese_dictionary import dictionary
from narrbench_plugin_guardian.analyser.manuscript import Manuscript, Page
from narrbench_plugin_guardian.analyser.patterns import Patterns
from narrbench_plugin_guardian.analyser.proofreading.slip import Slip, is_deliberate

#: No rule looks further than this many characters to either side.
_CONTEXT = 80


@frozen
class Rule:
    #: `wrong>right` pairs, parted by spaces. `wrong>` has no one correction.
    fix: str
    why: str
    before: str = ""
    after: str = ""
    #: What precedes the word where it is right after all.
    unless: str = ""
    #: For the parts of speech of the words around it, as in `a2_v1`. Only where jieba gives them.
    tags: str = ""
    #: For the part of speech of the two characters after it, however the text is segmented.
    next_tag: str = ""
    #: Characters may speak as they like.
    narration: bool = False
    #: The wrong form was once correct.
    habit: bool = False
    #: Edited books have the wrong form too, or the rule cannot tell it from a right one.
    suggestion: bool = False


@lru_cache(16)
def _by_word(patterns: Patterns) -> Mapping[str, Sequence[tuple[Rule, str]]]:
    found = defaultdict(list)
    for table in patterns.tables["rules"]:
        try:
            rule = from_json(Rule, table)
        except ShapeError as error:
            faults = list_faults(error.faults)
            raise InputError(f"proofread.toml: mend the rule {table}: {faults}") from None
        for pair in rule.fix.split():
            wrong, _, right = pair.partition(">")
            found[wrong].append((rule, right.replace("_", " ")))
    return dict(found)


@lru_cache(1 << 12)
def _gate(patterns: Patterns, word: str, older: bool) -> re.Pattern[str] | None:
    """Matches at the word's end if any of its rules may fire there. Most places fail this."""
    tests = [
        (f"(?={_one_line(rule.after)})" if rule.after else "")
        + (f"(?<=(?:{_one_line(rule.before)}).{{{len(word)}}})" if rule.before else "")
        for rule, _ in _by_word(patterns)[word]
        if not (older and rule.habit)
    ]
    return patterns.ahead("|".join(f"(?:{test})" for test in tests)) if tests else None


def _one_line(source: str) -> str:
    return "|".join(filter(None, source.split("\n")))


def _places(manuscript: Manuscript) -> Iterator[tuple[Page, Span, str]]:
    patterns, older = manuscript.patterns, manuscript.is_older
    rules = _by_word(patterns)
    forms = manuscript.forms if patterns.spaced else {word: word for word in rules}
    gates = {
        word: gate.match
        for word, form in forms.items()
        if form in rules and (gate := _gate(patterns, form, older))
    }
    for page, words, spans in manuscript.places(gates):
        text = page.folded
        for word, span in zip(words, spans, strict=True):
            if gates[word](text, span[1], span[1] + _CONTEXT):
                yield page, span, forms[word]


def slips(manuscript: Manuscript) -> Iterator[Slip]:
    rules = _by_word(manuscript.patterns)
    ahead, behind = manuscript.patterns.ahead, manuscript.patterns.behind
    for page, (start, end), word in _places(manuscript):
        text, first = page.folded, max(start - _CONTEXT, 0)
        for rule, right in rules[word]:
            if rule.after and not ahead(rule.after).match(text, end, end + _CONTEXT):
                continue
            if rule.before and not behind(rule.before).match(text, first, start):
                continue
            if rule.tags and not ahead(rule.tags).search(_tags(page, (start, end))):
                continue
            if rule.next_tag and not ahead(rule.next_tag).fullmatch(_next_tag(text, end)):
                continue
            if rule.unless and behind(rule.unless).match(text, first, start):
                continue
            if _applies(manuscript, page, (start, end), rule):
                span = _with_neighbour(page, (start, end), forward=bool(rule.after))
                message = manuscript.say(
                    "“{word}” should be “{right}”: {why}." if right else "Check “{word}”: {why}.",
                    word=page.text[start:end] if right else page.quote(span),
                    right=right,
                    why=manuscript.say(rule.why),
                )
                habit = f"{word}>{right}" if rule.habit else None
                sure = not (rule.suggestion or manuscript.is_told_in_dialect)
                yield Slip(page, span, message, habit, sure)
                break


def _applies(manuscript: Manuscript, page: Page, span: Span, rule: Rule) -> bool:
    if rule.narration and (page.speech(span[0]) or manuscript.is_told_in_dialect):
        return False
    if rule.habit and manuscript.is_older:
        return False
    # A capital inside a sentence makes it a name or a label: "Plan A is".
    if page.text[span[0]].isupper() and not page.opens_sentence(span[0]):
        return False
    # Acronyms go by sounds that their letters do not show.
    following = page.text[span[1] : span[1] + _CONTEXT].split()[:1]
    if following and sum(map(str.isupper, following[0][:3])) > 1:
        return False
    return not is_deliberate(manuscript, page, span)


def _next_tag(text: str, position: int) -> str:
    return dictionary().tag(text[position : position + 2])


def _tags(page: Page, span: Span) -> str:
    """Such as `r1,a2_v1,.`: the tags and lengths of two words a side. A stop is punctuation."""
    words, index = page.spans.words, page.word_index(span[0])
    if not words or words[index] != span:
        return ""
    sides = []
    for step in (-1, 1):
        side, edge = [], span[step > 0]
        for other in (index + step, index + 2 * step):
            if not 0 <= other < len(words) or words[other][step < 0] != edge:
                side.append(".")
                break
            start, end = words[other]
            side.append((dictionary().tag(page.folded[start:end]) or "x") + str(end - start))
            edge = words[other][step > 0]
        sides.append(",".join(side[::step]))
    return "_".join(sides)


def _with_neighbour(page: Page, span: Span, forward: bool) -> Span:
    """The word and the one that shows it to be wrong: a lone "a" is no quote."""
    words = page.spans.words
    index = page.word_index(span[1] - 1) + 1 if forward else page.word_index(span[0]) - 1
    if not 0 <= index < len(words):
        return span
    start, end = page.sentence(span[0])
    return max(min(span[0], words[index][0]), start), min(max(span[1], words[index][1]), end)
