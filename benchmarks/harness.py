"""What the harness itself costs, beside pydantic-evals and a bare SDK loop.

    python benchmarks/harness.py cases | large | memory | startup | first | english | llm | cores

Every side is a fresh process in an empty folder, and the sides take turns. The peers are in
benchmarks/requirements.txt, and `--peers` names another Python that has them.
"""

import argparse
import itertools
import json
import os
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

SIDES = str(Path(__file__).absolute().with_name("harness_sides.py"))
NARRBENCH = [sys.executable, "-m", "narrbench_core"]
SCENES = 6
#: The middle of what the task allows for ages 5 to 7.
STORY_WORDS = 360
Command = Sequence[str]


class Taken(NamedTuple):
    seconds: float
    cpu: float
    megabytes: float
    out: str


def take(command: Command, keep: bool = False) -> Taken:
    start = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT) as process:
        assert process.stdout is not None
        out = process.stdout.read().decode()
        _, status, usage = os.wait4(process.pid, 0)
    seconds = time.perf_counter() - start
    if os.waitstatus_to_exitcode(status) not in (0, 1) or "Traceback" in out:
        raise SystemExit(f"{' '.join(command)} failed:\n{out}")
    for folder in () if keep else ("reports", ".narrbench-cache"):
        shutil.rmtree(folder, ignore_errors=True)
    return Taken(seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024, out)


def race(sides: Mapping[str, Command], rounds: int, count: int = 0) -> None:
    """Each side's figures, and its least time as a multiple of the first side's."""
    turns = [[take(command) for command in sides.values()] for _ in range(rounds)]
    first = min(turn[0].seconds for turn in turns)
    for name, taken in zip(sides, zip(*turns, strict=True), strict=True):
        seconds = [one.seconds for one in taken]
        line = (
            f"{name:<46} least {min(seconds):6.3f} s ({min(seconds) / first:.2f}x), median "
            f"{statistics.median(seconds):6.3f} s, CPU {min(one.cpu for one in taken):6.3f} s, "
            f"{max(one.megabytes for one in taken):4.0f} MB"
        )
        if count and SIDES in sides[name]:
            wall, cpu = (min(float(one.out.split()[n]) for one in taken) for n in (-2, -1))
            line += f", {1000 * wall / count:.3f} ms a case (CPU {1000 * cpu / count:.3f})"
        print(line)


def story_cases(count: int) -> Iterator[dict[str, Any]]:
    names = ("Mia", "Leo", "Amara", "Tom", "Yuki")
    for n in range(count):
        case = {"caseId": f"c{n}", "childName": names[n % 5], "childAge": 5 + n % 8}
        yield case | {"petName": "Rex", "adventureTemplate": f"kite {n}", "language": "en"}


def as_story(text: str) -> dict[str, Any]:
    sentences = re.split(r"(?<=[.!?])\s+", text)
    cuts = [len(sentences) * n // SCENES for n in range(SCENES + 1)]
    texts = [" ".join(sentences[a:b]) for a, b in itertools.pairwise(cuts)]
    scenes = [
        {"sceneNumber": n, "text": scene, "sceneDescription": "A windy hill at sunset."}
        for n, scene in enumerate(texts, 1)
    ]
    return {"title": "The Kite", "scenes": scenes, "wordCount": len(text.split())}


def write_lines(name: str, items: Iterable[object]) -> None:
    with Path(name).open("w", encoding="utf-8") as file:
        file.writelines(json.dumps(item) + "\n" for item in items)


def set_up(count: int) -> None:
    sentence = "Mia and Rex ran up the hill to fly a red kite."
    write_lines("story.json", [as_story(" ".join([sentence] * (STORY_WORDS // 12)))])
    write_lines("cases.jsonl", story_cases(count))
    tables = (
        f'[generators.{name}]\nplugin = "python"\ntarget = {json.dumps(f"{SIDES}:{name}")}\n'
        for name in ("plain", "awaited")
    )
    Path("bench.toml").write_text('[run]\nfixtures = ["cases.jsonl"]\n' + "".join(tables))


def run_command(*options: str) -> Command:
    return [*NARRBENCH, "run", "--evaluator", "schema-validity", *options]


def cases(given: argparse.Namespace) -> None:
    set_up(count := given.count or 10_000)
    for generator in ("awaited", "plain"):
        sides: dict[str, Command] = {
            f"pydantic-evals, {generator}": [given.peers, SIDES, "pydantic_evals", generator]
        }
        for evaluator in ("trivial", "schema-validity"):
            side = [sys.executable, SIDES, "narrbench", generator, evaluator]
            sides[f"run(), {generator}, {evaluator}"] = side
        sides[f"narrbench run, {generator}, schema-validity"] = run_command(
            "--generator", generator
        )
        race(sides, given.rounds, count)


def large(given: argparse.Namespace) -> None:
    largest = given.count or 100_000
    for count in (largest // 10, largest):
        set_up(count)
        strict = "[evaluators.schema-validity]\nscenes = 7\n[gate]\nmin_pass_rate = 0\n"
        Path("strict.toml").write_text(Path("bench.toml").read_text() + strict)
        steps = {
            "run": run_command("--generator", "plain", "--save-baseline", "old"),
            "run --compare": run_command("--generator", "plain", "--compare", "old"),
            "run, all fail": run_command("--generator", "plain", "-c", "strict.toml"),
            "compare": [*NARRBENCH, "compare", "old", "old"],
        }
        for name, command in steps.items():
            taken = take(command)
            size = Path("baselines/old.json").stat().st_size / 2**20
            print(
                f"{count:>7} cases, {name:<14} {taken.seconds:5.1f} s, CPU {taken.cpu:5.1f} s, "
                f"{taken.megabytes:4.0f} MB; the result file has {size:.0f} MB"
            )


def memory(given: argparse.Namespace) -> None:
    """Different stories through every offline check, in one process."""
    from variety import shuffled_stories

    write_lines("saved.jsonl", shuffled_stories(count := given.count or 100_000))
    config = '[run]\nexecutor = "in-process"\n[tasks.story]\naudience = "read-aloud"\n'
    Path("bench.toml").write_text(config)
    taken, size = take([*NARRBENCH, "score", "saved.jsonl"]), Path("saved.jsonl").stat().st_size
    print(next(line for line in taken.out.splitlines() if line.startswith(("PASS:", "FAIL:"))))
    print(
        f"{count} stories ({size / 2**20:.0f} MB): CPU {taken.cpu:.0f} s, {taken.megabytes:.0f} MB"
    )


def startup(given: argparse.Namespace) -> None:
    sides = {
        "import pydantic_evals": [given.peers, "-c", "import pydantic_evals"],
        "narrbench --help": [*NARRBENCH, "--help"],
        "narrbench run --help": [*NARRBENCH, "run", "--help"],
        "from narrbench_core import run": [sys.executable, "-c", "from narrbench_core import run"],
        "python alone": [sys.executable, "-c", "pass"],
    }
    race(sides, 3 * given.rounds)


def first(given: argparse.Namespace) -> None:
    """A newcomer's first `narrbench run`, which derives the dictionaries, beside a later one."""
    run = [*NARRBENCH, "run"]
    take(run)  # For the bytecode, which pip compiles when it installs.
    cold = 'rm -rf cold; XDG_CACHE_HOME="$PWD/cold" exec "$@"'
    race({"a later run": run, "the first run": ["sh", "-c", cold, "sh", *run]}, given.rounds)


def english(given: argparse.Namespace) -> None:
    """A whole gate on twelve saved English stories, with every offline check."""
    from narrbench_core import run

    scorecard = run(
        "local", config={"generators": {"local": {"tasks": ["story"]}}}, tags="en", save=False
    )
    inputs = {case.id: case.record for case in scorecard.cases}
    write_lines(
        "saved.jsonl", ({"input": inputs[o.case_id], "output": o.output} for o in scorecard.outputs)
    )
    sides = {
        "import pydantic_evals": [given.peers, "-c", "import pydantic_evals"],
        "narrbench score": [*NARRBENCH, "score", "saved.jsonl"],
    }
    race(sides, 3 * given.rounds)


def llm(given: argparse.Namespace) -> None:
    from llm_calls import CONCURRENCY, loopback

    from narrbench_plugin_service import strict_schema
    from narrbench_plugin_story import STORY

    set_up(given.count or 1000)
    prompt = {"instructions": STORY.instructions, "schema": strict_schema(STORY.output_schema)}
    write_lines("prompt.json", [prompt])
    with loopback("--latency", "0.1") as address:
        url = f"{address}/v1"
        Path("bench.toml").write_text(f'[providers.openai]\nbase_url = "{url}"\n')
        options = "--model", "openai:m", "--fixtures", "cases.jsonl"
        sides = {
            "a bare SDK loop": [given.peers, SIDES, "bare_llm", url],
            "narrbench run": run_command(*options, "--concurrency", str(CONCURRENCY)),
            "pydantic-evals": [given.peers, SIDES, "pydantic_evals_llm", url],
        }
        race(sides, given.rounds)


def cores(given: argparse.Namespace) -> None:
    """No two stories are alike: each is another stretch of the books."""
    count = given.count or 10_000
    names = "grimms-fairy-tales", "wizard-of-oz", "alice", "huckleberry-finn"
    books = (given.data / "books" / f"{name}.txt" for name in names)
    words = " ".join(book.read_text("utf-8") for book in books).split()
    step = (len(words) - STORY_WORDS) // count
    stories = (as_story(" ".join(words[n * step :][:STORY_WORDS])) for n in range(count))
    pairs = zip(story_cases(count), stories, strict=True)
    write_lines("saved.jsonl", ({"input": case, "output": story} for case, story in pairs))
    Path("one.toml").write_text('[run]\nexecutor = "in-process"\n')
    score = [*NARRBENCH, "score", "saved.jsonl", "--json"]
    sides = {"one process": [*score, "one.json", "-c", "one.toml"], "default": [*score, "all.json"]}
    race(sides, given.rounds)
    one, every = (json.loads(Path(name).read_bytes()) for name in ("one.json", "all.json"))
    same = all(one[part] == every[part] for part in ("results", "summary", "warnings"))
    print(f"{len(one['results'])} results on {os.cpu_count()} cores; identical: {same}")


if __name__ == "__main__":
    measures = {
        measure.__name__: measure
        for measure in (cases, large, memory, startup, first, english, llm, cores)
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measure", choices=measures)
    parser.add_argument("data", nargs="?", type=Path, default=Path("../shared/data"))
    parser.add_argument("--peers", default=sys.executable, metavar="PYTHON")
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--count", type=int)
    arguments = parser.parse_args()
    arguments.data, arguments.peers = arguments.data.absolute(), os.path.abspath(arguments.peers)
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        # Every side starts from bytecode, as it would once installed.
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        os.environ["PYTHONPYCACHEPREFIX"] = str(Path(tempfile.gettempdir(), "narrbench-bytecode"))
        measures[arguments.measure](arguments)
