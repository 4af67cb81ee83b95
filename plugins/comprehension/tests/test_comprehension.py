import json

import pytest

from narrbench_core import Record, run
from narrbench_plugin_book import read_book_case
from narrbench_plugin_comprehension import COMPREHENSION


def scored(book, answers):
    """The figures of a system that is handed the right answers, by slice and metric."""
    first = read_book_case(Record(book))
    gold = {
        COMPREHENSION.request(case).key: [
            {"id": each.id, "choice": each.choice} for each in case.data.expected_answers
        ]
        for case in (first, *first.siblings)
    }
    card = run(
        lambda request: {"answers": answers(gold[request.key])},
        evaluators="comprehension",
        fixtures=[book],
        save=False,
    )
    return card, {(row.slice, row.metric): row.value for row in card.summary}


def test_a_request_has_the_questions_and_no_gold(forked):
    shown = COMPREHENSION.request(read_book_case(Record(forked))).input
    assert shown.keys() == {"chapters", "knowledgeBase", "worldConstraints", "questions"}
    question = {"id": "fire", "question": "What started the fire?"}
    assert shown["questions"][0] == question | {"options": ["The lamp", "The stove"]}


@pytest.mark.parametrize(
    ("answers", "value", "answered"),
    [
        (lambda gold: gold, 100, 100),
        (lambda gold: gold[::-1] + gold + [{"id": "other", "choice": 0}], 100, 100),
        (lambda gold: [a | {"choice": 0} for a in gold], 0, 100),
        (lambda gold: [a | {"choice": 1 - a["choice"]} for a in gold], -100, 100),
        (lambda gold: gold[:1], 0, 50),
        (lambda gold: [], -100, 0),
        (lambda gold: [a | {"choice": c} for a in gold for c in (0, 1)], -100, 0),
        (lambda gold: [a | {"choice": a["choice"] - 2} for a in gold], -100, 0),
        (lambda gold: "The lamp", -100, 0),
    ],
)
def test_the_headline_is_twice_the_share_right_minus_100(forked, answers, value, answered):
    _, found = scored(forked, answers)
    assert (found[None, "comprehension"], found[None, "answered"]) == (value, answered)


def test_slices_and_notes_follow_each_question(forked):
    card, found = scored(forked, lambda gold: gold[1:])
    assert found["kind=cause", "comprehension"] == -100
    assert found["kind=motive", "comprehension"] == 100
    assert {row.n for row in card.summary} == {1}
    marks = [(note.kind, note.part) for note in card.results[0].notes]
    assert marks == [("miss", "three"), ("context", "one"), ("hit", "two")]


@pytest.mark.parametrize(
    ("locale", "text", "told", "question", "options"),
    [
        (
            "en",
            "It rained.",
            "The {} started the fire.",
            "What started the fire?",
            ["lamp", "stove"],
        ),
        ("zh", "下雨了。", "火灾是{}引起的。", "火灾是什么引起的？", ["油灯", "炉子"]),
    ],
)
def test_local_answers_what_matching_words_can(locale, text, told, question, options):
    fork = {"id": "fire", "kind": "cause", "question": question, "options": options}
    fork["slots"] = {"a": [told.format(option) for option in options]}
    content = "\n\n".join([text, ", ".join(options), "{{fire.a}}"])
    book = {"id": "b", "locale": locale, "chapters": [{"id": "1", "content": content}]}
    card = run(evaluators="comprehension", fixtures=[book | {"forks": [fork]}], save=False)
    assert [result.metrics["comprehension"] for result in card.results] == [100, 100]


def test_the_llm_generator_sends_the_questions_with_the_whole_book(forked, project, cli):
    project.write("mill.json", forked)
    project.write(
        "bench.toml",
        '[generators.mine]\nplugin = "llm"\nprovider = "batch"\nmodel = "any"\n'
        'prompt = "{chapters} Now answer: {questions}"',
    )
    cli("run", "--fixtures", "mill.json", "--evaluator", "comprehension")
    lines = (project.folder / "batch/requests.jsonl").read_text("utf-8").splitlines()
    assert len(lines) == 2
    for line in lines:
        prompt = json.loads(line)["body"]["messages"][-1]["content"]
        assert "Nan took over" in prompt and "What started the fire?" in prompt
