"""The format of a forked book, and the editions that it gives."""

import json

import pytest

from narrbench_core import InputError, Record, open_session, validate
from narrbench_plugin_book import distance_band, make_editions, read_book_case, read_forked_book


def pair(data):
    case = read_book_case(Record(data))
    return case, *case.siblings


def text(case):
    return "\n".join(chapter["content"] for chapter in case.input["chapters"])


def test_twins_share_every_test_and_differ_in_every_setup_and_answer(forked):
    a, b = pair(forked)
    assert (a.id, b.id, a.unit, b.unit) == ("mill-0a", "mill-0b", "mill-0", "mill-0")
    assert sum(test.broken for test in a.data.continuity_tests) == 2
    forks = {fork["id"]: fork for fork in forked["forks"]}
    for one, other in zip(a.data.continuity_tests, b.data.continuity_tests, strict=True):
        assert (one.test.substring, one.distance) == (other.test.substring, other.distance)
        assert one.broken != other.broken
    for case in (a, b):
        assert "{{" not in text(case)
        for test in case.data.continuity_tests:
            fork = forks[test.id]
            setup, own = (fork[k].index(getattr(test, k).substring) for k in ("setup", "test"))
            assert test.broken == (setup != own)
            for place in (test.setup, test.test, *test.bridges):
                content = case.data.chapter(place.chapter_id).content
                assert content.startswith(place.substring, place.start)
        for answer in case.data.expected_answers:
            assert all(s[answer.choice] in text(case) for s in forks[answer.id]["slots"].values())
    assert a.input["questions"] == b.input["questions"]
    assert [q.choice for q in a.data.expected_answers] == [
        1 - q.choice for q in b.data.expected_answers
    ]


def test_an_edition_is_an_ordinary_fixture_that_reads_back_the_same(forked):
    for case in pair(forked):
        again = read_book_case(Record(json.loads(json.dumps(case.record))))
        assert (again.fingerprint, again.unit, again.siblings) == (case.fingerprint, "mill-0", ())


def test_seeds_give_every_combination_and_editing_the_text_keeps_the_draw(forked):
    def draw(seed):
        edition = make_editions(*read_forked_book(forked), seed)[0]
        return [(test["broken"], test["test"]["substring"]) for test in edition["continuityTests"]]

    before = [draw(seed) for seed in range(30)]
    assert len({first for first, *_ in before}) == 4
    forked["chapters"][0]["content"] += " It rained."
    assert [draw(seed) for seed in range(30)] == before


def test_distance_counts_words_and_chinese_characters(forked):
    forked["chapters"][0]["content"] = "{{hand.setup}} one two — 三四五。"
    forked["chapters"][1:] = [{"id": "two", "content": "six {{hand.test}}"}]
    forked["forks"] = forked["forks"][:1]
    setup_words = len(forked["forks"][0]["setup"][0].split())
    assert pair(forked)[0].data.continuity_tests[0].distance == setup_words + 6
    bands = [distance_band(words) for words in (0, 1999, 2000, 29_999, 100_000)]
    assert bands == ["0k-2k", "0k-2k", "2k-5k", "10k-30k", "100k+"]


@pytest.mark.parametrize(
    ("index", "change", "said"),
    [
        (0, {"id": "arm"}, "{{arm.setup}} is in the chapters 0 times"),
        (0, {"id": "arm"}, "chapter one: no fork has the marker {{hand.setup}}"),
        (0, {"id": "van"}, "'van' is used twice"),
        (0, {"id": "a b"}, "cannot stand in a marker"),
        (0, {"setup": ["Only one."]}, "$.forks[0].setup: expected a list of two different"),
        (0, {"test": ["Same.", "Same."]}, "$.forks[0].test: expected a list of two different"),
        (0, {"test": "Text."}, "$.forks[0].test"),
        (0, {"test": ["{{van.test}}", "No."]}, "holds a marker"),
        (0, {"level": "hard"}, "$.forks[0].level"),
        (0, {"level": None}, "$.forks[0].level: missing"),
        (0, {"detectorId": "l2.proofread"}, "only an l1 detector"),
        (4, {"kind": "motif"}, "Did you mean 'motive'?"),
        (4, {"options": ["A", "B", "C"]}, "$.forks[4].options"),
        (4, {"question": " "}, "$.forks[4].question: empty"),
        (4, {"slots": {"a": ["x", "x"], "b": ["y", "y"]}}, "both tellings are the same"),
        (4, {"slots": {"a": ["x"], "b": ["y", "z"]}}, "$.forks[4].slots.a"),
    ],
)
def test_a_fork_that_cannot_give_editions_is_refused_by_its_place(forked, index, change, said):
    forked["forks"][index] |= change
    with pytest.raises(InputError) as error:
        pair(forked)
    assert said in str(error.value)


def test_a_marker_must_stand_once_and_in_the_content(forked):
    forked["chapters"][2] |= {"title": "{{van.test}}"}
    forked["chapters"][2]["content"] += " {{ hand.test }}"
    with pytest.raises(InputError, match=r"hand.test}} is in the chapters 2 times.*its title"):
        pair(forked)


def test_validate_reports_lost_bridges_and_doubtful_forks(forked, project, cli):
    assert validate(open_session(), [forked]).problems == ()
    forked["forks"][1]["bridges"] = ["a red Morris"]
    forked["forks"][2] |= {"level": "chain", "wy": "A slip."}
    first, _, last = forked["chapters"]
    first["content"] = first["content"].replace("hand.setup", "hand.test") + " {van.test}}"
    last["content"] = last["content"].replace("hand.test", "hand.setup")
    ran = cli("validate", project.write("mill.json", forked))
    said = " ".join(ran.out.split())
    assert ran.code != 0
    assert "$.forks[1].bridges[0]: the quote 'a red Morris' is in no chapter" in said
    for part in ("a chain fork needs 2", "comes before its setup", "is no marker", "forks[2].wy"):
        assert part in said
    assert "a red Morris" in cli("run", "--fixtures", "mill.json").err


def test_a_fixture_with_a_forks_key_of_its_own_stays_ordinary():
    data = {"id": "a", "locale": "en", "chapters": [{"id": "1", "content": "Hi."}], "forks": 3}
    assert [case.id for case in pair(data)] == ["a"]
