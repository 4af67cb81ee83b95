import textwrap

import pytest

from narrbench_core import Gate, diff_scorecards, read_json_lines, run

EASY = "Mia has a red ball. She takes it to the park. The ball rolls into the pond."
BEDTIME = (
    "Mia tiptoed into the garden, where the little rabbits were dancing. "
    "She laughed and followed them all the way to the river before dinner."
)
HARD = (
    "Mia considered the extraordinary implications of her discovery, although the committee "
    "had repeatedly dismissed similar evidence as a complete misunderstanding."
)
VERSE = (
    "Mia went out in the wind and the rain,\nShe ran up the hill and ran down it again,\n"
    "And all of the ducks came to see what she did,\nBut the cat did not come, for the cat went "
    "and hid."
)


def score(*texts, audience=None, language="en", **keys):
    case = {"childName": "Mia", "childAge": 6, "language": language, **keys}
    cases = [case | {"caseId": str(n), "adventureTemplate": t} for n, t in enumerate("abcdefgh")]
    told = dict(zip("abcdefgh", texts, strict=False))
    config = {"generators": {"app": {"output_map": "pages"}}}
    config["tasks"] = {"story": {"audience": audience}} if audience else {}
    app = {"app": lambda request: {"pages": [told[request.input["adventureTemplate"]]]}}
    return run(app, config=config, fixtures=cases[: len(texts)], evaluators="readability")


def passed(card):
    return [result.passed for result in card.results]


def test_a_listener_follows_more_than_a_reader_but_not_everything():
    texts = EASY, BEDTIME, HARD
    assert passed(score(*texts)) == [True, False, False]
    assert passed(score(*texts, audience="read-aloud")) == [True, True, False]
    assert passed(score(*texts, Audience="read aloud")) == [True, True, False]
    assert "over 6 for ages 2-4, read aloud" in score(HARD, childAge=3).results[0].reason
    assert passed(score(BEDTIME, audience="read-aloud", Audience="reads-alone")) == [False]


def test_the_scorecard_names_the_audience_when_many_fail_on_grade_alone(cli):
    card = score(BEDTIME, BEDTIME, BEDTIME, EASY)
    assert card.advice()[0].startswith("readability: 3 of 4 failed only as too hard")
    assert "[tasks.story]" in cli("compare", card.path, card.path).out
    assert not score(BEDTIME, EASY, EASY, EASY).advice()
    assert not score(BEDTIME, BEDTIME, BEDTIME, audience="reads-alone").advice()
    assert not score(HARD, HARD, HARD, audience="read-aloud").advice()


def test_a_baseline_is_scored_again_for_the_projects_new_audience():
    comparison = diff_scorecards(score(BEDTIME), score(BEDTIME, audience="read-aloud"))
    assert "scored again" in comparison.notes[0] and not comparison.improvements


def test_a_grade_that_moves_inside_its_limit_is_only_a_change():
    easy, harder = (score(text, audience="read-aloud") for text in (EASY, BEDTIME))
    for comparison in diff_scorecards(easy, harder), diff_scorecards(harder, easy):
        assert not comparison.regressions and not comparison.improvements
    strict = Gate(tolerances={"readability.grade": 1})
    assert [c.metric.name for c in diff_scorecards(easy, harder, strict).regressions] == ["grade"]
    assert [c.metric.name for c in diff_scorecards(harder, easy, strict).improvements] == ["grade"]


def test_a_failing_story_that_gets_harder_still_regresses():
    changes = diff_scorecards(score(BEDTIME), score(HARD)).regressions
    assert [change.metric.name for change in changes] == ["grade", "difficulty", "overLimit"]


def sentences(text, language="en"):
    return score(text, language=language).results[0].metrics["sentences"]


def test_verse_is_graded_by_its_lines():
    assert passed(score(VERSE, VERSE.replace("\n", " "))) == [True, False]
    assert sentences(VERSE) == sentences(VERSE.replace("\n", "\r\n")) == 4
    assert sentences(VERSE.replace(",\n", "\n")) == sentences(VERSE.lower()) == 4
    assert sentences("小雨点，沙沙沙，\n落在花园里，\n花儿乐得张嘴巴。", "zh") == 3
    assert sentences("小白兔白又白\n两只耳朵竖起来\n爱吃萝卜爱吃菜", "zh") == 3


@pytest.mark.parametrize("width", [20, 32, 50, 72])
def test_prose_that_is_wrapped_is_not_verse(width):
    assert sentences(textwrap.fill(f"{HARD} {BEDTIME}", width)) == 3


def test_wrapped_chinese_is_not_verse():
    prose = "小兔子沿着弯弯曲曲的小路一直走到了森林的最深处，在那里遇见了一只正在找蜂蜜的大熊。" * 2
    assert sentences(textwrap.fill(prose, 18), "zh") == 2


def test_the_good_stories_of_an_app_pass_when_read_aloud(shared, cli, project):
    lines = [line for _, line in read_json_lines(shared / "faults/app-stories.jsonl")]
    project.write("good.jsonl", [line for line in lines if line["expect"] == "pass"])
    project.write("bench.toml", '[tasks.story]\naudience = "read-aloud"')
    ran = cli("score", "good.jsonl", "--evaluator", "readability,length")
    assert ran.code == 0, ran.out
