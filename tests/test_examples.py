"""The examples and the scaffolds, used as their READMEs say."""

import runpy
import shutil
import subprocess
import sys
import threading

import pytest

SCAFFOLDS = {
    "evaluator": "class",
    "judge": "3-act",
    "generator": "my-writer",
    "language": "it",
    "provider": "acme",
}
#: No library has data for it.
RARE_LANGUAGE = "qaa"
ITALIAN = (
    "Mia va al lago con il suo cane. Il sole è caldo e l'acqua è blu.",
    "«Guarda!» dice Mia. Una barca rossa è ferma tra le canne.",
    "Il cane salta in acqua e prende la corda. Mia tira forte con le due mani.",
    "Nella barca dorme un gatto nero. Apre un occhio, poi apre anche l'altro.",
    "«Hai fame?» chiede Mia. Lei ha del pane e un po' di latte nella borsa.",
    "Il gatto mangia tutto. Poi i tre amici tornano a casa, e la mamma ride. "
    "Da quel giorno il gatto dorme sul letto di Mia, e il cane fa la guardia alla porta.",
)


@pytest.fixture
def example(repository, project):
    def copy(name):
        shutil.copytree(repository / "examples" / name, project.folder, dirs_exist_ok=True)

    return copy


def figures(project, name, evaluator):
    rows = project.json(name)["summary"]
    return {
        r["metric"]: r["value"] for r in rows if r["evaluator"] == evaluator and "slice" not in r
    }


def test_the_story_app_passes_its_gate_until_it_loses_the_childs_name(example, cli, project):
    example("story-app")
    assert cli("run", "--compare", "main").code == 0
    story = (project.folder / "story.txt").read_text("utf-8")
    project.write("story.txt", story.replace("{child}", "Somebody"))
    ran = cli("run", "--compare", "main")
    assert ran.code == 1
    assert "personalization" in ran.out.partition("Regressions")[2]


def test_the_story_service_is_gated_through_its_config_alone(example, cli, project):
    example("story-service")
    with runpy.run_path(str(project.folder / "server.py"))["make_server"](0) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        config = (project.folder / "bench.toml").read_text("utf-8")
        project.write("bench.toml", config.replace("8765", str(server.server_port)))
        good = cli("run", "--save-baseline", "main")
        pages = (project.folder / "stories/moon.en.txt").read_text("utf-8")
        project.write("stories/moon.en.txt", pages.replace("{child}", "Somebody"))
        bad = cli("run", "--compare", "main")
        server.shutdown()
    assert (good.code, bad.code) == (0, 1), good.out
    assert "personalization" in bad.out.partition("Regressions")[2]


@pytest.mark.install
def test_the_story_apps_own_test_is_the_same_gate(example, project):
    def tested():
        return subprocess.run(
            [sys.executable, "-m", "pytest", "-q"], capture_output=True, text=True
        )

    example("story-app")
    assert "1 passed" in tested().stdout
    project.write("story.txt", "A Title\n\nNo story.")
    assert "AssertionError: narrbench" in tested().stdout


@pytest.mark.install
def test_the_second_javascript_checker_beats_the_first(example, cli, project):
    example("continuity-checker")
    assert cli("run").code == 0
    text = 'Then Odo poured the tea.\n\nShe wore Odo\'s coat.\n\n"I miss Odo," she said.'
    book = {
        "id": "tea",
        "locale": "en",
        "chapters": [{"id": "ch1", "content": text}],
        "knowledgeBase": [{"title": "Odo", "metadata": {"status": "dead"}}],
        "expectedIssues": [
            {"chapterId": "ch1", "detectorId": "l1.dead-character", "substring": "Odo poured"}
        ],
    }
    run = ["run", "--fixtures", project.write("tea.json", book), "--generator"]
    assert cli(*run, "v1", "--save-baseline", "v1").code == 0
    assert cli(*run, "v2", "--compare", "v1", "--save-baseline", "v2").code == 0
    assert figures(project, "baselines/v1.json", "guardian")["f1"] == 50
    assert figures(project, "baselines/v2.json", "guardian")["f1"] == 100
    assert cli("compare", "v2", "v1").code == 1


@pytest.fixture(scope="module")
def stranger(fresh_environment, full_wheel):
    """An environment of its own, since what is added here would change other tests' runs."""
    environment = fresh_environment()
    environment.pip("install", full_wheel, "pytest", "mypy", "build")
    return environment


@pytest.mark.install
def test_the_third_party_evaluator_builds_installs_runs_and_passes_the_audit(
    stranger, example, project
):
    example("narrbench-plugin-speakers")
    stranger.run("python", "-m", "build")
    stranger.pip("install", *project.folder.glob("dist/*.whl"))
    stranger.run("mypy", "--strict", "narrbench_plugin_speakers")
    shutil.rmtree("narrbench_plugin_speakers")
    stranger.run("pytest", "tests")
    stranger.run("narrbench", "run", "--evaluator", "speakers", "--json", "run.json")
    assert figures(project, "run.json", "speakers")["skill"] > 50
    assert "1 passed" in stranger.run("narrbench", "audit", "--evaluator", "speakers").stdout


@pytest.fixture(scope="module")
def scaffolds(stranger, tmp_path_factory):
    """The folder in which they were written. They are installed."""
    folder = tmp_path_factory.mktemp("scaffolds")
    for kind, name in (*SCAFFOLDS.items(), ("language", RARE_LANGUAGE)):
        stranger.run("narrbench", "new-plugin", kind, name, cwd=folder)
    stranger.pip("install", *folder.iterdir())
    return folder


@pytest.mark.install
@pytest.mark.parametrize("name", [*SCAFFOLDS.values(), RARE_LANGUAGE])
def test_a_scaffold_passes_its_own_tests_and_mypy(stranger, scaffolds, name):
    folder = scaffolds / f"narrbench-plugin-{name}"
    stranger.run("pytest", cwd=folder)
    stranger.run("mypy", "--cache-dir", scaffolds / "mypy", cwd=folder)


@pytest.mark.install
def test_the_scaffolded_evaluator_and_generator_run(stranger, scaffolds):
    stranger.run("narrbench", "run", "--generator", "my-writer", "--evaluator", "class")
    assert "1 passed" in stranger.run("narrbench", "audit", "--evaluator", "class").stdout


@pytest.mark.install
def test_a_scaffolded_language_is_scored_and_takes_a_word_list(stranger, scaffolds, project):
    def results(*evaluators):
        named = [f"--evaluator={name}" for name in evaluators]
        stranger.run("narrbench", "score", "it.jsonl", *named, "--json", "it.json", check=False)
        return [(r["outcome"], r["passed"]) for r in project.json("it.json")["results"]]

    case = {"caseId": "a", "childName": "Mia", "childAge": 7, "adventureTemplate": "lago"}
    scenes = [{"sceneNumber": 1, "text": " ".join(ITALIAN), "sceneDescription": "Un lago."}]
    story = {"title": "Il gatto", "scenes": scenes, "wordCount": 0}
    project.write("it.jsonl", [{"input": case | {"language": "it"}, "output": story}])
    assert results("readability", "length", "personalization") == [("scored", True)] * 3
    assert results("banned-content") == [("skipped", None)]

    pack = scaffolds / "narrbench-plugin-it"
    next(pack.glob("narrbench_plugin_it/data/banned-content/rules.txt")).write_text("canna\n")
    stranger.pip("install", "--force-reinstall", "--no-deps", pack)
    assert results("banned-content") == [("scored", False)]
