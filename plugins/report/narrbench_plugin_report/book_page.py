"""A whole manuscript with its findings, in the book's own language."""

from collections import Counter
from collections.abc import Iterable
from itertools import pairwise
from pathlib import Path

from narrbench_core import JsonObject, Messages, Note, language_code
from narrbench_plugin_report.page import render_page
from narrbench_plugin_report.passages import chapters as book_passages
from narrbench_plugin_report.prose import Remark, annotate

_HERE = Path(__file__).parent
#: The kind of a note that is the other half of the finding before it.
_OTHER_HALF = "context"


def render_book(
    title: str, language: str, chapters: Iterable[JsonObject], notes: Iterable[Note]
) -> str:
    code = language_code(language)
    files = [file for file in _HERE.glob("data/*/messages.toml") if file.parent.name == code]
    say = Messages.read(files)
    remarks = [Remark(note, key=key) for key, note in enumerate(notes)]
    partners = {}
    for finding, half in pairwise(remarks):
        if half.note.kind == _OTHER_HALF and finding.note.kind != _OTHER_HALF:
            partners[finding.key], partners[half.key] = half, finding
    halves = {key for key in partners if remarks[key].note.kind == _OTHER_HALF}
    passages = book_passages({"chapters": list(chapters)})
    prose = annotate(passages, remarks)
    uncounted = halves | {remark.key for remark in prose.loose}
    findings = [remark for remark in remarks if remark.key not in uncounted]

    def tally(number: int, noun: str) -> str:
        return say(f"{{n}} {noun}{'' if number == 1 else 's'}", n=f"{number:,}")

    return render_page(
        "book.html",
        "book.js",
        _HERE / "templates" / "book",
        title=title,
        language=language,
        page_language=language if files else "en",
        say=say,
        tally=tally,
        prose=prose,
        partners=partners,
        halves=halves,
        headings={passage.part: passage.heading for passage in passages},
        counts=Counter(remark.note.part for remark in findings),
        names=Counter(remark.name for remark in findings),
        labels=Counter(remark.note.label for remark in findings if remark.note.label),
    )
