"""Both halves of a contradiction, `--since`, `--dry-run` and `import --model`."""

import asyncio
import json

import pytest

from narrbench_core import open_session
from narrbench_core.terminal import progress as progress_line
from narrbench_plugin_manuscript import progress

BOOK = """\
Prologue

Nobody used the quay in winter.

Chapter 1: Salt

I met Marta Quill at the Heron. Her eyes were grey. Osric, her brother, called her Marty.

Chapter 2: Tar

Osric drowned at noon. Marta shut her blue eyes. I opened the the door.
"""
BLUE = {
    "chapterId": "ch3",
    "detectorId": "l1.entity-contradiction",
    "quote": "her blue eyes",
    "message": "They are grey in ch2.",
}


@pytest.fixture(autouse=True)
def book(project):
    project.write("book.txt", BOOK)


@pytest.fixture
def answered(cli, project):
    """Runs a command on the book, with a model that gives this reply, but none on style."""

    def call(reply, command, *words):
        words = command, "book.txt", "--model", f"batch:m{hash(json.dumps(reply))}", *words
        assert cli(*words).code == 3
        lines = []
        for line in (project.folder / "batch/requests.jsonl").read_bytes().splitlines():
            text = json.dumps({"findings": []} if b"l2.cliche" in line else reply)
            body = {"choices": [{"message": {"content": text}}]}
            lines.append({"custom_id": json.loads(line)["custom_id"], "response": {"body": body}})
        project.write("batch/answers.jsonl", lines)
        return cli(*words)

    return call


def against(chapter, quote):
    return {"findings": [BLUE | {"against": {"chapterId": chapter, "quote": quote}}]}


@pytest.mark.parametrize("chapter", ["ch2", "ch1", "Salt"])
def test_both_halves_are_placed_and_shown(answered, project, chapter):
    reply = against(chapter, "Her eyes were grey")
    ran = answered(reply, "check", "--json", "f.json", "--html", "f.html")
    assert "They are grey in Chapter 1.\n    against book.txt:7:33: (Chapter 1: Salt)" in ran.out
    assert "> Her eyes were grey" in ran.out and "Paid for 2 LLM calls" in ran.err
    other = project.json("f.json")["findings"][0]["against"]
    assert (other["chapterId"], other["start"], other["line"]) == ("ch2", 32, 7)
    assert ">Her eyes were grey</mark>" in (project.folder / "f.html").read_text("utf-8")


def test_a_contradiction_with_an_invented_half_is_dropped(answered):
    ran = answered(against("ch2", "Her eyes were green"), "check")
    assert ran.code == 3 and "other half is not in the book" in ran.err and "blue" not in ran.out


@pytest.mark.parametrize("half", [("", ""), ("ch3", "her blue eyes"), ("k1", "eyes: grey")])
def test_a_finding_stands_alone_if_its_half_is_blank_itself_or_the_bible(answered, project, half):
    bible = project.write("b.toml", '[[characters]]\nname = "Marta"\neyes = "grey"\n')
    ran = answered(against(*half), "check", "--bible", bible)
    assert ran.code == 1 and "against" not in ran.out


def test_since_shows_only_what_is_new_week_after_week(cli, project):
    assert cli("check", "book.txt", "--json", "f.json").code == 1
    weekly = "check", "book.txt", "--since", "f.json", "--json", "f.json"
    moved = BOOK.replace("Prologue", "Chapter 0\n\nA new opening.\n\nPrologue")
    project.write("book.txt", moved)
    for _ in range(2):
        ran = cli(*weekly)
        assert ran.code == 0 and "0 new issues, 0 new suggestions, 1 reported before" in ran.out
    project.write("book.txt", f"{moved}\nIt was was late. I opened the the door.\n")
    assert cli(*weekly).code == 1
    assert [f["quote"] for f in project.json("f.json")["findings"]] == ["was was", "the the"]
    assert cli(*weekly).code == 0


def test_a_model_that_quotes_other_words_of_the_sentence_finds_nothing_new(answered):
    weekly = "check", "--since", "f.json", "--json", "f.json"
    assert answered({"findings": [BLUE]}, "check", "--json", "f.json").code == 1
    assert answered({"findings": [BLUE | {"quote": "blue"}]}, *weekly).code == 0


@pytest.mark.parametrize("content", ["[]", '{"findings": [{}]}', '{"chapters": []}', "nonsense"])
def test_since_refuses_another_kind_of_file(cli, project, content):
    ran = cli("check", "book.txt", "--since", project.write("f.json", content))
    assert ran.code == 2 and "f.json" in ran.err


@pytest.mark.parametrize(("command", "calls"), [("check --json", 2), ("import -o", 1)])
def test_a_dry_run_counts_the_calls_and_writes_nothing(cli, project, command, calls):
    name, option = command.split()
    ran = cli(name, "book.txt", "--model", "batch:gpt-5.4-mini", "--dry-run", option, "f.json")
    assert ran.code == 0 and f"Total: {calls} LLM calls" in ran.out and "$" in ran.out
    assert not list(project.folder.glob("**/*.json*"))


def test_progress_shows_while_one_call_is_still_out(monkeypatch, capsys):
    monkeypatch.setattr(progress, "_TICK_SECONDS", 0)
    monkeypatch.setattr(progress_line, "_QUIET_SECONDS", 0)
    session = open_session()

    async def wait():
        async with progress.showing_progress(session):
            session.context().report_progress("reading", 0, 1)
            await asyncio.sleep(0.01)

    asyncio.run(wait())
    assert capsys.readouterr().err == "0/1 calls answered (reading)\n"


def entry(name, *claims, type="character"):
    keys = "kind", "value", "chapterId", "quote"
    return {"name": name, "type": type, "claims": [dict(zip(keys, c, strict=True)) for c in claims]}


DRAFT = [
    entry("Narrator", ("narrator", "", "ch2", "I met Marta")),
    entry("Marta", ("eyes", "blue", "ch3", "her blue eyes"), ("alias", "Quill", "ch2", "Quill")),
    entry(
        "Marta Quill",
        ("alias", "Marta", "ch3", "Marta shut"),
        ("alias", "Marty", "ch2", "called her Marty"),
        ("alias", "Mattie", "ch2", "called her Marty"),
        ("eyes", "grey", "ch2", "Her eyes were grey"),
        ("hair", "red", "ch2", "Her hair was red"),
        ("kin", "brother: Osric", "ch2", "Osric, her brother"),
    ),
    entry("Osric", ("dies", "", "ch2", "Osric drowned"), ("alias", "Quill", "ch2", "Quill")),
    entry("Heron", ("fact", 'An "inn"\n[[x]]', "ch2", "at the Heron"), type="place"),
    entry("Nemo", ("dead", "", "ch1", "Nemo was dead")),
]


def test_a_drafted_bible_holds_what_the_book_says_with_its_quotes(answered, cli, project):
    ran = answered({"entries": DRAFT}, "import", "-o", "b.json")
    assert ran.code == 0 and "dropped 3 of the model's 13 claims" in ran.err
    text = (project.folder / "b.bible.toml").read_text("utf-8")
    assert 'dies_in = "Chapter 2: Tar"  # Chapter 2: Osric drowned\n' in text
    assert '# eyes = "blue"  # Chapter 2: her blue eyes\n' in text
    assert cli("import", "book.txt", "--bible", "b.bible.toml", "-o", "b.json").code == 0
    assert {e["title"]: e["metadata"] for e in project.json("b.json")["knowledgeBase"]} == {
        "Narrator": {"narrator": True},
        "Marta Quill": {"aliases": ["Marty", "Marta"], "eyes": "grey", "brother": "Osric"},
        "Osric": {"diesIn": "ch3"},
        "Heron": {},
    }
    assert "eyes as “grey”" in cli("check", "book.txt", "--bible", "b.bible.toml").out


def test_a_draft_never_overwrites_a_bible_and_an_empty_one_is_no_answer(answered, cli, project):
    assert answered({"entries": DRAFT[-1:]}, "import", "-o", "b.json").code == 3
    bible = project.folder / "b.bible.toml"
    assert not bible.exists()
    bible.write_text("# mine")
    assert cli("import", "book.txt", "--model", "batch:m", "-o", "b.json").code == 2
    assert bible.read_text() == "# mine"
