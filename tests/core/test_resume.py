"""What `--resume` takes over from an unfinished run, and what makes it start again."""

import os
import sys
from pathlib import Path

import pytest

from narrbench_core import InputError, run

CASES = [{"id": "good", "number": 1}, {"id": "bad", "number": 2, "do": "crash"}]
APP = """
import json, pathlib, sys
number = json.load(sys.stdin)["input"]["number"]
open("calls.txt", "a").write(f"{number}\\n")
uses = "wording.txt", "prompts"
assert number == 1 or pathlib.Path("mended").exists()
print(json.dumps({"value": 2 * number}))
"""


def times_asked():
    return Path("calls.txt").read_text().split().count("1")


@pytest.fixture
def app(toy, project):
    """A program in a project that has other files. Gives the way to run it."""
    project.write("app.py", APP)
    for name in (
        "lib/plot.js",
        "wording.txt",
        "prompts/a.md",
        "NOTES.md",
        "pics/a.png",
        "calls.txt",
    ):
        project.write(name, "old\n")

    def start(timeout=30, **options):
        table = f"[generators.app]\nplugin = 'command'\nargv = ['{sys.executable}', '-S', 'app.py']"
        toy(CASES, f"{table}\ntimeout = {timeout}", run='watch = ["pics/*.png"]')
        return run("app", evaluators=["exact"], **options)

    return start


@pytest.mark.parametrize(
    ("edited", "asked"),
    [
        ("app.py", 2),
        ("lib/plot.js", 2),
        ("wording.txt", 2),
        ("prompts/a.md", 2),
        ("pics/a.png", 2),
        ("NOTES.md", 1),
    ],
)
def test_an_edit_to_what_the_app_may_read_starts_the_run_again(app, project, edited, asked):
    app()
    project.write(edited, Path(edited).read_text() + "# new\n")
    project.write("mended", "")
    card = app(resume=True)
    assert (card.passed, times_asked()) == (True, asked)
    assert any(edited in warning for warning in card.warnings) == (asked == 2)


def test_a_new_time_out_and_the_apps_own_log_cost_nothing(app):
    for timeout in (30, 60, 90):
        app(timeout, resume=True)
    assert times_asked() == 1


def test_a_text_edited_after_a_kill_starts_the_run_again(app, project):
    app()
    (journal,) = project.folder.glob("reports/journals/*.jsonl")
    journal.write_text("".join(journal.read_text().splitlines(keepends=True)[:-1]))
    os.utime("wording.txt", (later := journal.stat().st_mtime + 60, later))
    app(resume=True)
    assert times_asked() == 2


def test_an_edited_word_list_starts_the_run_again(toy, project):
    toy(CASES, run='data = "lists"')
    for words in ("one", "two"):
        project.write("lists/exact/en/words.txt", words)
        run(resume=True)
    assert times_asked() == 2


def test_a_watch_pattern_must_match(toy):
    toy(run='watch = ["promts/*"]')
    with pytest.raises(InputError, match=r"\$\.run\.watch.*promts"):
        run()


def test_no_output_flag_overwrites_the_program_under_test(app, cli):
    app()
    assert cli("run", "--generator", "app", "--evaluator", "exact", "--json", "app.py").code == 2
    assert Path("app.py").read_text() == APP
