"""A real scheduler and real worker processes on loopback, started as a user starts them."""

import json
import os
import signal
import socket
import subprocess
import sys
import time
from collections import Counter

import pytest
from attrs import evolve

from narrbench_core import load_object, load_scorecard, run

pytestmark = pytest.mark.cluster

LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
PASS = json.dumps({"reason": "Gentle.", "verdict": "pass", "quotes": []})
COORDINATOR_KEY = "sk-of-the-coordinator"


def until(condition, seconds=60):
    end = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < end, "waited in vain"
        time.sleep(0.05)


class Farm:
    """Each worker has a key of its own, by which the loopback server tells them apart."""

    def __init__(self, folder):
        self.folder, self.workers, self._made = folder, {}, 0
        file = folder / "scheduler.json"
        self.scheduler = self._start("scheduler", ["--port", "0", "--scheduler-file", file], {})
        until(lambda: file.exists() and file.read_text().endswith("}"))
        self.address = json.loads(file.read_text())["address"]

    def add(self, **environment):
        self._made += 1
        key = f"sk-of-worker-number-{self._made}"
        words = [self.address, "--no-nanny", "--nthreads", "1", "--local-directory", self.folder]
        self.workers[key] = self._start("worker", words, {"OPENAI_API_KEY": key, **environment})
        return key

    def kill(self, key):
        process = self.workers.pop(key)
        process.kill()
        process.wait()

    def have(self, count):
        from distributed import Client

        for key in list(self.workers)[count:]:
            self.kill(key)
        while len(self.workers) < count:
            self.add()
        with Client(self.address, set_as_default=False) as client:
            until(lambda: len(client.nthreads()) == count)

    def close(self):
        for process in (*self.workers.values(), self.scheduler):
            process.kill()
            process.wait()

    def _start(self, role, words, environment):
        own = {k: v for k, v in os.environ.items() if not k.startswith(("OPENAI", "BENCH"))}
        with (self.folder / "log").open("ab") as log:
            command = [sys.executable, "-m", "dask", role, *LOOPBACK, *words]
            return subprocess.Popen(command, cwd=self.folder, env=own | environment, stderr=log)


@pytest.fixture(scope="module")
def _farm(tmp_path_factory):
    farm = Farm(tmp_path_factory.mktemp("farm"))
    yield farm
    farm.close()


@pytest.fixture
def farm(_farm):
    _farm.have(2)
    return _farm


@pytest.fixture
def server(repository, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", COORDINATOR_KEY)
    with load_object("tests/llm/loopback.py:Loopback", repository)() as loopback:
        loopback.story = loopback.answer(None)
        yield loopback


def cases(count):
    case = {"childAge": 6, "adventureTemplate": "kite", "language": "en"}
    return [{"caseId": f"c{n}", "childName": f"Mia{n}", **case} for n in range(count)]


def on(farm, config=None, **options):
    config = config or {}
    executors = {"dask": {"address": farm.address, **options}}
    return {**config, "run": {**config.get("run", {}), "executor": "dask"}, "executors": executors}


def llm(server, **sections):
    provider = {"base_url": f"{server.url}/v1", "prices": {"m": {"input": 100, "output": 200}}}
    return {
        "generators": {"mine": {"plugin": "llm", "model": "m", "max_tokens": 50}},
        "providers": {"openai": provider},
        "judge": {"model": "judge"},
        **sections,
    }


def score(config, count, **options):
    return run(config=config, fixtures=cases(count), **{"evaluators": "length", **options})


def timeless(card):
    outputs = tuple(evolve(output, seconds=0) for output in card.outputs)
    return evolve(card, started="", seconds=0, path=None, outputs=outputs)


def key_of(call):
    return call.headers["authorization"].removeprefix("Bearer ")


def answered(card):
    return [result.case_id for result in card.results if result.outcome == "scored"]


def test_stories_and_books_score_as_they_do_in_process(farm):
    options = {"evaluators": ["length", "readability", "chapter-suspense"], "tags": "en"}
    there = run(config=on(farm), **options)
    assert {result.evaluator for result in there.results} == set(options["evaluators"])
    assert timeless(there) == timeless(run(**options))


def test_a_check_of_the_whole_set_scores_as_it_does_in_process(farm):
    options = {"evaluators": ["variety"], "tags": "story"}
    there = run("overwriter", config=on(farm), **options)
    assert {result.passed for result in there.results} == {False}
    assert timeless(there) == timeless(run("overwriter", **options))


def test_usage_and_warnings_are_the_same_and_keys_are_the_workers_own(farm, server, monkeypatch):
    reply = sys.modules[type(server).__module__].Reply
    server.answer = lambda call: (
        reply(server.story, tokens=None) if call.body["model"] == "m" else PASS
    )
    monkeypatch.setenv("BENCH_MODEL", "judge")
    config, options = llm(server, judge={}), {"evaluators": "safety", "llm": True, "cache": False}
    there = score(on(farm, config), 8, **options)
    assert {key_of(call) for call in server.calls} == set(farm.workers)
    assert {call.body["model"] for call in server.calls} == {"m", "judge"}
    assert any("no token counts" in warning for warning in there.warnings)
    assert all(result.usage.calls == 1 for result in there.results)
    assert timeless(there) == timeless(score(config, 8, **options))


def test_concurrency_is_filled_and_never_passed(farm, project):
    async def slow(request):
        import asyncio

        began = time.time()
        await asyncio.sleep(1)
        return {"span": [began, time.time()]}

    spans = [
        out.output["span"] for out in score(on(farm), 24, generator=slow, concurrency=12).outputs
    ]
    assert max(sum(a <= began < b for a, b in spans) for began, _ in spans) == 12


def test_the_cap_the_cache_and_resume_hold_across_workers(farm, server, project):
    config = on(farm, llm(server), worker_folder=str(project.folder / "nowhere"))
    stopped = score(config, 12, max_cost=0.09)  # A call costs $0.02.
    assert len(server.paid) == len(answered(stopped)) == 5
    assert "cost cap" in stopped.problems[0]
    assert len(answered(score(config, 12, resume=True))) == len(server.paid) == 12
    assert all(output.usage.cached for output in score(config, 12).outputs)
    assert len(server.paid) == len(list(project.folder.glob(".narrbench-cache/*.json"))) == 12


def test_one_rate_limit_covers_all_workers(farm, server):
    times = []
    server.answer = lambda _: times.append(time.monotonic()) or server.story
    score(on(farm, llm(server, limits={"requests_per_minute": 240})), 9)
    assert len(times) == 9
    assert times[-1] - times[0] > 1.5  # It is 2 s, and would be 1 s with a limit on each worker.


def test_a_killed_worker_loses_no_case_and_counts_none_twice(farm, server, capsys):
    killed = []

    def answer(call):
        if call.body["model"] == "m":
            return server.story
        if len(server.paid) > 12 and not killed:
            killed.append(call)
            farm.kill(key_of(call))
        return PASS

    server.answer = answer
    config = llm(server, limits={"max_tokens": 10**6})
    card = score(on(farm, config), 24, evaluators="safety", llm=True, cache=False, concurrency=2)
    assert killed
    assert "lost the worker" in capsys.readouterr().err
    assert answered(card) == [output.case_id for output in card.outputs]
    assert answered(card) == [f"c{n}" for n in range(24)]
    # The story that was being judged is not written, and paid for, again.
    assert set(Counter(c.user for c in server.calls if c.body["model"] == "m").values()) == {1}


def test_a_frozen_workers_ticket_does_not_hold_up_the_others(farm, server):
    frozen = []

    def answer(call):
        if not frozen:  # Under a cap, the first call goes alone.
            frozen.append(farm.workers[key_of(call)])
            frozen[0].send_signal(signal.SIGSTOP)
        return server.story

    server.answer = answer
    try:
        card = score(on(farm, llm(server), timeout=5), 6, max_cost=10)
    finally:
        frozen[0].send_signal(signal.SIGCONT)
    assert answered(card) == [f"c{n}" for n in range(6)]


def test_each_run_imports_the_projects_code_afresh(farm, project):
    project.write("teller.py", "from words import TITLE\ndef tell(request): return {'t': TITLE}")
    config = on(farm, {"generators": {"mine": {"plugin": "python", "target": "teller:tell"}}})
    for title in ("first", "the second"):
        project.write("words.py", f"TITLE = {title!r}")
        assert [output.output for output in score(config, 2).outputs] == [{"t": title}] * 2


def test_a_file_that_a_worker_lacks_is_named(farm, server, project):
    project.write("prompt.txt", "Write for {childName}.")
    config = llm(server, generators={"mine": {"plugin": "llm", "prompt_file": "prompt.txt"}})
    card = score(on(farm, config, worker_folder=str(farm.folder)), 2)
    assert f"lacks the file {farm.folder / 'prompt.txt'}" in card.problems[0]
    assert not server.calls


def install_teller(project, version):
    info = f"{version}/teller_plugin-{version}.dist-info"
    project.write(f"{version}/teller_plugin.py", "def tell(request): return {}")
    project.write(f"{info}/METADATA", f"Name: teller-plugin\nVersion: {version}\n")
    project.write(f"{info}/entry_points.txt", "[narrbench.generators]\nteller = teller_plugin:tell")
    return str(project.folder / version)


def test_a_worker_that_lacks_a_plugin_is_named(farm, project, monkeypatch):
    monkeypatch.syspath_prepend(install_teller(project, "1.0"))
    (problem,) = score(on(farm), 2, generator="teller").problems
    assert "worker tcp://127.0.0.1:" in problem
    assert "lacks the generator 'teller' (teller-plugin 1.0)" in problem


def test_a_late_worker_with_another_version_stops_the_run(farm, server, project):
    info = "late/narrbench_plugin_length-9.0.dist-info"
    project.write(f"{info}/METADATA", "Name: narrbench-plugin-length\nVersion: 9.0\n")
    target = "narrbench_plugin_length:Length"
    project.write(f"{info}/entry_points.txt", f"[narrbench.evaluators]\nlength = {target}")
    path, late = os.pathsep.join([str(project.folder / "late"), *sys.path]), []

    def answer(_):
        late[:] = late or [farm.add(PYTHONPATH=path)]
        return server.story

    server.answer, server.latency = answer, 0.2
    card = score(on(farm, llm(server)), 300, concurrency=1)
    farm.kill(late[0])
    assert answered(card)
    assert "has the evaluator 'length' as narrbench-plugin-length 9.0, not" in card.problems[0]
    assert late[0] not in {key_of(call) for call in server.calls}


def bench(project, server, address):
    project.write("cases.jsonl", cases(8))
    project.write(
        "bench.toml",
        f"""
        run = {{executor="dask", evaluators=["schema-validity"], fixtures=["cases.jsonl"]}}
        executors.dask = {{address="{address}", timeout=3}}
        generators.mine = {{plugin="llm", model="m"}}
        providers.openai.base_url = "{server.url}/v1"
        """,
    )


def test_no_worker_then_a_lost_scheduler_are_exit_3_and_resumable(farm, server, project, cli):
    (project.folder / "own").mkdir()
    own = Farm(project.folder / "own")
    try:
        bench(project, server, own.address)
        empty = cli("run")
        assert empty.code == 3
        assert "has had no worker for 3 s" in " ".join(empty.out.split())
        own.have(1)

        def answer(_):
            if len(server.calls) == 4:
                own.scheduler.kill()
            return server.story

        server.answer = answer
        text = (project.folder / "bench.toml").read_text()
        project.write("bench.toml", text.replace("timeout=3", "timeout=6"))
        lost = cli("run", "--resume", "--concurrency", "1")
    finally:
        own.close()
    assert lost.code == 3
    assert "is lost" in " ".join(lost.out.split())
    project.write("bench.toml", text.replace(own.address, farm.address).replace("=3", "=60"))
    assert cli("run", "--resume", "--json", "out.json").code == 0
    assert len(answered(load_scorecard(project.folder / "out.json"))) == 8
    assert len(server.calls) == 9  # Only the call that was under way is made again.


def test_an_unreachable_scheduler_is_exit_3_with_no_traceback(server, project):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        bench(project, server, f"tcp://127.0.0.1:{closed.getsockname()[1]}")
        command = [sys.executable, "-m", "narrbench_core", "run"]
        ran = subprocess.run(command, capture_output=True, text=True, timeout=60)
    assert ran.returncode == 3
    assert "no dask scheduler answered" in " ".join(ran.stdout.split())
    assert "Traceback" not in ran.stderr


SCRIPT = """
import os, psutil
from narrbench_core import run

def tell(request):
    if request.input["childName"] == "Mia1":
        os._exit(1)
    here = psutil.Process()
    sockets = [*here.net_connections(), *here.parent().net_connections()]
    return sorted({s.laddr.ip for s in sockets})

config = {"run": {"executor": "dask"}, "executors": {"dask": {"workers": 2}}}
card = run(tell, config=config, evaluators="length", fixtures="cases.jsonl")
print([output.output for output in card.outputs])
print([(r.case_id, r.reason) for r in card.results if r.outcome == "error"])
print(psutil.Process().children())
"""


def test_a_local_cluster_is_quiet_on_loopback_and_outlives_a_case_that_kills_workers(project):
    project.write("cases.jsonl", cases(4))
    command = [sys.executable, project.write("script.py", SCRIPT)]
    ran = subprocess.run(command, capture_output=True, text=True, timeout=180)
    assert ran.stdout.splitlines() == [
        str([["127.0.0.1"]] * 3),
        "[('c1', '3 dask workers were lost on this case: it may be crashing them')]",
        "[]",
    ]
    assert all(line.startswith("dask: lost the worker") for line in ran.stderr.splitlines())
