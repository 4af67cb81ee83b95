"""A baseline still compares after a fixture's gold is corrected."""

import pytest

TEXT = "Osric opened the door. Nan sat down. Osric asked for bread."
OPENED, ASKED, SAT = "Osric opened", "Osric asked", "Nan sat"
SYSTEM = """
def reader(request):
    quotes = open("quotes.txt").read().split(",")
    found = [{"chapterId": "ch1", "detectorId": "l1.dead-character", "quote": q} for q in quotes]
    return {"findings": found}
"""


@pytest.fixture
def run(project, cli):
    def call(gold, flagged, *words, text=TEXT):
        issues = [
            {"chapterId": "ch1", "detectorId": "l1.dead-character", "substring": s} for s in gold
        ]
        chapters = [{"id": "ch1", "content": text}]
        book = {"id": "mill", "locale": "en", "chapters": chapters, "expectedIssues": issues}
        project.write("mill.json", book)
        project.write("quotes.txt", ",".join(flagged))
        project.write("app.py", SYSTEM)
        chosen = "--generator app.py:reader --evaluator guardian --fixtures mill.json"
        return cli("run", *chosen.split(), *words)

    return call


def test_the_same_answers_pass_on_harder_gold_with_a_note(run):
    run([OPENED], [OPENED], "--save-baseline", "main")
    ran = run([OPENED, ASKED], [OPENED], "--compare", "main")
    assert ran.code == 0
    assert "the gold of mill changed" in ran.out


def test_a_regression_that_only_the_new_gold_shows_is_caught(run):
    run([SAT], [OPENED], "--save-baseline", "main")
    ran = run([OPENED], [SAT], "--compare", "main")
    assert ran.code == 1
    assert "f1: 100.0 → 0.0" in ran.out


def test_answers_to_another_text_are_not_scored_again(run):
    run([OPENED], [OPENED], "--save-baseline", "main")
    ran = run([OPENED, ASKED], [OPENED], "--compare", "main", text=TEXT + " He left.")
    assert ran.code == 3
    assert "the fixture changed" in ran.out
    assert "scored again" not in ran.out


def test_a_private_baseline_says_why_it_cannot_be_scored_again(run):
    run([OPENED], [OPENED], "--save-baseline", "main", "--private")
    ran = run([OPENED, ASKED], [OPENED], "--compare", "main")
    assert ran.code == 3
    assert "saved without its outputs" in " ".join(ran.out.split())
