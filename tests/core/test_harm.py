"""A command loses no file, leaks no key and leaves no process behind, whatever happens to it."""

import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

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
        'argv = ["sh", "-c", "echo $$ > new; mv new pid; exec sleep 30"]\n',
    )
    number = signal.Signals[name]
    with subprocess.Popen(
        [*NARRBENCH, *words.split()], preexec_fn=lambda: signal.signal(number, signal.SIG_DFL)
    ) as process:
        while not Path("pid").exists() and process.poll() is None:
            time.sleep(0.05)
        time.sleep(0.2)
        process.send_signal(number)
    assert process.returncode == 3
    with pytest.raises(ProcessLookupError):
        os.kill(int(Path("pid").read_text()), 0)
