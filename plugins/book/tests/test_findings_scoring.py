from itertools import permutations
from random import Random

import pytest
from attrs import frozen
from hypothesis import given, strategies as st

from narrbench_core import NonReader, Oracle, Record, open_session, overlaps, read_json, run
from narrbench_plugin_book import FindingsEvaluator, FindingsTask, pair_off, read_book_case
from narrbench_plugin_book.matching import overlapping

TYPO, DEAD, STYLE = "l1.name-typo", "l1.dead-character", "l2.cliche"
TEXT = (
    "Ann rowed. Anne bailed. The dead man sang. She dreamt he spoke. It rained. It rained.\n\nEnd."
)


@frozen
class Faults(FindingsEvaluator):
    task = FindingsTask(
        "faults",
        "1",
        "Find faults.",
        detectors=(TYPO, DEAD, "l1.*", "l3.*", "l2.proofread", "l2.pov-leak"),
    )


@frozen
class Taste(FindingsEvaluator):
    task = FindingsTask(
        "taste",
        "1",
        "Find flaws.",
        detectors=(STYLE, "l2.*", "!l2.proofread"),
        quote_limit=(1, "paragraphs"),
        owns_unnamed=False,
    )


def gold(substring, detector=TYPO, **more):
    return {"chapterId": "c1", "detectorId": detector, "substring": substring, **more}


def found(quote, detector=TYPO, **more):
    return {"chapterId": "c1", "detectorId": detector, "quote": quote, **more}


def book(issues=(), text=TEXT, **more):
    chapters = [{"id": "c1", "content": text}]
    return {"id": "b", "locale": "en", "chapters": chapters, "expectedIssues": list(issues), **more}


DREAM = gold("dreamt he spoke", DEAD, device="dream")


def scored(fixture, findings, evaluator=Faults, claims=None, **settings):
    def system(request):
        return {"findings": findings}

    system.detectors = claims
    config = {"generators": {"ours": settings}} if settings else {}
    card = run(
        {"ours": system}, evaluators=evaluator(), fixtures=[fixture], config=config, save=False
    )
    return card.results[0]


def test_hits_misses_false_alarms_and_traps_are_counted_and_noted():
    fixture = book([gold("Anne"), gold("dead man", DEAD)], traps=[DREAM])
    result = scored(fixture, [found("Anne bailed."), found("he spoke"), found("End.")])
    assert result.counts["precision"] == (1, 3)
    assert result.counts["recall"] == (1, 2)
    assert result.metrics["f1"] == 40
    assert result.slices["device=dream"] == {"fpr": (1, 1)}
    assert result.slices[f"detector={DEAD}"]["recall"] == (0, 1)
    assert [note.kind for note in result.notes] == ["hit", "miss", "trap", "false-alarm"]
    assert all(
        TEXT[n.start : n.end] == n.quote and n.part == "c1" and n.label for n in result.notes
    )


def test_the_matching_is_maximum_whatever_the_order():
    fixture = book([gold("Anne"), gold("dead man")])
    for findings in permutations(
        [found("Anne bailed. The dead man"), found("bailed", start=0), found("Anne b")]
    ):
        assert scored(fixture, list(findings)).counts["recall"] == (2, 2)


def test_a_duplicate_is_a_false_positive():
    assert scored(book([gold("Anne")]), [found("Anne")] * 2).counts["precision"] == (1, 2)


@pytest.mark.parametrize(
    "finding",
    [
        found("Anne", DEAD),
        found("Anne", "made-up"),
        found("Anne", chapterId="c9"),
        found("Anne swam", start=11, end=15),
        found(" "),
        found("Ann rowed. Anne bailed. The dead man sang. She"),
    ],
)
def test_these_match_nothing(finding):
    assert scored(book([gold("Anne")]), [finding]).counts["precision"] == (0, 1)


def test_the_quote_limit_is_three_sentences_or_one_paragraph():
    assert scored(book([gold("Anne")]), [found(TEXT[:43])]).metrics["f1"] == 100
    fixture = book([gold("Anne", STYLE)])
    assert scored(fixture, [found(TEXT[:-4], STYLE)], Taste).metrics["f1"] == 100
    assert scored(fixture, [found(TEXT, STYLE)], Taste).metrics["f1"] == 0


def test_an_overlong_quote_still_trips_traps():
    assert scored(book(traps=[DREAM]), [found(TEXT)]).metrics["fpr"] == 100


def test_start_chooses_among_repeats():
    fixture = book([gold("It rained.", start=TEXT.rindex("It"))])
    assert scored(fixture, [found("rained", start=TEXT.rindex("rained"))]).metrics["f1"] == 100
    assert scored(fixture, [found("It rained.", start=TEXT.index("It"))]).metrics["f1"] == 0


def test_a_bare_repeated_quote_takes_one_place():
    fixture = book(
        [gold("It rained.", start=TEXT.index("It")), gold("It rained.", start=TEXT.rindex("It"))]
    )
    assert scored(fixture, [found("It rained.")]).counts["recall"] == (1, 2)
    assert scored(fixture, [found("It rained.")] * 2).counts["recall"] == (2, 2)
    assert scored(book([gold("dead man")]), [found("e")]).metrics["f1"] == 0


def test_unclaimed_gold_lowers_coverage_but_no_false_alarm_is_hidden():
    fixture = book([gold("Anne"), gold("dead man", DEAD)], traps=[DREAM])
    result = scored(fixture, [found("Anne")], claims=[TYPO])
    assert (result.metrics["f1"], result.metrics["coverage"]) == (100, 50)
    assert result.counts["f1All"] == (2, 3)
    result = scored(fixture, [found("Anne"), found("he spoke", DEAD)], claims=[TYPO])
    assert (result.metrics["precision"], result.metrics["fpr"]) == (50, 100)


def test_a_case_that_is_wholly_unclaimed_is_skipped_and_still_counts_in_coverage():
    result = scored(book([gold("dead man", DEAD)], traps=[DREAM]), [], claims=[TYPO])
    assert (result.outcome, result.lacking) == ("skipped", False)
    assert result.counts == {"coverage": (0, 1), "f1All": (0, 1)}


def test_a_systems_own_ids_are_mapped():
    findings = [found("Anne", "spelling")]
    assert (
        scored(book([gold("Anne")]), findings, detector_map={"spelling": TYPO}).metrics["f1"] == 100
    )


@pytest.mark.parametrize(
    ("renamed", "warned"), [({}, True), ({"spelling": TYPO}, False), ({"spelling": DEAD}, False)]
)
def test_an_id_that_is_not_mapped_gets_one_warning(renamed, warned):
    card = run(
        {"ours": lambda _: {"findings": [found("Anne", "spelling"), found("End.", "spelling")]}},
        evaluators=Faults(),
        fixtures=[book([gold("Anne")])],
        config={"generators": {"ours": {"detector_map": renamed}}},
        save=False,
    )
    assert sum("'spelling'" in w and "detector_map" in w for w in card.warnings) == warned


def test_invalid_output_misses_the_gold_and_trips_the_traps():
    result = scored(book([gold("Anne")], traps=[DREAM]), "none")
    assert result.outcome == "invalid"
    assert [result.metrics[name] for name in ("f1", "recall", "fpr")] == [0, 0, 100]
    assert scored(book(), "none").metrics == {"cleanChapters": 0}


def test_silence_on_clean_text_earns_no_f1():
    assert scored(book(), []).metrics == {"cleanChapters": 100}
    assert scored(book(), [found("Anne")]).metrics["precision"] == 0


def test_gold_without_a_place_is_scored_apart():
    fixture = book([{"descriptionPattern": "name-typo"}, {"descriptionPattern": "doubled"}])
    findings = [found("Anne"), found("Ann r"), found("It", DEAD, message="Doubled."), found("?")]
    metrics = scored(fixture, findings).metrics
    assert metrics == {"coverage": 100, "unlocatedRecall": 100, "unlocatedPrecision": 50}
    assert scored(fixture, []).metrics == {"coverage": 100, "unlocatedRecall": 0}


def test_gold_that_is_not_in_its_chapter_has_no_place():
    result = scored(book([gold("Anne"), gold("it RAINED")]), [found("Anne"), found("It rained")])
    assert (result.counts["f1"], result.counts["unlocatedRecall"]) == ((2, 2), (1, 1))


def test_a_background_book_excuses_a_few_findings_in_untouched_text_but_not_spam():
    lines = [f"Line {n} is here." for n in range(100)]
    fixture = book([gold("Line 7 ")], " ".join(lines), background=True)
    result = scored(fixture, [found(lines[n]) for n in (7, 20, 30)])
    assert (result.metrics["f1"], result.metrics["background"]) == (100, 2)
    assert scored(fixture, [found("Line 7 "), found("is here. Line 8 ")]).metrics["precision"] == 50
    assert scored(fixture, [found(line) for line in lines]).metrics["f1"] < 5
    assert scored(fixture, [found("Line 7 "), found(" ".join(lines[20:25]))]).metrics["f1"] == 100
    assert scored(fixture, [found("Line 7 "), found("Nowhere.")]).metrics["precision"] == 50


@pytest.mark.parametrize(
    ("fixture", "faults", "taste"),
    [
        (book([gold("Anne")]), True, False),
        (book([gold("Anne", "l2.proofread")]), True, False),
        (book([gold("Anne", STYLE)], expectedNonIssues=["A dream."]), False, True),
        (book([gold("Anne", STYLE)], traps=[DREAM]), True, True),
        (book(traps=[gold("Anne", STYLE)]), False, True),
        (book([{"descriptionPattern": "cliche"}]), True, False),
        (book(expectedNonIssues=["A dream."]), True, False),
        (book(), True, True),
        (book(expectedAbsentFlaws=["padding"]), False, False),
        (book() | {"expectedIssues": None}, False, False),
    ],
)
def test_each_task_takes_the_fixtures_with_its_gold(fixture, faults, taste):
    case = read_book_case(Record(fixture))
    assert (Faults().takes(case), Taste().takes(case)) == (faults, taste)


def test_on_the_reference_fixtures_only_the_oracle_scores(shared):
    files = sorted(shared.glob("data/reference-fixtures/fixtures/guardian/*.json"))
    cases = [read_book_case(Record(read_json(path))) for path in files]
    task = Faults.task
    by_key = {task.request(case).key: case for case in cases}
    for control in Faults().controls(open_session().context()):
        if not isinstance(control, Oracle | NonReader):
            continue

        def system(request, context, control=control):
            chance = [Random(0)] if isinstance(control, NonReader) else []
            return control.answer(by_key[request.key], *chance)

        card = run(system, evaluators=Faults(), fixtures=files, save=False)
        assert [result.outcome for result in card.results] == ["scored"] * len(files)
        values = {row.metric: row.value for row in card.summary if row.slice is None}
        if isinstance(control, Oracle):
            assert values["f1"] == values["unlocatedRecall"] == values["unlocatedPrecision"] == 100
        else:
            assert values["f1"] < 15, control.name


SPANS = st.lists(st.tuples(st.integers(0, 12), st.integers(1, 5)).map(lambda p: (p[0], sum(p))))


@given(SPANS, SPANS)
def test_every_overlap_is_found_once(left, right):
    pairs = [(i, j) for i, a in enumerate(left) for j, b in enumerate(right) if overlaps(a, b)]
    assert sorted(overlapping(left, right)) == pairs


@given(st.lists(st.lists(st.integers(0, 4), unique=True), max_size=5))
def test_no_pairing_is_larger(options):
    owner = pair_off(dict(enumerate(options)))
    assert all(candidate in options[key] for candidate, key in owner.items())
    best = max(
        sum(c in o for c, o in zip(p, options, strict=False)) for p in permutations(range(5))
    )
    assert len(set(owner.values())) == len(owner) == best


def test_an_issue_is_found_under_any_detector_that_it_accepts():
    fixture = book([gold("Anne", alsoDetectors=["l2.proofread"])])
    assert scored(fixture, [found("Anne", "l2.proofread")]).metrics["f1"] == 100
    assert scored(fixture, [found("Anne", DEAD)]).metrics["f1"] == 0


def test_a_trap_for_a_claimed_detector_is_scored_beside_unclaimed_gold():
    fixture = book([gold("Anne")], traps=[DREAM])
    result = scored(fixture, [found("dreamt", DEAD)], claims=[DEAD])
    assert (result.metrics["fpr"], result.metrics["coverage"]) == (100, 0)


@pytest.mark.parametrize(("reports", "precision"), [(0, 100), (1, 100), (2, 50)])
def test_an_optional_issue_is_never_missed_and_may_be_reported_once(reports, precision):
    fixture = book([gold("Anne"), gold("man sang", DEAD, optional=True)])
    metrics = scored(fixture, [found("Anne"), *[found("sang", DEAD)] * reports]).metrics
    assert (metrics["recall"], metrics["precision"]) == (100, precision)
