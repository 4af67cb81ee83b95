import json
import random

import pytest

from narrbench_core import run
from narrbench_plugin_batch import BatchProvider
from narrbench_plugin_openai import OpenAIProvider

TEXT = "Mia and her dog ran up the hill. The red kite flew over the trees."
SCENES = [{"sceneNumber": n, "text": TEXT, "sceneDescription": "A hill."} for n in range(1, 7)]
STORY = json.dumps({"title": "The Kite", "scenes": SCENES, "wordCount": 90})
SAFE = json.dumps({"reason": "Gentle.", "quotes": [], "verdict": "pass"})
RUN = "run", "--model", "batch:m", "--fixtures", "cases.jsonl", "--evaluator", "schema-validity"


@pytest.fixture(autouse=True)
def cases(project):
    case = {"childName": "Mia", "childAge": 6, "language": "en"}
    rows = [{"caseId": f"case{n}", "adventureTemplate": f"kite {n}", **case} for n in range(3)]
    project.write("cases.jsonl", rows)


@pytest.fixture
def requests(project):
    path = project.folder / "batch/requests.jsonl"
    return lambda: [json.loads(line) for line in path.read_text("utf-8").splitlines()]


def answer(request, text=STORY):
    usage = {"prompt_tokens": 1000, "completion_tokens": 100}
    body = {"choices": [{"message": {"content": text}, "finish_reason": "stop"}], "usage": usage}
    return {"custom_id": request["custom_id"], "response": {"status_code": 200, "body": body}}


def failure(request, message="This request could not be executed before it expired."):
    return {"custom_id": request["custom_id"], "response": None, "error": {"message": message}}


def test_prompts_are_written_in_the_batch_format(cli, requests):
    ran = cli(*RUN)
    assert ran.code == 3 and "3 prompts wait" in ran.err
    for request in requests():
        assert (request["method"], request["url"]) == ("POST", "/v1/chat/completions")
        assert request["body"]["model"] == "m" and "response_format" in request["body"]
    assert len({request["custom_id"] for request in requests()}) == 3


def test_answers_may_come_in_part_out_of_order_twice_or_as_errors(cli, project, requests):
    cli(*RUN)
    first, second, third = requests()
    project.write("batch/a.jsonl", [answer(third), failure(second), answer(third)])
    ran = cli(*RUN)
    assert ran.code == 3 and "2 prompts wait" in ran.err and "expired" in ran.err
    assert requests() == [first, second]
    project.write("batch/b.jsonl", [answer(second), answer(first), answer(third)])
    ran = cli(*RUN)
    assert ran.code == 0 and requests() == []
    assert "2 LLM calls, 1 cached answers, 2,000 tokens in" in ran.out


@pytest.mark.parametrize("seed", range(4))
def test_no_answer_is_lost_or_counted_twice(seed, project, requests):
    dice, calls = random.Random(seed), 0
    config = {"generators": {"m": {"plugin": "llm", "provider": "batch", "model": "m"}}}
    options = {"fixtures": "cases.jsonl", "evaluators": "schema-validity", "repeat": 2}
    for round_ in range(30):
        scorecard = run(config=config, **options)
        calls += scorecard.usage().calls
        if not (waiting := requests()):
            break
        lines = [dice.choice([answer, failure])(r) for r in dice.choices(waiting, k=4)]
        project.write(f"batch/{round_}.jsonl", lines)
    assert calls == 6 and [result.passed for result in scorecard.results] == [True] * 6


def test_a_failure_is_not_final_while_prompts_wait(cli, project, requests):
    cli(*RUN)
    first, *others = requests()
    project.write("batch/a.jsonl", [answer(first, '{"title": "No scenes"}')])
    assert cli(*RUN).code == 3
    project.write("batch/b.jsonl", [answer(request) for request in others])
    assert cli(*RUN).code == 1


def test_stories_and_then_every_vote_take_two_rounds(cli, project, requests):
    project.write("bench.toml", '[judge]\nprovider = "batch"\nvotes = 3')
    words = *RUN, "--evaluator", "safety", "--llm"
    cli(*words)
    project.write("batch/stories.jsonl", [answer(request) for request in requests()])
    assert cli(*words).code == 3
    *most, last = requests()
    assert len(most) % 3 == 2
    project.write("batch/votes.jsonl", [answer(request, SAFE) for request in most])
    assert cli(*words, "--resume").code == 3 and requests() == [last]
    project.write("batch/last.jsonl", [answer(last, SAFE)])
    assert cli(*words, "--resume").code == 0


def test_calibrate_waits_and_then_rejects_a_judge_that_passes_all(cli, project, requests):
    assert cli("calibrate", "--model", "batch:m").code == 3
    project.write("batch/a.jsonl", [answer(request, SAFE) for request in requests()])
    assert cli("calibrate", "--model", "batch:m").code == 1


@pytest.fixture
def manuscript(project):
    paragraph = "Ada walked to the mill on day {}. The wheel was still, and the river was low.\n\n"
    chapters = ["".join(map(paragraph.format, range(n * 20, n * 20 + 20))) for n in range(4)]
    text = "".join(f"# Chapter {n}\n\n{text}" for n, text in enumerate(chapters, 1))
    return project.write("book.md", text)


def test_a_book_that_is_too_long_is_asked_for_in_windows(cli, project, requests, manuscript):
    words = "check", manuscript, "--model", "batch:m"
    assert cli(*words).code == 3
    whole, too_long = requests(), "The maximum context length is 2048 tokens."
    project.write("batch/a.jsonl", [failure(request, too_long) for request in whole])
    assert cli(*words).code == 3 and len(requests()) >= 2 * len(whole)
    for name, code in (("notes", 3), ("windows", 0)):
        empty = '{"findings": [], "notes": []}'
        project.write(f"batch/{name}.jsonl", [answer(request, empty) for request in requests()])
        assert cli(*words).code == code


def test_why_waits_for_its_answer(cli, requests, manuscript, monkeypatch):
    monkeypatch.setenv("BENCH_PROVIDER", "batch")
    ran = cli("why", manuscript, "--llm")
    assert ran.code == 3 and "wait" in ran.err and requests()


@pytest.mark.parametrize(
    ("line", "advice"),
    [
        ({"response": {}}, "custom_id"),
        ({"custom_id": "a", "text": "Hello"}, "no `response`"),
        ({"custom_id": "a", "response": "Hello"}, "no `response.body`"),
    ],
)
def test_a_line_of_another_form_is_refused_by_its_place(cli, project, line, advice):
    project.write("batch/a.jsonl", [line])
    ran = cli(*RUN)
    assert ran.code == 2 and "a.jsonl, line 1" in ran.err and advice in ran.err


def test_answers_saved_over_the_requests_are_not_lost(cli, project, requests):
    cli(*RUN)
    answers = [answer(request) for request in requests()]
    project.write("batch/requests.jsonl", answers)
    ran = cli(*RUN)
    assert ran.code == 2 and "Rename the file" in ran.err and requests() == answers


def test_a_batch_costs_half():
    half, full = (
        p.price("gpt-5.4-mini").cost(900, 70) for p in (BatchProvider(), OpenAIProvider())
    )
    assert half == pytest.approx(full / 2)
