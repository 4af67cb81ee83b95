import sys

import pytest

from narrbench_plugin_manuscript import parallel
from narrbench_plugin_style_prose.analyser import StyleAnalyser

BOOK = """\
Prologue

Nobody used the quay in winter.

Chapter 1: Salt

"Hold the rope," said Marta Quill. Osric nodded, and Marta laughed.

Chapter 2: Tar

The shed was cold. Osric opened the the door.
"""
SYSTEM = """\
def find(request):
    if request.task != "guardian":
        return {"findings": [{"chapterId": "ch1", "detectorId": "l2.cliche", "quote": "in winter"}]}
    slip = {"chapterId": "ch3", "detectorId": "l2.proofread"}
    return {"findings": [slip | {"quote": "the the"}, slip | {"quote": "not there"}]}

def crash(request):
    raise ValueError("no model")
"""
CONFIG = "".join(
    f'[generators.{name}]\nplugin = "book_system:{name}"\n' for name in ("find", "crash")
)


@pytest.fixture(autouse=True)
def book(project):
    project.write("book.txt", BOOK)


@pytest.fixture
def check(cli, project):
    project.write("book_system.py", SYSTEM)
    project.write("bench.toml", CONFIG)
    return lambda *words: cli("check", "book.txt", "--generator", "find", *words)


@pytest.fixture
def imported(cli, project):
    def call(bible, name="bible.toml"):
        ran = cli("import", "book.txt", "--bible", project.write(name, bible), "-o", "b.json")
        return ran.err if ran.code else project.json("b.json")

    return call


def test_import_starts_a_bible_and_never_overwrites_it(cli, project, imported):
    assert cli("import", "book.txt", "-o", "b.json").code == 0
    starter = project.folder / "b.bible.toml"
    assert "Osric" in [entry["title"] for entry in imported(starter.read_text())["knowledgeBase"]]
    starter.write_text("# mine")
    assert cli("import", "book.txt", "-o", "b.json").code == 0
    assert starter.read_text() == "# mine"


def test_no_output_overwrites_the_book(cli, project):
    assert cli("check", "book.txt", "--json", "book.txt").code == 2
    assert (project.folder / "book.txt").read_text() == BOOK


@pytest.mark.parametrize("chapter", ["1", '"1"', '"ch2"', '"salt"', '"Chapter One"'])
def test_a_chapter_is_named_by_its_own_number_its_id_or_its_title(imported, chapter):
    bible = f'[[characters]]\nname = "Osric"\ndies_in = {chapter}\n'
    bible += f'changes = [{{ chapter = {chapter}, hair = "white" }}]'
    metadata = imported(bible)["knowledgeBase"][0]["metadata"]
    assert metadata == {"diesIn": "ch2", "changes": [{"chapterId": "ch2", "hair": "white"}]}


def test_a_bible_may_be_typed_in_several_ways(imported):
    listed = imported('rules = ["No fire."]\n[[characters]]\nname = "Osric"\naliases = ["Oz", "O"]')
    assert listed["worldConstraints"][0]["content"] == "No fire."
    assert imported('[Characters.Osric]\nAlias = "Oz, O"\n[[rule]]\ntext = "No fire."') == listed
    assert imported(listed, "bible.json") == listed
    pasted = imported('characters = ["Marta\xa0Rene\u0301e"]')
    assert pasted["knowledgeBase"][0]["title"] == "Marta Renée"


@pytest.mark.parametrize(
    ("line", "advice"),
    [
        ('eyse = "grey"', "Did you mean 'eyes'"),
        ('status = "daed"', "Did you mean 'dead'"),
        ('dies_in = "Slat"', "Did you mean 'Salt'"),
        ("dies_in = 9", "no chapter 9"),
        ("hair = 3", "expected text"),
    ],
)
def test_a_slip_in_the_bible_gets_advice(imported, line, advice):
    error = imported(f'[[characters]]\nname = "Osric"\n{line}')
    assert "bible.toml" in error
    assert advice in error


def test_findings_are_placed_filled_in_and_dropped_if_invented(check, cli, project):
    ran = check("--json", "out.json")
    assert ran.code == 1
    assert "book.txt:11:33: issue l2.proofread (Chapter 2: Tar)" in ran.out
    assert "not there" in ran.err
    cli("import", "book.txt", "-o", "b.json")
    texts = {chapter["id"]: chapter["content"] for chapter in project.json("b.json")["chapters"]}
    findings = project.json("out.json")["findings"]
    assert [finding["lane"] for finding in findings] == ["suggestion", "issue"]
    for f in findings:
        assert f["message"]
        assert texts[f["chapterId"]][f["start"] : f["end"]] == f["quote"]
    assert "l2.cliche" not in check("--issues-only").out


def test_an_ignored_finding_stays_ignored_when_other_text_changes(check, project):
    check("--json", "out.json")
    finding = project.json("out.json")["findings"][1]["id"]
    project.write("book.txt", BOOK.replace("The shed was cold.", "It snowed.\n\nIt thawed."))
    project.write("bible.toml", f'[[characters]]\nname = "Osric"\nignore = ["{finding}"]')
    assert check().code == 1
    for flags in (["--bible", "bible.toml"], ["--ignore", "The the"], ["--ignore", "l2.proof*"]):
        ran = check(*flags)
        assert (ran.code, "1 ignored" in ran.out) == (0, True)


def test_no_answer_is_never_a_clean_bill(check, cli):
    ran = cli("check", "book.txt", "--generator", "crash")
    assert (ran.code, "INCOMPLETE" in ran.out, "no model" in ran.err) == (3, True, True)
    assert cli("check", "book.txt", "--language", "ru").code == 3
    assert cli("check", "book.txt", "--language", "fr").code == 3


def test_the_page_shows_the_book_and_its_findings_as_text(check, project):
    project.write("book.txt", BOOK + "\nThe sign said <script>x</script>.")
    assert check("--html", "out.html").code == 1
    page = (project.folder / "out.html").read_text("utf-8")
    assert "l2.proofread" in page
    assert "&lt;script&gt;x" in page


def test_the_local_analysers_read_the_bible(cli, project):
    project.write("bible.toml", '[[characters]]\nname = "Osric"\ndies_in = 1')
    ran = cli("check", "book.txt", "--bible", "bible.toml")
    assert ran.out.count("l1.dead-character") == 1
    assert "book.txt:11:20: issue l1.dead-character" in ran.out


STALE = "".join(
    f"Chapter {n}\n\nIt was cold on the quay , and her blood turned to ice.\n\n"
    for n in range(1, 8)
)


@pytest.mark.parametrize("python", [sys.executable, "no-such-python"])
def test_a_book_shared_among_processes_has_the_same_findings(cli, project, monkeypatch, python):
    project.write("b.txt", STALE)
    alone = cli("check", "b.txt", "--processes", "1")
    asked_here = []
    generate = StyleAnalyser.generate
    monkeypatch.setattr(
        StyleAnalyser, "generate", lambda a, r, c: asked_here.append(r) or generate(a, r, c)
    )
    monkeypatch.setattr(parallel, "BYTES_FOR_A_PROCESS", 100)
    monkeypatch.setattr(sys, "executable", python)
    assert cli("check", "b.txt", "--processes", "3") == alone
    assert "14 suggestions" in alone.out
    assert len(asked_here) == (2 if python == "no-such-python" else 0)


def test_in_text_with_no_full_stops_an_id_depends_only_on_the_words_nearby(cli, project):
    def ids(tail):
        filler = "and they went down to the sea where it was cold " * 100
        project.write("book.txt", f"he saw the the boat {filler}{tail}")
        cli("check", "book.txt", "--json", "out.json")
        return [f["id"] for f in project.json("out.json")["findings"] if f["quote"] == "the the"]

    assert ids("at noon") == ids("at night") != []
