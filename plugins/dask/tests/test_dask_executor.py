"""What the executor decides before, or without, a cluster."""

import asyncio
import subprocess
import sys
import threading
from types import SimpleNamespace

import pytest

from narrbench_core import InputError, StopRun, Usage, open_session, run

DASK = {"run": {"executor": "dask", "evaluators": ["length"]}}
WITHOUT_DASK = """
import sys
sys.modules.update(dask=None, distributed=None, cloudpickle=None)
from narrbench_core import Session
from narrbench_core.cli import main
print(Session().plugin("executors", "dask").timeout)
sys.exit(main(["run", "--evaluator", "length"]))
"""


def test_without_dask_it_loads_and_says_what_to_install(project):
    project.write("bench.toml", '[run]\nexecutor = "dask"')
    ran = subprocess.run([sys.executable, "-c", WITHOUT_DASK], capture_output=True, text=True)
    assert (ran.returncode, ran.stdout) == (2, "60\n")
    assert 'pip install "dask[distributed]"' in ran.stderr


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ('address = "tcp://127.0.0.1:1"\nworkers = 2', "`workers` is for a local cluster"),
        ('address = ""', "address is empty"),
        ('worker_folder = "/srv"', "give its `address`"),
        ("workers = 0", "workers must be from 1"),
        ("adress = 1", "Did you mean 'address'"),
    ],
)
def test_wrong_options_are_named(cli, project, options, said):
    project.write("bench.toml", f'[run]\nexecutor = "dask"\n[executors.dask]\n{options}')
    ran = cli("run", "--evaluator", "length")
    assert ran.code == 2
    assert said in ran.err


class Holding:
    def __init__(self, thing):
        self.thing = thing

    def generate(self, request):
        return {}


def test_an_object_that_cannot_travel_is_refused_by_name():
    with pytest.raises(InputError, match=r"generator 'mine' cannot be sent.*lock"):
        run({"mine": Holding(threading.Lock())}, config=DASK)


def test_a_key_is_never_sent(monkeypatch):
    key = "sk-0123456789abcdef"
    monkeypatch.setenv("MY_API_KEY", key)
    with pytest.raises(InputError, match="generator 'mine' holds a key"):
        run({"mine": Holding(key)}, config=DASK)
    table = {"plugin": "command", "argv": [sys.executable], "env": {"KEY": key}}
    with pytest.raises(InputError, match="config holds a key"):
        run(config={**DASK, "generators": {"mine": table}})


def test_a_lost_workers_call_counts_at_its_most_and_its_waiting_call_not_at_all():
    from narrbench_plugin_dask.messages import Admit, Answer, Leave
    from narrbench_plugin_dask.worker_handle import Link

    async def scene():
        session, sent = open_session(config={"limits": {"max_tokens": 100}}), []
        link = Link(session, "worker", SimpleNamespace(send=sent.append, close=lambda: None))
        most, admission = Usage(calls=1, input_tokens=60), session.calls.admission
        for call in (0, 1):
            await link.handle(Admit(call, most))
        await asyncio.sleep(0)
        await link.close()
        await admission.settle(await asyncio.wait_for(admission.admit(most), 5), most)
        assert sent == [Answer(0), Leave()]
        with pytest.raises(StopRun, match="cap of 100 tokens"):
            await admission.admit(most)

    asyncio.run(scene())
