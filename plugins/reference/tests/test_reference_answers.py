import json
import runpy

import pytest

from narrbench_core import fingerprint, make_plan, open_session, run
from narrbench_plugin_reference import OneChapterReference, Reference


@pytest.fixture(scope="module")
def requests():
    """The task and fingerprint of every built-in request, the long books among them."""
    session = open_session("reference", config={})
    names = session.registry.names("evaluators")
    evaluators = {
        name: session.plugin("evaluators", name)
        for name in names
        if not session.needs_options("evaluators", name)
    }
    chosen = [name for name, each in evaluators.items() if each.task.name in Reference().tasks]
    plan = make_plan(open_session("reference", evaluators=chosen, config={}))
    tasks = ((evaluators[job.evaluators[0]].task, job.case) for job in plan.jobs)
    return {(task.name, fingerprint(task.disguise(case))): case.id for task, case in tasks}


@pytest.mark.parametrize("reader", [Reference, OneChapterReference])
def test_no_answer_is_for_a_book_that_has_since_been_edited(reader, requests):
    assert [a.case_id for key, a in reader().answers.items() if key not in requests] == []


def test_it_stands_beside_another_system(cli):
    ran = cli("run", "--generator", "local", "--generator", "reference", "--tags", "hamlet")
    assert ran.code == 0, ran.out + ran.err
    assert "reference" in ran.out.splitlines()[0]


def test_an_edited_book_is_skipped_though_its_id_is_known(repository):
    book = json.loads((repository / "fixtures/analysis/hamlet.json").read_text("utf-8"))

    def outcome():
        card = run("reference", evaluators="analysis", fixtures=[book], save=False)
        return card.results[0].outcome

    assert outcome() == "scored"
    book["chapters"][0]["content"] += " The end."
    assert outcome() == "skipped"


def test_other_quotes_cost_little_and_reversing_much_as_the_docs_say(repository, capsys):
    assert runpy.run_path(str(repository / "benchmarks/open_questions.py"))["main"]() == 0
    assert capsys.readouterr().out in (repository / "docs/validity.md").read_text("utf-8")
