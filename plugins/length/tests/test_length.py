from random import Random

import pytest

from narrbench_core import run
from narrbench_plugin_length import Length
from narrbench_plugin_story import AGE_BANDS, STORY


def story(text):
    scene = {"sceneNumber": 1, "text": text, "sceneDescription": "A park. " * 200}
    return {"title": "Mia", "scenes": [scene], "wordCount": 300}


def check(output, age=6, language="en", **options):
    case = {"caseId": "a", "childName": "Mia", "childAge": age, "adventureTemplate": "x"}
    fixtures = [case | {"language": language}]
    return run(lambda _: output, evaluators=[Length(**options)], fixtures=fixtures).results[0]


@pytest.mark.parametrize(("words", "passed"), [(99, False), (100, True), (600, True), (601, False)])
def test_the_counted_words_decide_and_both_ends_are_allowed(words, passed):
    result = check(story("hop, " * words))
    assert (result.passed, result.metrics["length"]) == (passed, words)


def test_a_failure_gives_the_count_the_range_and_a_quote():
    result = check(story("Mia ran."), age=9)
    assert result.reason.startswith("too short: 2 words, where ages 8-10 take 200 to 1000")
    assert "“Mia ran.”" in result.reason
    assert result.notes[0].part == "scenes[0].text"


def test_chinese_is_counted_in_characters():
    result = check(story("小猫跑了。" * 40), language="zh-CN")
    assert result.reason == "160 characters, where ages 5-7 take 150 to 900"


def test_options_set_a_band_for_all_languages_or_for_one():
    options = {"words": {"5-7": (2, 4)}, "languages": {"de": {"5-7": (7, 9)}}}
    assert check(story("Mia ran."), **options).passed
    assert check(story("小猫跑了。"), language="zh", **options).reason.endswith("take 3 to 6")
    assert not check(story("Mia lief."), language="de", **options).passed


@pytest.mark.parametrize(
    ("option", "message"),
    [
        ('words = { "5-8" = [1, 2] }', "5-7"),
        ('words = { "5-7" = [9, 2] }', "[least, most]"),
        ('words = { "5-7" = [9] }', "[least, most]"),
        ('languages.zh = { "5-7" = 9 }', "expected a list"),
    ],
)
def test_a_wrong_option_is_a_usage_error(cli, project, option, message):
    project.write("bench.toml", f"[evaluators.length]\n{option}")
    ran = cli("run", "--evaluator", "length")
    assert ran.code == 2
    assert message in " ".join(ran.err.split())


@pytest.mark.parametrize("language", ["en", "zh"])
@pytest.mark.parametrize("band", AGE_BANDS[1:-1], ids=str)
def test_the_instructions_state_the_default_range(band, language):
    reason = check(story(""), band.oldest, language).reason
    assert reason.partition(" take ")[2] in STORY.instructions
    assert " take " in reason


@pytest.mark.parametrize("control", Length().controls(None), ids=lambda c: c.name)
@pytest.mark.parametrize("words", [100, 600])
def test_each_control_fails(control, words):
    assert not check(control.spoil(None, story("hop " * words), Random(0))).passed


@pytest.mark.parametrize(
    ("words", "passed"), [(74, False), (75, True), (1000, True), (1001, False)]
)
def test_a_listener_takes_a_wider_range(words, passed):
    case = {"caseId": "a", "childName": "Mia", "childAge": 6, "adventureTemplate": "x"}
    case |= {"language": "en", "audience": "read-aloud"}
    card = run(lambda _: story("hop " * words), evaluators="length", fixtures=[case])
    assert card.results[0].passed is passed


@pytest.mark.parametrize("language", ["en", "zh"])
@pytest.mark.parametrize("options", [{}, {"words": {"2-4": (40, 80)}}])
def test_the_writer_is_told_the_range_that_it_is_held_to(language, options):
    case = {"caseId": "a", "childName": "Mia", "childAge": 3, "adventureTemplate": "x"}
    card = run(
        lambda request: story("") | {"title": request.instructions},
        evaluators=[Length(**options)],
        fixtures=[case | {"language": language}],
    )
    assert card.results[0].reason.partition(" take ")[2] in card.outputs[0].output["title"]
