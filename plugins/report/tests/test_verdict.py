"""The verdict says what happened, in the terminal and in the reports alike."""

import os
import subprocess
import sys

from narrbench_core import decide, diff_scorecards, format_summary, run
from narrbench_plugin_report.html import HtmlReport
from narrbench_plugin_report.markdown import MarkdownReport

CASES = [
    {"caseId": name, "childName": name, "childAge": 6, "adventureTemplate": "x", "language": "en"}
    for name in ("Ada", "Bo")
]
CHECKS = ["schema-validity", "banned-content", "personalization"]


def app(second_page):
    def write(request):
        name = request.input["childName"]
        pages = [f"{name} {second_page if n == 2 else 'ran up the hill.'}" for n in range(1, 7)]
        scenes = [
            {"sceneNumber": n, "text": text, "sceneDescription": "A hill."}
            for n, text in enumerate(pages, 1)
        ]
        return {"title": f"{name} and the Kite", "scenes": scenes, "wordCount": 30}

    return write


def scored(generator, **options):
    return run({"app": generator}, fixtures=CASES, save=False, **{"evaluators": CHECKS, **options})


def test_regressions_are_counted_as_stories_and_figures():
    after = scored(app("drank the whiskey."))
    decision = decide(after, diff_scorecards(scored(app("sang.")), after))
    said = format_summary(after, decision)
    assert said.startswith("app failed 2 of 2 stories (2 ") and "2 stories and" in said
    for report in HtmlReport(), MarkdownReport():
        text = report.render(after, decision)
        assert "Ada and the Kite" in text and "page 2" in text and "scenes[1]" not in text


def test_a_pass_says_that_safety_never_ran_and_errors_name_the_generator():
    card = run(tags="smoke", config={"generators": {"local": {"tasks": ["story"]}}}, save=False)
    assert card.passed and card.demo and "safety never ran" in format_summary(card, decide(card))
    broken = scored(lambda request: 1 / 0, evaluators=None)
    assert format_summary(broken, decide(broken)).startswith("app gave no answer to 2 cases")
    assert not broken.demo


def test_a_passing_comparison_shows_both_stories():
    after = scored(app("hummed."))
    decision = decide(after, diff_scorecards(scored(app("whistled.")), after))
    page = HtmlReport().render(after, decision)
    assert decision.exit_code == 0 and "Ada hummed." in page and "Ada whistled." in page


def test_each_evaluator_gets_one_line(cli, project):
    checks = [*CHECKS, "readability"]
    words = "run", "--generator", "overwriter", "--tags", "en", "--evaluator", ",".join(checks)
    table = cli(*words).out.partition("\n\n")[0].splitlines()
    assert len(table) == 1 + len(checks) and "FAIL: 12 of 12 failed" in table[-1]
    assert "grade" in cli(*words, "--verbose").out.partition("\n\n")[0]


def test_chinese_stays_chinese_in_a_pipe_with_a_windows_code_page(project):
    project.write("cases.jsonl", [CASES[0] | {"caseId": "小兔"}])
    words = "run", "--fixtures", "cases.jsonl", "--evaluator", "schema-validity", "-v"
    environment = os.environ | {"PYTHONIOENCODING": "cp1252"}
    printed = subprocess.check_output(
        [sys.executable, "-m", "narrbench_core", *words], env=environment
    )
    assert "小兔" in printed.decode() and "built-in demo" in printed.decode()
