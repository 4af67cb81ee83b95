"""What a warm `check_story` takes beside proselint, on the same English stories.

Usage: python benchmarks/check_story_speed.py [STORIES.jsonl]. The file has the format of
`narrbench score`; the default is the built-in stories. It needs benchmarks/requirements.txt.
"""

from __future__ import annotations

import argparse
import json
import re
from collections.abc import Callable, Sequence
from pathlib import Path
from statistics import median
from string import ascii_lowercase
from time import process_time

from text_speed import peer_of

from narrbench_core import JsonObject, read_json_lines, run
from narrbench_plugin_story import check_story

ROUNDS = 15
TARGET = 1.5
Told = tuple[JsonObject, JsonObject]


def load(path: Path | None) -> list[Told]:
    if path is None:
        card = run(config={}, evaluators="length", save=False)
        cases = {case.id: case.record for case in card.cases}
        told = [(output.output, cases[output.case_id]) for output in card.outputs]
    else:
        told = [(line["output"], line["input"]) for _, line in read_json_lines(path)]
    return [(story, case) for story, case in told if case["language"] == "en"]


def afresh(told: Sequence[Told], round_number: int) -> list[Told]:
    """The same stories about new children, so that no cache knows a text or a name."""

    def renamed(index: int, story: JsonObject, case: JsonObject) -> Told:
        ending = "".join(ascii_lowercase[n % 26] for n in (round_number, index, index // 26))
        name = re.compile(rf"\b{re.escape(case['childName'])}\b")
        text = name.sub(case["childName"] + ending, json.dumps([story, case], ensure_ascii=False))
        story, case = json.loads(text)
        return story, case

    return [renamed(index, *pair) for index, pair in enumerate(told)]


def milliseconds(work: Callable[[JsonObject, JsonObject], object], told: Sequence[Told]) -> float:
    started = process_time()
    for story, case in told:
        work(story, case)
    return 1000 * (process_time() - started) / len(told)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("stories", nargs="?", type=Path)
    told, (_, proselint) = load(parser.parse_args().stories), peer_of("en")

    def lint(story: JsonObject, _case: JsonObject) -> object:
        return proselint("\n\n".join(scene["text"] for scene in story["scenes"]))

    print(f"checks: {', '.join(check_story(*told[0]).checks)}")
    lint(*told[0])
    rounds = [afresh(told[1:], number) for number in range(ROUNDS + 1)]
    first, *later = [(milliseconds(check_story, r), milliseconds(lint, r)) for r in rounds]
    ours, theirs = map(median, zip(*later, strict=True))
    print(f"\n| {len(told) - 1} stories | `check_story` | proselint | ratio |\n|---|--:|--:|--:|")
    for name, (own, peer) in ("first sight of their words", first), ("warm", (ours, theirs)):
        print(f"| {name} | {own:.2f} ms | {peer:.2f} ms | {own / peer:.2f} |")
    return int(ours / theirs > TARGET)


if __name__ == "__main__":
    raise SystemExit(main())
