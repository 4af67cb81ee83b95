"""How `variety` grows with the set, and how far its limit is from stories that share a prompt.

Usage: python benchmarks/variety.py growth [STORIES...] | overlap [DATA]
"""

import argparse
import json
import re
import time
from collections.abc import Iterator
from pathlib import Path
from random import Random
from typing import Any

from narrbench_core import run

Line = dict[str, Any]
#: One story in this many is an edited copy of the one before it.
COPY_EVERY = 50
SENTENCES_A_SCENE = 2


def line(number: int, name: str, texts: list[str], language: str = "en") -> Line:
    case = {"caseId": f"c{number:06}", "childName": name, "childAge": 6, "language": language}
    scenes = [
        {"sceneNumber": n, "text": text, "sceneDescription": "A garden."}
        for n, text in enumerate(texts, 1)
    ]
    output = {"title": "A Day Out", "scenes": scenes, "wordCount": 0}
    details = {"adventureTemplate": str(number), "pronouns": "she/her", "avoid": ["spiders"]}
    return {"input": case | details, "output": output}


def shuffled_stories(count: int) -> Iterator[Line]:
    """Halves of the offline writer's sentences, joined at random, so that any two share some."""
    told = run(evaluators=["length"], tags="en", config={}, save=False).outputs
    text = " ".join(scene["text"] for each in told for scene in each.output["scenes"])
    sentences = sorted(set(re.findall(r"(?<=\. )[A-Z][a-z, ]+\.", text)))
    halves = [sentence.split() for sentence in sentences]
    random = Random(0)

    def sentence() -> str:
        first, second = random.sample(halves, 2)
        return " ".join([*first[:3], *random.sample(second[:-1], len(second) // 2), second[-1]])

    texts: list[str] = []
    for number in range(count):
        fresh = [" ".join(sentence() for _ in range(SENTENCES_A_SCENE)) for _ in range(6)]
        texts = [*texts[:5], fresh[5]] if number % COPY_EVERY == 1 else fresh
        name = random.choice(["Mia", "Noor", "Ada", "Ruby"])
        yield line(number, name, [f"{name} looked up. {each}" for each in texts])


def failing(lines: list[Line], **options: Any) -> set[int]:
    outputs = {each["input"]["adventureTemplate"]: each["output"] for each in lines}
    scorecard = run(
        lambda request: outputs[request.input["adventureTemplate"]],
        evaluators=["variety"],
        fixtures=[each["input"] for each in lines],
        config={"run": {"executor": "in-process"}, "evaluators": {"variety": options}},
        save=False,
    )
    return {int(result.case_id[1:]) for result in scorecard.results if not result.passed}


def growth(counts: list[int]) -> None:
    print("| stories | CPU a story | planted copies found | others failed | all alike: CPU |")
    print("|--:|--:|--:|--:|--:|")
    for count in counts:
        lines = list(shuffled_stories(count))
        alike = [each | {"output": lines[0]["output"]} for each in lines]
        planted = {number for number in range(count) if number % COPY_EVERY < 2}
        marks = [time.process_time()]
        found = failing(lines)
        marks.append(time.process_time())
        failing(alike)
        marks.append(time.process_time())
        first, second = (1000 * (marks[n + 1] - marks[n]) / count for n in (0, 1))
        shares = f"{len(found & planted)}/{len(planted)} | {len(found - planted)}"
        print(f"| {count} | {first:.2f} ms | {shares} | {second:.2f} ms |")


def overlap(data: Path) -> None:
    print("| stories that share prompts | failed at 40, the default | at 20 |\n|---|--:|--:|")
    for language in ("en", "zh"):
        rows = (data / f"rated-{language}/rated-{language}.jsonl").read_text("utf-8").splitlines()
        lines = [line(n, "Mia", [json.loads(row)["text"]], language) for n, row in enumerate(rows)]
        failed = [len(failing(lines, max_overlap=limit)) for limit in (40, 20)]
        print(f"| {len(lines)} in {language} | {failed[0]} | {failed[1]} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("mode", choices=["growth", "overlap"])
    parser.add_argument("values", nargs="*")
    mode, values = vars(parser.parse_args()).values()
    if mode == "growth":
        growth([int(value) for value in values] or [2500, 10_000, 40_000])
    else:
        overlap(Path(values[0] if values else "../shared/data"))


if __name__ == "__main__":
    main()
