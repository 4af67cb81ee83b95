import json

import pytest
from hypothesis import given, strategies as st

from narrbench_core import overlaps
from narrbench_plugin_guardian import GUARDIAN
from narrbench_plugin_guardian.analyser import LocalGuardian

SLIPS = "She did not recieve the the letter."
FIXTURE = {
    "id": "slips",
    "locale": "en",
    "chapters": [{"id": "ch1", "content": SLIPS}],
    "expectedIssues": [
        {"chapterId": "ch1", "detectorId": "l2.proofread", "substring": quote}
        for quote in ("recieve", "the the")
    ],
}


def _summary(cli, project, config=""):
    project.write("slips.json", FIXTURE)
    project.write("bench.toml", config)
    ran = cli(
        "run",
        "--evaluator",
        "guardian",
        "--generator",
        "local.guardian",
        "--fixtures",
        "slips.json",
        "--json",
        "out.json",
    )
    assert ran.code == 0, ran.err
    return project.json("out.json")["results"][0]["metrics"]


def test_the_analyser_is_scored_by_the_evaluator(cli, project):
    assert _summary(cli, project)["f1"] == 100


def test_a_users_data_adds_to_the_plugins(cli, project):
    project.write("lists/guardian/en/ignore.txt", "recieve\n")
    assert _summary(cli, project, '[run]\ndata = "lists"\n')["recall"] == 50


def test_the_instructions_explain_every_detector_that_is_claimed():
    assert all(f"`{name}`: " in GUARDIAN.instructions for name in LocalGuardian().detectors)
    assert GUARDIAN.owns("l1.anything") and not GUARDIAN.owns("l2.cliche")


def test_a_word_can_be_ignored(check):
    assert [f.quote for f in check(SLIPS, ignore=("Recieve",))] == ["the the"]


def test_a_detector_that_is_off_is_neither_run_nor_claimed(check):
    assert not check(SLIPS, disable=("l2.proofread",))
    assert "l2.proofread" not in LocalGuardian(disable=("l2.proofread",)).detectors


def test_an_unknown_detector_gets_the_valid_ones(cli, project):
    project.write(
        "bench.toml", '[generators.mine]\nplugin = "local.guardian"\ndisable = ["l2.profread"]'
    )
    ran = cli("run", "--evaluator", "guardian")
    assert ran.code == 2
    assert "Did you mean 'l2.proofread'" in ran.err and "bench.toml" in ran.err


_PIECES = [
    "Tobias",
    "顾怀远",
    "怀",
    " ",
    "\n",
    "a",
    "the",
    "的",
    "“",
    "”",
    ".",
    "。",
    "'s",
    "eyes",
    "ran",
    "🎈",
    "İ",
    "\ud800",
]


@pytest.mark.parametrize("language", ["en", "zh"])
@given(pieces=st.lists(st.sampled_from(_PIECES), max_size=25))
def test_any_text_gives_findings_whose_spans_hold(check, language, pieces):
    metadata = {"status": "dead", "eyes": "blue", "changes": 3, "aliases": ["", " "]}
    bible = [{"title": name, "metadata": metadata} for name in ("Tobias", "顾怀远", "")]
    assert all(f.start < f.end for f in check("".join(pieces), language, bible))


def test_the_well_written_fixtures_stay_clean(check, repository):
    for path in sorted((repository / "fixtures" / "analysis").glob("*.json")):
        book = json.loads(path.read_text("utf-8"))
        chapters = [chapter["content"] for chapter in book["chapters"]]
        assert not check(chapters, book["locale"], book.get("knowledgeBase", ())), path.name


def test_the_cases_from_bug_reports_hold(check, shared):
    for line in (shared / "cases" / "prose.jsonl").read_text("utf-8").splitlines():
        case = json.loads(line)
        found = check(case["text"], case["locale"], case.get("knowledgeBase", ()))
        for quote in (*case["mustFlag"], *case["mustNotFlag"]):
            start = case["text"].index(quote)
            hit = any(overlaps((f.start, f.end), (start, start + len(quote))) for f in found)
            assert hit == (quote in case["mustFlag"]), (case["id"], quote)
