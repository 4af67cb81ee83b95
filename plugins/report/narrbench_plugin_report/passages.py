"""The readable text of a case: a book's chapters, a story's scenes, or any task's strings."""

from collections.abc import Collection, Iterator, Sequence
from typing import Any

from narrbench_core import Note, Scorecard
from narrbench_plugin_report.prose import Passage

#: A shorter string in an output of unknown shape is a label, which reads well enough as JSON.
_SHORTEST_PROSE = 80


def chapters(record: Any) -> list[Passage]:
    """Empty unless the case is a book."""
    items = record.get("chapters") if isinstance(record, dict) else None
    return [
        Passage(str(item["id"]), str(item.get("title") or item["id"]), item["content"])
        for item in (items if isinstance(items, list) else ())
        if isinstance(item, dict) and "id" in item and isinstance(item.get("content"), str)
    ]


def scenes(output: Any) -> list[Passage]:
    """Empty unless the output is a story."""
    if not isinstance(output, dict) or not isinstance(output.get("scenes"), list):
        return []
    places = [("title", "", output.get("title"), "title")]
    for index, scene in enumerate(output["scenes"]):
        if isinstance(scene, dict):
            path = f"scenes[{index}]"
            places.append((f"{path}.text", f"Page {index + 1}", scene.get("text"), "body"))
            places.append((f"{path}.sceneDescription", "", scene.get("sceneDescription"), "aside"))
    return [
        Passage(part, heading, text, role)
        for part, heading, text, role in places
        if isinstance(text, str)
    ]


def titles(scorecard: Scorecard, wanted: Collection[tuple[str, str]]) -> dict[tuple[str, str], str]:
    """The title of the book, or else of the first story, for these generators and cases."""
    records = {case.id: case.record for case in scorecard.cases}
    found = {key: records[key[1]].get("name") for key in wanted if chapters(records.get(key[1]))}
    for output in scorecard.outputs:
        key = output.generator, output.case_id
        if key in wanted and key not in found and isinstance(data := output.output, dict):
            found[key] = data.get("title")
    return {key: title for key, title in found.items() if isinstance(title, str) and title.strip()}


def strings(output: Any, record: Any, notes: Sequence[Note]) -> list[Passage]:
    """The output's prose, and any string of the output or the case that a note points at."""
    parts = {note.part.removeprefix("$.") for note in notes if note.part}
    quotes = {note.quote for note in notes if note.quote and not note.part}
    found: dict[str, Passage] = {}
    for name, data in (("output", output), ("case", record)):
        for path, text in _leaves(data, ""):
            quoted = {quote for quote in quotes if quote in text}
            is_prose = name == "output" and len(text) >= _SHORTEST_PROSE
            if path not in found and (is_prose or quoted or path in parts):
                found[path] = Passage(path, f"{name} {path}".strip(), text)
                quotes -= quoted
    return list(found.values())


def _leaves(data: Any, path: str) -> Iterator[tuple[str, str]]:
    if isinstance(data, str):
        yield path, data
    elif isinstance(data, list):
        for index, item in enumerate(data):
            yield from _leaves(item, f"{path}[{index}]")
    elif isinstance(data, dict):
        for key, item in data.items():
            yield from _leaves(item, f"{path}.{key}" if path else str(key))
