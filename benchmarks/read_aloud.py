"""The read-aloud limits against published children's books, and against prose that is too hard.

Usage: python benchmarks/read_aloud.py [DATA]. The books set the limits, so they are development
data. It exits 1 if under 90% of the picture books pass at age 6, or of the hardest third of CLEAR
fail.
"""

from __future__ import annotations

import argparse
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import quantiles

from story_corpora import passages

from narrbench_core import Result, read_json_lines, read_table, read_text, run

TARGET = 0.9
#: A language and the pages.
Text = tuple[str, Sequence[str]]


def groups(data: Path) -> Iterator[tuple[str, int, list[Text]]]:
    """A name, the child's age and the texts."""
    books = [book for _, book in read_json_lines(data / "storybooks/storybooks.jsonl")]
    every: list[Text] = [(book["language"], book["pages"]) for book in books]
    yield "picture books", 6, every
    yield "picture books, en", 6, [text for text in every if text[0] == "en"]
    yield "picture books, zh", 6, [text for text in every if text[0] == "zh"]
    yield "picture books", 3, every
    tale = read_text(data / "books/peter-rabbit.txt")
    tale = re.sub(r"\[Illustration\]", "", tale[tale.index("Once upon") : tale.index("THE END")])
    yield "Peter Rabbit", 6, [("en", [tale])]
    for name, title in ("wizard-of-oz", "The Wizard of Oz"), ("alice", "Alice"):
        stories = passages(data / f"books/{name}.txt")
        yield f"{title}, passages", 9, [("en", story["scenes"]) for story in stories]
    rows = [row for _, row in read_table(data / "clear/clear.csv")]
    rows.sort(key=lambda row: float(row["BT_easiness"]))
    yield "CLEAR, hardest third", 6, [("en", [row["Excerpt"]]) for row in rows[: len(rows) // 3]]


def score(texts: Sequence[Text], age: int, audience: str) -> list[Result]:
    case = {"childName": "Robin", "childAge": age, "audience": audience}
    cases = [
        case | {"caseId": str(index), "adventureTemplate": str(index), "language": language}
        for index, (language, _) in enumerate(texts)
    ]
    card = run(
        {"book": lambda request: list(texts[int(request.input["adventureTemplate"])][1])},
        config={"generators": {"book": {"output_format": "json"}}},
        fixtures=cases,
        evaluators=["readability", "length"],
        save=False,
    )
    return list(card.results)


def passes(results: Sequence[Result], evaluator: str) -> int:
    return sum(bool(result.passed) for result in results if result.evaluator == evaluator)


def spread(results: Sequence[Result], metric: str) -> str:
    values = [result.metrics[metric] for result in results if metric in result.metrics]
    ninth = quantiles(values, n=10, method="inclusive")[-1] if len(values) > 1 else values[0]
    return f"{ninth:.1f}, {max(values):.1f}"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", nargs="?", type=Path, default=Path("../shared/data"))
    print(
        "| texts | age | n | grade | difficulty | pass, reading alone | pass, read aloud "
        "| pass `length`, read aloud |\n|---|--:|--:|--:|--:|--:|--:|--:|"
    )
    shares = {}
    for name, age, texts in groups(parser.parse_args().data):
        alone, aloud = (score(texts, age, audience) for audience in ("reads-alone", "read-aloud"))
        shares[name, age] = passes(aloud, "readability") / len(texts)
        print(
            f"| {name} | {age} | {len(texts)} | {spread(aloud, 'grade')} "
            f"| {spread(aloud, 'difficulty')} | {passes(alone, 'readability')} "
            f"| {passes(aloud, 'readability')} | {passes(aloud, 'length')} |"
        )
    books, hard = shares["picture books", 6], 1 - shares["CLEAR, hardest third", 6]
    print(f"\nAt age 6, {books:.1%} of the picture books pass, and {hard:.1%} of hard CLEAR fail.")
    return int(min(books, hard) < TARGET)


if __name__ == "__main__":
    raise SystemExit(main())
