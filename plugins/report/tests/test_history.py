import subprocess

from narrbench_core import load_baseline, run

RUN = "run", "--evaluator", "readability", "--tags", "smoke"


def git(*words):
    identity = "-c", "user.name=a", "-c", "user.email=a@example.com"
    return subprocess.check_output(["git", *identity, *words], text=True).strip()


def test_a_result_records_its_commit_and_label(project):
    options = {"evaluators": "readability", "tags": "smoke"}
    git("init", "-q")
    assert run(**options).commit == ""
    git("add", project.write("prompt.txt", "one"))
    git("commit", "-qm", "First")
    card = load_baseline(run(label="prompt A", **options).path)
    assert (card.label, card.commit, card.uncommitted) == ("prompt A", git("rev-parse", "@"), False)
    project.write("prompt.txt", "two")
    assert run(**options).uncommitted


def test_history_lists_the_runs_in_order_and_draws_them(cli, project):
    assert cli("history").code == 2
    cli(*RUN, "--label", "<b>first</b>")
    cli(*RUN, "--label", "second", "--generator", "overwriter")
    project.write("reports/20200101T000000Z-broken.json", "{")
    ran = cli("history", "--html", "history.html")
    first, second = (line for line in ran.out.splitlines() if not line.startswith(" "))
    assert "PASS" in first and "first" in first and "FAIL" in second and "broken" in ran.err
    page = (project.folder / "history.html").read_text()
    assert page.count('class="interval"') == 2 and "<b>first" not in page


def test_a_saved_result_becomes_a_baseline(cli, project):
    cli(*RUN, "--json", "good.json")
    cli(*RUN, "--generator", "overwriter")
    assert "did not pass" in cli("baseline", "latest").err
    assert load_baseline("latest").generators[0].name == "overwriter"
    assert cli("baseline", "main", "good.json", "--private").code == 0
    assert load_baseline("main").private and cli(*RUN, "--compare", "main").code == 0


def test_an_incomplete_result_cannot_be_a_baseline(cli, project):
    cli(*RUN, "--model", "batch:m")
    assert cli("baseline", "main").code == 3 and not (project.folder / "baselines").exists()
