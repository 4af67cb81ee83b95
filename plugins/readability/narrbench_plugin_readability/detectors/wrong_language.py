"""Passages in another language than the one asked for."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator

from narrbench_core import HAN, Note, Segmented, Span
from narrbench_plugin_readability.rules import Rules
from narrbench_plugin_story import Story

#: A grandmother's greeting or a song in her language is welcome; a quarter of the story is not.
_STORY_SHARE = 0.25
#: A scene that is this foreign cannot be followed, however good the others are...
_SCENE_SHARE = 0.8
#: ...unless it is no more than a greeting, of fewer words than this.
_SCENE_WORDS = 10
#: One common word of another language can be chance, or a name.
_FOREIGN_WORDS = 2

_UNIT = re.compile(rf"[{HAN}]|[^\W\d_{HAN}]+")
_SENTENCE = re.compile(r"[^\s.!?。！？][^.!?。！？\n]*[.!?。！？]*")


def wrong_language(story: Story, text: Segmented, rules: Rules) -> Iterator[Note]:
    own = rules.common[rules.code]
    if not own:
        return
    cast = set(_units(" ".join(text.names)))
    others = {code: words - own - cast for code, words in rules.common.items()}
    units = [_units(scene.text) for scene in story.scenes]
    seen = set[str]().union(*units)
    suspects = [code for code, words in others.items() if len(words & seen) >= _FOREIGN_WORDS]
    if not suspects:
        return
    found = [list(_foreign(scene.text, suspects, rules, cast)) for scene in story.scenes]
    sizes = [sum(size for _, _, size in passages) for passages in found]
    share = sum(sizes) / sum(map(len, units))
    lost = (
        n >= max(_SCENE_WORDS, _SCENE_SHARE * len(u)) for n, u in zip(sizes, units, strict=True)
    )
    if share > _STORY_SHARE or any(lost):
        index = sizes.index(max(sizes))
        votes = Counter(code for _, code, _ in found[index])
        (start, end), code, _ = max(found[index], key=lambda p: (votes[p[1]], p[2]))
        message = f"{share:.0%} of the story is not in {rules.code} but, it seems, in {code}"
        quote = story.scenes[index].text[start:end]
        yield Note("fault", message, quote, f"scenes[{index}].text", start, end, "wrong-language")


def _units(text: str) -> list[str]:
    return _UNIT.findall(unicodedata.normalize("NFC", text).lower())


def _foreign(
    scene: str, suspects: list[str], rules: Rules, cast: set[str]
) -> Iterator[tuple[Span, str, int]]:
    """Each sentence with more of another language's common words than of its own, and its size."""
    for sentence in _SENTENCE.finditer(scene):
        units = _units(sentence[0])
        words = set(units) - cast
        best = max((rules.code, *suspects), key=lambda code: len(words & rules.common[code]))
        if best != rules.code:
            yield sentence.span(), best, len(units)
