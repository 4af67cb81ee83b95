"""The dictionary of a language written in characters: words, sounds and look-alikes."""

from __future__ import annotations

import math
import re
import sys
import unicodedata
from collections import defaultdict
from collections.abc import Mapping
from functools import cache, lru_cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from narrbench_core import HAN, parse_json
from narrbench_plugin_guardian.analyser.alphabetic_dictionary import CACHED_WORDS
from narrbench_plugin_guardian.analyser.manuscript import Manuscript
from narrbench_plugin_guardian.analyser.packed_tables import look_up, packed
from narrbench_plugin_zh import DiskCache, load_once

HAN_RUN = re.compile(f"[{HAN}]+")
#: Longer words are too few to change a comparison.
_LONGEST_WORD = 4
#: A character that is in no word still needs a count.
_UNSEEN = 2
#: Sounds that many speakers, and so their typing, do not tell apart.
_MERGED = re.compile(r"(?<=[zcs])h|(?<=[ie]n)g")
_INITIAL = re.compile("^[^aeiou]*[iu]?(?=[aeiou])|^[^aeiou]*")
#: The counts of a dictionary's rarest words say only that someone once wrote them.
RAREST = 3
#: The least count of a word that is offered as a correction, by its length.
_LEAST_COUNT = {2: 40, 3: 150, 4: 4}
_SURELY_A_WORD = 1000
#: A character that stands alone in this share of its uses is a word in its own right.
_FREE = 0.25
#: The count of about the 250th commonest one-character word.
_EVERYDAY = 12_000


class Dictionary:
    """jieba's words with their counts and parts of speech, and pypinyin's readings."""

    def __init__(self) -> None:
        stored = DiskCache("guardian-characters", __name__, "jieba", "pypinyin").get(_derive)
        self._words, self._pairs, self._total = (
            stored["words"],
            stored["pairs"],
            stored["total"],
        )
        #: The readings, with tones, of each character that the dictionary has. Commonest first.
        self.readings: dict[str, str] = stored["readings"]
        #: For `str.translate`: each character to one that stands for all that sound like it.
        self.sounds: dict[int, str] = stored["sounds"]
        #: The characters that are everyday words by themselves.
        self.commonest = frozenset(stored["commonest"])
        #: And those that are mostly met inside longer words.
        self.bound = frozenset(stored["bound"])
        #: Idioms and other long words, parted by spaces.
        self.phrases: str = stored["phrases"]
        self._by_sound: dict[str, str] = stored["by_sound"]
        self.count = lru_cache(CACHED_WORDS)(self._count)

    def _count(self, word: str) -> int:
        return int(look_up(self._words, word, 1).partition(" ")[0] or 0)

    def tag(self, word: str) -> str:
        return look_up(self._words, word, 1).partition(" ")[2]

    def sounding_like(self, pair: str) -> list[str]:
        """The common two-character words that sound like it, in any tone."""
        return look_up(self._pairs, pair.translate(self.sounds), 1).split()

    def homophones(self, character: str) -> set[str]:
        sounds = map(_sound, self.readings.get(character, "").split())
        return {other for sound in sounds for other in self._by_sound[sound]} - {character}

    def rhyme(self, a: str, b: str) -> bool:
        first, second = (
            {_INITIAL.sub("", _sound(reading)) for reading in self.readings.get(c, "").split()}
            for c in (a, b)
        )
        return not first.isdisjoint(second)

    def same_tone(self, a: str, b: str) -> bool:
        return self.readings.get(a, a).split()[0] == self.readings.get(b, b).split()[0]

    def log_share(self, word: str) -> float:
        return math.log10((self.count(word) or _UNSEEN) / self._total)

    def likelihood(self, text: str) -> float:
        """The log10 probability of the text's best division into words."""
        best = [0.0]
        for end in range(1, len(text) + 1):
            score = best[-1] + self.log_share(text[end - 1])
            for start in range(max(end - _LONGEST_WORD, 0), end - 1):
                if self.count(text[start:end]):
                    score = max(score, best[start] + self.log_share(text[start:end]))
            best.append(score)
        return best[-1]


def _library_file(package: str, name: str) -> Path:
    spec = find_spec(package)
    assert spec and spec.origin
    return Path(spec.origin).with_name(name)


def _derive() -> dict[str, Any]:
    # Read in place: jieba's loader drops the parts of speech, and importing pypinyin loads 60 MB.
    table = parse_json(_library_file("pypinyin", "pinyin_dict.json").read_bytes())
    pinyin_dict = {int(code): said for code, said in table.items()}
    counts, tags = dict[str, int](), dict[str, str]()
    with _library_file("jieba", "dict.txt").open(encoding="utf-8") as lines:
        for word, number, tag in map(str.split, lines):
            counts[word], tags[word] = int(number), sys.intern(tag)
    readings = {chr(c): said.split(",")[:2] for c, said in pinyin_dict.items() if chr(c) in counts}
    sounds = {}
    by_sound: dict[str, str] = defaultdict(str)
    first: dict[str, str] = {}
    for character, listed in readings.items():
        sounds[ord(character)] = first.setdefault(_sound(listed[0]), character)
        for sound in dict.fromkeys(map(_sound, listed)):
            by_sound[sound] += character
    pairs = defaultdict(list)
    phrases: dict[str, str] = {}
    common = (word for word in counts if counts[word] >= _LEAST_COUNT.get(len(word), math.inf))
    for word in sorted(common, key=counts.__getitem__, reverse=True):
        # jieba tags many a verb as a name, so only its rarer "names" are taken to be names.
        named = tags[word].startswith(("nr", "ns", "nt", "nz")) and counts[word] < _SURELY_A_WORD
        if named and len(word) < 4:
            continue
        if len(word) == 2:
            pairs[word.translate(sounds)].append(word)
        else:
            phrases.setdefault(word.translate(sounds), word)
    inside: dict[str, int] = defaultdict(int)
    for word, count in counts.items():
        for character in word:
            inside[character] += count
    return {
        "bound": "".join(c for c in readings if counts[c] < _FREE * inside[c]),
        "words": packed(((word, f"{counts[word]} {tags[word]}") for word in counts), 1),
        "pairs": packed(((sound, " ".join(words)) for sound, words in pairs.items()), 1),
        "phrases": " ".join(phrases.values()),
        "total": sum(counts.values()),
        "readings": {character: " ".join(listed) for character, listed in readings.items()},
        "sounds": sounds,
        "by_sound": dict(by_sound),
        "commonest": "".join(c for c in readings if counts[c] >= _EVERYDAY),
    }


@cache
def _sound(reading: str) -> str:
    plain = unicodedata.normalize("NFD", reading).encode("ascii", "ignore").decode()
    return _MERGED.sub("", plain)


@load_once
def dictionary() -> Dictionary:
    return Dictionary()


def look_alikes(manuscript: Manuscript) -> Mapping[str, set[str]]:
    """For each character, those that writers put in its place."""
    return _grouped(manuscript.word_list("look-alikes.txt"))


@lru_cache(8)
def _grouped(lines: tuple[str, ...]) -> Mapping[str, set[str]]:
    found: dict[str, set[str]] = defaultdict(set)
    for group in " ".join(lines).split():
        for character in group:
            found[character] |= set(group) - {character}
    return dict(found)


def surroundings(text: str, start: int, end: int) -> tuple[str, str]:
    """The characters on each side that could share a word with the span, across a hard wrap."""
    reach = _LONGEST_WORD - 1
    before = "".join(text[max(start - reach - 2, 0) : start].split())
    after = "".join(text[end : end + reach + 2].split())
    return before[-reach:], after[:reach]
