"""A session that is rebuilt from its description is the same one, or says how it differs."""

import pickle
import shutil

import pytest
from attrs import evolve

from narrbench_core import Mismatch, describe_session, open_session, rebuild_session
from narrbench_core.running.plan import make_plan

CONFIG = """
[run]
evaluators = ["length"]
data = "lists"
[generators.mine]
plugin = "llm"
prompt_file = "prompt.txt"
"""


@pytest.fixture
def blueprint(project, monkeypatch):
    monkeypatch.setenv("BENCH_MODEL", "chosen")
    monkeypatch.setenv("OPENAI_API_KEY", "sk-stays-at-home")
    monkeypatch.setenv("OPENAI_BASE_URL", "http://127.0.0.1:1/v1")
    project.write("home/prompt.txt", "Write for {childName}.\n")
    project.write("home/lists/banned-content/en/words.txt", "turnip\n")
    session = open_session(config=project.write("home/bench.toml", CONFIG))
    make_plan(session)
    return describe_session(session)


def test_the_choice_of_model_travels_and_the_key_does_not(blueprint, monkeypatch):
    monkeypatch.setenv("BENCH_MODEL", "another")
    sent = pickle.dumps(blueprint)
    assert b"sk-stays-at-home" not in sent
    assert rebuild_session(pickle.loads(sent)).choose_model(None, None) == ("openai", "chosen")


@pytest.mark.parametrize(
    ("key", "said"),
    [
        (("evaluators", "length"), "has the evaluator 'length' as .*, not other 9"),
        (("generators", "llm"), "has the generator 'llm' as .*, not other 9"),
        (("languages", "xx"), r"lacks the language 'xx' \(other 9\)"),
    ],
)
def test_a_missing_plugin_or_another_version_is_named(blueprint, key, said):
    with pytest.raises(Mismatch, match=said):
        rebuild_session(evolve(blueprint, versions={**blueprint.versions, key: "other 9"}))


def test_an_unused_plugin_may_differ_until_a_job_asks_for_it(blueprint):
    versions = {**blueprint.versions, ("evaluators", "readability"): "other 9"}
    session = rebuild_session(evolve(blueprint, versions=versions))
    with pytest.raises(Mismatch, match="readability"):
        session.plugin("evaluators", "readability")


def test_other_code_under_the_same_version_is_refused(blueprint):
    assert "narrbench_plugin_story" in blueprint.packages
    with pytest.raises(Mismatch, match="narrbench_plugin_story has other code"):
        rebuild_session(evolve(blueprint, packages={"narrbench_plugin_story": "0"}))


def test_prompts_cannot_go_to_another_address(blueprint, monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", "http://127.0.0.1:2/v1")
    with pytest.raises(Mismatch, match="base_url"):
        rebuild_session(blueprint)


def test_a_copy_of_the_project_must_have_the_same_files(blueprint, project):
    copy = shutil.copytree(project.folder / "home", project.folder / "away")
    project.write("away/prompt.txt", "Write for {childName}.\r\n")
    assert rebuild_session(blueprint.moved_to(copy)).config.run.data == copy / "lists"
    project.write("away/prompt.txt", "Write a poem.")
    shutil.rmtree(copy / "lists")
    with pytest.raises(Mismatch, match=r"prompt.txt has other contents; it lacks .*words.txt"):
        rebuild_session(blueprint.moved_to(copy))
