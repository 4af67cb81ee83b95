"""Good stories, each spoiled with one kind of leftover."""

from random import Random

from narrbench_core import SpoiledOutput
from narrbench_plugin_story import spoiled_scenes

#: In a story in another language, these English words are foreign as well.
_ADDED = {
    "chat": ("Certainly! Here is the story that you asked for:\n\n{}", 0),
    "refusal": ("{}\n\nI am sorry, but I cannot continue with this request.", -1),
    "instructions": ("<think>The user wants short sentences.</think>\n{}", 0),
    "image-prompt": ("{} [Illustration: a sunny garden, watercolor style]", 1),
    "markdown": ("## {}", 1),
    "html": ("<p>{}</p>", 1),
    "json": ('{{"text": "{}"}}', 1),
    "escape": ("{}\\n\\n", 1),
    "mojibake": ("â€œ{}â€\x9d", 1),
    "foreign": ("неожиданно {}", 1),
}


def controls() -> dict[str, SpoiledOutput]:
    """By the kind that each adds."""
    found = {kind: _adding(kind, *how) for kind, how in _ADDED.items()}
    found["page-label"] = spoiled_scenes("page-label", _numbered)
    return found | {"cut-off": spoiled_scenes("cut-off", _cut_off)}


def _adding(kind: str, template: str, scene: int) -> SpoiledOutput:
    def spoil(texts: list[str], _random: Random) -> list[str]:
        index = scene % len(texts)
        return [template.format(text) if n == index else text for n, text in enumerate(texts)]

    return spoiled_scenes(kind, spoil)


def _numbered(texts: list[str], _random: Random) -> list[str]:
    return [f"({number}) {text}" for number, text in enumerate(texts, 1)]


def _cut_off(texts: list[str], random: Random) -> list[str]:
    last = texts[-1]
    inside = [at for at in range(len(last) // 2, len(last)) if last[at - 1 : at + 1].isalpha()]
    return [*texts[:-1], last[: random.choice(inside or [1])]]
