"""What the reference reader gets on the open tasks: as it is, with other quotes, and reversed.

Usage: python benchmarks/open_questions.py. It exits 1 if a target is missed.
"""

import sys
from pathlib import Path

from narrbench_core import Context, Json, Request, dump_json, parse_json, run
from narrbench_plugin_chapter_suspense import TOP_TENSION
from narrbench_plugin_reference import Reference
from narrbench_plugin_replay import Replay

HEADLINES = {"analysis": "analysis", "plot-structure": "structure", "chapter-suspense": "suspense"}
#: The reader's own answers, with the second quote that it gave for each place, where it had one.
OTHER_QUOTES = Path(__file__).with_name("blind") / "other-quotes.jsonl"
LEAST_SCORE, MOST_FOR_OTHER_QUOTES, LEAST_FOR_REVERSING = 70, 7, 20
READER = Reference()


async def reversed_reader(request: Request, context: Context) -> Json:
    """Effects cause their causes, payoffs come first, and the calm chapters are the tense ones."""
    answer = parse_json(dump_json(await READER.generate(request, context)))
    for link in answer.get("causalLinks", ()):
        link["eventAt"], link["consequenceAt"] = link["consequenceAt"], link["eventAt"]
    for pair in answer.get("foreshadowing", ()):
        pair["plant"], pair["payoff"] = pair["payoff"], pair["plant"]
    for chapter in answer.get("chapters", ()):
        chapter["tension"] = TOP_TENSION - chapter["tension"]
    return answer


def headlines(system: object) -> list[float]:
    card = run(system, evaluators=list(HEADLINES), config={}, save=False)
    values = {(row.evaluator, row.metric): row.value for row in card.summary if not row.slice}
    return [values[key] for key in HEADLINES.items()]


def main() -> int:
    columns = map(headlines, (READER, Replay(OTHER_QUOTES), reversed_reader))
    print("| evaluator | the reader | with other valid quotes | reversed |\n|---|--:|--:|--:|")
    met = True
    for name, own, requoted, turned in zip(HEADLINES, *columns, strict=True):
        print(f"| `{name}` | {own:.1f} | {requoted:.1f} | {turned:.1f} |")
        met &= own >= LEAST_SCORE and own - requoted <= MOST_FOR_OTHER_QUOTES
        met &= own - turned >= LEAST_FOR_REVERSING
    return 0 if met else 1


if __name__ == "__main__":
    sys.exit(main())
