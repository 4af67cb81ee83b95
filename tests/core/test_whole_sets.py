"""An evaluator with `evaluate_set` scores a generator's answers together."""

import asyncio

import pytest
from attrs import frozen

from narrbench_core import CaseError, Evaluation, Metric, Plan, Runner, make_plan, open_session, run
from narrbench_plugin_story import STORY

CASE = {"childName": "Mia", "childAge": 6, "adventureTemplate": "a kite", "language": "en"}
CASES = [CASE | {"caseId": name, "childName": name} for name in ("Cy", "Al", "Bo")]


def write(request, context):
    if request.input["childName"] == "Cy" and context.repeat:
        return {"title": 3}
    return {"title": request.input["childName"], "scenes": [], "wordCount": 0}


@frozen
class Roll:
    task, version, metrics = STORY, "1", (Metric("others", "stories", None),)

    def evaluate(self, case, output, context):
        return Evaluation({"others": 0}, True, "alone")

    def evaluate_set(self, answers, context):
        titles = " ".join(story.title for _, story in answers)
        others = len(answers[1:])
        return [Evaluation({"others": others}, case.id != "Bo", titles) for case, _ in answers]


def test_each_repeat_is_a_set_of_the_scored_answers_in_order_of_id():
    results = run(write, evaluators={"roll": Roll()}, fixtures=CASES, repeat=2).results
    assert [(r.case_id, r.passed, r.reason) for r in results if r.outcome == "scored"] == [
        ("Cy", True, "Al Bo Cy"),
        ("Al", True, "Al Bo Cy"),
        ("Al", True, "Al Bo"),
        ("Bo", False, "Al Bo Cy"),
        ("Bo", False, "Al Bo"),
    ]
    assert [r.outcome for r in results if r.case_id == "Cy"] == ["scored", "invalid"]


def refuse(*_):
    raise CaseError("no")


@pytest.mark.parametrize("broken", [refuse, lambda *_: [], lambda *_: 1 / 0, lambda *_: [1, 2, 3]])
def test_a_set_that_cannot_be_scored_is_an_error_for_each_of_its_cases(broken):
    evaluator = type("Broken", (Roll,), {"evaluate_set": broken})()
    scorecard = run(write, evaluators={"roll": evaluator}, fixtures=CASES)
    assert [result.outcome for result in scorecard.results] == ["error"] * 3
    assert scorecard.exit_code == 3


def test_an_interrupted_run_gives_no_verdict_that_its_set_could_change():
    async def interrupted():
        async with open_session(config={"run": {"evaluators": ["variety"]}}) as session:
            plan: Plan = make_plan(session, CASES)
            runner = Runner(session, plan, False, progress=lambda done, _: done == 3 and stop())
            stop = (running := asyncio.ensure_future(runner.run())).cancel
            await asyncio.gather(running, return_exceptions=True)
            return runner.scorecard

    results = asyncio.run(interrupted()).results
    assert {(r.outcome, r.reason) for r in results} == {("error", "not run: interrupted")}
