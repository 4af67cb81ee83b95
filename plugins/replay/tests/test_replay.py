import json

import pytest

from narrbench_core import StopRun, fingerprint, fingerprint_items, run

CASE = {"childName": "Ada", "childAge": 6, "adventureTemplate": "picnic", "language": "en"}
CHECK = ("--evaluator", "schema-validity", "--json", "out.json")


def story(count=6):
    scenes = [
        {"sceneNumber": n + 1, "text": f"Ada ate {n} plums.", "sceneDescription": "A hill."}
        for n in range(count)
    ]
    return {"title": "Picnic", "scenes": scenes, "wordCount": 24}


def outcomes(project):
    return {r["caseId"]: (r["outcome"], r["passed"]) for r in project.json("out.json")["results"]}


def test_score_takes_each_line_as_a_case_and_its_answer(cli, project):
    lines = [
        {"input": CASE | {"caseId": "good"}, "output": story(), "task": "theirs", "latency": 3},
        {"input": CASE, "output": json.dumps(story(2))},
        {"Input": CASE | {"caseId": "broken"}, "Output": None},
    ]
    assert cli("score", project.write("saved.jsonl", lines), *CHECK).code == 1
    assert outcomes(project) == {
        "good": ("scored", True),
        "line-2": ("scored", False),
        "broken": ("invalid", False),
    }


@pytest.mark.parametrize(
    "line", [{"input": CASE}, {"output": {}}, {"input": CASE | {"childAge": 40}, "output": {}}]
)
def test_a_broken_line_is_named(cli, project, line):
    ran = cli("score", project.write("s.jsonl", [{"input": CASE, "output": story()}, line]))
    assert ran.code == 2
    assert "s.jsonl, line 2" in ran.err


def test_a_result_file_is_scored_again_under_new_options(cli, project):
    saved = project.write("saved.jsonl", [{"input": CASE, "output": story(2)}])
    assert cli("score", saved, "--evaluator", "schema-validity", "--json", "first.json").code == 1
    project.write("bench.toml", "[evaluators.schema-validity]\nscenes = 2")
    assert cli("score", "first.json", *CHECK).code == 0


def test_replay_has_no_answer_for_a_new_or_changed_case(cli, project):
    project.write(
        "saved.jsonl",
        [
            {"caseId": "by-id", "output": story()},
            {"input": CASE | {"caseId": "changed", "childAge": 9}, "output": story()},
        ],
    )
    project.write("cases.json", [CASE | {"caseId": name} for name in ("by-id", "changed", "new")])
    project.write("bench.toml", '[generators.old]\nplugin = "replay"\npath = "saved.jsonl"')
    assert cli("run", "--fixtures", "cases.json", *CHECK).code == 3
    assert outcomes(project) == {
        "by-id": ("scored", True),
        "changed": ("error", None),
        "new": ("error", None),
    }


def test_an_apps_own_chapters_key_does_not_make_a_story_a_book(cli, project):
    lines = [{"input": CASE | {"chapters": 3}, "output": story()}]
    assert cli("score", project.write("saved.jsonl", lines), *CHECK).code == 0
    assert outcomes(project) == {"line-1": ("scored", True)}


def test_every_saved_repeat_is_scored(cli, project):
    def line(name, scenes):
        return {"input": CASE | {"caseId": name}, "output": story(scenes)}

    project.write("saved.jsonl", [line("a", 6), line("b", 6), line("a", 6), line("a", 2)])
    project.write("cases.jsonl", [line(name, 6)["input"] for name in "ab"])
    project.write("old.toml", '[generators.replay]\npath = "saved.jsonl"')
    for words in (
        "score saved.jsonl",
        "score again.json",
        "run -c old.toml --fixtures cases.jsonl --repeat 1",
    ):
        assert cli(*words.split(), *CHECK).code == 1
        results = project.write("again.json", project.json("out.json")).read_text()
        found = [(r["caseId"], r["passed"]) for r in json.loads(results)["results"]]
        assert found == [("a", True), ("a", True), ("a", False), ("b", True)]


def test_a_case_that_the_saved_run_never_reached_is_an_error(cli, project):
    def write(request):
        if request.input["childName"] == "Bo":
            raise StopRun("the quota is spent")
        return story()

    cases = [CASE | {"caseId": name, "childName": name} for name in ("Ada", "Bo", "Cy")]
    card = run(write, fixtures=cases, evaluators="schema-validity", concurrency=1)
    assert cli("score", card.path, *CHECK).code == 3
    assert outcomes(project)["Cy"] == ("error", None)


@pytest.mark.parametrize("items", [[], ["a"], [{"b": 1, "a": [None, "é"]}, "text", 2.5]])
def test_a_fingerprint_of_items_is_that_of_their_list_so_that_old_journals_resume(items):
    assert fingerprint_items(iter(items)) == fingerprint(items)
