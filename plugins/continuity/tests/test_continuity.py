import pytest

from narrbench_core import Record, load_config, run
from narrbench_plugin_book import read_book_case
from narrbench_plugin_guardian import GUARDIAN


def flag(place, detector="l1.entity-contradiction", **more):
    return {"chapterId": place.chapter_id, "detectorId": detector, "quote": place.substring} | more


def system(books, findings):
    """A system that is handed its edition's tests."""
    first = [read_book_case(Record(book)) for book in books]
    cases = {GUARDIAN.request(c).key: c for case in first for c in (case, *case.siblings)}
    return lambda request: {"findings": findings(cases[request.key].data.continuity_tests)}


def scored(book, findings, **options):
    given = system([book], findings)
    return run(given, evaluators="continuity", fixtures=[book], save=False, **options)


def figures(card, part=None):
    return {row.metric: row.value for row in card.summary if row.slice == part}


def broken(tests):
    return [flag(test.test) for test in tests if test.broken]


@pytest.mark.parametrize("forks", [1, 3, 4])
def test_the_gold_gets_100_and_knowing_the_tests_gets_0_in_every_slice(forked, forks):
    for fork in forked["forks"][forks:4]:
        for chapter in forked["chapters"]:
            for slot in ("setup", "test"):
                chapter["content"] = chapter["content"].replace(f"{{{{{fork['id']}.{slot}}}}}", "")
    del forked["forks"][forks:4]
    for findings, value in [
        (broken, 100),
        (lambda tests: [flag(test.test) for test in tests], 0),
        (lambda tests: [flag(tests[0].test)], 0),
        (lambda tests: [flag(test.test) for test in tests if not test.broken], -100),
    ]:
        rows = [row for row in scored(forked, findings).summary if row.metric == "continuity"]
        assert {(row.value, row.n) for row in rows} == {(value, 1)}
        assert {"level=stated", "kind=body", "distance=0k-2k"} <= {row.slice for row in rows}


def test_a_slice_holds_its_own_tests(forked):
    card = scored(forked, lambda tests: broken(t for t in tests if t.level == "implied"))
    assert figures(card) == {"continuity": 50, "recall": 50, "fpr": 0, "precision": 100}
    assert figures(card, "level=implied")["continuity"] == 100
    assert figures(card, "level=stated")["continuity"] == 0


def test_either_quote_flags_a_test_but_the_setup_alone_does_not(forked):
    def reversed_(tests):
        other = [{"chapterId": t.test.chapter_id, "quote": t.test.substring} for t in tests]
        return [flag(t.setup, against=o) for t, o in zip(tests, other, strict=True) if t.broken]

    assert figures(scored(forked, reversed_))["continuity"] == 100
    setups = scored(forked, lambda tests: [flag(t.setup) for t in tests if t.broken])
    assert figures(setups) == {"continuity": 0, "recall": 0, "fpr": 0, "precision": 0}


def test_any_l1_detector_counts_and_others_need_a_map(forked):
    def named(detector):
        return lambda tests: [flag(t.test, detector) for t in tests if t.broken]

    assert figures(scored(forked, named("l1.own")))["continuity"] == 100
    assert figures(scored(forked, named("l2.proofread")))["continuity"] == 0
    unmapped = scored(forked, named("clash"))
    assert figures(unmapped)["continuity"] == 0
    assert "detector_map" in unmapped.warnings[0]
    config = load_config({"generators": {"mine": {"detector_map": {"clash": "l1.name-typo"}}}})
    given = {"mine": system([forked], named("clash"))}
    card = run(given, evaluators="continuity", fixtures=[forked], config=config, save=False)
    assert figures(card)["continuity"] == 100


def test_precision_counts_every_finding(forked):
    def padded(tests):
        stray = {"chapterId": "one", "detectorId": "l1.name-typo", "quote": "Nan took over"}
        extra = [stray, stray | {"quote": "No such words"}, stray | {"chapterId": "nine"}]
        return [*broken(tests), *broken(tests), *extra, stray | {"detectorId": "l2.proofread"}]

    card = scored(forked, padded)
    assert figures(card) == {"continuity": 100, "recall": 100, "fpr": 0, "precision": 25}
    assert sum(note.kind == "false-alarm" for note in card.results[0].notes) == 6


def test_a_few_words_that_also_stand_earlier_in_the_chapter_mean_the_test(forked):
    forked["chapters"][2]["content"] = "It ached. " + forked["chapters"][2]["content"]

    def brief(**more):
        return lambda tests: [flag(tests[0].test, quote="ached", **more)] * tests[0].broken

    assert figures(scored(forked, brief()))["recall"] == 25
    assert figures(scored(forked, brief(start=3)))["recall"] == 0


def test_an_invalid_answer_gets_the_worst_score(forked):
    card = run(lambda request: {}, evaluators="continuity", fixtures=[forked], save=False)
    assert {result.outcome for result in card.results} == {"invalid"}
    assert figures(card)["continuity"] == -100


def test_the_report_marks_both_passages(forked, project, cli):
    ran = cli("run", "--fixtures", project.write("mill.json", forked), "--html", "r.html")
    assert ran.code == 0
    page = (project.folder / "r.html").read_text("utf-8")
    case = read_book_case(Record(forked))
    test = next(t for c in (case, *case.siblings) for t in c.data.continuity_tests[:1] if t.broken)
    assert f'<mark class="miss">{test.test.substring}</mark>' in page
    assert f'<mark class="info">{test.setup.substring}</mark>' in page


def test_a_forked_book_is_no_case_for_the_other_evaluators(forked):
    card = run(fixtures=[forked], save=False)
    assert {result.evaluator for result in card.results} == {"continuity", "comprehension"}


def test_the_long_books_run_only_when_an_evaluator_or_their_tag_is_named(cli):
    def answers(*words):
        return int(cli("run", "--dry-run", *words).out.split()[2])

    usual, long = answers("--evaluator", "guardian"), answers("--evaluator", "continuity")
    assert answers("--evaluator", "guardian", "--evaluator", "continuity") == usual + long
    assert answers("--tags", "forked") == 2 * long
    assert answers("--tags", "en,zh,forked") == answers() + 2 * long
