"""What real services document, from a mock."""

import json
from typing import Literal

import pytest

from narrbench_core import MAX_OUTPUT_BYTES, Prompt, from_json, open_session
from narrbench_core.records.llm import prompt_tokens
from narrbench_core.running.parallel.session_copy import describe_session, rebuild_session

from .loopback import DROP, Raw, Reply, story

PRICED = {"providers": {"openai": {"prices": {"m": {"input": 0, "output": 10}}}}}


def refusal(status, message, code=None):
    return Raw(status, {"error": {"message": message, "code": code}})


def outcomes(scorecard):
    return [result.outcome for result in scorecard.results]


@pytest.mark.parametrize(
    ("message", "advice"),
    [
        ("This response_format type is unavailable now", 'structured_output = "json"'),
        ("Prompt must contain the word 'json' in some form", "{outputSchema}"),
        ("Unrecognized request argument: max_completion_tokens", 'length_parameter = "max_tokens"'),
        ("Range of max_tokens should be [1, 2000]", "max_tokens = 2000"),
        ("parameter.enable_thinking must be set to false", "enable_thinking = false"),
        ("Unsupported value: 'temperature' does not support 0.2", "Remove `temperature`"),
        (
            "This model's maximum context length is 8192 tokens. However, you requested 8992 "
            "tokens (800 in the messages, 8192 in the completion).",
            "max_tokens = 2048",
        ),
    ],
)
def test_a_refused_parameter_stops_the_run_with_its_line_of_config(server, score, message, advice):
    server.script(refusal(400, message))
    scorecard = score(5, {"run": {"concurrency": 1}})
    assert len(server.calls) == 1 and advice in scorecard.problems[0]


@pytest.mark.parametrize("words", [2200, 9000], ids=["barely", "plainly"])
def test_a_prompt_that_the_server_cut_is_not_scored_or_cached(server, score, words):
    server.answer = lambda call: Reply(story(), tokens=(min(len(call.user.split()), 2048), 50))
    for _ in range(2):
        server.calls.clear()
        scorecard = score(prompt="word " * words)
        assert server.calls and "OLLAMA_CONTEXT_LENGTH" in scorecard.problems[0]
        assert outcomes(scorecard) == ["error"]


def test_a_whole_prompt_of_just_a_context_size_is_scored(server, score):
    server.answer = lambda call: Reply(story(), tokens=(len(call.user.split()), 50))
    assert outcomes(score(prompt="word " * 2048)) == ["scored"]


def test_bounds_that_strict_mode_refuses_are_left_out_from_then_on(server, score, project):
    schema = {"type": "object", "properties": {"title": {"type": "string", "maxLength": 9}}}
    refused = refusal(400, "Invalid schema for response_format: 'maxLength' is not permitted.")
    server.answer = lambda call: refused if "maxLength" in json.dumps(call.body) else story()
    options = {"schema_file": str(project.write("s.json", schema)), "prompt": "{caseId}"}
    assert outcomes(score(3, {"run": {"concurrency": 1}}, **options)) == ["scored"] * 3
    assert len(server.calls) == 4


def test_azure_gets_its_version_and_its_header(server, score, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "0123456789abcdef")
    url = f"{server.url}/openai/deployments/d?api-version=2024-10-21"
    server.script(refusal(404, "No such deployment"))
    score(config={"providers": {"openai": {"base_url": url}}})
    [call] = server.calls
    assert call.path == "/openai/deployments/d/chat/completions?api-version=2024-10-21"
    assert call.headers["api-key"] == "0123456789abcdef"


@pytest.mark.parametrize(
    ("fault", "expected"),
    [
        (refusal(429, "Allocated quota exceeded", "insufficient_quota"), ["scored", "scored"]),
        (refusal(403, 'Your input was flagged for "violence".'), ["error", "scored"]),
        (refusal(429, "You have reached your API usage limits"), ["error", "error"]),
        (Raw(200, "x" * (MAX_OUTPUT_BYTES + 1)), ["error", "scored"]),
    ],
    ids=["throttled", "flagged", "spent", "huge"],
)
def test_a_fault_costs_a_retry_a_case_or_the_run(server, score, fault, expected):
    server.script(fault, story())
    assert outcomes(score(2, {"run": {"concurrency": 1}}, prompt="{caseId}")) == expected


def test_thinking_that_only_the_total_shows_is_billed(server, score):
    usage = {"prompt_tokens": 400, "completion_tokens": 100, "total_tokens": 5400}
    server.script(Raw(200, {"choices": [{"message": {"content": story()}}], "usage": usage}))
    assert score(config=PRICED).usage().cost == pytest.approx(0.05)


@pytest.mark.parametrize(
    "failure", [Raw(200, {"choices": [], "usage": {"completion_tokens": 2000}}), DROP]
)
def test_failed_calls_count_against_the_cap(server, score, failure):
    server.script(failure)
    scorecard = score(9, {**PRICED, "limits": {"max_cost": 0.1}}, max_tokens=2000)
    assert len(server.calls) <= 6 and "cap" in scorecard.problems[0]


def test_a_server_that_ignores_the_length_limit_gets_a_warning(server, score):
    server.script(Reply(story(), tokens=(400, 20_000)))
    assert any("length_parameter" in warning for warning in score().warnings)


def test_a_proxy_is_not_used_for_this_machine(server, score, monkeypatch):
    for name in ("NO_PROXY", "no_proxy"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("http_proxy", "http://127.0.0.1:9")
    assert outcomes(score()) == ["scored"]


def test_an_enum_value_may_come_in_another_case():
    assert from_json(Literal["plot_advancing", "quiet"], "Plot_Advancing") == "plot_advancing"


@pytest.mark.parametrize(
    ("keys", "model", "chosen"),
    [
        (["ANTHROPIC"], None, "anthropic"),
        (["ANTHROPIC"], "gpt-5.4-mini", "openai"),
        (["ANTHROPIC", "OPENAI"], None, "openai"),
        ([], None, "openai"),
    ],
)
def test_the_default_provider_is_the_one_with_a_key(server, monkeypatch, keys, model, chosen):
    for service in keys:
        monkeypatch.setenv(f"{service}_API_KEY", "0123456789abcdef")
    session = open_session()
    assert session.choose_model(None, model)[0] == chosen
    blueprint = describe_session(session, same_machine=True)
    monkeypatch.setenv("OPENAI_API_KEY", "a-workers-own-key-1")
    assert rebuild_session(blueprint).choose_model(None, model)[0] == chosen


def test_text_meant_for_a_local_server_does_not_go_to_anthropic(server, monkeypatch):
    monkeypatch.delenv("ANTHROPIC_BASE_URL")
    monkeypatch.setenv("ANTHROPIC_API_KEY", "0123456789abcdef")
    assert open_session().choose_model(None, None)[0] == "openai"


def test_the_token_estimate_is_above_a_token_for_each_chinese_character():
    assert prompt_tokens(Prompt("m", "", "山" * 1000)) >= 1400
