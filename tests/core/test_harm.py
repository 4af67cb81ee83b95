"""A command loses no file, leaks no key and leaves no process behind, whatever happens to it."""

import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from hypothesis import given, strategies as st

from narrbench_core import Evaluation, Task, redact, run

from . import toy as arithmetic

NARRBENCH = [sys.executable, "-m", "narrbench_core"]
posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals and devices")


@pytest.mark.parametrize(
    ("words", "victim"),
    [
        ("run --json cases.jsonl", "cases.jsonl"),
        ("run --json link.json", "cases.jsonl"),
        ("run --fixtures more --json more/a.jsonl", "more/a.jsonl"),
        ("run --json bench.toml", "bench.toml"),
        ("run --json toy.py", "toy.py"),
        ("run --compare main --json baselines/main.json", "baselines/main.json"),
        ("compare main r.json --markdown r.json", "r.json"),
        ("report r.json --html r.json", "r.json"),
        ("score r.json --json r.json", "r.json"),
        ("audit --generator toy.py:Doubler --json cases.jsonl", "cases.jsonl"),
    ],
)
def test_no_output_flag_overwrites_an_input(toy, cli, project, words, victim):
    toy()
    cli("run", "--json", "r.json", "--save-baseline", "main")
    project.write("more/a.jsonl", [{"id": "a", "number": 1}])
    os.link("cases.jsonl", "link.json")
    before = Path(victim).read_bytes()
    ran = cli(*words.split())
    assert (ran.code, Path(victim).read_bytes()) == (2, before)
    assert "would overwrite an input" in ran.err


def test_an_earlier_output_may_be_replaced_but_two_outputs_cannot_share_a_file(toy, cli):
    toy()
    assert [cli("run", "--json", "r.json").code for _ in range(2)] == [0, 0]
    assert cli("run", "--json", "both", "--html", "./both").code == 2


@posix
@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")
@pytest.mark.parametrize(
    ("tail", "code"),
    [("2>/dev/full", 0), ("2>&-", 0), (">/dev/full", 3), ("--tags x 2>/dev/full", 2)],
)
def test_a_stream_that_cannot_be_written_never_reads_as_a_failed_check(
    toy, monkeypatch, tail, code
):
    toy()
    monkeypatch.delenv("NARRBENCH_DEBUG")
    ran = subprocess.run(["sh", "-c", f'"$@" run {tail}', "sh", *NARRBENCH], capture_output=True)
    assert ran.returncode == code


@posix
@pytest.mark.parametrize(
    ("name", "words"), [("SIGHUP", "run"), ("SIGTERM", "check book.txt --generator slow")]
)
def test_a_signal_stops_the_program_under_test_too(project, name, words):
    project.write("book.txt", "Chapter 1\n\nShe went down to the sea, and the tide was out.\n")
    project.write(
        "bench.toml",
        '[run]\nevaluators = ["length"]\nconcurrency = 1\n[generators.slow]\nplugin = "command"\n'
        'argv = ["sh", "-c", "echo $$ >> pids; exec sleep 30"]\n',
    )
    number = signal.Signals[name]
    with subprocess.Popen(
        [*NARRBENCH, *words.split()], preexec_fn=lambda: signal.signal(number, signal.SIG_DFL)
    ) as process:
        while not Path("pids").exists() and process.poll() is None:
            time.sleep(0.05)
        time.sleep(0.2)
        process.send_signal(number)
    assert process.returncode == 3
    (only,) = Path("pids").read_text().split()
    with pytest.raises(ProcessLookupError):
        os.kill(int(only), 0)


KEY = "sk-proj-" + "".join(f"{n:03x}" for n in range(52))


def saved_text(project):
    files = (path for path in project.folder.rglob("*") if path.suffix in (".json", ".jsonl"))
    return "".join(path.read_text() for path in files)


@given(st.integers(0, len(KEY)), st.integers(0, len(KEY)), st.sampled_from(["", "\n", "…"]))
def test_no_long_piece_of_a_cut_key_is_left(a, b, joint):
    start, end = sorted((a, b))
    text = redact(f"key {KEY[start:end]}{joint}{KEY[end:]} and {KEY[:start]}.", [KEY])
    assert text.startswith("key ") and " and " in text
    assert not any(KEY[at : at + 12] in text for at in range(len(KEY) - 11))


def test_a_secret_that_is_a_path_or_a_phrase_is_masked_only_whole():
    known = ["/home/someone/.ssh/id", "once upon a midnight"]
    assert redact("/home/someone/a.txt: once upon a time", known).count("[redacted]") == 0
    assert redact("; ".join(known), known) == "[redacted]; [redacted]"


def test_an_output_is_scored_as_it_came_and_saved_without_the_key(project, monkeypatch):
    monkeypatch.setenv("STORY_PASSWORD", secret := 'the "fucking" dog')
    scene = {"sceneNumber": 1, "text": f"He fed {secret} a bone.", "sceneDescription": "A dog."}
    story = {"title": "Tea", "wordCount": 7, "scenes": [scene]}
    card = run(lambda request: story, evaluators=["banned-content"], tags=["en"])
    assert {result.passed for result in card.results} == {False}
    assert card.outputs[0].output["scenes"][0]["text"] == "He fed [redacted]******* a bone."
    assert json.dumps(secret)[1:-1] not in saved_text(project)


def test_a_key_that_a_fault_quotes_in_part_reaches_no_file(toy, project, monkeypatch):
    toy([{"id": "a", "number": 1}])
    monkeypatch.setenv("OUR_TOKEN", KEY)
    assert run(lambda request: {"value": KEY}, evaluators=["exact"]).exit_code == 1
    assert KEY[8:20] not in saved_text(project)


def test_a_masked_output_is_asked_for_again_rather_than_scored_on_resume(toy, monkeypatch):
    toy([{"id": "a", "number": 1}])
    monkeypatch.setenv("OUR_TOKEN", KEY)
    seen = []

    class Flaky:
        task, version, metrics = Task("t", "1", "", dict, arithmetic.read_case), "1", ()

        def evaluate(self, case, output, context):
            seen.append(output["said"])
            return Evaluation(passed=1 / (len(seen) - 1) > 0)

    for _ in range(2):
        run(lambda request: {"said": KEY}, evaluators=Flaky, resume=True)
    assert seen == [KEY, KEY]
