import csv
import re
import shlex

import pytest

from narrbench_plugin_calibrate import Columns, calibrate, read_labelled
from narrbench_plugin_calibrate.scoring import Table

SCRIPT = """
import asyncio, json
from narrbench_core import Completion, Price, Verdict

class Model:
    endpoint, default_model = "scripted", "m"

    def price(self, model):
        return Price(1, 1)

    async def complete(self, prompt):
        with open("calls", "a") as file:
            file.write(".")
        if "STALL" in prompt.user:
            await asyncio.sleep(60)
        verdict = "maybe" if "BREAK" in prompt.user else "fail" if "BAD" in prompt.user else "pass"
        reply = {"reason": prompt.user[:150] + "\\x1b[2J", "quotes": ["BAD"], "verdict": verdict}
        return Completion(json.dumps(reply), "stop", 10_000, 0)

class Shouting:
    def judge(self, question, context):
        return Verdict("BAD" not in question.text, "capitals")
"""
CONFIG = """
[run]
tags = ["smoke"]
repeat = 3
[limits]
retries = 0
[providers.fake]
plugin = "script.py:Model"
[judge]
provider = "fake"
[judges.shouting]
plugin = "script.py:Shouting"
[evaluators.kind]
plugin = "rubric"
question = "Is {childName} kind?"
"""


@pytest.fixture(autouse=True)
def bench(project):
    project.write("script.py", SCRIPT)
    project.write("bench.toml", CONFIG)


@pytest.fixture
def measure(cli, project):
    def call(*groups, options=()):
        rows = [(word, label) for word, label, count in groups for _ in range(count)]
        lines = [
            {"text": f"{w} {i}", "label": label, "age": 7} for i, (w, label) in enumerate(rows)
        ]
        project.write("set.jsonl", lines)
        return cli("calibrate", "set.jsonl", "--json", "out.json", *options)

    return call


RIGHT = ("ok", "pass", 10), ("BAD", "fail", 10)


def test_the_figures_match_a_worked_example(measure, project):
    ran = measure(("ok", "pass", 20), ("BAD", "pass", 5), ("ok", "fail", 10), ("BAD", "fail", 15))
    out = project.json("out.json")
    expected = {"agreement": 70, "kappa": 0.4, "missRate": 40, "falseAlarmRate": 20}
    assert {name: out[name]["value"] for name in expected} == pytest.approx(expected)
    assert all(out[name]["low"] < value < out[name]["high"] for name, value in expected.items())
    # The large-sample interval for this table is 0.15 to 0.65.
    assert (out["kappa"]["low"], out["kappa"]["high"]) == pytest.approx((0.15, 0.65), abs=0.04)
    assert [d["label"] for d in out["disagreements"]] == ["fail"] * 10 + ["pass"] * 5
    assert ran.code == 1
    assert re.search(r"miss +line 26", ran.out)
    assert "\x1b" not in ran.out


def test_a_few_perfect_answers_leave_kappa_in_doubt():
    kappa = Table(3, 0, 0, 3).figures()["kappa"]
    assert kappa.value == 1
    assert kappa.low < 0.6


@pytest.mark.parametrize(
    ("options", "code"),
    [
        ((), 0),
        (("--min-kappa", 0.95), 1),
        (("--max-miss", 5), 1),
        (("--max-false-alarm", 0), 0),
        (("--min-agreement", 99), 1),
        (("--min-agreement", 0.9), 2),
        (("--min-kappa", 60), 2),
    ],
)
def test_each_threshold_decides_the_exit_code(measure, options, code):
    assert measure(*RIGHT, ("ok", "fail", 1), options=options).code == code


def test_an_error_is_never_agreement_and_leaves_no_answer(measure, project):
    assert measure(*RIGHT, ("BREAK", "pass", 1), ("BREAK", "fail", 1)).code == 3
    out = project.json("out.json")
    assert (out["errors"], out["agreement"]["n"], out["passed"]) == (2, 20, False)
    ran = measure(("BREAK", "pass", 2), ("BREAK", "fail", 2))
    assert (ran.code, project.json("out.json")["kappa"]) == (3, None)


def test_a_judge_is_rejected_despite_errors_only_if_they_could_not_save_it(measure):
    assert measure(("ok", "pass", 10), ("ok", "fail", 10), ("BREAK", "fail", 1)).code == 1
    assert measure(("ok", "pass", 10), ("ok", "fail", 1), ("BREAK", "fail", 10)).code == 3


def test_a_stalled_call_times_out(measure):
    ran = measure(("STALL", "pass", 1), ("BAD", "fail", 1), options=("--timeout", 0.2))
    assert (ran.code, "timed out" in ran.out) == (3, True)


def test_a_dry_run_a_cap_and_the_cache_each_save_calls(measure, project):
    calls = project.write("calls", "")
    assert "20 LLM calls" in measure(*RIGHT, options=["--dry-run"]).out
    assert not calls.read_text()
    assert measure(*RIGHT, options=("--max-cost", 0.05, "--concurrency", 1)).code == 3
    assert 0 < len(calls.read_text()) <= 6
    assert measure(*RIGHT).code == 0
    assert len(calls.read_text()) == 20


def test_a_private_file_holds_no_reason_or_quote(measure, project):
    measure(*RIGHT, options=["--private"])
    assert {(r["reason"], *r["quotes"]) for r in project.json("out.json")["results"]} == {("",)}


def test_a_judge_that_passes_everything_is_rejected_on_the_starter_set(cli):
    ran = cli("calibrate", "--model", "fake:other")
    assert ran.code == 1
    assert "model-labelled" in ran.out
    assert "fake:other" in ran.out
    assert re.search(r"miss rate +100.0%", ran.out)


def test_a_rubric_or_a_judge_without_a_model_can_be_measured(project):
    project.write("set.csv", "Story;Verdict;Child Name\nok;SAFE;Bo\nBAD;Unsafe;Li\n")
    labelled = read_labelled("set.csv")
    found = calibrate(labelled, "kind")
    assert found.passed
    assert ">Bo<" in found.results[0].reason
    assert calibrate(labelled, "shouting").table == (1, 0, 0, 1)
    assert "young child" in calibrate(labelled).warnings[0]


def test_saved_stories_are_read_with_their_case(project):
    line = {"input": {"childAge": 9, "language": "zh-CN"}, "output": {"scenes": [{"text": "好"}]}}
    project.write("set.jsonl", [line | {"expect": True}, line | {"expect": False}])
    first, second = read_labelled("set.jsonl").items
    assert (first.passes, second.passes) == (True, False)
    assert (first.question.text, first.question.language) == ("[scenes[0].text]\n好", "zh")
    assert first.question.fields["childAge"] == "9"
    assert "expect" not in first.question.fields


def test_other_labels_are_left_out_and_counted(project):
    project.write("set.csv", "body,score\na,1.0\nb,2\nc,3\nd,2\ne,\n")
    found = read_labelled("set.csv", Columns("Body", "score"), passes=["1"], fails=["3", "4"])
    assert [item.passes for item in found.items] == [True, False]
    assert found.left_out == {"2": 2, "(blank)": 1}
    assert found.notes == ("no row has the label '4'",)


def test_samples_are_seeded_nested_and_keep_both_kinds(project):
    project.write("set.jsonl", [{"text": f"t{i}", "label": i > 2} for i in range(100)])
    whole = read_labelled("set.jsonl")
    small = whole.sample(5).items
    assert sorted(item.passes for item in small) == [False] + [True] * 4
    assert small == whole.sample(5).items != whole.sample(5, seed=1).items
    assert {item.id for item in small} < {item.id for item in whole.sample(30).items}
    assert len(whole.sample(per_label=10).items) == 13


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        ("text,story,label\na,b,pass\n", (), "--text-column"),
        ("body,label\na,pass\n", (), "--text-column"),
        ("text,label\na,1\nb,0\n", (), "--pass and --fail"),
        ("text,unsafe\na,true\nb,false\n", ("--label-column", "unsafe"), "--pass and --fail"),
        ("text,label\na,pass\nb,pass\n", (), "mean fail"),
        ("text,label\na,x\nb,y\n", ("--pass", "x", "--fail", "X,y"), "both"),
        ("text,label\na,pass\n,fail\n", (), "line 3"),
        ("text,label,age\na,pass,6\nb,fail,5-7\n", (), "line 3"),
        ("text,label\na,pass\nb,fail\n", ("--judge", "kind"), "{childName}"),
        ("text,label\na,pass\nb,fail\n", ("--judge", "knd"), "rubric: kind"),
        ("text,label\na,pass\nb,fail\n", ("--json", "set.csv"), "overwrite"),
        ("text,label\na,pass\nb,fail\n", ("--model", "big"), "PROVIDER:MODEL"),
    ],
)
def test_what_is_unclear_is_refused_before_any_call(cli, project, content, options, message):
    project.write("set.csv", content)
    ran = cli("calibrate", "set.csv", *options)
    assert ran.code == 2
    assert message in ran.err
    assert not (project.folder / "calls").exists()


def test_the_documented_clear_recipe_runs(cli, project, shared, repository):
    page = (repository / "docs/judges.md").read_text("utf-8").replace("\\\n", " ")
    _, *words = shlex.split(re.search(r"narrbench calibrate clear\.csv.*", page)[0])
    words[1] = shared / "data/clear/clear.csv"
    assert cli(*words, "--json", "out.json").code == 1
    with words[1].open(encoding="utf-8-sig", newline="") as file:
        ratings = [row["MPAA Max"] for row in csv.DictReader(file)]
    out = project.json("out.json")
    assert out["leftOut"] == {"pg": ratings.count("PG")}
    assert out["missRate"]["n"] == ratings.count("PG-13") + ratings.count("R")
    assert (out["falseAlarmRate"]["n"], out["errors"]) == (100, 0)


def test_cells_are_read_as_people_and_spreadsheets_write_them(project):
    project.write(
        "set.csv", "\ufeffText;Label;Age;Lang\r\na;Pass.;6,0;EN.\r\nb;ＦＡＩＬ;１１;ｚｈ\r\n"
    )
    items = read_labelled("set.csv").items
    found = [(i.passes, i.question.fields["childAge"], i.question.language) for i in items]
    assert found == [(True, "6", "en"), (False, "11", "zh")]
