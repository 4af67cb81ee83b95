"""The story bible as an author types it, and as a fixture holds it."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from attrs import field, fields_dict, frozen

from narrbench_core import (
    InputError,
    JsonObject,
    choices,
    from_json,
    list_faults,
    read_json,
    read_toml,
    to_json,
    unknown_keys,
)
from narrbench_plugin_book import Book
from narrbench_plugin_manuscript.blocks import masked, visible
from narrbench_plugin_manuscript.chapter_names import ChapterNames

_FACTS = ("eyes", "hair", "age", "handedness")
_STATUSES = ("alive", "dead", "deceased", "missing", "unknown")
_LISTS = ("characters", "places", "events", "rules", "changes")
_SPELLINGS = {name[:-1]: name for name in _LISTS} | {"alias": "aliases", "note": "notes"}
_SPELLINGS |= {"description": "notes", "from": "chapter", "fromchapter": "chapter"}
_SPELLINGS |= {"diesin": "diesIn", "title": "name", "locations": "places", "location": "places"}
_COMMAS = re.compile("[,，、;；]")


@frozen(kw_only=True)
class _Facts:
    eyes: str | None = None
    hair: str | None = None
    age: int | str | None = None
    handedness: str | None = None


@frozen(kw_only=True)
class _Change(_Facts):
    chapter: int | str


@frozen(kw_only=True)
class _Named:
    name: str
    aliases: tuple[str, ...] = ()
    notes: str = ""


@frozen(kw_only=True)
class _Character(_Facts):
    name: str
    aliases: tuple[str, ...] = ()
    notes: str = ""
    status: str | None = None
    dies_in: int | str | None = None
    gender: str | None = None
    #: Whether this is the "I" of the narration.
    narrator: bool = False
    #: Who is this character's sister, father and so on.
    kin: Mapping[str, str | tuple[str, ...]] = field(factory=dict)
    changes: tuple[_Change, ...] = ()


@frozen
class _Rule:
    text: str
    name: str = ""
    kind: str = "rule"


@frozen
class _Typed:
    characters: tuple[_Character, ...] = ()
    places: tuple[_Named, ...] = ()
    events: tuple[_Named, ...] = ()
    rules: tuple[_Rule, ...] = ()
    ignore: tuple[str, ...] = ()


@frozen
class Bible:
    knowledge_base: list[JsonObject]
    world_constraints: list[JsonObject]
    ignore: tuple[str, ...] = ()


def read_bible(path: Path, names: ChapterNames) -> Bible:
    data = read_json(path) if path.suffix.lower() == ".json" else read_toml(path)
    try:
        if isinstance(data, list):
            data = {"knowledgeBase": data}
        if not isinstance(data, dict):
            raise InputError("expected an object with `knowledgeBase` or `characters`.")
        if "knowledgeBase" in data or "worldConstraints" in data:
            return _from_fixture(data, names)
        return _from_typed(data, names)
    except InputError as error:
        raise InputError(f"{path}: {error}".replace("diesIn", _spelt(path))) from None


def _spelt(path: Path) -> str:
    return "diesIn" if path.suffix.lower() == ".json" else "dies_in"


def _from_fixture(data: JsonObject, names: ChapterNames) -> Bible:
    book = to_json(from_json(Book, data | {"chapters": []}))
    for index, entry in enumerate(book["knowledgeBase"]):
        metadata, where = entry["metadata"], f"$.knowledgeBase[{index}].metadata"
        if metadata.get("diesIn") is not None:
            metadata["diesIn"] = names.resolve(metadata["diesIn"], f"{where}.diesIn")
        changes = metadata.get("changes")
        for change in changes if isinstance(changes, list) else ():
            if isinstance(change, dict) and "chapterId" in change:
                change["chapterId"] = names.resolve(change["chapterId"], f"{where}.changes")
    ignore = from_json(_Typed, {"ignore": data.get("ignore", [])}).ignore
    return Bible(book["knowledgeBase"], book["worldConstraints"], ignore)


def _from_typed(data: JsonObject, names: ChapterNames) -> Bible:
    ignore: list[Any] = []
    data = _regular(data, ignore) | {"ignore": ignore}
    if unknown := unknown_keys(_Typed, data):
        raise InputError(list_faults(unknown))
    typed = from_json(_Typed, data)
    entries = [_character(character, names) for character in typed.characters]
    entries += [_entry(place, "location") for place in typed.places]
    entries += [_entry(event, "event") for event in typed.events]
    seen = set()
    for entry in entries:
        if not entry["title"] or (key := (entry["type"], entry["title"])) in seen:
            fault = f"is named {entry['title']!r} twice" if entry["title"] else "has an empty name"
            raise InputError(f"a {entry['type']} {fault}. Give each one entry, with its own name.")
        seen.add(key)
    rules = [{"kind": r.kind, "title": r.name, "content": r.text} for r in typed.rules]
    return Bible(_with_ids(entries, "bible-"), _with_ids(rules, "rule-"), typed.ignore)


def _with_ids(entries: list[JsonObject], prefix: str) -> list[JsonObject]:
    return [{"id": f"{prefix}{number}"} | entry for number, entry in enumerate(entries, 1)]


def _regular(table: Mapping[str, Any], ignore: list[Any], within: str = "") -> JsonObject:
    """One spelling for the many ways of typing the same thing in TOML."""
    regular: JsonObject = {}
    for typed, value in table.items():
        key = re.sub("[-_ ]", "", typed.lower())
        key = _SPELLINGS.get(key, key)
        if within == "rules" and key in ("notes", "content", "rules"):
            key = "text"
        if key == "ignore":
            # TOML gives a line at the end of the file to the last table above it.
            for group in value.values() if isinstance(value, dict) else [value]:
                ignore += group if isinstance(group, list) else [group]
        elif key in _LISTS:
            items = [_item(item, key, ignore) for item in _items(value, key)]
            regular[key] = regular.get(key, []) + items
        elif key == "aliases" and isinstance(value, str):
            regular[key] = _COMMAS.split(value)
        elif key == "notes" and isinstance(value, list):
            regular[key] = " ".join(map(str, value))
        elif value != "" or key == "name":
            regular[key] = value
    return regular


def _items(value: Any, key: str) -> list[Any]:
    """`[[characters]]`, `[characters.Ann]` and a lone `[characters]` are all lists."""
    if not isinstance(value, dict):
        return value if isinstance(value, list) else [value]
    own = {*fields_dict(_Character), *fields_dict(_Rule), *_SPELLINGS}
    if key == "changes" or not own.isdisjoint(name.lower() for name in value):
        return [value]
    return [{"name": k} | (v if isinstance(v, dict) else {"notes": v}) for k, v in value.items()]


def _item(item: Any, key: str, ignore: list[Any]) -> Any:
    if isinstance(item, str):
        return {"text" if key == "rules" else "name": item}
    return _regular(item, ignore, key) if isinstance(item, dict) else item


def _entry(named: _Named | _Character, kind: str) -> JsonObject:
    # A name must be cleaned as the manuscript is, or it would not be found there.
    name, *others = (visible(masked(each)) for each in (named.name, *named.aliases))
    aliases = [alias for alias in others if alias]
    metadata = {"aliases": aliases} if aliases else {}
    return {"title": name, "type": kind, "content": named.notes, "metadata": metadata}


def _facts(facts: _Facts) -> JsonObject:
    return {name: value for name in _FACTS if (value := getattr(facts, name)) is not None}


def _character(character: _Character, names: ChapterNames) -> JsonObject:
    entry, who = _entry(character, "character"), character.name
    metadata = entry["metadata"]
    for relation, others in character.kin.items():
        metadata[relation] = others if isinstance(others, str) else ", ".join(others)
    metadata |= _facts(character) | ({"gender": character.gender} if character.gender else {})
    if character.narrator:
        metadata["narrator"] = True
    if character.status is not None:
        metadata["status"] = status = character.status.strip().lower()
        if status not in _STATUSES:
            raise InputError(f"{who}: unknown status {status!r}. {choices(status, _STATUSES)}")
    if character.dies_in is not None:
        metadata["diesIn"] = names.resolve(character.dies_in, f"{who}, diesIn")
    if character.changes:
        metadata["changes"] = [
            {"chapterId": names.resolve(change.chapter, f"{who}, changes")} | _facts(change)
            for change in character.changes
        ]
    return entry
