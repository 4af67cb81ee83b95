"""Sentences and quoted speech."""

from __future__ import annotations

import re

from narrbench_core import Span, blank_link_addresses

_CLAUSE = r"""[^\s。！？!?．.：:“”「」"，,]{0,16}"""
_VERB = "[说說道问問答喊叫嚷吼想](?<![知味街难難]道)|嘀咕|嘟囔|[欢歡惊驚]呼"
_SPEAKS = f"(?:{_VERB})[着著了]?[他她它我们們]{{0,2}}"
# A clause or two that end in a verb of speech. Before a colon they would introduce the next speech.
_TAG = rf"{_CLAUSE}{_SPEAKS}[。．.，,]|{_CLAUSE}[，,]{_CLAUSE}{_SPEAKS}[。．.]"
# It starts with one character class, which lets the engine skip to the next mark.
_STOP = re.compile(
    r"""[。！？!?．｡.…《\n]
    (?: (?<=《) (?P<title> [^《》\n]{0,60}》 )
      | (?<=\n) (?=[^\S\n]*\n|\u3000)
      | (?: (?<=[。！？!?｡])
          | (?<=．)(?!(?<=\d．)\d)
          | (?<=[\u4e00-\u9fff]\.)(?![.a-zA-Z])
          | (?<=[a-z]{3}\.)(?=\s)
          | (?<=…)(?=[”’」』])
        )
        [。！？!?．｡…]*
        (?: (?:\r?\n)?[”’」』）)】] )*
        (?P<straight>")?
    )""",
    re.VERBOSE,
)
_TAG_AFTER = re.compile(rf"""(?<=[”’」』"'])(?:{_TAG}|[，,、]|的(?!确))""")
_CONTENT = re.compile(r"[^\s\ufeff\u200b]")
_LETTER = re.compile(r"[^\W_]")
_PAIRS = {"“": '”"', "「": "」", "『": "』", "‘": "’", '"': '"”', "＂": "＂", "﹁": "﹂"}
# An unclosed speech runs to the end of its paragraph, or to the next mark that opens one.
_SPEECH = re.compile(
    "|".join(
        rf"{opening}[^{opening}{closing}\n]*"
        rf"(?:\n(?![^\S\n]*\n|\u3000)[^{opening}{closing}\n]*)*"
        rf"[{closing}]?"
        for opening, closing in _PAIRS.items()
    )
)


def sentences(text: str) -> list[Span]:
    spans = []
    start = 0
    for end in [*_ends(blank_link_addresses(text)), len(text)]:
        first = _CONTENT.search(text, start, end)
        if first and _LETTER.search(text, start, end):
            spans.append((first.start(), start + len(text[start:end].rstrip())))
        start = end
    return spans


def _ends(text: str) -> list[int]:
    ends = []
    double_quotes = counted = 0
    for stop in _STOP.finditer(text):
        end = stop.end()
        if stop.lastgroup == "title":
            continue
        if stop[0] == "\n":
            double_quotes, counted = 0, end
        elif stop.lastgroup == "straight":
            # A straight quote closes this sentence only if one is open.
            double_quotes += sum(text.count(mark, counted, end) for mark in '"“”')
            counted = end
            end -= double_quotes % 2
        if not _TAG_AFTER.match(text, end):
            ends.append(end)
    return ends


def dialogue(text: str) -> list[Span]:
    spans = ((m.start(), m.start() + len(m[0].rstrip())) for m in _SPEECH.finditer(text))
    return [(start, end) for start, end in spans if end - start > 1]
