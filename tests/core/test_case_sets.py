"""Which cases a run has, and which of them count as one."""

import pytest
from attrs import evolve, frozen

from narrbench_core import (
    Case,
    Evaluation,
    Metric,
    Score,
    Task,
    diff_scorecards,
    load_scorecard,
    run,
    save_scorecard,
)


@frozen
class Said:
    right: bool


def read_pair(record):
    name = record.data["pair"]
    first, second = (Case(f"{name}{n}", "en", {"n": n}, None, record.data, unit=name) for n in "01")
    return evolve(first, siblings=(second,))


@frozen
class Right:
    task = Task("pairs", "1", "", Said, read_pair)
    version, metrics = "1", (Metric("right", headline=True),)

    def evaluate(self, case, output, context):
        scores = {"right": Score(output.right)}
        return Evaluation(scores, slices={"kind=any": scores})


def scored(system, **options):
    pairs = [{"pair": name} for name in "abcdef"]
    return run(system, evaluators={"right": Right()}, fixtures=pairs, save=False, **options)


@pytest.mark.parametrize("repeat", [1, 2])
def test_the_cases_of_a_unit_count_as_one_in_every_slice(repeat):
    card = scored(lambda request: {"right": request.input["n"] == "0"}, repeat=repeat)
    assert len(card.cases) == 12
    rows = {row.slice: (row.value, row.n) for row in card.summary}
    assert rows == dict.fromkeys([None, "kind=any", "language=en"], (50, 6))


def test_a_comparison_of_saved_runs_pairs_units(project):
    save_scorecard(scored(lambda request: {"right": request.input["n"] == "0"}), "half.json")
    before = scored(lambda request: {"right": True})
    [change] = diff_scorecards(before, load_scorecard("half.json")).metrics
    assert (change.difference.before, change.difference.after, change.difference.n) == (100, 50, 6)


def book(name):
    chapters = [{"id": "1", "content": "The mill stood idle."}]
    return {"id": name, "locale": "en", "tags": ["mine"], "chapters": chapters} | {
        "expectedIssues": []
    }


def ids(project, cli, *words):
    ran = cli("run", "--evaluator", "guardian", "--tags", "mine,cast", "--json", "r.json", *words)
    assert ran.code == 0, ran.err
    return {case["id"]: case for case in project.json("r.json")["cases"]}, ran.err


def test_a_projects_own_evaluator_folders_are_added_with_a_line_that_says_so(project, cli):
    project.write("fixtures/guardian/mill.json", book("mill"))
    project.write("fixtures/guardian/cast.json", book("cast-en"))
    project.write("fixtures/database/users.json", {"name": "no case"})
    (project.folder / "fixtures/analysis").mkdir()
    assert cli("init").code == 0
    cases, said = ids(project, cli)
    assert {"mill", "cast-zh"} <= cases.keys()
    assert cases["cast-en"]["record"] == book("cast-en")
    assert "own fixtures in fixtures/guardian, in place of the built-in ones" in said
    assert cli("validate").code == 0
    project.write("fixtures/guardian/mill.json", book("mill") | {"chapters": 3})
    assert "mill.json: $.chapters" in cli("validate").out


def test_named_fixtures_are_all_that_a_run_has(project, cli):
    project.write("fixtures/guardian/mill.json", book("mill"))
    project.write("other.json", book("other"))
    assert "mill" not in ids(project, cli, "--fixtures", "builtin", "--fixtures", "other.json")[0]
    project.write("bench.toml", '[run]\nfixtures = ["builtin"]')
    assert "the tag 'mine'" in cli("run", "--evaluator", "guardian", "--tags", "mine").err
