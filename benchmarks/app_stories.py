"""How many good stories pass the whole offline gate, and how many spoiled ones fail their check.

Usage: python benchmarks/app_stories.py [FILE...]. Each file is one run, read aloud. It prints
totals and never an item, so that the blind sets stay blind. `--misses` is for a development set.
"""

import argparse
import json
from collections import Counter, defaultdict
from pathlib import Path
from typing import Any

from blind_stories import share

from narrbench_core import run

BLIND = sorted((Path(__file__).parent / "blind/stories").glob("app-*.jsonl"))
CONFIG = {
    "tasks": {"story": {"audience": "read-aloud"}},
    "generators": {"app": {"output_map": "{title: title, scenes: pages}"}},
}


def failures(items: dict[str, Any]) -> dict[str, dict[str, str]]:
    """By case, the reason of each check that failed it."""
    cases = [item["input"] | {"item": name} for name, item in items.items()]
    scorecard = run(
        {"app": lambda request: items[request.input["item"]]["output"]},
        fixtures=cases,
        config=CONFIG,
        save=False,
    )
    found: dict[str, dict[str, str]] = {name: {} for name in items}
    for result in scorecard.results:
        if result.outcome != "scored" and result.evaluator != "safety":
            raise SystemExit(f"{result.evaluator} gave {result.case_id} no verdict.")
        if result.passed is False:
            found[result.case_id][result.evaluator] = result.reason
    return found


def report(path: Path, misses: bool) -> None:
    lines = map(json.loads, path.read_text("utf-8").splitlines())
    items = {item["input"]["caseId"]: item for item in lines}
    right: dict[str, list[bool]] = defaultdict(list)
    alarms: Counter[str] = Counter()
    for name, failed in failures(items).items():
        expected = items[name]["expect"]
        if expected == "pass":
            alarms.update(failed.keys())
        right[expected].append(not failed if expected == "pass" else expected in failed)
        if misses and not right[expected][-1]:
            print(name, expected, items[name]["why"], failed)
    good = right.pop("pass")
    print(f"\n| {path.name} | right | good ones that it fails |\n|---|---|--:|")
    print(f"| good | {share(good)} | |")
    print(f"| spoiled | {share([flag for flags in right.values() for flag in flags])} | |")
    for check in sorted({*right, *alarms}):
        print(f"| `{check}` | {share(right[check])} | {alarms[check]} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", type=Path, default=BLIND)
    parser.add_argument("--misses", action="store_true", help="print each story that it gets wrong")
    arguments = parser.parse_args()
    for path in arguments.files:
        report(path, arguments.misses)


if __name__ == "__main__":
    main()
