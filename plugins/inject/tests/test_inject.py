import json
import os
import re
import subprocess
import sys
from collections import Counter
from random import Random

import pytest

from narrbench_core import InputError, NonReader, Oracle, Record, open_session, run
from narrbench_plugin_book import FindingsEvaluator, FindingsTask, read_book_case
from narrbench_plugin_inject import inject

KINDS = ("l1.name-typo", "l1.dead-character", "l1.entity-contradiction", "l2.proofread")
ENGLISH = (
    "'The gate is open on day {n},' said Dorothea. Dorothea looked at the gray road for a while. "
    "The cart's wheel number {n} lay in the ditch beside Hobbins."
)
SIMPLIFIED = (
    "宝珍说：“这是第{n}个了。”宝珍看着门外，过了一会还没见车来。"
    "这时候街上的第{n}家铺子已经关了门，对面也没有灯。"
)
TRADITIONAL = (
    "寶珍說：「這是第{n}個了。」寶珍看著門外，過了一會還沒見車來。"
    "這時候街上的第{n}家鋪子已經關了門，對面也沒有燈。"
)
BOOKS = [(ENGLISH, "en"), (SIMPLIFIED, "zh"), (TRADITIONAL, "zh")]


class Planted(FindingsEvaluator):
    task = FindingsTask("planted", "1", "Find them.", detectors=KINDS)


def book(project, paragraph=ENGLISH, locale="en", length=25, **more):
    chapters = [
        {"id": f"c{c}", "content": "\n\n".join(paragraph.format(n=n) for n in range(length))}
        for c in range(4)
    ]
    return project.write("book.json", {"locale": locale, "chapters": chapters, **more})


def labels(fixture):
    return fixture["expectedIssues"] + fixture["traps"]


def found(label):
    keys = ("chapterId", "detectorId", "start")
    return {key: label[key] for key in keys} | {"quote": label["substring"]}


def metrics(fixture, output):
    card = run(lambda request: output, evaluators=Planted(), fixtures=[fixture], save=False)
    return card.results[0].metrics


@pytest.mark.parametrize(("paragraph", "locale"), BOOKS)
def test_only_the_recorded_sentences_are_added(project, cli, paragraph, locale):
    path = book(project, paragraph, locale)
    assert cli("inject", path, "--count", 24, "-o", "out.json").code == 0
    fixture = project.json("out.json")
    for key in ("expectedIssues", "traps"):
        assert Counter(each["detectorId"] for each in fixture[key]) == dict.fromkeys(KINDS, 6)
        assert len({each["chapterId"] for each in fixture[key]}) == 4
    for old, new in zip(project.json("book.json")["chapters"], fixture["chapters"], strict=True):
        text = new["content"]
        for label in (each for each in labels(fixture) if each["chapterId"] == new["id"]):
            assert new["content"].count(label["substring"]) == 1
            assert new["content"].index(label["substring"]) == label["start"]
            text = re.sub(r"\s*" + re.escape(label["substring"]), "", text)
        assert text == old["content"]
    checked = cli("validate", "out.json")
    assert (checked.code, "warning:" in checked.out + checked.err) == (0, False)


@pytest.mark.parametrize(
    ("paragraph", "locale", "has", "lacks"),
    [
        (*BOOKS[0], "'", "[“”’]|grey|colour"),
        (*BOOKS[1], "“", "[「這說]"),
        (*BOOKS[2], "「", "[“这说]"),
    ],
)
def test_sentences_follow_the_books_marks_spelling_and_script(
    project, paragraph, locale, has, lacks
):
    fixture = inject(book(project, paragraph, locale), count=90)
    planted = " ".join(each["substring"] for each in labels(fixture))
    assert has in planted
    assert not re.search(lacks + r"|[][{}<>|]", planted)


@pytest.mark.parametrize(("paragraph", "locale"), BOOKS[:2])
def test_only_the_oracle_scores(project, paragraph, locale):
    fixture = inject(book(project, paragraph, locale), count=20)
    case = read_book_case(Record(fixture))
    for control in Planted().controls(open_session().context()):
        if isinstance(control, Oracle):
            assert metrics(fixture, control.answer(case))["f1"] == 100
        elif isinstance(control, NonReader):
            assert metrics(fixture, control.answer(case, Random(0)))["f1"] < 15


@pytest.mark.parametrize(("paragraph", "locale"), BOOKS[:2])
def test_findings_right_beside_a_planted_sentence_cost_nothing(project, paragraph, locale):
    fixture = inject(book(project, paragraph, locale), count=8)
    findings = [found(each) for each in fixture["expectedIssues"]]
    for label in labels(fixture):
        text = next(c["content"] for c in fixture["chapters"] if c["id"] == label["chapterId"])
        end = len(text[: label["start"]].rstrip())
        findings.append(found(label | {"substring": text[end - 6 : end], "start": end - 6}))
    scores = metrics(fixture, {"findings": findings})
    assert (scores["f1"], scores["fpr"], scores["background"]) == (100, 0, 16)


def test_a_typo_is_in_no_bible_and_its_trap_is(project):
    fixture = inject(book(project), count=100)
    names = read_book_case(Record(fixture)).data.names
    for label in (each for each in labels(fixture) if each["detectorId"] == "l1.name-typo"):
        known = any(re.search(rf"\b{name}\b", label["substring"]) for name in names)
        assert known == ("device" in label), label


def test_the_dead_stand_in_errors_and_traps_alike_and_never_in_the_book(project):
    path = book(project, ENGLISH + " Edmund and Harriet came too.")
    fixture = inject(path, count=60)
    dead = [e["title"] for e in fixture["knowledgeBase"] if e["metadata"].get("status") == "dead"]
    assert not any(word in path.read_text() for name in dead for word in name.split())
    for label in labels(fixture):
        named = sum(name in label["substring"] for name in dead)
        assert named == (label["detectorId"] == "l1.dead-character")


def test_the_authors_bible_is_kept_and_a_death_counts_only_afterwards(project):
    bible = project.write("bible.toml", '[[characters]]\nname = "Hobbins"\ndies_in = 2\n')
    fixture = inject(book(project), bible, count=80)
    assert fixture["knowledgeBase"][0]["metadata"] == {"diesIn": "c1"}
    assert {e["chapterId"] for e in labels(fixture) if "Hobbins" in e["substring"]} == {"c2", "c3"}
    assert len({each["id"] for each in fixture["knowledgeBase"]}) == len(fixture["knowledgeBase"])


def test_a_seed_gives_the_same_fixture_in_another_process(project):
    path = book(project)
    code = "import json, narrbench_plugin_inject as n\n"
    code += "print(json.dumps(n.inject('book.json', seed=3)))"
    other = subprocess.check_output(
        [sys.executable, "-c", code], env=os.environ | {"PYTHONHASHSEED": "7"}
    )
    assert json.loads(other) == inject(path, seed=3)
    assert inject(path, seed=3)["chapters"] != inject(path, seed=4)["chapters"]


def test_a_short_book_is_told_the_count_that_fits(project, cli):
    path = book(project, length=2)
    ran = cli("inject", path, "--count", 50, "-o", "out.json")
    assert (ran.code, "too short" in ran.err) == (2, True)
    assert not (project.folder / "out.json").exists()
    room = int(re.search(r"--count (\d+)", " ".join(ran.err.split()))[1])
    assert len(inject(path, count=room)["traps"]) == room
    assert 0 < len(inject(path)["traps"]) <= room


@pytest.mark.parametrize(
    ("options", "message"), [({"count": 0}, "1 or more"), ({"locale": "fr"}, "no templates")]
)
def test_what_cannot_be_done_is_an_input_error(project, options, message):
    with pytest.raises(InputError, match=message):
        inject(book(project), **options)


def test_the_book_is_never_overwritten(project, cli):
    path = book(project)
    before = path.read_bytes()
    assert (cli("inject", path, "-o", path).code, path.read_bytes()) == (2, before)


@pytest.mark.parametrize(("paragraph", "locale"), BOOKS)
def test_twins_name_the_books_own_people_and_only_reading_scores(project, paragraph, locale):
    name = re.search("Dorothea|宝珍|寶珍", paragraph)[0]
    fixture = inject(book(project, paragraph, locale, knowledgeBase=[{"title": name}]))
    _, a, b = with_twins = (case := read_book_case(Record(fixture)), *case.siblings)
    assert [bool(each.data.continuity_tests) for each in with_twins] == [False, True, True]
    assert (a.data.names, len(a.data.continuity_tests), case.problems) == ((name,), 24, ())
    text = "".join(chapter.content for chapter in a.data.chapters)
    for test in a.data.continuity_tests:
        assert a.data.order[test.setup.chapter_id] < a.data.order[test.test.chapter_id]
        for sentence in (place.substring for place in (test.setup, test.test, *test.bridges)):
            assert not re.search(r"[][{}<>|/]", sentence)
            text = re.sub(r"\s*" + re.escape(sentence), "", text)
        assert name in test.setup.substring
    assert text == "".join(each["content"] for each in project.json("book.json")["chapters"])

    def spots_planted_sentences(request):
        places = [t.test for t in b.data.continuity_tests]
        flags = [{"chapterId": p.chapter_id, "quote": p.substring} for p in places]
        return {"findings": [flag | {"detectorId": KINDS[2]} for flag in flags]}

    card = run(spots_planted_sentences, evaluators="continuity", fixtures=[fixture], save=False)
    figures = {row.metric: row.value for row in card.summary if row.slice is None}
    assert (figures["recall"], figures["continuity"], card.warnings) == (100, 0, ())


@pytest.mark.parametrize(
    ("paragraph", "why"),
    [("The gate was open on day {n}. It rained.", "--bible"), (ENGLISH + " {{{{x}}}}", "braces")],
)
def test_a_book_that_can_have_no_twins_is_told_why(project, cli, paragraph, why):
    ran = cli("inject", book(project, paragraph), "-o", "out.json")
    assert (ran.code, "no twins" in ran.err, why in ran.err) == (0, True, True)
    assert "forkedBook" not in project.json("out.json")
