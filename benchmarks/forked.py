"""How often a comparison on the built-in forked books notices that a good reader got worse.

Usage: python benchmarks/forked.py [--drop POINTS] [--trials N]. It exits 1 if, in more than one
trial in twenty, a drop of at least that size is not significant.
"""

from __future__ import annotations

import argparse
import sys
from collections.abc import Callable
from random import Random

from narrbench_core import Json, Request, Scorecard, diff_scorecards, load_config, request_key, run
from narrbench_plugin_reference import Reference

#: Any drop counts, so that only the test of significance decides.
CONFIG = {"gate": {"significant": True, "max_drop": 0}}


def scored(system: object, evaluator: str) -> Scorecard:
    return run({"reader": system}, evaluators=evaluator, config=load_config(CONFIG), save=False)


def careless(good: Scorecard, drop: float, random: Random) -> Callable[[Request], Json]:
    """The same answers, with findings lost or choices flipped at random, to cost `drop` points."""
    info = good.evaluators[0]
    headline = next(row.value for row in good.summary if row.metric == info.headline.name)
    outputs = {request_key(each.task, each.case_id): each.output for each in good.outputs}
    key = "findings" if info.task == "guardian" else "answers"
    items = [(request, n) for request in sorted(outputs) for n in range(len(outputs[request][key]))]
    share = drop / headline / (1 if key == "findings" else 2)
    spoiled = set(random.sample(items, round(share * len(items))))

    def answer(request: Request) -> Json:
        own = [(i, (request.key, n) in spoiled) for n, i in enumerate(outputs[request.key][key])]
        if key == "findings":
            return {key: [item for item, lost in own if not lost]}
        return {key: [item | {"choice": item["choice"] ^ flipped} for item, flipped in own]}

    return answer


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--drop", type=float, default=15)
    parser.add_argument("--trials", type=int, default=50)
    arguments = parser.parse_args()
    print("| evaluator | mean drop | significant | interval excludes 0 |\n|---|--:|--:|--:|")
    met, trials = True, arguments.trials
    for evaluator in ("continuity", "comprehension"):
        good = scored(Reference(), evaluator)
        changes = [
            next(
                change for change in diff_scorecards(good, worse).metrics if change.metric.headline
            )
            for seed in range(trials)
            for worse in [scored(careless(good, arguments.drop, Random(seed)), evaluator)]
        ]
        drop = sum(c.difference.before - c.difference.after for c in changes) / trials
        found = sum(change.status == "regression" for change in changes)
        clear = sum((change.difference.high or 0) < 0 for change in changes)
        print(f"| `{evaluator}` | {drop:.1f} | {found} of {trials} | {clear} of {trials} |")
        met &= found >= 0.95 * trials
    return 0 if met else 1


if __name__ == "__main__":
    sys.exit(main())
