from random import Random

import pytest

from narrbench_core import StopRun, run
from narrbench_core.concurrency import time_left
from narrbench_core.running.parallel import pool

WORDS = [a + b + c for a in "bdfglmpst" for b in ("a", "ee", "oo", "i") for c in "bdgkmnpt"]
HAN = "山水火木金土日月星云风雨花草鸟鱼虫马牛羊车船门窗桌椅书笔刀米面茶红黄蓝绿大小高低"


def plot(seed, language="en"):
    """Six scenes that share nothing with another seed's, and have {} for the name."""
    random = Random(seed)
    if language == "zh":
        return ["{}" + "".join(random.choices(HAN, k=30)) + "。" for _ in range(6)]
    return ["{} " + " ".join(random.choices(WORDS, k=20)) + "." for _ in range(6)]


def scored(*stories, language="en", stop_at=None, **options):
    """Each story is a name and its scenes."""
    cases = [
        {"caseId": f"c{n:03}", "childName": name, "childAge": 6, "language": language}
        | {"adventureTemplate": "a walk", "index": n}
        for n, (name, _) in enumerate(stories)
    ]

    def write(request):
        if stop_at and request.input["index"] == stop_at[-1]:
            stop_at.pop()
            raise StopRun("out of credit")
        name, texts = stories[request.input["index"]]
        scenes = [
            {"sceneNumber": n, "text": text.replace("{}", name), "sceneDescription": ""}
            for n, text in enumerate(texts, 1)
        ]
        return {"title": "A Walk", "scenes": scenes, "wordCount": 0}

    return run(write, evaluators=["variety"], fixtures=cases, **options)


def failed(scorecard):
    return [int(result.case_id[1:]) for result in scorecard.results if result.passed is False]


@pytest.mark.parametrize(
    ("language", "names"), [("en", ["Mia", "Anne-Marie", "Bo"]), ("zh", ["朵朵", "欧阳雨桐", "乐"])]
)
def test_both_children_with_one_story_fail_and_each_quotes_it(language, names):
    plots = plot(1, language), plot(1, language), plot(2, language)
    scorecard = scored(*zip(names, plots, strict=True), language=language)
    assert failed(scorecard) == [0, 1]
    second = scorecard.results[1]
    assert second.reason.startswith("a near copy of c000, which has 100% of its wording")
    (note,) = second.notes
    assert note.quote == plots[1][0].replace("{}", names[1])[note.start : note.end] != ""


def test_swapped_pronouns_and_friends_do_not_hide_a_copy():
    text = "{} saw Pim and she ran. So Pim hid her hat, then she let Pim win by her gate."
    other = text.replace("Pim", "Gus").replace("she", "he").replace("her", "his")
    assert "100%" in scored(("Mia", [text]), ("Bo", [other])).results[0].reason


def test_an_edited_or_cut_copy_fails_and_a_shared_scene_does_not():
    edited = [" ".join(w if n % 8 else "new" for n, w in enumerate(s.split())) for s in plot(1)]
    stories = plot(1), edited, plot(2), plot(2)[:2], plot(3), plot(3)[:1] + plot(4)[1:]
    assert failed(scored(*zip("ABCDEF", stories, strict=True))) == [0, 1, 3]
    lenient = {"evaluators": {"variety": {"max_overlap": 90}}}
    assert failed(scored(*zip("ABCDEF", stories, strict=True), config=lenient)) == [3]


def test_the_same_request_may_get_its_story_once_and_a_repeat_is_no_other_case():
    assert failed(scored(("Mia", plot(1)), ("Mia", plot(1)), ("Mia", plot(1)))) == [1, 2]
    assert failed(scored(("Mia", plot(1)), ("Bo", plot(2)), repeat=3)) == []


def test_habits_are_reported_and_fail_nothing():
    opening = "Once upon a time, {} met an owl called Luna at the edge of the wood."
    stories = [(name, [opening, *plot(name)]) for name in ("Mia", "Bo", "Al")]
    scorecard = scored(*stories, ("Cy", plot(4)))
    assert scorecard.passed
    assert {(n.label, n.message, n.quote) for n in scorecard.results[0].notes} >= {
        ("shared-opening", "3 of 4 stories open like this", "Once upon a time"),
        ("reused-name", "3 of 4 stories invent this name", "Luna"),
        ("repeated-phrase", "3 of 4 stories have this phrase", opening.format("Mia")),
        ("stock-phrase", "a stock phrase", "Once upon a time"),
    }
    assert scorecard.value("variety", "sharedOpenings") == 75
    assert scorecard.value("variety", "reusedNames") == 75
    assert scorecard.results[3].notes == ()


def test_an_invented_chinese_name_is_reported():
    stories = [(n, ["{}遇见一只小兔，名叫雪球。", *plot(n, "zh")]) for n in ("朵朵", "浩然")]
    notes = scored(*stories, language="zh").results[0].notes
    assert [note.quote for note in notes if note.label == "reused-name"] == ["雪球"]


MANY = [(f"Kid{n}", plot(n % 550)) for n in range(600)]


def test_a_large_set_gives_one_result_alone_in_a_pool_and_resumed(monkeypatch):
    alone = scored(*MANY, config={"run": {"executor": "in-process"}})
    assert failed(alone) == [*range(50), *range(550, 600)]
    stop_at = [None, 570]
    assert scored(*MANY, stop_at=stop_at).results[-1].outcome == "error"
    resumed = scored(*MANY, stop_at=stop_at, resume=True)
    assert any("resumed" in warning for warning in resumed.warnings)
    assert resumed.results == alone.results
    monkeypatch.setattr(time_left, "_SHORTEST", 0)
    monkeypatch.setattr(pool, "cores", lambda: 2)
    for name in ("WORK_FOR_A_PROCESS", "LIGHTEST_JOB", "LEAST_BUSY"):
        monkeypatch.setattr(pool, name, 1e-9)
    assert scored(*MANY).results == alone.results


def test_collapsing_to_one_story_is_a_regression_and_going_back_is_not(cli, shared):
    for name in ("varied", "collapsed"):
        cli("score", str(shared / f"faults/ab/{name}.jsonl"), "--save-baseline", name)
    ran = cli("compare", "varied", "collapsed")
    assert ran.code == 1 and "variety" in ran.out
    assert cli("compare", "collapsed", "varied").code == 0
