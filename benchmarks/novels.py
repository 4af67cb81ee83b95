"""Chapters found, and false alarms raised, on edited and untouched books.

Usage: python benchmarks/novels.py [DATA] [--only NAME]... [--detail]. It exits 1 on a miss.
"""

from __future__ import annotations

import argparse
import sys
from collections import Counter
from pathlib import Path

from narrbench_core import one_line, open_session, run_to_end
from narrbench_plugin_manuscript import Checked, Manuscript, check_manuscript, load_manuscript

#: Chapters, scenes or stories, without prefaces.
EXPECTED = {
    "alice.txt": 12,
    "alice.epub": 10,
    "alice.docx": 1,
    "grimms-fairy-tales.txt": 62,
    "hamlet.txt": 20,
    "hound-of-the-baskervilles.txt": 15,
    "huckleberry-finn.txt": 43,
    "peter-rabbit.txt": 1,
    "pride-and-prejudice.txt": 61,
    "wizard-of-oz.txt": 24,
    "hongloumeng-chapters": 120,
    "hongloumeng-traditional.txt": 120,
    "nahan.txt": 14,
}
#: The issues in the English books that are slips of the transcription, as a model read them.
TRUE_TYPOS = {
    "alice.epub": ("sooften", "an grily", "tthat"),
    "hamlet.txt": ("and and",),
    "huckleberry-finn.txt": ("the the",),
    "pride-and-prejudice.txt": ("a intercourse",),
}
#: The Chinese transcriptions have too many true typos to list, and those count here.
MOST_ISSUES_PER_10_000 = {"en": 0.5, "zh": 2}
MOST_SUGGESTIONS_PER_1_000 = 2
BIBLES = Path(__file__).with_name("bibles")


async def check(path: Path, bible: Path | None) -> tuple[Manuscript, Checked]:
    async with open_session(config={}) as session:
        manuscript = load_manuscript(path, session, bible)
        checked = await check_manuscript(manuscript, session)
    if checked.errors or session.warnings:
        sys.exit(f"{path}: {'; '.join([*checked.errors, *session.warnings])}")
    return manuscript, checked


def measure(path: Path, detail: bool) -> bool:
    """Print the book's row, and say whether it meets every target."""
    bible = next(BIBLES.glob(f"{path.stem}.*"), None)
    manuscript, checked = run_to_end(check(path, bible))
    chapters, expected = len(manuscript.case.data.chapters), EXPECTED[path.name]
    quotes = [one_line(f.quote) for f in checked.findings if f.lane == "issue"]
    true = sum(quote in TRUE_TYPOS.get(path.name, ()) for quote in quotes)
    issues = (len(quotes) - true) * 10_000 / checked.words
    suggestions = checked.count("suggestion") * 1_000 / checked.words
    met = {
        "chapters": chapters - expected in (0, 1),
        "issues": issues <= MOST_ISSUES_PER_10_000[manuscript.case.language],
        "suggestions": suggestions <= MOST_SUGGESTIONS_PER_1_000,
    }
    print(
        f"| {path.name}{' (bible)' if bible else ''} | {chapters} | {expected} "
        f"| {checked.words:,} | {len(quotes)} | {true or ''} | {issues:.2f} | {suggestions:.2f} "
        f"| {', '.join(name for name in met if not met[name])} |",
        flush=True,
    )
    if detail:
        print(dict(Counter(f.detector_id for f in checked.findings)), file=sys.stderr)
        for f in (f for f in checked.findings if f.lane == "issue"):
            print(one_line(f"{f.chapter_id} {f.quote}: {f.message}"), file=sys.stderr)
    return all(met.values())


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", nargs="?", type=Path, default=Path("../shared/data"))
    parser.add_argument("--only", action="append", choices=EXPECTED, metavar="NAME")
    parser.add_argument("--detail", action="store_true", help="list each issue on stderr")
    arguments = parser.parse_args()
    print(
        "| book | chapters | expected | words | issues | true typos | others per 10,000 words "
        "| suggestions per 1,000 | misses |\n|---|---|---|---|---|---|---|---|---|"
    )
    names = arguments.only or EXPECTED
    met = [measure(arguments.data / "books" / name, arguments.detail) for name in names]
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
