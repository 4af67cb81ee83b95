"""Numbers as headings write them: 21, XXI, Twenty-One, 二十一, 一零零."""

import re
from collections.abc import Mapping, Sequence
from itertools import pairwise

from narrbench_plugin_manuscript.blocks import is_wide
from narrbench_plugin_manuscript.conventions import any_of

_ROMAN = {"i": 1, "v": 5, "x": 10, "l": 50, "c": 100}
_ROMAN_SIGNS = {"C": 100, "XC": 90, "L": 50, "XL": 40, "X": 10, "IX": 9, "V": 5, "IV": 4, "I": 1}
_ROMAN_PATTERN = r"(?=[ivxlc])c{0,3}(?:xc|xl|l?x{0,3})(?:ix|iv|v?i{0,4})(?<=[ivxlc])(?![a-z'’])"


class Numerals:
    def __init__(self, numbers: Mapping[str, int], joiners: Sequence[str]) -> None:
        self._values = {word.lower(): value for word, value in numbers.items()}
        longest_first = sorted(self._values, key=len, reverse=True)
        sign = any_of([re.escape(word) for word in longest_first if is_wide(word)])
        word = any_of([re.escape(word) for word in longest_first if not is_wide(word)])
        self._token = re.compile(f"{sign}|{word}")
        joint = rf"[- ‑–]?(?:{any_of(joiners)}[- ]?)?"
        #: Matches one number, in a pattern that ignores case.
        self.pattern = (
            rf"(?:\d{{1,5}}(?!\d)|{sign}{{1,8}}|{word}(?:{joint}{word}){{0,3}}\b|{_ROMAN_PATTERN})"
        )

    def read(self, text: str) -> tuple[str, int]:
        """The style and the value of what `pattern` matched."""
        text = text.lower()
        if text.isdecimal():
            return "arabic", int(text)
        if set(text) <= _ROMAN.keys():
            digits = [_ROMAN[letter] for letter in text]
            return "roman", sum(-a if a < b else a for a, b in pairwise([*digits, 0]))
        values = [self._values[token] for token in self._token.findall(text)]
        if values and is_wide(text) and max(values) < 10:
            return "words", int("".join(map(str, values)))
        total = pending = 0
        for value in values:
            if value in (100, 1000) or (value == 10 and is_wide(text)):
                total, pending = total + (pending or 1) * value, 0
            else:
                pending += value
        return "words", total + pending


def roman(number: int) -> str:
    if not 0 < number < 400:
        return str(number)
    text = ""
    for sign, worth in _ROMAN_SIGNS.items():
        count, number = divmod(number, worth)
        text += sign * count
    return text


def chinese(number: int) -> str:
    if not 0 < number < 10_000:
        return str(number)
    places = zip(f"{number:04}", ("千", "百", "十", ""), strict=True)
    text = "".join(
        "零一二三四五六七八九"[int(d)] + (unit if d != "0" else "") for d, unit in places
    )
    return re.sub("^一十", "十", re.sub("零+", "零", text).strip("零"))
