import json
import re

import pytest

from narrbench_core import InputError, diff_scorecards, load_scorecard, run
from narrbench_plugin_story import STORY

CASE = {"caseId": "a", "childName": "Noor", "childAge": 6, "adventureTemplate": "sea"}
CASE["language"] = "en"
TEXTS = [f"Noor found shell number {n} on the sand." for n in range(1, 7)]
PAGES = [{"id": n, "body": text, "image_prompt": "A beach."} for n, text in enumerate(TEXTS)]
OWN = {"story": {"name": "Shells", "pages": PAGES}, "child": {"name": "Noor"}}
MAP = "{title: story.name, scenes: story.pages[].{text: body, sceneDescription: image_prompt}}"
MARKDOWN = "# Shells\n\n" + "\n\n".join(TEXTS)


def gate(answer, case=CASE, tables=None, **settings):
    config = {"generators": {"app": settings}, **(tables or {})}
    app = answer if callable(answer) else lambda request: answer
    return run({"app": app}, config=config, fixtures=[case], evaluators="schema-validity")


@pytest.mark.parametrize("answer", [OWN, json.dumps(OWN), json.dumps(OWN).encode()])
def test_a_mapped_story_is_numbered_and_counted_and_its_original_is_kept(answer):
    card = load_scorecard(gate(answer, output_map=MAP).path)
    (output,) = card.outputs
    assert card.results[0].passed and output.original == OWN
    assert [scene["sceneNumber"] for scene in output.output["scenes"]] == [1, 2, 3, 4, 5, 6]
    assert output.output["wordCount"] == 48
    assert card.without_text().outputs[0].original is None


def test_a_field_is_required_only_if_the_map_names_it():
    assert gate(OWN, output_map="story.pages[].body").results[0].passed
    lost = {"story": {"name": "Shells", "pages": [{"body": text} for text in TEXTS]}}
    result = gate(lost, output_map=MAP).results[0]
    assert result.outcome == "invalid" and "sceneDescription: expected text" in result.reason
    blank = {"story": OWN["story"] | {"name": " "}}
    assert "$.title: empty" in gate(blank, output_map=MAP).results[0].reason


@pytest.mark.parametrize(
    "answer",
    [
        OWN,
        PAGES,
        TEXTS,
        MARKDOWN,
        {"choices": [{"message": {"content": MARKDOWN}}]},
        {"Story Title": "Shells", "full-text": "\n\n".join(TEXTS)},
        {"title": "Shells", "scenes": [{"text": text} for text in TEXTS]},
        {"标题": "Shells", "页": [{"正文": {"en": text}} for text in TEXTS]},
    ],
)
def test_a_misfit_shows_what_came_back_and_a_line_that_really_mends_it(answer):
    result = gate(answer).results[0]
    assert result.outcome == "invalid" and result.reason.startswith("got “")
    lines = re.findall(r'(output_\w+) = ("(?:[^"\\]|\\.)*")', result.reason)
    mended = gate(answer, **{key: json.loads(value) for key, value in lines})
    assert mended.results[0].passed
    assert [scene["text"] for scene in mended.outputs[0].output["scenes"]] == TEXTS


@pytest.mark.parametrize(
    ("answer", "settings", "words"),
    [
        (OWN, {"output_map": "book.pages"}, "selects nothing"),
        (OWN, {"output_map": MAP.replace("body", "words")}, "text: body"),
        (OWN, {"output_map": "length(story.pages[0].id)"}, "output_map failed"),
        (OWN, {"output_format": "text"}, "the output is JSON"),
        ({"error": "over quota"}, {"output_map": MAP}, "over quota"),
        ([{}, MARKDOWN], {"output_format": "json"}, "text: missing"),
        ("Bad gateway", {"output_map": MAP}, "Bad gateway"),
        (MARKDOWN, {"output_format": "json"}, 'output_format = "text"'),
    ],
)
def test_an_output_that_the_settings_cannot_read_is_invalid(answer, settings, words):
    card = gate(answer, **settings)
    assert card.results[0].outcome == "invalid" and words in card.results[0].reason
    assert card.outputs[0].original == answer


@pytest.mark.parametrize("expression", ["{title: ", "nosuch(story)", ""])
def test_a_broken_map_is_refused_before_the_app_is_asked(expression):
    with pytest.raises(InputError, match=r"generators\.app.*JMESPath"):
        gate(pytest.fail, output_map=expression)


def test_a_text_baseline_is_scored_again_without_its_generator():
    before = gate(MARKDOWN, output_format="text")
    after = gate(MARKDOWN, CASE, scenes([4, 8]), output_format="text")
    comparison = diff_scorecards(load_scorecard(before.path), after)
    assert "scored again" in comparison.notes[0]
    assert not comparison.regressions and not comparison.improvements


def scenes(count):
    return {"evaluators": {"schema-validity": {"scenes": count}}}


def test_scenes_may_be_a_range_and_a_failure_names_the_line():
    reason = gate(MARKDOWN, CASE, scenes([8, 12]), output_format="text").results[0].reason
    assert "expected 8 to 12 scenes, got 6 (scenes = [6, 12] under" in reason
    for wrong in [12, 8], [8], 0:
        with pytest.raises(InputError, match="least, most"):
            gate(MARKDOWN, CASE, scenes(wrong))


def test_score_takes_both_options_and_reads_a_results_originals(cli, project):
    project.write("own.jsonl", [{"input": CASE, "output": OWN}])
    project.write("text.jsonl", [{"input": CASE, "output": MARKDOWN}])
    check = "--evaluator", "schema-validity"
    assert f"--output-map '{MAP}'" in " ".join(cli("score", "own.jsonl", *check).out.split())
    assert cli("score", "text.jsonl", *check, "--output-format", "text").code == 0
    assert cli("score", "own.jsonl", *check, "--output-map", MAP, "--json", "a.json").code == 0
    assert cli("score", "a.json", *check).code == 0
    assert cli("score", "a.json", *check, "--output-map", "story.pages[].body").code == 0


def test_a_misfit_is_shown_once_for_all_the_checks(cli, project):
    project.write("own.jsonl", [{"input": CASE, "output": OWN}])
    assert cli("score", "own.jsonl").out.count("(invalid)") == 1
    assert "--output-map is not a JMESPath" in cli("score", "own.jsonl", "--output-map", "{a").err


def test_a_plugin_with_an_output_format_of_its_own_keeps_it(project):
    source = "from attrs import frozen\n@frozen\nclass Own:\n    output_format: str\n"
    project.write(
        "own.py",
        source + "    def generate(self, request):\n        return {'x': self.output_format}",
    )
    table = {"plugin": "own.py:Own", "output_format": "yaml"}
    card = run(config={"generators": {"own": table}}, fixtures=[CASE], evaluators="length")
    assert card.outputs[0].output == {"x": "yaml"}


def instructions(case=CASE, tables=None):
    told = []
    gate(lambda request: told.append(request.instructions), case, tables)
    return told[0]


def test_the_instructions_follow_the_config_and_the_case():
    assert instructions() == STORY.instructions
    assert "`title` and 8 to 12 `scenes`" in instructions(tables=scenes([8, 12]))
    assert "`pronouns`" in instructions(CASE | {"pronouns": "they/them"})
    assert "Write 300 to 2500 words" in instructions(CASE | {"childAge": 15})
    aloud = {"tasks": {"story": {"audience": "read-aloud"}}}
    assert "reads it aloud" in instructions(tables=aloud)
    assert "reads it aloud" in instructions(CASE | {"childAge": 3})
    assert "read the story alone" in instructions(CASE | {"audience": "reads-alone"}, aloud)


@pytest.mark.parametrize(
    ("tasks", "words"),
    [({"story": {"audience": "loud"}}, "'read-aloud'"), ({"storey": {}}, "Did you mean 'story'")],
)
def test_a_wrong_task_table_is_refused(tasks, words):
    with pytest.raises(InputError, match=words):
        gate(pytest.fail, CASE, {"tasks": tasks})
