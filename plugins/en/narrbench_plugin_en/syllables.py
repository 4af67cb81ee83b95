"""English syllables from spelling: the groups of vowels, corrected by rule."""

from __future__ import annotations

import re
import unicodedata
from functools import cache, lru_cache
from importlib.resources import files

from narrbench_plugin_alphabetic import CACHED_WORDS

_PART = re.compile(r"[^\W\d_]+(?:'[^\W\d_]+)*|\d[\w.,:]*")
# A y before a vowel and after another is a consonant (be-yond), as is the u of qu and gu.
# Each is marked as W.
_CONSONANT_Y_OR_U = re.compile(r"(?:^|(?<=[aeou]))y(?=[aeiou])|(?<=q)u|(?<=g)(?<!arg)u(?=[aeiy])")
_VOWELS = re.compile("[aeiouy]+")
_C = "[^aeiouy]"
# What often follows a word with a silent e, in a compound or as a suffix.
_SECOND_PART = (
    "(?:ly|ness|ments?|ty)$|ful|less|some|ship|hood|craft|like|wise|ward|thing|time|where|body|how"
    "|what|work|way|house|man$|men$|light|land|book|ball|board|place|fl[aiy]|keep|side|room|wood"
    "|stone|town|made|sick|bow|back|bird|boat|box|head|hold|top|shop|smith|guard|cake|fall|line"
    "|style|day|long|spread|fore|mark|well|play|yard|stock|most|by$"
)
# Each match is a written vowel that is not spoken.
_SILENT = re.compile(
    rf"""(?<={_C})(?<!{_C}l)(?<![^aeiouyr]r) e$                  # cake, but not table or acre
    | (?<=[lrwW]l) e[sd]?$                                       # belle, called, curled
    | (?<=[^aeiouytd])(?<!{_C}l)(?<![^aeiouyr]r) ed$             # baked, but not wanted
    | (?<=[^aeiouyscxzg])(?<![cs]h)(?<!{_C}l)(?<![^aeiouyr]r) es$  # cakes, but not roses
    | (?:(?<=[aeiouy]{_C})|(?<=[aeiouy][nrdl][csgv])|(?<=[aeiouy]st))
      (?<!^el) e (?={_SECOND_PART})                              # lately, homework
    | (?<=^ev)e(?=ry) | (?<=ic)a(?=lly$)                      # everything, magically
    | (?<=rr)i(?=age)                                            # carriage
    """,
    re.VERBOSE,
)
# Each match is a syllable that no group of vowels shows.
_HIDDEN = re.compile(
    r"""(?<![ctg])(?<![aeiours]s)(?<!l[lW]) i(?=a) | (?<=[ct])i(?=at)  # piano, not special
    | (?<![ctsgx])(?<!ll)(?<!sh)(?<![aeiou]n)(?<!av) i(?=o)      # lion, but not nation or onion
    | i(?=u|et|e(?:rs?|st)$) | (?<![ctn])i(?=en[ct]) | (?<=^sc)i(?=en)  # medium, quiet, happier
    | [aeiouy](?=ing(?:s|ly)?$)                                  # going
    | (?<=[^aeiouw]) y(?=[aeo])(?!e[sd]?$|ard)                   # anyone
    | (?<!rs) u(?=[ao]|e[lnt]|i[ndc](?!g|es?$)|ity)              # usual, cruel, ruin
    | (?<![cgp])e(?=o) | (?<=^g)e(?=o[^r])                       # video
    | (?<=[aeiouy][^aeiouyc]) e(?=a[sn]?$|ums?$)                 # idea, museum
    | (?<=^r)e(?=a(?:ct|li[tzs]|pp|ss|rr)|[iu]n|e[nlx][^is]) | (?<=cr)e(?=at(?!ur))  # create
    | (?<=p)o(?=e[mt]) | (?<=^c)o(?=o[pr][ed]|inc)               # poem
    | (?<=[ai]s|th)m(?=s?$) | ^mc                                # prism, rhythm
    | (?<=[hstuW])(?<!sh)i(?=re[sd]?$)                           # desire, tired
    """,
    re.VERBOSE,
)
_SIBILANT = re.compile(r"(?:[sxz]|[cs]h|[csgz]e)$")
_SOUNDED_ACCENT = re.compile(r"(?<=[^aeiou])é(?=e?s?$)|(?<=[aeiou])[ëï]")


@lru_cache(CACHED_WORDS)
def count_syllables(form: str) -> int:
    """Each part of a hyphenated word is counted alone."""
    return sum(max(_count_part(part), 1) for part in _PART.findall(form))


def _count_part(part: str) -> int:
    if part in _exceptions():
        return _exceptions()[part]
    stem, _, ending = part.partition("'")
    if not ending:
        return _count_plain(stem)
    if ending == "t" and stem.endswith("n"):
        return _count_part(stem[:-1]) + (stem[-2:-1] not in "aeiouy")  # didn't, not don't
    if ending == "s":
        return _count_part(stem) + bool(_SIBILANT.search(stem[-2:]))
    if ending in ("ll", "d", "ve", "re", "m"):
        return _count_part(stem) + (stem[-1] in "td")  # it'll, could've
    return _count_plain(part.replace("'", ""))


def _count_plain(word: str) -> int:
    if word.endswith("s") and word[:-1] in _exceptions():
        return _exceptions()[word[:-1]] + bool(_SIBILANT.search(word[-3:-1]))
    if not word.isascii():
        marked = _SOUNDED_ACCENT.sub("ha", word)
        word = unicodedata.normalize("NFD", marked).encode("ascii", "ignore").decode()
    word = _CONSONANT_Y_OR_U.sub("W", word)
    groups = len(_VOWELS.findall(word))
    return max(groups - len(_SILENT.findall(word)), 1) + len(_HIDDEN.findall(word))


@cache
def _exceptions() -> dict[str, int]:
    listed = (files("narrbench_plugin_en") / "syllables.txt").read_text("utf-8")
    lines = [line.split() for line in listed.splitlines() if line[:1].isdigit()]
    return {word: int(count) for count, *words in lines for word in words}
