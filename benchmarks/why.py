"""How many of the claims of `narrbench why` a grader found wrong, and how many useful.

Usage: python benchmarks/why.py [DATA] [--keep FOLDER]. Each report is made again, a model's from
its stored replies through `batch`, and each claim is looked up in the stored grades. A claim that
has changed since is counted as not graded. --keep saves the reports as JSON, Markdown and HTML.
"""

from __future__ import annotations

import argparse
import json
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from narrbench_core import open_session, read_json
from narrbench_plugin_book import MARKER
from narrbench_plugin_manuscript import load_book

HERE = Path(__file__).resolve().parent
STORED = HERE / "why-reports"
OFFLINE = (
    *("hound-of-the-baskervilles", "pride-and-prejudice", "hongloumeng-traditional"),
    *("wizard-of-oz", "huckleberry-finn", "nahan"),
)
#: In the grades: the marks on the charts, and false claims that were put in to test the grader.
NO_CLAIMS = ("chart", "planted")
#: The small limit sends that book through notes, about as few to a chapter as a long novel gets.
READ = {
    "hound-of-the-baskervilles": (),
    "qiao-pi": (),
    "night-ferry": (),
    "yan-yin": ("--max-chars", "8000"),
}


def book_file(name: str, data: Path, folder: Path) -> Path:
    """A forked book is told with the first version of every fork, so it has no contradiction."""
    source = HERE.parent / f"fixtures/forked/{name}.json"
    if not source.exists():
        return data.resolve() / f"books/{name}.txt"
    book = read_json(source)
    slots = {fork["id"]: fork.get("slots", fork) for fork in book["forks"]}

    def first_version(marker: Any) -> str:
        fork, slot = marker[0].strip("{}").rsplit(".", 1)
        return str(slots[fork][slot][0])

    chapters = [c | {"content": MARKER.sub(first_version, c["content"])} for c in book["chapters"]]
    told = {key: book[key] for key in ("id", "name", "locale")} | {"chapters": chapters}
    (path := folder / "book.json").write_text(json.dumps(told), "utf-8")
    return path


def stored_replies(name: str, book: Path) -> dict[str, Any]:
    """By part, or "report". The quotes of a book that is not ours are stored as offsets."""
    chapters = load_book(book, open_session()).data.chapters
    texts = {chapter.id: chapter.content for chapter in chapters}

    def with_quote(item: dict[str, Any]) -> dict[str, Any]:
        if isinstance(item.get("quote"), list):
            item["quote"] = texts[item["chapterId"]][slice(*item["quote"])]
        return item

    stored = (STORED / f"replies/{name}.json").read_text("utf-8")
    return dict(json.loads(stored, object_hook=with_quote))


def make_report(name: str, data: Path, output: Path, with_model: bool) -> Any:
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        book = book_file(name, data, folder)
        words = [str(Path(sys.executable).with_name("narrbench")), "why", str(book)]
        words += ["--json", f"{output}.json", "--markdown", f"{output}.md"]
        words += ["--html", f"{output}.html"]
        words += ["--model", "batch:blind", *READ[name]] if with_model else []
        replies = stored_replies(name, book) if with_model else {}
        while (ran := subprocess.run(words, cwd=folder, capture_output=True, text=True)).returncode:
            if not replies:
                sys.exit(f"{name}: {ran.stderr}")
            with (folder / "batch/answers.jsonl").open("a", encoding="utf-8") as answers:
                for line in (folder / "batch/requests.jsonl").read_bytes().splitlines():
                    request = json.loads(line)
                    given = json.loads(request["body"]["messages"][-1]["content"].split("\n")[1])
                    reply = json.dumps(replies.pop(given.get("part", "report")))
                    response = {"body": {"choices": [{"message": {"content": reply}}]}}
                    answer = {"custom_id": request["custom_id"], "response": response}
                    print(json.dumps(answer), file=answers)
    return read_json(Path(f"{output}.json"))


def row(name: str, report: Any) -> str:
    grades = read_json(STORED / f"grades/{name}.json")
    by_text = {grade["text"]: grade for grade in grades if grade["head"] not in NO_CLAIMS}
    made = [claim["text"] for section in report["sections"] for claim in section["claims"]]
    graded = [by_text[text] for text in made if text in by_text]
    useful = [grade for grade in graded if grade["useful"] and grade["verdict"] == "right"]
    marks = [grade for grade in grades if grade["head"] == "chart"]

    def wrong(among: Any) -> str:
        return f"{sum(grade['verdict'] == 'wrong' for grade in among)}/{len(among)}"

    cells = name, wrong(by_text.values()), wrong(graded), len(made) - len(graded), len(useful)
    heads = len({grade["head"] for grade in useful})
    return " | ".join(map(str, (*cells, heads, wrong(marks))))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", nargs="?", type=Path, default=Path("../shared/data"))
    parser.add_argument("--keep", type=Path, metavar="FOLDER")
    arguments = parser.parse_args()
    print("report | wrong as graded | wrong today | not graded | useful | heads | marks wrong")
    with tempfile.TemporaryDirectory() as temporary:
        folder = (arguments.keep or Path(temporary)).resolve()
        for kind, books in (("offline", OFFLINE), ("llm", tuple(READ))):
            for book in books:
                name = f"{kind}-{book}"
                print(row(name, make_report(book, arguments.data, folder / name, kind == "llm")))


if __name__ == "__main__":
    main()
