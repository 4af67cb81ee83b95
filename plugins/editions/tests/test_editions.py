import pytest

from narrbench_core import InputError, Record, open_session, validate
from narrbench_plugin_book import read_book_case
from narrbench_plugin_editions import editions


def test_the_files_are_the_pair_that_a_run_of_the_book_has(forked, project, cli):
    project.write("mill.json", forked)
    ran = cli("editions", "mill.json", "-o", "out")
    assert "mill-0a.json: 3 chapters, 4 tests (2 broken), 2 questions" in ran.out
    case = read_book_case(Record(forked))
    assert project.json("out/mill-0a.json") == case.record
    assert project.json("out/mill-0b.json") == case.siblings[0].record
    assert cli("editions", "mill.json", "--seed", "7", "-o", "out").code == 0
    assert "cases: 4, errors: 0, warnings: 0" in cli("validate", "out").out
    assert cli("run", "--fixtures", "out", "--json", "r.json").code == 0
    rows = project.json("r.json")["summary"]
    assert {row["n"] for row in rows if row["metric"] == "continuity"} == {2}


def test_a_braid_interleaves_chapters_and_keeps_every_fork_and_death(forked):
    bible = [{"title": "Osric", "metadata": {"diesIn": "two"}}]
    other = forked | {"id": "other mill", "name": "", "knowledgeBase": bible}
    a, b = editions(forked, other, braid=True)
    titles = [chapter["title"] for chapter in a["chapters"]]
    assert titles[:3] == ["The Mill: Spring", "other mill: Spring", "The Mill: Summer"]
    assert a["knowledgeBase"][0]["metadata"]["diesIn"] == "ch4"
    assert (len(a["continuityTests"]), len(a["expectedAnswers"])) == (8, 4)
    assert a["pairId"] == b["pairId"]
    alone = editions(forked)[0]["continuityTests"][0]
    assert a["continuityTests"][0]["distance"] > 1.5 * alone["distance"]
    assert validate(open_session(), [a, b]).problems == ()
    assert editions(other, forked, braid=True) == [a, b]


def test_each_language_gets_its_own_braid(forked):
    books = [forked | {"id": name, "locale": name[:2]} for name in ("en1", "zh1", "en2", "zh2")]
    assert [each["locale"] for each in editions(*books, braid=True)] == ["en", "en", "zh", "zh"]
    with pytest.raises(InputError, match="zh1 is the only book in the language 'zh'"):
        editions(*books[:3], braid=True)


def test_wrong_input_is_refused_before_anything_is_written(forked, project, cli):
    project.write("mill.json", forked)
    project.write("plain.json", {"id": "p", "locale": "en", "chapters": []})
    project.write("same.json", forked | {"name": "Another"})
    forked["forks"][1]["bridges"] = ["a red Morris"]
    project.write("lost.json", forked | {"id": "lost"})
    for name, said in [
        ("plain.json", "plain.json: holds no forked book"),
        ("same.json", "same.json: another book has the id 'mill'"),
        ("lost.json", "lost.json: $.forks[1].bridges[0]"),
        ("none.json", "none.json"),
    ]:
        ran = cli("editions", "mill.json", name, "-o", "out")
        assert (ran.code, said in " ".join(ran.err.split())) == (2, True)
    assert not (project.folder / "out").exists()


def test_an_id_cannot_lead_out_of_the_folder(forked, project, cli):
    project.write("mill.json", forked | {"id": "../up"})
    assert cli("editions", "mill.json", "-o", "out").code == 0
    assert project.json("out/___up-0a.json")["id"] == "../up-0a"
