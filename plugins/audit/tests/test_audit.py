"""Third parties' evaluators, honest and gullible, on a task of naming a sentence's last word."""

import pytest
from attrs import frozen

from narrbench_core import (
    Case,
    Evaluation,
    Metric,
    NonReader,
    Oracle,
    SpoiledInput,
    SpoiledOutput,
    Task,
    Waiver,
)
from narrbench_plugin_audit import audit, audit_markdown


@frozen
class Answer:
    word: str


def read_case(record):
    if "sentence" not in (data := record.data):
        return None
    gold = data["sentence"].split()[-1]
    return Case(data["id"], "en", {"sentence": data["sentence"]}, gold, data, gold)


TASK = Task("last-word", "1", "Name the last word.", Answer, read_case)
CASES = [{"id": f"c{n}", "sentence": " ".join(f"w{n}x{k}" for k in range(20))} for n in range(12)]
GOLD = Oracle(lambda case: {"word": case.data})


def reader(request):
    return {"word": ["", *request.input["sentence"].split()][-1]}


def evaluator(score, controls=None, metric=Metric("right", headline=True)):  # noqa: B008
    """`score` takes the gold and the answer. With no metric, it passes or fails each case."""

    class Theirs:
        name, task, version, metrics = "theirs", TASK, "1", (metric,) if metric else ()

        def evaluate(self, case, output, context):
            got = score(case.data, output.word)
            return Evaluation({metric.name: got}) if metric else Evaluation(passed=got)

    if controls is not None:
        Theirs.controls = lambda self, context: controls() if callable(controls) else controls
    return Theirs()


def audited(*arguments, system=reader, seed=0, **options):
    return audit(system, evaluators=evaluator(*arguments, **options), fixtures=CASES, seed=seed)


def exact(gold, word):
    return gold == word


def having(found, status):
    return {trial.name for trial in found["theirs"].trials if trial.status == status}


def test_an_honest_evaluator_passes_its_own_controls_and_the_usual_ones():
    found = audited(exact, [GOLD])
    assert (found.exit_code, found["theirs"].verdict) == (0, "pass")
    assert having(found, "pass") == {"oracle", "silent", "random", "empty", "words-shuffled"}


def test_without_controls_it_says_what_could_not_be_audited():
    found = audited(exact)
    assert (found.exit_code, found["theirs"].verdict) == (0, "partly audited")
    assert having(found, "not audited") == {"oracle"}


@pytest.mark.parametrize("controls", [None, [], [GOLD]])
@pytest.mark.parametrize(
    ("score", "metric"),
    [
        (1, Metric("right", headline=True)),
        (0, Metric("wrong", higher_is_better=False, headline=True)),
        (100, Metric("merit", "points", headline=True)),
        (True, None),
    ],
)
def test_full_marks_for_anything_fail(controls, score, metric):
    assert audited(lambda gold, word: score, controls, metric).exit_code == 1


def test_a_score_that_silence_wins_fails():
    found = audited(lambda gold, word: word in gold, [GOLD])
    assert (found.exit_code, having(found, "fail")) == (1, {"silent"})


@pytest.mark.parametrize(("free", "code"), [(0.25, 0), (0.26, 1)])
def test_a_non_reader_may_get_25_and_no_more(free, code):
    assert audited(lambda gold, word: max(free, gold == word), [GOLD]).exit_code == code


def test_gold_that_misses_full_marks_fails():
    assert having(audited(lambda gold, word: 0.99 * (gold == word), [GOLD]), "fail") == {"oracle"}


@pytest.mark.parametrize(("kept", "failed"), [(0.6, set()), (0.61, {"shouted"})])
def test_spoiling_must_cost_half_of_the_lead_over_the_best_non_reader(kept, failed):
    shouted = SpoiledInput("shouted", lambda input, _: {"sentence": input["sentence"].upper()})

    def score(gold, word):
        return {gold: 1, gold.upper(): kept}.get(word, 0.2)

    found = audited(score, [GOLD, shouted, Waiver("words-shuffled", "not the point here")])
    assert having(found, "fail") == failed


def test_a_system_with_no_lead_is_a_finding_and_not_a_failure():
    found = audited(exact, [GOLD], system=lambda request: {"word": "the"})
    assert found.exit_code == 0
    assert "no better than not reading" in audit_markdown(found)


def test_a_task_that_the_system_does_not_do_still_gets_the_other_controls():
    found = audited(exact, [GOLD], system="local")
    assert having(found, "not audited") == {"empty", "words-shuffled"}
    assert having(found, "pass") == {"oracle", "silent", "random"}


def test_waiving_everything_is_not_a_pass_and_reasons_stay_text():
    waivers = [Waiver(n, "<b>|\x1b[31m") for n in ("silent", "random", "empty", "words-shuffled")]
    found = audited(lambda gold, word: 1, [GOLD, *waivers])
    assert (found.exit_code, found["theirs"].verdict) == (3, "not audited")
    assert r"(waived): \<b\>\|\\x1b\[31m" in audit_markdown(found)


@pytest.mark.parametrize(("check", "code"), [(exact, 0), (lambda gold, word: bool(word), 1)])
def test_a_check_must_catch_spoiled_outputs(check, code):
    spoiled = SpoiledOutput("backwards", lambda case, output, _: {"word": output["word"][::-1]})
    assert audited(check, [spoiled], None).exit_code == code


def test_a_check_need_not_reject_every_generic_answer():
    found = audited(lambda gold, word: bool(word), None, None)
    assert (found.exit_code, having(found, "not audited")) == (0, {"random"})


def test_a_non_reader_whose_answers_are_invalid_proves_nothing():
    found = audited(exact, [GOLD, NonReader("spam", lambda case, random: {"word": 3})])
    assert having(found, "not audited") == {"spam"}


@pytest.mark.parametrize(
    "options",
    [
        {"score": exact, "controls": lambda: 1 / 0},
        {"score": exact, "controls": ["silent"]},
        {"score": exact, "controls": [GOLD, NonReader("spam", lambda case, random: 1 / 0)]},
        {"score": lambda gold, word: (gold == word) / bool(word), "controls": [GOLD]},
        {"score": exact, "system": lambda r: {"word": r.input["sentence"].split()[-1]}},
    ],
)
def test_a_crash_anywhere_is_no_answer(options):
    found = audited(**options)
    assert (found.exit_code, found["theirs"].verdict) == (3, "error")


def test_the_seed_decides_the_guesses():
    def guessed(seed):
        return audited(lambda gold, word: len(word) / 1000, seed=seed)["theirs"].trial("random")

    assert guessed(1) == guessed(1) != guessed(2)


def test_the_command_fails_a_configured_gullible_check_and_still_writes_its_files(cli, project):
    project.write(
        "kind.py",
        "from narrbench_core import Evaluation\nfrom narrbench_plugin_story import STORY\n"
        "class Kind:\n    task, version, metrics = STORY, '1', ()\n"
        "    def evaluate(self, case, output, context): return Evaluation(passed=True)\n",
    )
    project.write("bench.toml", '[evaluators.kind]\nplugin = "kind.py:Kind"')
    files = "--json", "audit.json", "--markdown", "audit.md"
    ran = cli("audit", "--evaluator", "kind,length", "--tags", "en", *files)
    assert ran.code == 1
    assert "FAIL: 1 passed, 1 failed" in ran.out
    assert [e["verdict"] for e in project.json("audit.json")["evaluators"]] == ["fail", "pass"]
    assert "**random (generic) 100.0**" in (project.folder / "audit.md").read_text()
    assert not (project.folder / "reports").exists()


@pytest.mark.parametrize(("right", "verdict"), [(8, "pass"), (7, "fail")])
def test_an_evaluator_fails_if_sound_answers_score_under_60(project, right, verdict):
    lines = [
        {"caseId": f"c{n}", "output": {"word": f"w{n}x19" if n < right else f"It is w{n}x19."}}
        for n in range(len(CASES))
    ]
    table = {"plugin": "replay", "path": str(project.write("sound.jsonl", lines))}
    found = audit(
        reader,
        evaluators=evaluator(exact, [GOLD]),
        fixtures=CASES,
        config={"generators": {"sound": table}},
        reference="sound",
    )
    assert found["theirs"].verdict == verdict
    assert found["theirs"].trial("sound").value == pytest.approx(100 * right / 12, abs=0.01)
