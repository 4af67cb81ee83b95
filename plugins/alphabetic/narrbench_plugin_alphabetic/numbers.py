"""Digits as they are spoken, for counting their syllables."""

from __future__ import annotations

import re

from attrs import field, frozen

NUMBER = re.compile(r"(\d{1,3}(?:[.,]\d{3})+(?!\d)|\d+)(?:[.,](\d+))?")
#: A longer run of digits is a code, and is said digit by digit.
_MOST_DIGITS = 9


def _by_value(names: dict[str, str]) -> dict[int, str]:
    return dict(sorted(((int(value), name) for value, name in names.items()), reverse=True))


@frozen(eq=False)
class NumberNames:
    """The `[numbers]` of a pack's conventions."""

    #: From 0 up, with white space between them, for as long as they follow no rule.
    counting: str
    #: Every other number with a name of its own.
    named: dict[int, str] = field(converter=_by_value)
    #: The multipliers 100, 1000 and 1000000, as they are said after "two".
    multiples: dict[int, str] = field(converter=_by_value)
    decimal_point: str
    #: What stands between the tens and the units.
    joiner: str = ""
    #: Whether 1984 is "nineteen eighty-four".
    years_in_pairs: bool = False

    def spell(self, number: re.Match[str]) -> str:
        """A match of NUMBER in words. Their order is not the language's own."""
        digits = re.sub("[.,]", "", number[1])
        if len(digits) > _MOST_DIGITS or digits.startswith("0"):
            whole = "" if digits == "00" else self._digits(digits)  # 7:00 is "seven".
        elif self.years_in_pairs and re.fullmatch(r"1[1-9][1-9]\d|20[1-9]\d", number[0]):
            whole = f"{self._whole(int(digits[:2]))} {self._whole(int(digits[2:]))}"
        else:
            whole = self._whole(int(digits))
        return f"{whole} {self.decimal_point} {self._digits(number[2])}" if number[2] else whole

    def _digits(self, digits: str) -> str:
        return " ".join(self._whole(int(digit)) for digit in digits)

    def _whole(self, value: int) -> str:
        if value < len(counting := self.counting.split()):
            return counting[value]
        if value in self.named:
            return self.named[value]
        for size, name in self.multiples.items():
            if value >= size:
                count, rest = divmod(value, size)
                head = self.named.get(count * size) or f"{self._whole(count)} {name}"
                return f"{head} {self._whole(rest)}" if rest else head
        tens = next(n for n in self.named if n < value and n % 10 == 0)
        return f"{self.named[tens]} {self.joiner} {self._whole(value - tens)}"
