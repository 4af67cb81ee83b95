import asyncio
import socket
import time

import pytest

from narrbench_core import InputError, StopRun, Usage, dry_run
from narrbench_core.calls.budget import Budget
from narrbench_core.calls.retries import LONGEST_RETRY_AFTER, wait_before
from narrbench_core.config import Limits

from .loopback import STALL, Raw, Reply, story

#: The loopback server's usual reply then costs $0.20.
PRICED = {"providers": {"openai": {"prices": {"m": {"input": 1000, "output": 2000}}}}}


def test_a_second_identical_run_makes_no_calls(server, score):
    first, second = score(3, PRICED), score(3, PRICED)
    assert len(server.calls) == 3
    assert first.usage().cost == pytest.approx(0.6)
    assert second.usage() == Usage(cached=3)
    assert second.results == first.results


@pytest.mark.parametrize(
    "change",
    [
        {"model": "other"},
        {"provider": "anthropic"},
        {"temperature": 0.3},
        {"max_tokens": 999},
        {"system": "Rhyme."},
        {"config": {"providers": {"openai": {"extra_body": {"seed": 1}}}}},
        {"config": {"run": {"repeat": 2}}},
        {"config": {"run": {"cache": False}}},
    ],
    ids=str,
)
def test_whatever_can_change_a_reply_misses_the_cache(server, score, change):
    score()
    score(**change)
    assert len(server.calls) == 2


def test_an_invalid_reply_is_the_models_answer_and_is_not_asked_for_again(server, score):
    server.script("Once upon a time", story())
    assert [score().results[0].outcome for _ in range(3)] == ["invalid"] * 3
    assert len(server.calls) == 1


def test_a_damaged_cache_entry_is_replaced(server, score, project):
    score()
    [entry] = (project.folder / ".narrbench-cache").glob("*.json")
    entry.write_bytes(entry.read_bytes()[:40])
    assert score().results[0].passed and score().usage().cached == 1


def test_a_cache_that_cannot_be_written_only_warns(score, project):
    project.write(".narrbench-cache", "a file in the way")
    card = score()
    assert card.results[0].passed and "not cached" in card.warnings[0]


def test_a_stall_is_retried_instead_of_ending_the_case(server, score):
    server.script(STALL, story())
    assert score(timeout=0.4).results[0].passed


def test_waiting_out_retry_after_does_not_time_the_case_out(server, score):
    server.script(Raw(429, "", {"Retry-After": "0.9"}), story())
    started = time.monotonic()
    assert score(timeout=0.3).results[0].passed
    assert time.monotonic() - started >= 0.9


def test_waits_grow_vary_and_are_capped():
    assert wait_before(0, None) <= 0.5 < wait_before(3, None) != wait_before(3, None)
    assert wait_before(0, 86_400) == LONGEST_RETRY_AFTER


def test_a_fault_that_outlasts_the_retries_is_an_error(server, score):
    server.script(Raw(503, "Down"))
    [result] = score(config={"limits": {"retries": 2}}).results
    assert (result.outcome, len(server.calls)) == ("error", 3)
    assert "503: Down (tried 3 times)" in result.reason


def test_a_server_that_is_not_there_stops_the_run(score):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        table = {"base_url": f"http://127.0.0.1:{closed.getsockname()[1]}/v1"}
        card = score(20, {"providers": {"openai": table}, "limits": {"retries": 1}})
    assert "cannot connect" in card.problems[0]


def test_the_rate_limit_also_spaces_retries(server, score):
    score()  # Loads the SDK, which would use up the time by itself.
    server.script(*[Raw(500)] * 4, story())
    card = score(2, {"limits": {"requests_per_minute": 600}}, model="new")
    assert all(result.passed for result in card.results)
    assert card.seconds >= 0.49


@pytest.mark.parametrize("limits", [{"max_cost": 0.9}, {"max_tokens": 700}])
def test_a_cap_is_passed_by_one_call_at_most(server, score, limits):
    server.latency = 0.02
    card = score(40, PRICED | {"limits": limits, "run": {"concurrency": 32}})
    assert len(server.calls) == sum(bool(result.passed) for result in card.results) == 5
    assert "cap" in card.problems[0] and len(card.results) == 40


def test_a_cap_holds_when_calls_take_far_more_than_was_expected(server, score):
    server.script(Reply(story(), tokens=(1_000_000, 0)))
    score(40, {"limits": {"max_tokens": 3_000_000}, "run": {"concurrency": 32}})
    assert len(server.calls) == 3


def test_a_cap_holds_when_the_server_counts_no_tokens(server, score):
    server.script(Reply(story(), tokens=None))
    card = score(20, {"limits": {"max_tokens": 2000}})
    assert len(server.calls) < 5 and "estimates" in card.warnings[0]


def test_a_roomy_cap_lets_calls_run_together_until_one_stops_the_run():
    async def check():
        budget, call = Budget(Limits(max_tokens=1000)), Usage(1, 0, 5, 5)
        await budget.settle(await budget.admit(call), call)
        tickets = [await asyncio.wait_for(budget.admit(call), 5) for _ in range(8)]
        await budget.settle(tickets[0], Usage(), "a bad key")
        with pytest.raises(StopRun, match="a bad key"):
            await budget.admit(call)

    asyncio.run(check())


def test_a_capped_run_exits_3_and_resumes_only_under_a_higher_cap(server, cli, project, cases):
    project.write("bench.toml", "[providers.openai.prices]\nm = { input = 1000, output = 2000 }")
    path = project.write("cases.jsonl", cases(6))
    words = "run", "--model", "openai:m", "--fixtures", path, "--evaluator", "schema-validity"
    assert cli(*words, "--no-cache", "--max-cost", "0.3").code == 3
    paid = len(server.calls)
    for _ in range(2):
        assert cli(*words, "--no-cache", "--max-cost", "0.3", "--resume").code == 3
    assert len(server.calls) == paid
    assert cli(*words, "--no-cache", "--max-cost", "5", "--resume").code == 0
    assert len(server.calls) == 6


def test_a_cost_cap_with_an_unknown_price_is_refused_before_any_call(server, score):
    with pytest.raises(InputError, match=r"price of openai:m.*providers\.openai\.prices"):
        score(config={"limits": {"max_cost": 1}})
    assert not server.calls


def test_a_dry_run_counts_what_a_run_would_call(server, score, cases):
    score(2, PRICED)
    estimate = dry_run(
        models="openai:m", config=PRICED, fixtures=cases(5), evaluators="schema-validity", repeat=2
    )
    assert (estimate.likely.calls, estimate.likely.cached, len(server.calls)) == (8, 2, 2)
    assert 0 < estimate.likely.cost < estimate.most.cost


def test_a_dry_run_counts_votes_and_writes_nothing(server, cli, project, cases):
    project.write("bench.toml", "[judge]\nvotes = 3")
    path = project.write("cases.jsonl", cases(2))
    words = "--fixtures", path, "--evaluator", "safety", "--llm", "--dry-run"
    ran = cli("run", "--model", "openai:m", *words)
    assert ran.code == 0 and not server.calls
    assert "Total: 8 LLM calls" in ran.out and "cost unknown" in ran.out
    assert len(list(project.folder.iterdir())) == 2


def test_a_reply_that_holds_a_key_is_scored_as_it_came_and_never_cached(
    server, score, project, monkeypatch
):
    monkeypatch.setenv("OPENAI_API_KEY", key := "the fucking sandpit")
    server.script(story(key))
    assert [score(evaluators="banned-content").exit_code for _ in range(2)] == [1, 1]
    assert not any(key in path.read_text() for path in project.folder.rglob("*.json"))
