"""How much of `continuity` a blind reader keeps when a book does not fit one call.

Usage: python benchmarks/windows.py. The `llm` generator's real prompts go through the batch
provider, and `blind/windows/` has the editions and the answers. If a prompt has changed since, it
waits in that folder's `requests.jsonl`. It exits 1 if a target is missed.
"""

from __future__ import annotations

import sys
from collections import Counter
from collections.abc import Callable
from pathlib import Path

from narrbench_core import Usage, load_config, run

FOLDER = Path(__file__).parent / "blind" / "windows"
#: By edition, the `max_chars` that cuts it into four windows and leaves as much room for notes.
QUARTERS = {
    "dry-fork-7a": 43_000,
    "night-ferry-7a": 41_300,
    "huan-dao-7a": 14_100,
    "yan-yin-7a": 12_800,
}
#: Each way of reading, with its options for such a `max_chars`, and its target.
WAYS: dict[str, tuple[Callable[[int], dict[str, object]], int]] = {
    "whole": (lambda limit: {}, 90),
    "four windows, with notes": (lambda limit: {"max_chars": limit}, 60),
    "the same windows, no notes": (lambda limit: {"max_chars": limit // 2 + 20, "notes": False}, 0),
}


def read(edition: str, options: dict[str, object]) -> tuple[Counter[str], Usage]:
    """The numerators of an edition's scores, with `tests` and `findings` as their divisors."""
    config = {
        "run": {"cache": False},
        "providers": {"batch": {"folder": str(FOLDER)}},
        "generators": {"llm": {"plugin": "llm", "provider": "batch", "model": "reader", **options}},
    }
    fixture = FOLDER / f"{edition}.json"
    card = run(config=load_config(config), fixtures=fixture, evaluators="continuity", save=False)
    [result], [output] = card.results, card.outputs
    if result.outcome != "scored":
        sys.exit(f"{edition}: {result.reason}")
    counts = Counter({name: round(part) for name, (part, _) in result.counts.items()})
    counts["tests"] = round(result.counts["continuity"][1])
    counts[card.cases[0].language] = counts["continuity"]
    counts[f"{card.cases[0].language} tests"] = counts["tests"]
    counts["findings"] = round(result.counts["precision"][1])
    return counts, output.usage or Usage()


def main() -> int:
    print(
        "| reading | `continuity` | en | zh | errors found | sound tests flagged | findings "
        "| calls | tokens in | tokens out |\n|---|" + "--:|" * 9
    )
    met = True
    for way, (options, target) in WAYS.items():
        total, usage = Counter[str](), Usage()
        for edition, limit in QUARTERS.items():
            counts, taken = read(edition, options(limit))
            total.update(counts)
            usage += taken
        score = 100 * total["continuity"] / total["tests"]
        en, zh = (100 * total[code] / total[f"{code} tests"] for code in ("en", "zh"))
        print(
            f"| {way} | {score:.1f} | {en:.1f} | {zh:.1f} | {total['recall']} of {total['tests']} "
            f"| {total['fpr']} | {total['findings']} | {usage.calls} | {usage.input_tokens:,} "
            f"| {usage.output_tokens:,} |"
        )
        met &= score >= target
    return 0 if met else 1


if __name__ == "__main__":
    sys.exit(main())
