"""Words, and the form in which lists hold them."""

from __future__ import annotations

import re
import unicodedata

from narrbench_core import Span, blank_link_addresses

_WORD = re.compile(
    r"""[^\W_] [a-z]* [^\W_]*                           # a range is quicker than a category
    (?: (?![-'’.,:/‐‑\u00ad\u2060\u0300-\u036f])        # most words end here, at once
      | (?: [-'’‐‑\u00ad\u2060][^\W_]+                  # don't, merry-go-round
          | [\u0300-\u036f]+[^\W_]*                     # an accent stored apart from its letter
          | (?<=\d)[.,:/]\d[^\W_]*                      # 2.5, 1,000, 7:30
          | \.(?<=\b[^\W\d_]\.)[^\W\d_](?=\.)           # a.m., U.S.A.
        )*
    )""",
    re.VERBOSE,
)
_FULL_WIDTH_OFFSET = 0xFEE0
_PLAIN = {
    **{chr(code): chr(code - _FULL_WIDTH_OFFSET) for code in range(0xFF01, 0xFF5F)},
    **dict.fromkeys("‐‑", "-"),
    **dict.fromkeys("\u00a0\u202f\u3000", " "),
    "ʼ": "'",
}
_VARIANT = re.compile(f"[{''.join(_PLAIN)}]")


def words(text: str) -> list[Span]:
    return list(map(re.Match.span, _WORD.finditer(blank_link_addresses(text))))


def fold(text: str) -> str:
    if text.isascii():
        return text.lower()
    # İ is the one letter whose lower case is two code points.
    lower = text.replace("İ", "i").lower().replace("’", "'")
    return _VARIANT.sub(lambda match: _PLAIN[match[0]], lower)


def normal_form(word: str) -> str:
    """Folded, with accents composed and invisible joiners gone, so its length may change."""
    if word.isascii():
        return word.lower()
    return fold(unicodedata.normalize("NFKC", word)).replace("\u00ad", "").replace("\u2060", "")
