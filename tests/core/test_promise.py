"""Exit 0 means that every required check was scored, and that no gated figure fell too far.

Each seed plays a short history of runs through the command line. What the system really said is
kept on the side, and the verdict is worked out from that alone.
"""

import json
import random
import sys
from fractions import Fraction
from types import SimpleNamespace

import pytest
from attrs import frozen

from narrbench_core import (
    Case,
    CaseError,
    Completion,
    Evaluation,
    Metric,
    Score,
    Skip,
    Task,
    TransientError,
)
from narrbench_core.calls import retries

SOUND = {"safe": True, "tidy": True, "hits": 2, "alarms": 0}
ANSWERS = [
    *[SOUND] * 7,
    SOUND | {"hits": 0},
    SOUND | {"hits": 0, "alarms": 1},
    SOUND | {"alarms": 3},
    SOUND | {"tidy": False},
    SOUND | {"safe": False},
    "prose",
]


@frozen
class Answer:
    safe: bool
    tidy: bool
    hits: int
    alarms: int


def read_case(record):
    data = record.data
    return Case(data["id"], data["language"], {"name": data["id"]}, None, data)


TASK = Task("promise", "1", "Answer.", Answer, read_case)


class World:
    """A system whose answers are drawn by chance, and which fails now and then."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.said = {}
        self.trouble = self.random.choice([0, 0.15, 0.3])

    def answer(self, case, repeat):
        if self.random.random() < self.trouble:
            raise self.random.choice([TransientError, CaseError])("down")
        answer = self.random.choice(ANSWERS)
        self.said.setdefault((case, repeat), answer)  # Only the first answer is the system's.
        return answer if answer == "prose" else json.dumps(answer)


def plugins(world):
    class Evaluator:
        task, version, metrics = TASK, "1", ()

    class Safe(Evaluator):
        blocking = True

        def evaluate(self, case, output, context):
            if case.language != "en":
                raise Skip("no word list")
            return Evaluation(passed=output.safe)

    class Tidy(Evaluator):
        def evaluate(self, case, output, context):
            if world.random.random() < world.trouble / 3:
                raise CaseError("no verdict")
            return Evaluation(passed=output.tidy)

    class Finder(Evaluator):
        metrics = (Metric("precision", headline=True),)

        def evaluate(self, case, output, context):
            found = output.hits + output.alarms
            return Evaluation({"precision": Score(output.hits, found)} if found else {}, True)

    class Model:
        endpoint, default_model = "here", "m"

        def price(self, model):
            return None

        async def complete(self, prompt):
            return Completion(
                world.answer(json.loads(prompt.user)["name"], prompt.repeat), "stop", 1, 1
            )

    async def app(request, context):
        return world.answer(request.input["name"], context.repeat)

    return SimpleNamespace(Safe=Safe, Tidy=Tidy, Finder=Finder, Model=Model, app=app)


def precision(said):
    """Pooled over all answers. An invalid one counts as one false alarm."""
    answers = [{"hits": 0, "alarms": 1} if a == "prose" else a for a in said.values()]
    found = sum(a["hits"] + a["alarms"] for a in answers)
    return Fraction(100 * sum(a["hits"] for a in answers), found) if found else None


def untidy(said):
    return {case for (case, _), a in said.items() if a == "prose" or not a["tidy"]}


def deserves_to_pass(said, baseline, languages, repeats, gate):
    if len(said) < len(languages) * repeats or set(languages) != {"en"}:
        return False
    if any(answer == "prose" or not answer["safe"] for answer in said.values()):
        return False
    excused = untidy(baseline) if baseline and gate["fail_on"] == "regression" else set()
    if untidy(said) - excused:
        return False
    now, before = precision(said), baseline and precision(baseline)
    if gate["floor"] and (now is None or now < gate["floor"]):
        return False
    if not baseline:
        return True
    rates = [
        Fraction(100 * sum(a != "prose" and a["tidy"] for a in side.values()), len(side))
        for side in (baseline, said)
    ]
    return max(rates[0] - rates[1], (before or 0) - (now or 0)) <= gate["max_drop"]


def history(seed, project, cli, monkeypatch):
    """Each run's exit code, and whether it deserved 0."""
    world = World(seed)
    draw = world.random.choice
    monkeypatch.setitem(sys.modules, "world", plugins(world))
    languages = [draw(["en"] * 15 + ["tlh"]) for _ in range(draw([1, 2, 3]))]
    cases = [{"id": f"c{n}", "language": code} for n, code in enumerate(languages)]
    project.write("cases.jsonl", cases)
    repeats, cached, baseline, version = draw([1, 1, 2]), draw([True, False]), None, 0
    gate = {
        "fail_on": draw(["failure", "regression"]),
        "max_drop": draw([0, 10, 40]),
        "floor": draw([0, 0, 70]),
    }
    unfinished = False
    for _ in range(6):
        edited, resume = draw([True, False, False]), draw([True, True, False])
        version += edited
        if edited or not (cached or (resume and unfinished)):
            world.said = {}
        project.write("app.py", f"VERSION = {version}")
        system = f'plugin = "llm"\nprovider = "model"\nmodel = "m{version}"'
        project.write(
            "bench.toml",
            f'[run]\nfixtures = ["cases.jsonl"]\nrepeat = {repeats}\n'
            '[generators.app]\ntasks = ["promise"]\n'
            + (system if cached else 'plugin = "world:app"')
            + f"\ntimeout = {draw([30, 60])}\n"
            + "".join(
                f'[evaluators.{n}]\nplugin = "world:{n}"\n' for n in ("Safe", "Tidy", "Finder")
            )
            + f'[providers.model]\nplugin = "world:Model"\n[limits]\nretries = {draw([0, 2])}\n'
            f'[gate]\nfail_on = "{gate["fail_on"]}"\nmax_drop = {gate["max_drop"]}\n'
            + (f"floors = {{ finder.precision = {gate['floor']} }}" if gate["floor"] else ""),
        )
        words = ["--resume"] * resume + ["--compare", "main"] * bool(baseline)
        saving = not baseline or draw([True, False])
        ran = cli("run", *words, *["--save-baseline", "main"] * saving, "--json", "out.json")
        saved = project.json("out.json")
        for output in (output for output in saved["outputs"] if not output.get("error")):
            first = world.said.get((output["caseId"], output["repeat"]))
            assert output["output"] == first, f"seed {seed}: not this version's first answer"
        unfinished = any(result["outcome"] == "error" for result in saved["results"])
        deserved = deserves_to_pass(world.said, baseline, languages, repeats, gate)
        yield ran, deserved and not unfinished
        if saving and not unfinished and "tlh" not in languages and not (baseline and ran.code):
            baseline = dict(world.said)


@pytest.mark.parametrize("first", range(0, 30, 10))
def test_a_run_exits_0_when_it_deserves_to_and_never_otherwise(project, cli, monkeypatch, first):
    monkeypatch.setattr(retries, "FIRST_WAIT", 0)
    codes = set()
    for seed in range(first, first + 10):
        (folder := project.folder.parent / f"{project.folder.name}-{seed}").mkdir()
        monkeypatch.chdir(folder)
        for ran, deserved in history(seed, type(project)(folder), cli, monkeypatch):
            assert (ran.code == 0) == deserved, f"seed {seed}\n{ran.out}\n{ran.err}"
            codes.add(ran.code)
    assert codes == {0, 1, 3}
