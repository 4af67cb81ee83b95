"""The findings of `local`, and of a model, against the errors that people marked.

Usage: python benchmarks/people.py [DATA] [--only SET]... [--development] [--rules]
                                   [--model PROVIDER:MODEL]

It reports the held-out half of each set, or with --development the half that may be looked at.
A model reads a seeded sample of the held-out half. With no --model, its answers are the committed
ones of a blind reader, which come in through `batch`. Intervals come from resampling the groups.
"""

from __future__ import annotations

import argparse
import json
import re
import sys
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import redirect_stderr
from io import StringIO
from operator import attrgetter
from pathlib import Path
from random import Random
from statistics import fmean
from tempfile import TemporaryDirectory
from typing import Any

from attrs import evolve
from labelled_sets import SETS, Item, LabelledSet, Mark

from narrbench_core import Scorecard, from_json, run
from narrbench_plugin_book import Finding, Findings, place_findings

ANSWERS = Path(__file__).with_name("blind") / "people.jsonl"
RESAMPLES = 1000
#: Each text with its findings. One whose quote is not in the text has no offsets.
Read = list[tuple[Item, list[Finding]]]


def ask(labelled: LabelledSet, items: Sequence[Item], folder: Path, **system: Any) -> Scorecard:
    """Each text is a book of its own, with one chapter and no bible."""
    fixtures = folder / "texts.jsonl"
    books = (
        {"id": str(n), "locale": labelled.language, "expectedIssues": []}
        | {"chapters": [{"id": "1", "content": item.text}]}
        for n, item in enumerate(items)
    )
    fixtures.write_text("".join(f"{json.dumps(book)}\n" for book in books))
    config = {"providers": {"batch": {"folder": str(folder / "batch")}}}
    return run(evaluators=labelled.task, fixtures=[fixtures], config=config, save=False, **system)


def read(labelled: LabelledSet, items: Sequence[Item], **system: Any) -> Read:
    with TemporaryDirectory() as scratch:
        if not system:
            system = {"models": "batch:reader", "cache": False}
            with redirect_stderr(StringIO()):  # It says that the prompts wait.
                ask(labelled, items, Path(scratch), **system)
            answer_batch(labelled, items, Path(scratch, "batch"))
        outputs = ask(labelled, items, Path(scratch), **system).outputs
    found: Read = []
    for output in sorted(outputs, key=lambda output: int(output.case_id)):
        item = items[int(output.case_id)]
        if output.error or output.faults:
            sys.exit(f"{labelled.name} {item.id}: {output.error or output.faults[0]}")
        findings = from_json(Findings, output.output).findings
        placed = [
            evolve(finding, start=span and span[0], end=span and span[1])
            for finding, span in zip(findings, place_findings(item.text, findings), strict=True)
            if finding.detector_id.startswith(labelled.detectors)
        ]
        found.append((item, placed))
    return found


def answer_batch(labelled: LabelledSet, items: Sequence[Item], folder: Path) -> None:
    """The reader's answers are kept as offsets, since the texts may not be copied."""
    rows = map(json.loads, ANSWERS.read_bytes().splitlines())
    kept = {row["id"]: row["findings"] for row in rows if row["set"] == labelled.name}
    ids = {item.text: item.id for item in items}
    lines = []
    for request in map(json.loads, (folder / "requests.jsonl").read_bytes().splitlines()):
        text = json.loads(request["body"]["messages"][-1]["content"])["chapters"][0]["content"]
        if ids[text] in kept:
            findings = [
                {"chapterId": "1", "detectorId": detector, "quote": text[start:end], "start": start}
                for detector, start, end in kept[ids[text]]
            ]
            body = {"choices": [{"message": {"content": json.dumps({"findings": findings})}}]}
            lines.append({"custom_id": request["custom_id"], "response": {"body": body}})
    (folder / "answers.jsonl").write_text("".join(f"{json.dumps(line)}\n" for line in lines))


def marks_met(labelled: LabelledSet, item: Item, start: int | None, end: int | None) -> list[Mark]:
    """The marks that make a quote right. One of no width is met by a quote that reaches it."""
    if start is None or end is None:
        return []
    met = [
        mark
        for mark in item.marks
        if (mark.start < end and start < mark.end) or start <= mark.start == mark.end <= end
    ]
    marked: Counter[str] = Counter()
    for mark in met:
        marked[mark.rater] += min(end, mark.end) - max(start, mark.start)
    return [mark for mark in met if marked[mark.rater] >= labelled.least_marked * (end - start)]


def keeping(found: Read, key: Callable[[Finding], str], wanted: str) -> Read:
    return [(item, [f for f in findings if key(f) == wanted]) for item, findings in found]


def share(hits: Iterable[tuple[Item, bool]]) -> str:
    groups: dict[str, list[bool]] = defaultdict(list)
    for item, hit in hits:
        groups[item.group].append(hit)
    if not groups:
        return "none"
    counts, random = [(sum(group), len(group)) for group in groups.values()], Random(0)

    def pooled(chosen: Sequence[tuple[int, int]]) -> tuple[int, int]:
        return sum(part for part, _ in chosen), sum(whole for _, whole in chosen)

    samples = (pooled(random.choices(counts, k=len(counts))) for _ in range(RESAMPLES))
    drawn, tail = sorted(100 * part / whole for part, whole in samples), RESAMPLES // 40
    part, whole = pooled(counts)
    interval = (
        f" [{drawn[tail]:.0f}, {drawn[-tail - 1]:.0f}]"
        if 0 < part < whole and len(counts) > 1
        else ""
    )
    return f"{100 * part / whole:.1f}{interval} ({part}/{whole})"


def precision(labelled: LabelledSet, found: Read) -> str:
    return share(
        (item, bool(marks_met(labelled, item, finding.start, finding.end)))
        for item, findings in found
        for finding in findings
    )


def recall(labelled: LabelledSet, found: Read) -> str:
    return share(
        (item, any(mark in marks_met(labelled, item, f.start, f.end) for f in findings))
        for item, findings in found
        for mark in item.marks
        if labelled.scarce in (None, mark.kind)
    )


def by_chance(labelled: LabelledSet, found: Read) -> str:
    """The precision of quotes of the same lengths, laid anywhere in the same texts."""
    odds = []
    for item, findings in found:
        for size in (min(len(finding.quote), len(item.text)) for finding in findings):
            starts = range(len(item.text) - size + 1)
            odds.append(fmean(bool(marks_met(labelled, item, at, at + size)) for at in starts))
    return f"{100 * fmean(odds):.1f}" if odds else "none"


def rule(finding: Finding) -> str:
    """A proofreading rule is known by its message, without the words of the text."""
    if finding.detector_id != "l2.proofread":
        return f"{finding.lane}: {finding.detector_id}"
    return f"{finding.lane}: {re.sub('“[^”]{2,}”', '…', finding.message or '')}"


def rows(labelled: LabelledSet, arguments: argparse.Namespace) -> Iterator[tuple[str, str, Read]]:
    development, held_out = labelled.halves(arguments.data)
    items, half = (development, "development") if arguments.development else (held_out, "held out")
    local = read(labelled, items, generator=f"local.{labelled.task}")
    if labelled.task == "guardian":
        yield half, "local, issues", keeping(local, attrgetter("lane"), "issue")
    yield half, "local, all", local
    if arguments.rules:
        for name, _ in Counter(rule(f) for _, findings in local for f in findings).most_common():
            yield half, name, keeping(local, rule, name)
    if not arguments.development:
        sample = labelled.sample(held_out)
        yield "sample", "local, all", [row for row in local if row[0] in sample]
        system = {"models": arguments.model} if arguments.model else {}
        yield "sample", arguments.model or "blind reader", read(labelled, sample, **system)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", nargs="?", type=Path, default=Path("../shared/data"))
    parser.add_argument("--only", action="append", choices=SETS)
    parser.add_argument("--development", action="store_true")
    parser.add_argument("--rules", action="store_true", help="add a row for each rule that fired")
    parser.add_argument("--model")
    arguments = parser.parse_args()
    print("| set | texts | system | precision | by chance | recall |\n|---|---|---|--:|--:|--:|")
    for labelled in map(SETS.__getitem__, arguments.only or SETS):
        for part, system, found in rows(labelled, arguments):
            figures = " | ".join(f(labelled, found) for f in (precision, by_chance, recall))
            print(f"| {labelled.name} | {len(found):,} {part} | {system} | {figures} |", flush=True)


if __name__ == "__main__":
    main()
