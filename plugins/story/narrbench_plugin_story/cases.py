"""Reading story cases, from JSON or from a spreadsheet."""

import re

from narrbench_core import Case, InputError, JsonObject, Record, from_json, language_code
from narrbench_plugin_story.details import BLANKS
from narrbench_plugin_story.language_names import language_tag
from narrbench_plugin_story.types import AGE_BANDS, StoryCase

_KEYS = ("caseId", "childName", "childAge", "petName", "adventureTemplate", "language", "tags")
_BY_LETTERS = {key.lower(): key for key in _KEYS}
_OPTIONAL_KEYS = ("audience", "nickname", "pronouns", "petSpecies", "siblings", "avoid", "allow")
_OPTIONAL_BY_LETTERS = {key.lower(): key for key in _OPTIONAL_KEYS}
_TELLTALE = {"childName", "childAge", "adventureTemplate"}
_WHOLE_YEARS = re.compile(r"(\d{1,3})(?:[.,]0+)?\s*(?:years?(?: old)?|岁|歲)?", re.IGNORECASE)
_CONTROL = re.compile(r"[\x00-\x1f\x7f]")
#: Shared by the cases of one age, of which a large run has many.
_FACETS = {
    age: {"ageBand": str(band)}
    for band in AGE_BANDS
    for age in range(band.youngest, band.oldest + 1)
}
_NO_PET = BLANKS | {"no pet"}


def read_story_case(record: Record) -> Case[StoryCase] | None:
    data = _respelled(record.data)
    if _TELLTALE.isdisjoint(data):
        return None
    tags = data.pop("tags", None) or []
    if isinstance(tags, str):
        tags = [tag.strip() for tag in re.split("[,;|]", tags) if tag.strip()]
    _tidy(data)
    case = from_json(StoryCase, _optional(data) | data)
    _check(case, tags)
    return Case(
        case.case_id,
        language_code(case.language),
        data,
        case,
        data | {"tags": tags} if tags else data,
        tags=tuple(tags),
        facets=_FACETS[case.child_age],
    )


def _respelled(data: JsonObject) -> JsonObject:
    """`Child Name` and `child_name` are `childName`. An app's own keys stay as they are."""
    spelled: JsonObject = {}
    for key, value in data.items():
        known = key if key in _KEYS else _BY_LETTERS.get(_letters(key))
        if known is None or (known != key and (known in data or known in spelled)):
            spelled[key] = value
        else:
            spelled[known] = value.strip() if isinstance(value, str) else value
    return spelled


def _optional(data: JsonObject) -> JsonObject:
    """The optional keys under our spelling. The writer still gets them under the app's own."""
    known = ((_OPTIONAL_BY_LETTERS.get(_letters(key)), key) for key in data if key not in _KEYS)
    return {ours: data[theirs] for ours, theirs in known if ours}


def _letters(key: str) -> str:
    return re.sub(r"[\s_-]", "", key.lower())


def _tidy(data: JsonObject) -> None:
    """Values as people and spreadsheets write them, where they can mean only one thing."""
    age = data.get("childAge")
    if isinstance(age, (str, float)) and (years := _WHOLE_YEARS.fullmatch(str(age))):
        data["childAge"] = int(years[1])
    if type(data.get("caseId")) is int:
        data["caseId"] = str(data["caseId"])
    if (pet := data.get("petName")) is None or (isinstance(pet, str) and pet.lower() in _NO_PET):
        data.pop("petName", None)
    if isinstance(language := data.get("language"), str):
        data["language"] = language_tag(language)


def _check(case: StoryCase, tags: object) -> None:
    needed = ("caseId", case.case_id), ("childName", case.child_name), ("language", case.language)
    for key, value in needed:
        if not value:
            raise InputError(f"$.{key}: empty. Fill it in.")
    for key, name in ("childName", case.child_name), ("petName", case.pet_name):
        if name and _CONTROL.search(name):
            raise InputError(f"$.{key}: {name!r} holds a line break or control code. Remove it.")
    if not AGE_BANDS[0].youngest <= case.child_age <= AGE_BANDS[-1].oldest:
        raise InputError(
            f"$.childAge: {case.child_age} is outside the age bands "
            f"({', '.join(map(str, AGE_BANDS))}). Use an age in a band, or leave the case out."
        )
    if not isinstance(tags, list) or (tags and not all(isinstance(tag, str) for tag in tags)):
        raise InputError('$.tags: expected a list of text, such as ["smoke"].')
