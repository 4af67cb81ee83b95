import json

import pytest

from narrbench_core import InputError, json_objects

from .loopback import Raw, story

TOO_LONG = Raw(400, {"error": {"type": "exceed_context_size_error", "message": "Too big"}})
SLIP = "Mara opened the the gate."


def book():
    def chapter(n):
        lines = [f"On day {n} the ferry made trip {trip} across the bay." for trip in range(40)]
        lines[25:25] = [SLIP] * (n == 3)
        return {"id": f"c{n}", "title": "Bay", "content": "\n\n".join(lines), "orderIndex": n}

    gold = {"chapterId": "c3", "detectorId": "l2.proofread", "substring": "the the"}
    chapters = [chapter(n) for n in range(1, 5)]
    return {"id": "b", "name": "B", "locale": "en", "chapters": chapters, "expectedIssues": [gold]}


def proofread(call):
    found = [c["id"] for c in json.loads(call.user)["chapters"] if SLIP in c["content"]]
    findings = [{"chapterId": c, "detectorId": "l2.proofread", "quote": SLIP} for c in found]
    return json.dumps({"findings": findings})


def test_by_default_the_model_gets_the_instructions_schema_and_input(server, score, cases):
    score()
    system = server.calls[0].body["messages"][0]["content"]
    assert "Write a story" in system and '"sceneNumber"' in system
    assert json.loads(server.calls[0].user) == cases()[0]


def test_a_template_is_filled_once_and_sent_as_it_is(server, score, cases, project):
    text = (
        '{childName} {{ childAge }} {mood} [{petName}] {toy|a ball} \\{x} {"a": {"b": 1}}\r\n{task}'
    )
    project.write("p.txt", text.encode("utf-16"))
    score(fixtures=cases(mood="{childName}"), prompt_file="p.txt")
    sent = 'Mia 6 {childName} [] a ball {x} {"a": {"b": 1}}\nstory'
    assert server.calls[0].body["messages"] == [{"role": "user", "content": sent}]


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"prompt": "Hi\n{childname}"}, r"line 2.*\{childname\}.*Did you mean 'childName'"),
        ({"system": "{{ hero }}"}, r"`system`.*\{hero\}"),
        ({"prompt_file": "gone.txt"}, "gone.txt: no such file"),
        ({"prompt": "a", "prompt_file": "b"}, "not both"),
        ({"prompt": " "}, "empty"),
    ],
)
def test_a_broken_template_costs_nothing(server, score, options, words):
    with pytest.raises(InputError, match=words):
        score(**options)
    assert not server.calls


@pytest.mark.parametrize(
    ("reply", "outcome"),
    [
        (f"Here {{it}} is:\n```json\n{story()}\n```", "scored"),
        (f'<think>{{"title": "draft"}}</think>{story()}', "scored"),
        (story() + story("Another"), "invalid"),
        (story()[:-30], "invalid"),
        ('{"title": 3}', "invalid"),
        ("", "error"),
    ],
    ids=["fenced", "thinking", "two", "broken", "wrong", "empty"],
)
def test_replies_are_read_but_never_repaired(server, score, reply, outcome):
    server.script(reply)
    assert score().results[0].outcome == outcome


@pytest.mark.parametrize(
    ("text", "objects"),
    [
        ('{"draft": 1}</think>{"a": 1}', [{"a": 1}]),
        ('<think>{"draft": 1}', []),
        ('{"a": "<think> } \\" {"}', [{"a": '<think> } " {'}]),
        ('{"outer": {"a": 1}, "cut', []),
        ('{"' * 50_000, []),
    ],
    ids=["lone-close", "unclosed", "quoted", "cut", "long"],
)
def test_only_whole_objects_outside_reasoning_are_found(text, objects):
    assert json_objects(text) == objects


@pytest.mark.parametrize("options", [{"max_chars": 1500}, {}], ids=["set", "halved"])
def test_a_long_book_goes_in_windows_and_loses_nothing(server, score, options):
    server.answer = lambda call: TOO_LONG if len(call.user) > 1500 else proofread(call)
    [result] = score(fixtures=[book()], evaluators="guardian", **options).results
    assert (result.metrics["precision"], result.metrics["recall"]) == (100, 100)
    seen = "".join(call.user for call in server.paid)
    assert all(line in seen for c in book()["chapters"] for line in c["content"].split("\n"))
    assert (len(server.calls) == len(server.paid)) == bool(options)


def test_halving_ends_when_nothing_fits(server, score):
    server.script(TOO_LONG)
    [result] = score(fixtures=[book()], evaluators="guardian").results
    assert result.outcome == "error" and not server.paid and len(server.calls) < 40


@pytest.mark.parametrize("options", [{"max_chars": 1000}, {}])
def test_a_task_without_windows_that_does_not_fit_gives_its_size(server, score, cases, options):
    server.script(TOO_LONG)
    [result] = score(fixtures=cases(notes="x" * 5000), **options).results
    assert result.outcome == "error" and "an input of 5,1" in result.reason


def test_two_models_give_two_columns(server, cli, project, cases):
    path = project.write("cases.jsonl", cases())
    words = "--fixtures", path, "--evaluator", "schema-validity", "--json", "out.json"
    cli("run", "--model", "openai:a", "--model", "anthropic:b", *words)
    assert [r["generator"] for r in project.json("out.json")["results"]] == [
        "openai:a",
        "anthropic:b",
    ]
    assert {call.body["model"] for call in server.calls} == {"a", "b"}


PAGES = [f"Mia flew kite number {n}." for n in range(6)]


@pytest.mark.parametrize(
    ("reply", "options"),
    [
        ("# Kites\n\n" + "\n\n".join(PAGES), {"output_format": "text"}),
        (json.dumps({"pages": PAGES}), {"output_map": "pages"}),
        (f"```json\n{json.dumps([{'p': page} for page in PAGES])}\n```", {"output_map": "[].p"}),
    ],
)
def test_an_apps_own_prompt_goes_alone_and_its_reply_is_cached(
    server, score, provider, reply, options
):
    server.script(reply)
    for _ in range(2):
        assert score(provider=provider, prompt="Tell {childName}.", **options).results[0].passed
    (call,) = server.calls
    assert call.body["messages"] == [{"role": "user", "content": "Tell Mia."}]
    assert not {"response_format", "output_config", "system"} & call.body.keys()


def test_a_mapped_book_is_merged_from_its_windows(server, score):
    server.answer = lambda call: json.dumps({"issues": json.loads(proofread(call))["findings"]})
    options = {"prompt": "{input}", "max_chars": 3000, "output_map": "{findings: issues}"}
    card = score(fixtures=[book()], evaluators="guardian", **options)
    assert len(server.calls) == len(card.outputs[0].original) > 1
    assert [finding["quote"] for finding in card.outputs[0].output["findings"]] == [SLIP]
