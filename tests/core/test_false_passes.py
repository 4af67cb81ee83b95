"""Routes that once led from a fault to exit 0."""

from pathlib import Path

import pytest

from narrbench_core import Evaluation, Metric, Score, Skip, decide, diff_scorecards, run

from . import toy as arithmetic

ONE = [{"id": "a", "number": 1}]
TWO = [*ONE, {"id": "b", "number": 2}]


def measured(score, metric=Metric("f1", headline=True), fixtures=TWO):  # noqa: B008
    """A run whose evaluator gives `score(number)`."""

    class MyMeasure:
        task, version, metrics = arithmetic.DOUBLE, "1", (metric, Metric("other"))

        def evaluate(self, case, output, context):
            return Evaluation({"other": 1, **score(case.input["number"])})

    return run(arithmetic.Doubler, evaluators=MyMeasure, fixtures=fixtures, save=False)


def test_a_case_with_nothing_to_count_in_the_baseline_still_counts_now():
    before = measured(lambda n: {"f1": Score(2, 2)} if n == 1 else {})
    after = measured(lambda n: {"f1": Score(2, 2) if n == 1 else Score(0, 5)})
    (change,) = diff_scorecards(before, after).regressions
    assert change.difference.after == after.value("MyMeasure", "f1") == pytest.approx(200 / 7)
    (change,) = diff_scorecards(after, before).improvements
    assert change.difference.before == after.value("mymeasure", "f1")


def test_a_case_that_the_baseline_skipped_cannot_hide_a_drop():
    def first_only(number):
        if number == 2:
            raise Skip("not claimed", lacking=False)
        return {"f1": 1}

    after = measured(lambda n: {"f1": Score(0, 1) if n == 1 else Score(99, 99)})
    assert diff_scorecards(measured(first_only), after).regressions


@pytest.mark.parametrize(("was", "code"), [(1, 3), (0, 0)])
def test_a_figure_that_vanishes_leaves_no_answer_unless_it_had_nothing_to_lose(was, code):
    before, after = measured(lambda n: {"f1": was}), measured(lambda n: {})
    assert decide(after, diff_scorecards(before, after)).exit_code == code


@pytest.mark.parametrize(
    ("score", "metric", "code"),
    [
        (85, Metric("f1", headline=True), 3),
        (Score(3, 2), Metric("f1", headline=True), 3),
        (-0.5, Metric("f1", headline=True), 3),
        (85, Metric("f1", headline=True, chance_corrected=True), 3),
        (-0.5, Metric("f1", headline=True, chance_corrected=True), 0),
        (85, Metric("f1", "words", headline=True), 0),
    ],
)
def test_a_rate_outside_its_scale_is_an_error(score, metric, code):
    card = measured(lambda n: {"f1": score}, metric)
    assert card.exit_code == code
    assert ("Score(85, 100)" in card.results[0].reason) == bool(code)


def test_a_skip_with_an_undeclared_metric_spoils_only_its_case():
    def score(number):
        if number == 1:
            raise Skip("not claimed", lacking=False, scores={"coverge": (0, 1)})
        return {"f1": 1}

    first, second = measured(score).results
    assert (first.outcome, second.outcome) == ("error", "scored")
    assert "'coverge'" in first.reason


def test_a_floor_must_be_applied_unless_a_flag_narrows_the_run(toy, cli):
    toy(config="[gate.floors]\nshare.right = 90", run='evaluators = ["exact"]')
    assert (cli("run").code, cli("validate").code) == (2, 2)
    narrowed = cli("run", "--evaluator", "exact")
    assert narrowed.code == 0 and "floor on share.right was not applied" in narrowed.err
    toy(config="[gate.floors]\nguardian.f1 = 90")
    assert cli("run").code == 3


def test_compare_names_a_floor_that_the_saved_run_cannot_meet(toy, cli):
    toy(run='evaluators = ["exact"]')
    cli("run", "--json", "whole.json")
    cli("run", "--evaluator", "exact", "--json", "narrow.json")
    toy(config="[gate.floors]\nshare.right = 90")
    assert cli("compare", "whole.json", "whole.json").code == 3
    assert "floor on share.right was not" in cli("compare", "whole.json", "narrow.json").out


def test_the_config_cannot_drop_an_evaluator_of_the_baseline_and_a_flag_says_so(toy, cli):
    toy()
    cli("run", "--save-baseline", "main")
    narrowed = cli("run", "--compare", "main", "--evaluator", "share")
    assert narrowed.code == 0 and "leaves them out: exact" in narrowed.out
    toy(run='evaluators = ["share"]')
    dropped = cli("run", "--compare", "main")
    assert dropped.code == 3 and "the baseline has exact" in dropped.out


@pytest.mark.parametrize(
    "settings", [{"exact": "blocking = true"}, {"config": "[gate.floors]\nexact.passRate = 50"}]
)
def test_a_check_that_blocks_or_has_a_floor_may_not_skip_a_case(toy, settings):
    toy([*ONE, {"id": "odd", "number": 2, "language": "tlh"}], **settings)
    assert run().exit_code == 3


def test_a_mistyped_language_is_named(toy, cli):
    toy([*ONE, {"id": "odd", "number": 2, "language": "Englsh"}])
    Path("bench.toml").write_text(Path("bench.toml").read_text().partition("[evaluators.share]")[0])
    ran = cli("run")
    assert ran.code == 3 and "Did you mean 'en'?" in " ".join(ran.out.split())


def test_below_a_project_the_demo_is_not_scored_in_place_of_its_system(toy, cli, monkeypatch):
    toy()
    Path("src/deep").mkdir(parents=True)
    monkeypatch.chdir("src/deep")
    words = "run", "--evaluator", "length", "--tags", "smoke"
    refused, meant = cli(*words), cli(*words, "--generator", "local")
    assert refused.code == 2 and "-c " in refused.err
    assert meant.code == 0 and "bench.toml is not in the working folder" in meant.err
