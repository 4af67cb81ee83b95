import json
import os
import pickle
import subprocess
import sys
import threading

import pytest

from narrbench_core import StopRun, load_scorecard, run
from narrbench_core.concurrency import time_left
from narrbench_core.concurrency.time_left import Pace
from narrbench_core.running.parallel import child_process, pool
from narrbench_core.storage import output_spool

CHECKS = ["schema-validity", "length"]
CASE = {"childName": "Mia", "childAge": 6, "adventureTemplate": "kite", "language": "en"}
CASES = [CASE | {"caseId": f"c{n}"} for n in range(60)]
CASES += [CASE | {"caseId": "odd", "language": "tlh"}]
ALONE = {"run": {"executor": "in-process"}}


def write(request):
    size = int(request.key, 16) % 7
    scene = {"text": "Mia ran up the hill. " * size, "sceneDescription": "A hill."}
    scenes = [scene | {"sceneNumber": n} for n in range(1, 7)]
    return "Sure!" if size == 3 else {"title": "Kite", "scenes": scenes, "wordCount": 9}


@pytest.fixture
def sent(monkeypatch):
    """Any run counts as large. It lists the jobs that the pool's processes finish."""
    monkeypatch.setattr(time_left, "_SHORTEST", 0)
    monkeypatch.setattr(pool, "cores", lambda: 2)
    for name in ("WORK_FOR_A_PROCESS", "LIGHTEST_JOB", "LEAST_BUSY"):
        monkeypatch.setattr(pool, name, 1e-9)
    jobs, perform = [], child_process.PoolProcess.perform

    def recording(process, batch):
        reply = perform(process, batch)
        jobs.extend(job for job, end in zip(batch, reply[0], strict=True) if end)
        return reply

    monkeypatch.setattr(child_process.PoolProcess, "perform", recording)
    return jobs


def essence(card):
    return card.results, card.summary, card.warnings, [o.output for o in card.outputs]


@pytest.mark.parametrize("generator", ["local", write])
def test_a_pool_gives_the_same_scorecard_and_moves_only_installed_plugins(sent, generator):
    alone = run(generator, evaluators=CHECKS, fixtures=CASES, config=ALONE)
    assert not sent
    assert essence(run(generator, evaluators=CHECKS, fixtures=CASES)) == essence(alone)
    assert {job.output is None for job in sent} == {generator == "local"}


def test_work_that_the_pool_cannot_do_is_done_in_this_process(sent, monkeypatch):
    monkeypatch.setattr(child_process, "_START", "raise SystemExit(1)")
    alone = run(write, evaluators=CHECKS, fixtures=CASES, config=ALONE)
    assert essence(run(write, evaluators=CHECKS, fixtures=CASES)) == essence(alone)
    assert not sent


def test_a_pool_keeps_to_the_concurrency_and_stops_asking_when_told(sent):
    alone, asked = threading.Lock(), []

    def limited(request):
        assert alone.acquire(blocking=False)
        asked.append(request.key)
        alone.release()
        if len(asked) == 40:
            raise StopRun("no credit")
        return write(request)

    card = run(limited, evaluators=CHECKS, fixtures=CASES, concurrency=1)
    assert sent
    assert (len(asked), card.problems) == (40, ("the run stopped: no credit",))


def test_a_users_own_evaluator_stays_here_whatever_it_inherits(sent):
    from narrbench_plugin_schema_validity.evaluator import SchemaValidity

    seen = []

    class Mine(SchemaValidity):
        def evaluate(self, case, output, context):
            seen.append(os.getpid())
            return super().evaluate(case, output, context)

    card = run(write, evaluators=["length", Mine()], fixtures=CASES)
    assert {job.evaluators for job in sent} == {("length",)}
    assert len(seen) == sum(r.evaluator == "Mine" and r.outcome == "scored" for r in card.results)


def test_outputs_kept_on_disk_read_save_and_pickle_as_those_in_memory(toy, monkeypatch):
    toy()
    usual = run()
    monkeypatch.setattr(output_spool, "IN_MEMORY", 30)
    card = run()
    assert not isinstance(card.outputs[-1].encoded, bytes)
    assert essence(card) == essence(usual)
    assert load_scorecard(card.path) == card == pickle.loads(pickle.dumps(card))


@pytest.mark.parametrize("indent", [None, 0, 2])
def test_a_result_file_that_another_tool_laid_out_reads_the_same(toy, project, indent):
    toy()
    card = run()
    path = project.write("other.json", json.dumps(json.loads(card.path.read_text()), indent=indent))
    assert load_scorecard(path) == card


def test_a_slow_start_does_not_inflate_the_estimate():
    times = iter([2 + done / 16 for done in range(78)])
    estimates = Pace(lambda: next(times))
    found = [estimates.seconds_each(done, 78) for done in range(1, 79)]
    assert found[0] is None
    assert {each for each in found if each} == {1 / 16}


@pytest.mark.parametrize(
    ("words", "also_unused"),
    [
        (["--help"], {"asyncio", "cattrs", "rich"}),
        (["run", "--help"], {"asyncio", "cattrs", "rich"}),
        (["run", "--tags", "en", "--evaluator", "schema-validity"], set()),
    ],
)
def test_nothing_heavy_is_imported_unless_it_is_used(words, also_unused):
    code = f"import sys, narrbench_core.cli as c; assert not c.main({words}); print(*sys.modules)"
    ran = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    heavy = {"openai", "anthropic", "jieba", "rjieba", "dask", "distributed", "numpy", "textstat"}
    assert not (heavy | also_unused) & set(ran.stdout.splitlines()[-1].split())
