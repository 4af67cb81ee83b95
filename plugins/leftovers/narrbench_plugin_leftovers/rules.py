"""One language's patterns, from `patterns.txt`. The README gives the form."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import lru_cache

from attrs import frozen

from narrbench_core import Context, InputError, choices

#: What each kind of leftover is called in a reason.
KINDS = {
    "chat": "assistant chat",
    "refusal": "a refusal",
    "instructions": "leaked instructions or reasoning",
    "image-prompt": "a leaked image prompt",
    "page-label": "a page label",
    "markdown": "Markdown",
    "html": "HTML",
    "json": "JSON",
    "escape": "an escape sequence",
    "mojibake": "mojibake",
    "cut-off": "the text is cut off",
    "foreign": "a stray foreign word",
}
#: A character may say any of these, so they count only outside quoted speech.
_PHRASES = ("refusal", "chat", "image-prompt", "instructions", "page-label")
_RESIDUE = ("html", "json", "escape", "markdown", "mojibake")
_CUES = ("opening", "closing", "image-style", "ending", "unfinished", "translation")
_WORDS = ("loanword", "foreign")
_LANGUAGES = "borrows-from"
_FILE = "patterns.txt"
_EVERY_LANGUAGE = "any"
#: What "…" stands for in a pattern. The bound keeps the work linear.
_REST_OF_SENTENCE = r"[^.!?。\n]{0,90}?"
_NOT_IN_A_WORD = "(?<![a-zß-ÿ])"


@frozen(eq=False)
class Rules:
    #: In these two, the name of the group that matches is the kind, with _ for -.
    phrases: re.Pattern[str]
    residue: re.Pattern[str]
    cues: Mapping[str, re.Pattern[str]]
    #: The codes of the languages whose words are looked for.
    borrows_from: tuple[str, ...]


def load_rules(context: Context, language: str) -> Rules:
    return _compiled(*(context.word_list(__name__, c, _FILE) for c in (_EVERY_LANGUAGE, language)))


@lru_cache(32)
def _compiled(common: tuple[str, ...], own: tuple[str, ...]) -> Rules:
    known = (*_PHRASES, *_RESIDUE, *_CUES, *_WORDS, _LANGUAGES)
    written: dict[str, list[str]] = defaultdict(list)
    for line in (*common, *own):
        typed = line.replace("\xa0", " ").replace("：", ":", ":" not in line)
        kind, _, pattern = map(str.strip, typed.partition(":"))
        if kind.lower() not in known or not pattern:
            problem = f"write it as KIND: PATTERN. {choices(kind, known)}"
            raise InputError(f"leftovers/*/{_FILE}: in the line {line!r}, {problem}")
        written[kind.lower()].append(pattern.replace("…", _REST_OF_SENTENCE))

    def by_kind(kinds: Iterable[str]) -> str:
        return "|".join(f"(?P<{k.replace('-', '_')}>{_any_of(written[k])})" for k in kinds)

    def compiled(pattern: str) -> re.Pattern[str]:
        try:
            return re.compile(pattern, re.MULTILINE)
        except re.error as error:
            culprit = next(filter(_is_broken, (*own, *common)), pattern[:60])
            problem = f"mend the regular expression: {error.msg}."
            raise InputError(f"leftovers/*/{_FILE}: in the line {culprit!r}, {problem}") from None

    return Rules(
        compiled(f"(?:{_NOT_IN_A_WORD}|(?=[(\\[]))(?:{by_kind(_PHRASES)})"),
        compiled(by_kind(_RESIDUE)),
        {cue: compiled(f"{_NOT_IN_A_WORD}(?:{_any_of(written[cue])})") for cue in _CUES + _WORDS},
        tuple(" ".join(written[_LANGUAGES]).split()),
    )


def _is_broken(line: str) -> bool:
    try:
        re.compile(line)
    except re.error:
        return True
    return False


def _any_of(patterns: list[str]) -> str:
    return "|".join(patterns) or "(?!)"
