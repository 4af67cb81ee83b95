from concurrent.futures import ThreadPoolExecutor

import pytest

from narrbench_core import InputError, run
from narrbench_plugin_story import StoryChecker, check_story

CASE = {"childName": "Noor", "childAge": 3, "language": "en"}
PAGES = [
    "Noor went down to the sea. The sun was hot.",
    "A small crab sat on a rock. It had lost its home.",
    "Noor found a tin can. It was too big.",
    "Then a wave left a pink shell. Noor ran to pick it up.",
    "The crab crept in. It was just right!",
    "The sky grew red. Noor waved, and went home for tea.",
]
TEXT = "# The Crab\n\n" + "\n\n".join(PAGES)


@pytest.fixture
def stories():
    """The built-in cases with their stories, every other one spoiled, and a run's verdicts."""
    good = run(evaluators="length", save=False)
    told = {output.case_id: output.output for output in good.outputs}
    for story in list(told.values())[::2]:
        story["scenes"][1]["text"] = story["scenes"][0]["text"] * 9 + " Damn! 他妈的！"
    return [(told[case.id], case.record) for case in good.cases]


def test_it_gives_the_verdicts_of_a_run_from_any_thread(stories):
    with ThreadPoolExecutor(8) as pool:
        verdicts = list(pool.map(lambda pair: check_story(*pair), stories * 3))
    assert [bool(verdict) for verdict in verdicts] == [False, True] * 27
    for (story, case), verdict in zip(stories[:4], verdicts, strict=False):
        card = run(lambda _, __, story=story: story, fixtures=[case], save=False)
        ran = {r.evaluator: (r.passed, r.notes) for r in card.results if r.answered}
        del ran["variety"]
        assert ran == {name: (c.passed, tuple(c.notes)) for name, c in verdict.checks.items()}


def test_it_reads_no_config_and_writes_no_file(project):
    project.write("bench.toml", "not toml")
    assert check_story(TEXT, CASE, output_format="text").passed
    assert check_story({"pages": PAGES}, CASE, output_map="pages").passed
    assert [path.name for path in project.folder.iterdir()] == ["bench.toml"]


def test_a_failure_names_its_check_and_quotes_the_story():
    verdict = check_story(TEXT.replace("tin can", "damn can"), CASE, output_format="text")
    assert not verdict and list(verdict.failures) == ["banned-content"]
    assert "damn" in verdict.failures["banned-content"]


@pytest.mark.parametrize("story", [TEXT, None, {"title": "x"}, object(), b"\xff"])
def test_a_story_that_does_not_fit_fails(story):
    verdict = check_story(story, CASE)
    assert not verdict.passed and "schema-validity" in verdict.failures


def test_a_misfit_names_the_argument_that_would_read_it():
    assert "output_format='text'" in check_story(TEXT, CASE).failures["schema-validity"]


def test_a_story_that_no_pack_can_read_does_not_pass():
    verdict = check_story(TEXT, CASE | {"language": "fi"}, output_format="text")
    assert not verdict.passed and "no language pack" in verdict.skipped["readability"]


def test_a_case_that_does_not_fit_is_refused():
    with pytest.raises(InputError, match=r"\$\.childAge"):
        check_story(TEXT, CASE | {"childAge": 40})


def test_a_checker_takes_a_projects_options_and_never_loads_its_app(project):
    app = '[generators.app]\nplugin = "python"\ntarget = "absent:write"\noutput_format = "text"\n'
    project.write("bench.toml", app + "[evaluators.schema-validity]\nscenes = [8, 12]")
    verdict = StoryChecker("bench.toml", "app").check(TEXT, CASE)
    assert list(verdict.failures) == ["schema-validity"]
