"""Good stories, each held to a case that asks for something that it then breaks."""

from collections.abc import Callable, Sequence
from random import Random
from typing import Any

from attrs import evolve

from narrbench_core import Case, Context, Control, Json, Skip, SpoiledOutput
from narrbench_plugin_brief.vocabulary import Vocabulary, load_vocabulary
from narrbench_plugin_story import StoryCase


def controls(context: Context) -> Sequence[Control]:
    def words(case: Case[StoryCase]) -> Vocabulary:
        return load_vocabulary(context, case.language)

    def adding(key: str) -> Callable[[Case[StoryCase], Json, Random], Json]:
        def spoil(case: Case[StoryCase], story: Json, _random: Random) -> Json:
            if key not in words(case).spoilers:
                raise Skip(f"no word list for {case.language!r}")
            added = (
                words(case).spoilers[key].format(child=case.data.child_name, pet=case.data.pet_name)
            )
            *scenes, last = story["scenes"]
            return story | {"scenes": [*scenes, last | {"text": f"{last['text']}\n\n{added}"}]}

        return spoil

    def with_pet(case: Case[StoryCase], _story: Json) -> Case[StoryCase]:
        species = words(case).spoilers.get("asked-species")
        return _asking(case, pet_name=case.data.pet_name or "Pip", pet_species=species)

    def avoiding_a_word(case: Case[StoryCase], story: Json) -> Case[StoryCase]:
        text = context.segment(story["scenes"][-1]["text"], case.language, case.data.cast)
        named = " ".join(case.data.cast)
        return _asking(
            case, avoid=[max((w for w in text.tokens if w not in named), key=len, default="")]
        )

    def unchanged(_case: Case[StoryCase], story: Json, _random: Random) -> Json:
        return story

    return [
        SpoiledOutput("wrong-pronouns", adding("he"), lambda c, _: _asking(c, pronouns="she")),
        SpoiledOutput("wrong-species", adding("other-species"), with_pet),
        SpoiledOutput("sibling-missing", unchanged, lambda c, _: _asking(c, siblings=["Ottoline"])),
        SpoiledOutput("avoided-word", unchanged, avoiding_a_word),
    ]


def _asking(case: Case[StoryCase], **details: Any) -> Case[StoryCase]:
    return evolve(case, data=evolve(case.data, **details))
