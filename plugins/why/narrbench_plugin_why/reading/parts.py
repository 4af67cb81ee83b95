"""A book's text and the notes on it as a model is given them, and dividing those into parts."""

from collections.abc import Iterator, Sequence

from narrbench_core import JsonObject, dump_json
from narrbench_plugin_why.report import Claim
from narrbench_plugin_why.study import Study


def size(entries: Sequence[JsonObject]) -> int:
    """In bytes of JSON, which follow tokens across scripts better than characters do."""
    return sum(len(dump_json(entry)) + 1 for entry in entries)


def text_entries(study: Study, longest: int | None = None) -> Iterator[JsonObject]:
    """Every character of every passage, once. One over `longest` characters comes in pieces."""
    for number, passage in enumerate(study.passages):
        chapter_id = passage[0].chapter_id
        content = study.content(chapter_id)
        before, after = study.passages[:number][-1:], study.passages[number + 1 : number + 2]
        start = passage[0].start if before and before[0][0].chapter_id == chapter_id else 0
        end = after[0][0].start if after and after[0][0].chapter_id == chapter_id else len(content)
        heading = {"chapterId": chapter_id, "name": study.place(number)}
        heading["title"] = study.names.full[chapter_id]
        while start < end:
            cut = end
            if longest and end - start > longest:
                boundary = study.sentence(chapter_id, start + longest).start
                cut = boundary if start < boundary <= start + longest else start + longest
            yield heading | {"content": content[start:cut]}
            start = cut


def note_entry(note: Claim) -> JsonObject:
    cited = [{"chapterId": c.chapter_id, "name": c.place, "quote": c.quote} for c in note.citations]
    return {"text": note.text, "citations": cited}


def divide(entries: Sequence[JsonObject], limit: int) -> list[list[JsonObject]]:
    """Runs of entries within the limit. They are of about even length."""
    sizes = [size([entry]) for entry in entries]
    even = sum(sizes) / -(-sum(sizes) // limit)
    parts: list[list[JsonObject]] = [[]]
    filled, left = 0, sum(sizes)
    for entry, length in zip(entries, sizes, strict=True):
        if filled and filled + left > limit and (filled >= even or filled + length > limit):
            parts.append([])
            filled = 0
        parts[-1].append(entry)
        filled, left = filled + length, left - length
    return parts
