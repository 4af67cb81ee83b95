"""The preference judge against people, and its false alarms between two equal systems.

    python benchmarks/preference.py people [--development] [--model PROVIDER:MODEL] [--batch FOLDER]
    python benchmarks/preference.py simulation [RUNS]

With no --model, the judge's answers are the committed ones of a blind reader. Prompts that have
none are left in the --batch folder.
"""

import argparse
import json
import shutil
from collections.abc import Iterator
from itertools import combinations, groupby, permutations
from operator import itemgetter
from pathlib import Path
from random import Random
from statistics import fmean
from tempfile import TemporaryDirectory
from typing import Any

from narrbench_core import Gate, JudgedPair, Preference, Winner
from narrbench_core.scoring.preference_gate import preference_losses
from narrbench_plugin_calibrate import calibrate_pairs, read_pairs
from narrbench_plugin_preference import scoring
from narrbench_plugin_preference.ranking import rank

DATA = Path(__file__).parents[2] / "shared" / "data"
ANSWERS = Path(__file__).with_name("blind") / "preference"
#: The folder, the set in it, and how many pairs are drawn.
SETS = {"lamp": ("rank", 70), "rated-en": ("pds", 60), "rated-zh": ("wpb", 60)}
#: The share of the briefs, and the number of pairs, on which the prompt may be worked on.
DEVELOPMENT_SHARE, DEVELOPMENT_PAIRS = 0.3, 30
#: In rated-zh, the longer of a pair is at most this much longer.
SIMILAR_LENGTH = 1.2

Row = dict[str, Any]
#: Two texts, and for each rater how much better the first is.
Candidate = tuple[str, str, dict[str, float]]


def candidates(name: str, rows: list[Row]) -> Iterator[Candidate]:
    """Every pair for one brief."""
    if name == "lamp":
        [row] = rows
        for a, b in combinations(sorted(row["texts"]), 2):
            gaps = {
                rater: order.index(b) - order.index(a) for rater, order in row["rankings"].items()
            }
            yield row["texts"][a], row["texts"][b], gaps
        return
    for one, two in combinations(rows, 2):
        if name == "rated-en":
            gaps = {r: sum(one["ratings"][r]) - sum(two["ratings"][r]) for r in one["ratings"]}
            yield one["text"], two["text"], gaps
        elif max(sizes := (len(one["text"]), len(two["text"]))) <= SIMILAR_LENGTH * min(sizes):
            yield one["text"], two["text"], {"score": one["score"] - two["score"]}


def read_set(name: str) -> list[Row]:
    lines = (DATA / name / f"{name}.jsonl").read_text("utf-8").split("\n")
    rows = (row for row in map(json.loads, filter(None, lines)) if row["set"] == SETS[name][0])
    return sorted(rows, key=itemgetter("group", "id"))


def draw(name: str, development: bool) -> Iterator[Row]:
    """Rows for `calibrate`: pairs that most raters decide, taken from each brief in turn."""
    random = Random(0)
    groups = [list(rows) for _, rows in groupby(read_set(name), itemgetter("group"))]
    random.shuffle(groups)
    cut = round(DEVELOPMENT_SHARE * len(groups))
    drawn = []
    for rows in groups[:cut] if development else groups[cut:]:
        decided = [
            (a, b, gaps)
            for a, b, gaps in candidates(name, rows)
            if a != b
            and sum(gap > 0 for gap in gaps.values()) != sum(gap < 0 for gap in gaps.values())
        ]
        random.shuffle(decided)
        drawn += [(turn, rows[0], pair) for turn, pair in enumerate(decided)]
    drawn.sort(key=itemgetter(0))
    for _, row, (a, b, gaps) in drawn[: DEVELOPMENT_PAIRS if development else SETS[name][1]]:
        shown = {"brief": row["prompt"], "a": a, "b": b, "group": row["group"]}
        for rater, gap in gaps.items():
            label = {"rater": rater, "winner": "A" if gap > 0 else "B" if gap else "tie"}
            yield shown | label | {"language": "zh" if name == "rated-zh" else "en"}


def second_pass_agreement() -> tuple[float, int]:
    """rated-zh has one score a story, and for some a second, which may not be independent."""
    rows = [row for row in read_set("rated-zh") if row["other_pass"] is not None]
    points = [
        0.5 if a["other_pass"] == b["other_pass"] else float(a["other_pass"] > b["other_pass"])
        for a, b in permutations(rows, 2)
        if a["group"] == b["group"] and a["score"] > b["score"]
    ]
    return 100 * fmean(points), len(points)


def against_people(development: bool, model: str | None, batch: Path, scratch: Path) -> None:
    for name in SETS:
        labels, folder = scratch / f"{name}.jsonl", batch / name
        labels.write_text("".join(f"{json.dumps(row)}\n" for row in draw(name, development)))
        folder.mkdir(parents=True, exist_ok=True)
        for answers in ANSWERS.glob(f"{name}*.jsonl"):
            shutil.copy(answers, folder)
        config = {"providers": {"batch": {"folder": str(folder)}}}
        found = calibrate_pairs(
            read_pairs(labels), config=config, model=model or "batch:reader", cache=bool(model)
        )
        ties = sum(result.winner == "tie" for result in found.judged)
        print(f"{name}: {len(found.judged)} of {len(found.results)} pairs judged, {ties} tied")
        for title, f in found.figures.items():
            if f is not None:
                print(f"  {title:<26}{f.value:5.1f} [{f.low:.0f}, {f.high:.0f}] {f.n} briefs")
    print(
        "  the second pass           {:5.1f} on all {} pairs that have one".format(
            *second_pass_agreement()
        )
    )


def simulated(random: Random, cases: int, repeats: int, ties: float) -> list[JudgedPair]:
    """Two systems that are equal overall, though each case favours one of them."""
    pairs = []
    for case in range(cases):
        lean = random.betavariate(0.5, 0.5)
        for repeat in range(repeats):
            winner: Winner = "second" if random.random() < lean else "first"
            pairs.append(JudgedPair(str(case), repeat, "tie" if random.random() < ties else winner))
    return pairs


def simulate(runs: int) -> None:
    random, worst = Random(0), 0.0
    for cases in (5, 10, 20, 60, 200):
        for repeats, ties in (1, 0), (1, 0.3), (1, 0.7), (5, 0), (5, 0.3):
            matchups = (
                scoring.matchup("a", "b", simulated(random, cases, repeats, ties), by_judge=True)
                for _ in range(runs)
            )
            alarms = fmean(
                any(preference_losses(Preference("", "a", (m,)), Gate())) for m in matchups
            )
            worst = max(worst, alarms)
            print(f"{cases:3} cases, {repeats} repeats, {ties:.0%} ties: {alarms:.1%} exit 1")
    print(f"false alarms: at most {worst:.1%}")
    for cases in (6, 20):
        apart = []
        for _ in range(runs // 20):
            pairs = combinations("abc", 2)
            ranks = rank(
                [scoring.matchup(*p, simulated(random, cases, 1, 0.3), True) for p in pairs]
            )
            apart += [1 - len(place.level_with) / 2 for place in ranks]
        print(f"ranking three on {cases} cases: {fmean(apart):.1%} of equal pairs are told apart")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=["people", "simulation"])
    parser.add_argument("runs", nargs="?", type=int, default=1000)
    parser.add_argument("--development", action="store_true")
    parser.add_argument("--model")
    parser.add_argument("--batch", type=Path)
    arguments = parser.parse_args()
    if arguments.what == "simulation":
        return simulate(arguments.runs)
    with TemporaryDirectory() as scratch:
        batch = arguments.batch or Path(scratch)
        return against_people(arguments.development, arguments.model, batch, Path(scratch))


if __name__ == "__main__":
    main()
