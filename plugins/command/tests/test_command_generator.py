import json
import sys
import time

import pytest

SCRIPT = """
import json, subprocess, sys, time
request = json.loads(sys.stdin.buffer.read())
name = request["input"]["childName"]
scenes = [{"sceneNumber": n, "text": name, "sceneDescription": "A hill."} for n in range(1, 7)]
story = json.dumps({"title": "T", "scenes": scenes, "wordCount": 6}, ensure_ascii=False)
if name == "crash":
    sys.exit("the database is down")
if name == "hang":
    late = "import time; time.sleep(3); open('survived', 'w')"
    subprocess.Popen([sys.executable, "-c", late]).wait()
if name == "flood":
    while True:
        sys.stdout.write("x" * 2**20)
if name == "daemon":
    subprocess.Popen([sys.executable, "-c", "import time; time.sleep(60)"])
odd = {"rubbish": "Sure! Here", "deep": "[" * 100000, "silent": "", "bom": "\\ufeff" + story}
sys.stdout.buffer.write(odd.get(name, story).encode())
"""


def run_cases(cli, project, names, argv=(sys.executable, "write.py"), timeout=60):
    base = {"childAge": 6, "adventureTemplate": "picnic", "language": "en"}
    project.write("cases.json", [base | {"caseId": n, "childName": n} for n in names])
    project.write("write.py", SCRIPT)
    project.write(
        "bench.toml",
        '[run]\nfixtures = ["cases.json"]\nevaluators = ["schema-validity"]\n'
        f'[generators.ours]\nplugin = "command"\nargv = {json.dumps(argv)}\ntimeout = {timeout}',
    )
    return cli("run", "--json", "out.json")


def results(project):
    return {result["caseId"]: result for result in project.json("out.json")["results"]}


@pytest.mark.parametrize(
    ("name", "outcome", "code", "reason"),
    [
        ("crash", "error", 3, "exited with 1: the database is down"),
        ("flood", "error", 3, "over the limit of 64 MB"),
        ("rubbish", "invalid", 1, "not JSON"),
        ("silent", "invalid", 1, "not JSON"),
        ("deep", "invalid", 1, "nested deeper"),
        ("bom", "scored", 0, ""),
        ("daemon", "scored", 0, ""),
    ],
)
def test_a_misbehaving_program_spoils_only_its_own_case(cli, project, name, outcome, code, reason):
    assert run_cases(cli, project, [name, "小明"]).code == code
    found = results(project)
    assert (found[name]["outcome"], found["小明"]["passed"]) == (outcome, True)
    assert reason in found[name]["reason"]


def test_a_hanging_program_is_killed_with_its_children(cli, project):
    assert run_cases(cli, project, ["hang"], timeout=1).code == 3
    assert "timed out" in results(project)["hang"]["reason"]
    time.sleep(3)
    assert not (project.folder / "survived").exists()


def test_a_program_that_does_not_exist_is_a_usage_error(cli, project):
    ran = run_cases(cli, project, ["a"], argv=["node write.js"])
    assert ran.code == 2
    assert "separate items" in ran.err


def test_a_key_is_masked_before_the_tail_of_stderr_is_cut(cli, project, monkeypatch):
    monkeypatch.setenv("OUR_API_KEY", key := "sk-" + "0123456789" * 3 + "ZYXWVU")
    argv = sys.executable, "-c", f"import sys; sys.exit({key!r} + ' ' + 'x' * 392)"
    run_cases(cli, project, ["Ada"], argv)
    saved = "".join(path.read_text() for path in project.folder.glob("reports/**/*.json*"))
    assert "xxx" in saved and "YXWVU" not in saved
