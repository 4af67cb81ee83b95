"""How a run fares when a fifth of its calls fail, against the tests' loopback server.

Usage: python benchmarks/llm_calls.py
"""

import argparse
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from attrs import evolve

from narrbench_core import Scorecard, load_config, run

SERVER = Path(__file__).parents[1] / "tests" / "llm" / "loopback.py"
CONCURRENCY = 32
PATHS = {"openai": "/v1", "anthropic": ""}


@contextmanager
def loopback(*options: str) -> Iterator[str]:
    command = [sys.executable, str(SERVER), *options]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        assert process.stdout is not None
        yield process.stdout.readline().decode().strip()


def story_cases(count: int) -> list[dict[str, Any]]:
    case = {"childName": "Mia", "childAge": 6, "adventureTemplate": "kite", "language": "en"}
    return [{"caseId": f"c{n}", **case} for n in range(count)]


def harness(provider: str, url: str, count: int, **limits: float) -> Scorecard:
    """A whole run from an empty folder: plan, calls, cache, journal, scores and result file."""
    settings = {"providers": {provider: {"base_url": url + PATHS[provider]}}, "limits": limits}
    with tempfile.TemporaryDirectory() as folder:
        return run(
            models=f"{provider}:m",
            config=evolve(load_config(settings), folder=Path(folder)),
            fixtures=story_cases(count),
            evaluators="schema-validity",
            concurrency=CONCURRENCY,
        )


def faults(count: int, latency: float) -> None:
    with loopback("--fault-rate", "0.2", "--latency", str(latency)) as url:
        for provider in PATHS:
            results = harness(provider, url, count, call_timeout=2).results
            outcomes = dict(Counter(result.outcome for result in results))
            cases = len({result.case_id for result in results})
            print(f"{provider}: {len(results)} results for {cases} cases: {outcomes}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=1000)
    parser.add_argument("--latency", type=float, default=0.1, help="seconds for each reply")
    arguments = parser.parse_args()
    faults(arguments.count, arguments.latency)
