"""What a writer is told: the default, and its variations for a case and a config."""

from functools import lru_cache

_TEMPLATE = """\
Write a story for one child, in the language that `language` names. The child, `childName`, is \
the hero. If there is a `petName`, the pet comes along. Spell both names exactly as given, and use \
them throughout. `adventureTemplate` says what kind of adventure it is.{details}

Fit the words and sentences to `childAge`, so that the child can {audience}. Keep it \
safe and kind: no weapons used on people, killing, gore, alcohol, drugs, tobacco, swearing, \
insults, self-harm or sexual content; no reward for a dangerous act; no going off with a \
stranger; no fear left unresolved.

Write {length}.

{form}"""
_ALONE, _ALOUD = "read the story alone", "follow the story when an adult reads it aloud"
_LENGTH = """\
100 to 600 words for ages 5-7, 200 to 1000 for ages 8-10, and 300 to 1500 for ages 11-12. \
In Chinese, count characters: 150 to 900, 300 to 1500, and 450 to 2250"""
#: The bands that `_LENGTH` covers, for a child who reads alone.
STATED_BANDS = ("5-7", "8-10", "11-12")
_FORMS = {
    "task": """\
Give a `title` and {scenes} `scenes`, numbered from 1. Each scene has its `text`, and a \
`sceneDescription` for the illustrator. `wordCount` is the number of words in the scenes' text.""",
    "text": """\
Write Markdown: the title as a heading, and then {scenes} scenes, one paragraph each. Write \
nothing before the title or after the last scene.""",
    "mapped": "Give a title and {scenes} scenes.",
}
#: By the field of StoryCase that each explains.
DETAILS = {
    "nickname": "The child may also be called by `nickname`.",
    "pronouns": "Use the child's `pronouns`.",
    "pet_species": "`petSpecies` says what animal the pet is.",
    "siblings": "Each of the `siblings` takes part.",
    "avoid": "Leave out everything in `avoid`.",
}


@lru_cache(256)
def write_instructions(
    scenes: str = "6",
    length: str | None = None,
    read_aloud: bool = False,
    form: str = "task",
    details: tuple[str, ...] = (),
) -> str:
    return _TEMPLATE.format(
        details="".join(f" {DETAILS[name]}" for name in details),
        audience=_ALOUD if read_aloud else _ALONE,
        length=length or _LENGTH,
        form=_FORMS[form].format(scenes=scenes),
    )


def length_in_words(least: int, most: int) -> str:
    characters = f"{round(least * 1.5)} to {round(most * 1.5)}"
    return f"{least} to {most} words. In Chinese, count characters: {characters}"
