import importlib.util
from math import comb
from pathlib import Path

import pytest
from hypothesis import given, strategies as st

from narrbench_core import Metric, load_scorecard
from narrbench_core.scoring.intervals import difference, estimate_interval
from narrbench_core.scoring.significance import Evidence, evidence_of_drop, threshold

_spec = importlib.util.spec_from_file_location(
    "simulation", Path(__file__).parents[2] / "benchmarks/simulation.py"
)
simulation = importlib.util.module_from_spec(_spec)
_spec.loader.exec_module(simulation)
simulation.POPULATION = 1000

RATE, MEAN = Metric("rate"), Metric("mean", "units")
PASS, FAIL = (1, 1), (0, 1)
SIGNIFICANT = "[gate]\nsignificant = true\n"
SYSTEMS = """
def wrong(request): return {"value": -1}
def one_invalid(request):
    number = request.input["number"]
    return {"value": number * 2} if number else "Sure!"
def flaky(request, context):
    number = request.input["number"]
    return {"value": number * 2 + (number == 0 and context.repeat == 0)}
"""


def numbers(count):
    return [{"id": f"c{n}", "number": n, "tags": [f"rest{n % 2}"]} for n in range(count)]


@pytest.mark.parametrize("n", [5, 6, 7, 8, 10, 12, 18, 30, 60])
def test_a_pass_rate_is_covered_whatever_it_is(n):
    found = [estimate_interval(RATE, [PASS] * k + [FAIL] * (n - k)) for k in range(n + 1)]
    for p in (step / 500 for step in range(1, 500)):
        held = (k for k, each in enumerate(found) if each.low <= 100 * p <= each.high)
        assert sum(comb(n, k) * p**k * (1 - p) ** (n - k) for k in held) >= 0.93, p


@pytest.mark.parametrize("family", [*simulation.SUMMARIES, *simulation.DIFFERENCES])
def test_intervals_cover_without_being_useless(family):
    cells = list(simulation.coverage(family, 200, (8, 30)))
    assert min(cell.covered for cell in cells) >= 93
    widths = [cell.width for cell in cells if cell.n == 30]
    assert sum(widths) / len(widths) < 2


def test_agreeing_cases_leave_room_for_doubt():
    assert 70 < estimate_interval(RATE, [PASS] * 12).low < 80
    assert estimate_interval(RATE, [(80, 100)] * 5).high > 85
    assert estimate_interval(MEAN, [(0, 1)] * 18).high > 0.1
    same = difference(RATE, [PASS] * 12, [PASS] * 12)
    assert same.low < -20 < 20 < same.high


_CASE = st.tuples(st.floats(0, 1), st.integers(1, 500)).map(lambda c: (c[0] * c[1], c[1]))


@given(st.lists(st.tuples(_CASE, _CASE), min_size=5, max_size=12))
def test_intervals_hold_their_figure_and_stay_in_range(cases):
    before, after = zip(*cases, strict=True)
    found, moved = estimate_interval(RATE, before), difference(RATE, before, after)
    assert 0 <= found.low <= found.value <= found.high <= 100 + 1e-9
    assert -100 <= moved.low <= moved.after - moved.before + 1e-9 <= moved.high + 2e-9 <= 100 + 1e-8
    assert found.low < found.high


@pytest.mark.parametrize(("down", "up"), [(12, 0), (9, 3), (2, 5), (40, 20), (70, 40)])
def test_on_flips_the_test_is_the_sign_test(down, up):
    before, after = [PASS] * down + [FAIL] * up + [PASS], [FAIL] * down + [PASS] * up + [PASS]
    exact = sum(comb(down + up, k) for k in range(up + 1)) / 2 ** (down + up)
    assert evidence_of_drop(before, after, True).p == pytest.approx(exact, rel=0.1)
    assert evidence_of_drop(after, before, False) == evidence_of_drop(before, after, True)


def test_only_metrics_that_moved_share_the_chance_of_a_false_alarm():
    moved, still = Evidence(0.5, 30, 30), Evidence(1, 0, 30)
    assert threshold([moved] * 10 + [still] * 50) == 0.005


@pytest.mark.parametrize("suite", ["5 checks, 18 stories", "55 metrics, 18 stories, 8 books"])
def test_a_noisy_system_seldom_regresses_against_itself(suite):
    assert simulation.exits(simulation.UNCHANGED[suite], 60)[1] <= 5


def test_twelve_passes_lost_are_caught_among_many_metrics():
    assert simulation.exits(simulation.WORSE["100% to 0% on 12 stories; 55 metrics"], 5)[1] == 100


@pytest.fixture
def against(toy, cli, project):
    def compare(cases, system, then=None, config=SIGNIFICANT, *words):
        project.write("systems.py", SYSTEMS)
        toy(numbers(cases), config)
        assert cli("run", "--save-baseline", "main").code == 0
        toy(then or numbers(cases), config)
        evaluators = "--evaluator", "exact,share"
        return cli("run", "--compare", "main", "--generator", system, *evaluators, *words)

    return compare


def test_two_flips_in_twelve_may_be_noise_and_twelve_are_not(against):
    assert against(12, "toy.py:Worse").code == 0
    assert against(12, "systems.py:wrong").code == 1


@pytest.mark.parametrize("cases", [1, 3, 5])
def test_a_drop_on_too_few_cases_is_no_answer(against, cases):
    ran = against(cases, "systems.py:wrong")
    assert ran.code == 3
    assert f"too few cases ({cases})" in " ".join(ran.out.split())


def test_few_cases_with_no_drop_pass(against):
    assert against(3, "toy.py:Doubler").code == 0


def test_losing_the_last_passes_is_no_answer(toy, cli, project):
    project.write("systems.py", SYSTEMS)
    toy([case | {"gold": -5} if case["number"] > 2 else case for case in numbers(18)], SIGNIFICANT)
    cli("run", "--evaluator", "exact", "--save-baseline", "main")
    ran = cli("run", "--evaluator", "exact", "--compare", "main", "--generator", "systems.py:wrong")
    assert ran.code == 3


def test_an_invalid_output_is_never_noise(against):
    assert against(30, "systems.py:one_invalid").code == 1


def test_a_failing_case_that_the_baseline_lacks_is_never_noise(against):
    added = [*numbers(12), {"id": "new", "number": 1, "gold": 7}]
    assert against(12, "toy.py:Doubler", added).code == 1


def test_extra_repeats_on_one_side_are_not_evidence(toy, cli, project):
    late = 'def f(r, c): return {"value": r.input["number"] * 2 + (c.repeat == 3)}'
    project.write("late.py", late)
    toy(numbers(12), SIGNIFICANT)
    words = "run", "--generator", "late.py:f", "--evaluator", "exact"
    cli(*words, "--save-baseline", "main")
    assert cli(*words, "--repeat", 4, "--compare", "main").code == 0


@pytest.mark.parametrize(("points", "code"), [(20, 0), (19, 1)])
def test_a_metric_may_have_a_tolerance_of_its_own(toy, cli, points, code):
    toy(config=f"[gate.tolerances]\nshare.right = {points}\nshare.wrong = 50")
    cli("run", "--evaluator", "share", "--save-baseline", "main")
    worse = "--generator", "toy.py:Worse"
    assert cli("run", "--evaluator", "share", *worse, "--compare", "main").code == code


@pytest.mark.parametrize(("needed", "code"), [(100, 1), (76, 1), (75, 0)])
def test_repeats_show_flakiness_and_meet_a_threshold(toy, cli, project, needed, code):
    project.write("systems.py", SYSTEMS)
    toy(config=f"[gate]\npass_threshold = {needed}")
    words = "--generator", "systems.py:flaky", "--evaluator", "exact", "--json", "out.json"
    ran = cli("run", *words, "--repeat", 4)
    assert ran.code == code
    assert "c0 (passed 3 of 4, flaky)" in ran.out
    first, second = project.json("out.json")["repeats"][:2]
    assert (first["caseId"], first["passRate"], first["flaky"]) == ("c0", 75, True)
    assert (first["passed"], second["flaky"]) == (code == 0, False)
    assert load_scorecard("out.json").value("exact", "passRate") == 97.5


def test_repeating_a_case_does_not_narrow_an_interval(toy, cli, project):
    toy()
    for repeat in (1, 7):
        cli("run", "--generator", "toy.py:Worse", "--repeat", repeat, "--json", f"{repeat}.json")
    assert project.json("1.json")["summary"] == project.json("7.json")["summary"]


def test_a_slice_has_the_figures_of_a_run_on_its_cases_alone(toy, cli):
    toy(numbers(10))
    cli("run", "--generator", "toy.py:Slightly", "--json", "all.json")
    cli("run", "--generator", "toy.py:Slightly", "--tags", "rest0", "--json", "part.json")

    def figures(name, part):
        rows = load_scorecard(name).summary
        return [(r.metric, r.value, r.low, r.high, r.n) for r in rows if r.slice == part]

    assert (
        figures("all.json", "tag=rest0") == figures("part.json", None) != figures("all.json", None)
    )
