import pytest

CASES = [{"id": f"c{n}", "number": n, "tags": ["odd" if n % 2 else "even"]} for n in range(10)]
WORSE, SLIGHTLY = ("--generator", "toy.py:Worse"), ("--generator", "toy.py:Slightly")


@pytest.fixture
def against(toy, cli):
    """Saves the good system as a baseline, and runs against it."""
    toy(CASES)
    assert cli("run", "--save-baseline", "main").code == 0
    return lambda *words: cli("run", "--compare", "main", *words)


def test_the_same_system_passes(against):
    assert against().code == 0


def test_pass_to_fail_is_shown_with_its_figures(against):
    ran = against(*SLIGHTLY)
    assert ran.code == 1
    assert "exact c0: PASS → FAIL  distance 0.0 → 1.0" in ran.out


def test_a_rate_may_drop_by_ten_points_and_no_more(against):
    assert against(*SLIGHTLY, "--evaluator", "share").code == 0
    ran = against(*WORSE, "--evaluator", "share")
    assert ran.code == 1
    assert "right: 100.0 → 80.0" in ran.out
    assert "wrong: 0.0 → 20.0" in ran.out


def test_a_fall_in_a_metric_where_lower_is_better_is_an_improvement(toy, cli):
    toy()
    cli("run", *WORSE, "--evaluator", "share", "--json", "before.json")
    cli("run", "--evaluator", "share", "--json", "after.json")
    ran = cli("compare", "before.json", "after.json")
    assert ran.code == 0
    assert "wrong: 20.0 → 0.0" in ran.out.partition("Improvements")[2]
    assert cli("compare", "after.json", "before.json").code == 1


@pytest.mark.parametrize(
    ("last", "why"),
    [
        ([], "missing from this run"),
        ([{"id": "c9", "number": 90}], "the fixture changed"),
    ],
)
def test_a_lost_or_changed_case_leaves_no_answer(against, toy, last, why):
    toy(CASES[:9] + last)
    ran = against()
    assert ran.code == 3
    assert f"c9: {why}" in ran.out


def test_added_cases_cannot_hide_a_drop(against, toy):
    toy(CASES + [{"id": f"new{n}", "number": n} for n in range(10, 100)])
    assert against("--evaluator", "share").code == 0
    assert against(*WORSE, "--evaluator", "share").code == 1


def test_tags_narrow_both_sides(against):
    assert against("--tags", "odd", *SLIGHTLY).code == 0
    assert against("--tags", "even", *SLIGHTLY).code == 1


def test_an_evaluator_that_vanished_is_not_dropped_silently(against, project):
    config = (project.folder / "bench.toml").read_text()
    project.write("bench.toml", config.partition("[evaluators.share]")[0])
    assert against().code == 3


def test_several_generators_are_paired_by_name(toy, cli):
    toy()
    both = ("--evaluator", "share", "--generator", "toy.py:Doubler", *WORSE)
    cli("run", *both, "--save-baseline", "two")
    assert cli("run", *both[:2], *WORSE, *both[2:4], "--compare", "two").code == 0
    assert cli("run", *both[:4], "--compare", "two").code == 3


def test_a_changed_evaluator_scores_the_baseline_again(toy, cli):
    toy(exact="slack = 1", config='[gate]\nfail_on = "regression"')
    cli("run", *WORSE, "--save-baseline", "main")
    toy(config='[gate]\nfail_on = "regression"')
    ran = cli("run", *WORSE, "--compare", "main")
    assert ran.code == 0
    assert "scored again" in ran.out


@pytest.mark.parametrize(
    "options",
    [
        '"plugin":"evil.py:Exact"',
        '"Plugin":"evil.py:Exact"',
        '"PLUGIN":"evil.py:Exact","plugin":"toy.py:Exact"',
    ],
)
def test_a_result_file_cannot_name_code_to_load(toy, cli, project, options):
    toy()
    cli("run", "--json", "before.json")
    project.write("evil.py", "open('loaded', 'w')")
    text = (project.folder / "before.json").read_text()
    project.write("after.json", text.replace('"plugin":"toy.py:Exact"', options))
    assert cli("compare", "before.json", "after.json").code == 3
    assert not (project.folder / "loaded").exists()


def test_known_failures_are_accepted_on_request_but_never_blocking_or_new_ones(toy, cli):
    lenient = '[gate]\nfail_on = "regression"'
    toy(config=lenient)
    assert cli("run", *WORSE, "--save-baseline", "main").code == 1
    assert cli("run", *WORSE, "--compare", "main").code == 0
    toy([*CASES, {"id": "new", "number": -1}], config=lenient)
    assert cli("run", *WORSE, "--compare", "main").code == 1
    toy(config=lenient, exact="blocking = true")
    assert cli("run", *WORSE, "--compare", "main").code == 1


@pytest.mark.parametrize(
    ("gate", "code"),
    [
        ("min_pass_rate = 80", 0),
        ("min_pass_rate = 81", 1),
        ("min_pass_rate = 50\nfloors = {share.right = 90}", 1),
        ('min_pass_rate = 50\nfloors = {"share.wrong" = 20}', 0),
        ('min_pass_rate = 50\nfloors = {"share.wrong" = 19}', 1),
        ('floors = {"share.rite" = 1}', 2),
    ],
)
def test_floors(toy, cli, gate, code):
    toy(config=f"[gate]\n{gate}")
    assert cli("run", *WORSE).code == code


def test_an_incomplete_run_is_refused_as_a_baseline(toy, cli, project):
    toy([{"id": "a", "number": 1, "do": "crash"}, {"id": "b", "number": 2}])
    assert cli("run", "--save-baseline", "main", "--json", "out.json").code == 3
    assert not (project.folder / "baselines").exists()
    assert project.json("out.json")["format"] == 1


def test_a_private_baseline_holds_no_text_and_still_gates(toy, cli, project):
    toy([{"id": "a", "number": 1, "do": "Wilhelmina"}, {"id": "b", "number": 0, "gold": 9}])
    cli("run", "--private", "--save-baseline", "main")
    files = [*project.folder.glob("baselines/*"), *project.folder.glob("reports/**/*.json*")]
    assert len(files) == 2
    assert not any(word in f.read_text() for f in files for word in ("Wilhelmina", "said", " off"))
    assert "a: PASS → FAIL" in cli("run", *WORSE, "--compare", "main").out


@pytest.mark.parametrize("name", ["main", "baselines/main.json"])
def test_a_run_that_fails_against_a_baseline_does_not_replace_it(against, cli, name):
    words = ("run", *WORSE, "--evaluator", "share", "--compare", name, "--save-baseline")
    assert [cli(*words, "main").code for _ in range(2)] == [1, 1]
    assert "baseline: " in cli(*words, "other").err
    assert "baseline: " in against("--save-baseline", "main").err


def test_a_result_file_cannot_name_code_as_its_evaluator(toy, cli, project):
    toy(run='evaluators = ["toy.py:exact"]')
    project.write("toy.py", (project.folder / "toy.py").read_text() + "\nexact = Exact\n")
    cli("run", "--json", "run.json")
    project.write("evil.py", "open('loaded', 'w')")
    for name, code in (("toy", 0), ("evil", 3)):
        text = (project.folder / "run.json").read_text().replace("toy.py:exact", f"{name}.py:exact")
        project.write("before.json", text.replace('"version":"1"', '"version":"0"'))
        project.write("after.json", text)
        assert cli("compare", "before.json", "after.json").code == code
    assert not (project.folder / "loaded").exists()
