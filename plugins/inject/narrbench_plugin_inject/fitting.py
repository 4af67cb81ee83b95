"""Fitting templates to a book's script, spelling and quotation marks."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any

from narrbench_core import Segmented, from_json, to_json
from narrbench_plugin_inject.templates import Script, Templates

_QUOTES = {"“": "”", "‘": "’", '"': '"', "'": "'", "「": "」", "『": "』", "«": "»"}
#: A book that writes a character so often, and never its other form, has chosen that one.
_HABIT = 20
_WORDING = (
    *(
        "given_names",
        "surnames",
        "roles",
        "dead_entry",
        "similar_entry",
        "alike",
        "mentions",
        "deaths",
    ),
    *("facts", "contradictions", "slips", "oddities", "forks"),
)

Rewrite = Callable[[str], str]


def fitted(templates: Templates, chapters: Sequence[Segmented]) -> Templates:
    text = "\n".join(chapter.text for chapter in chapters)
    steps = [_spelling(templates, text), _marks(chapters, text)]
    if templates.script:
        steps.append(_script(templates.script, Counter(text)))
    data = to_json(templates)
    for key in data:
        if re.sub("[A-Z]", lambda capital: "_" + capital[0].lower(), key) in _WORDING:
            for step in steps:
                data[key] = _throughout(data[key], step)
    return from_json(Templates, data)


def _throughout(data: Any, rewrite: Rewrite) -> Any:
    if isinstance(data, dict):
        return {rewrite(key): _throughout(value, rewrite) for key, value in data.items()}
    return (
        [_throughout(each, rewrite) for each in data] if isinstance(data, list) else rewrite(data)
    )


def _spelling(templates: Templates, text: str) -> Rewrite:
    def uses(word: str) -> int:
        return len(re.findall(rf" {re.escape(word)}", text))

    pairs = templates.spellings
    if sum(map(uses, pairs.values())) <= sum(map(uses, pairs)):
        return str
    pattern = re.compile("|".join(map(re.escape, pairs)))
    return lambda wording: pattern.sub(lambda word: pairs[word[0]], wording)


def _marks(chapters: Sequence[Segmented], text: str) -> Rewrite:
    opened = Counter(each.text[start] for each in chapters for start, _ in each.dialogue)
    opening = max(_QUOTES, key=opened.__getitem__)
    apostrophes = Counter(re.findall(r"(?<=\w)['’](?=\w)", text))
    apostrophe = max("’'" if opening in "“‘" else "'’", key=apostrophes.__getitem__)
    table = str.maketrans({"“": opening, "”": _QUOTES[opening], "’": apostrophe})
    return lambda wording: wording.translate(table)


def _script(script: Script, used: Counter[str]) -> Rewrite:
    if sum(used[c] for c in script.marks) <= sum(used[c] for c in script.usual):
        return str
    from opencc import OpenCC  # type: ignore[import-untyped, unused-ignore]

    converter = OpenCC(script.opencc)

    def rewrite(wording: str) -> str:
        converted: str = converter.convert(wording)
        if len(converted) != len(wording):
            return converted
        pairs = zip(wording, converted, strict=True)
        return "".join(old if used[old] >= _HABIT and not used[new] else new for old, new in pairs)

    return rewrite
