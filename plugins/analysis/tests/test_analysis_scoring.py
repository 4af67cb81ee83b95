import json
from random import Random

import pytest

from narrbench_core import (
    Completion,
    NonReader,
    Oracle,
    Session,
    load_config,
    open_session,
    read_records,
    run,
    run_to_end,
)
from narrbench_plugin_analysis import ANALYSIS, StoryAnalysis
from narrbench_plugin_book import read_book_case

LINES = [
    "Ida borrowed the ferry key.",
    "Ida left the chain loose.",
    "The ferry drifted onto the weir.",
    "Bram lost his living.",
    "Ida sold her loom to repay him.",
    "The river ran like poured slate.",
]


def place(n, key="substring"):
    return {"chapterId": "ch1", key: LINES[n]}


def at(n):
    return place(n, "quote")


def link(cause, effect, event="", consequence=""):
    return {
        "event": event,
        "eventAt": at(cause),
        "consequence": consequence,
        "consequenceAt": at(effect),
    }


def arc(kind, *beats, entity="Ida"):
    return {"entity": entity, "arcType": kind, "beats": [{"label": "", "at": at(n)} for n in beats]}


BOOK = {
    "id": "ferry",
    "locale": "en",
    "chapters": [{"id": "ch1", "content": " ".join(LINES)}],
    "knowledgeBase": [{"title": "Ida Moss"}, {"title": "Bram"}],
}
QUALITIES = {
    "expectedQualities": [{"dimension": "style", "quality": "A simile", "evidence": "poured slate"}]
}
ARCS = {
    "expectedArcs": [
        {"entity": "Ida Moss", "arcType": "fall-rise", "beatsAt": [place(0), place(1), place(4)]}
    ]
}
CAUSE = {"event": "The chain is left loose", "consequence": "The ferry drifts away"}
PLACED = CAUSE | {"eventAt": place(1), "consequenceAt": place(2)}
LINKS = {"expectedCausalChains": [{"links": [PLACED]}]}
UNPLACED = {"expectedCausalChains": [{"links": [CAUSE]}]}
FLAWS = {
    "expectedAbsentFlaws": ["Deus ex machina — the loom is shown early", "Slow start — it is not"]
}
SILENT = {"qualities": [], "arcs": [], "causalLinks": []}


def metrics(gold, **answer):
    card = run(lambda request: SILENT | answer, evaluators=["analysis"], fixtures=[BOOK | gold])
    return card.results[0].metrics


def evaluated(case, answer, context):
    return run_to_end(StoryAnalysis().evaluate(case, ANALYSIS.parse(answer, case), context))


@pytest.mark.parametrize(
    ("dimension", "quote", "recall"),
    [
        ("style", at(5), 100),
        ("plot", at(5), 0),
        ("style", at(4), 0),
        ("style", at(5) | {"quote": "wet slate"}, 0),
    ],
)
def test_a_quality_needs_its_place_and_dimension(dimension, quote, recall):
    answer = [{"dimension": dimension, "label": "A simile", "at": quote}]
    assert metrics(QUALITIES, qualities=answer)["qualityRecall"] == recall


def test_a_repeated_answer_costs_precision():
    found = metrics(LINKS, causalLinks=[link(1, 2)] * 4)
    assert found == pytest.approx({"causalCoverage": 100, "causalPrecision": 25, "analysis": 40})


@pytest.mark.parametrize("padding", ["", " It rained." * 60])
def test_a_link_turned_round_is_missed(padding):
    gold = LINKS | {"chapters": [{"id": "ch1", "content": " ".join(LINES) + padding}]}
    assert metrics(gold, causalLinks=[link(2, 1)])["causalCoverage"] == 0
    assert metrics(gold, causalLinks=[link(1, 2)])["causalCoverage"] == 100


def test_beats_count_only_in_order():
    assert metrics(ARCS, arcs=[arc("fall-rise", 0, 1, 4)])["analysis"] == 100
    assert metrics(ARCS, arcs=[arc("fall-rise", 4, 1, 0)])["beatRecall"] == pytest.approx(
        100 / 3, abs=0.01
    )
    assert metrics(ARCS, arcs=[arc("fall-rise", 0, 1, 4, entity="Bram")])["beatRecall"] == 0


def test_an_arc_type_earns_the_headline_nothing_alone_and_a_wrong_one_halves_it():
    guessed = metrics(ARCS, arcs=[arc("fall-rise")])
    assert (guessed["arcTypeRecall"], guessed["analysis"]) == (100, 0)
    assert metrics(ARCS, arcs=[arc("rise", 0, 1, 4)])["analysis"] == 50


def test_only_a_characters_first_arc_counts():
    assert metrics(ARCS, arcs=[arc("rise"), arc("fall-rise")])["arcTypeRecall"] == 0


def test_odd_arc_types_are_read_or_left_unscored():
    def typed(label):
        gold = {"expectedArcs": [ARCS["expectedArcs"][0] | {"arcType": label}]}
        return metrics(gold, arcs=[arc("fall", 0, 1, 4)])

    assert typed("flat-fall")["arcTypeRecall"] == 100
    assert "arcTypeRecall" not in typed("spiral")
    assert typed("spiral")["beatRecall"] == 100


SIMILE = [{"dimension": "style", "label": "", "at": at(5)}]


@pytest.mark.parametrize(
    ("kind", "where", "unalleged", "headline"),
    [("contrivance", 4, 50, 67), ("contrivance", 2, 100, 100), ("telling", 4, 100, 100)],
)
def test_an_absent_flaw_is_alleged_by_its_place_and_kind(kind, where, unalleged, headline):
    placed = {"absentFlawsAt": [place(4) | {"kind": "contrivance"}, place(0) | {"kind": "pacing"}]}
    flaw = [{"kind": kind, "label": "Deus ex machina", "at": at(where)}]
    found = metrics(QUALITIES | FLAWS | placed, qualities=SIMILE, flaws=flaw)
    assert (found["noAbsentFlaws"], round(found["analysis"])) == (unalleged, headline)


def test_an_absent_flaw_without_a_place_is_guessed_from_its_kind_and_spares_the_headline():
    flaw = [{"kind": "contrivance", "label": "A lucky loom", "at": at(4)}]
    found = metrics(QUALITIES | FLAWS, qualities=SIMILE, flaws=flaw)
    assert (found["noAbsentFlaws"], found["analysis"]) == (50, 100)


def chain(*links):
    return {"expectedCausalChains": [{"links": list(links)}]}


def labelled(cause, effect, **more):
    return CAUSE | {"eventAt": place(cause), "consequenceAt": place(effect)} | more


def test_any_quote_from_the_passage_finds_an_event():
    told = place(2) | {"passages": [place(2) | {"through": "repay him"}]}
    gold = chain(labelled(1, 2, consequenceAt=told))
    found = [metrics(gold, causalLinks=[link(1, n)])["analysis"] for n in (2, 3, 4, 5)]
    assert found == [100, 100, 100, 0]


def test_two_ends_in_one_passage_still_have_a_direction():
    told = {"passages": [place(0) | {"through": "repay him"}]}
    gold = chain(labelled(1, 2, eventAt=place(1) | told, consequenceAt=place(2) | told))
    assert metrics(gold, causalLinks=[link(0, 3)])["analysis"] == 100
    assert metrics(gold, causalLinks=[link(3, 0)])["analysis"] == 0


def test_an_unlabelled_link_costs_less_than_a_reversed_one_or_mere_sequence():
    gold = LINKS | {"wrongLinks": [labelled(4, 5)]}

    def beside_the_right_one(cause, effect):
        return round(metrics(gold, causalLinks=[link(1, 2), link(cause, effect)])["analysis"])

    assert beside_the_right_one(3, 4) == 89
    assert beside_the_right_one(2, 1) == beside_the_right_one(4, 5) == 67


def test_flooding_loses():
    every = [link(a, b) for a in range(6) for b in range(6) if a != b]
    found = metrics(LINKS, causalLinks=every)
    assert (found["causalCoverage"], round(found["analysis"])) == (100, 7)


def test_an_optional_label_is_never_missed_and_stands_in_at_half():
    gold = chain(labelled(3, 4, optional=True), PLACED)
    assert metrics(gold, causalLinks=[link(1, 2)])["analysis"] == 100
    assert metrics(gold, causalLinks=[link(1, 2), link(3, 4)])["analysis"] == 100
    assert round(metrics(gold, causalLinks=[link(3, 4)])["analysis"]) == 67


def test_each_defensible_type_and_dimension_is_accepted():
    gold = {
        "expectedArcs": [ARCS["expectedArcs"][0] | {"alsoTypes": ["circular"]}],
        "expectedQualities": [QUALITIES["expectedQualities"][0] | {"alsoDimensions": ["theme"]}],
    }
    theme = [SIMILE[0] | {"dimension": "theme"}]
    assert metrics(gold, arcs=[arc("circular", 0, 1, 4)], qualities=theme)["analysis"] == 100


def test_gold_that_mostly_lacks_places_gives_no_headline():
    unplaced = {"expectedArcs": [{"entity": "Ida", "arcType": "fall", "beats": ["Errs", "Pays"]}]}
    answer, book = SILENT | {"qualities": SIMILE}, BOOK | QUALITIES | unplaced
    card = run(lambda request: answer, evaluators=["analysis"], fixtures=[book])
    assert card.results[0].metrics["qualityRecall"] == 100
    assert "analysis" not in card.results[0].metrics
    assert any("add --llm" in warning for warning in card.warnings)


def test_validate_names_a_passage_that_does_not_end(cli, project):
    told = place(2) | {"passages": [place(2) | {"through": "Ida borrowed"}]}
    project.write("book.json", BOOK | chain(labelled(1, 2, consequenceAt=told)))
    ran = cli("validate", "book.json")
    assert ran.code == 2
    assert "consequenceAt.passages[0].through" in ran.out + ran.err


def test_gold_without_places_is_scored_apart_and_keeps_its_direction():
    right = metrics(UNPLACED, causalLinks=[link(0, 3, "A loose chain", "The ferry drifted")])
    assert right == {"lexicalF1": 100}
    wrong = metrics(UNPLACED, causalLinks=[link(0, 3, "The ferry drifted", "A loose chain")])
    assert wrong == {"lexicalF1": 0}


def test_partial_gold_ignores_links_that_it_says_nothing_about():
    found = metrics(LINKS | {"causesOf": [place(2)]}, causalLinks=[link(1, 2), link(2, 3)])
    assert found == {"analysis": 100, "causalCoverage": 100, "causalPrecision": 100}


def test_invalid_output_misses_the_gold_and_alleges_the_flaws():
    assert metrics(QUALITIES | FLAWS, arcs=7) == {
        "analysis": 0,
        "qualityRecall": 0,
        "noAbsentFlaws": 0,
    }


class Judge:
    endpoint, default_model = "scripted", "m"

    def __init__(self, verdict):
        self.verdict, self.prompts = verdict, []

    def price(self, model):
        return None

    def complete(self, prompt):
        self.prompts.append(prompt.user)
        return Completion(json.dumps({"reason": "Because.", "verdict": self.verdict}))


@pytest.mark.parametrize(("verdict", "f1", "unalleged"), [("pass", 1, 0), ("fail", 0, 2)])
@pytest.mark.parametrize("locale", ["en", "zh"])
def test_the_judges_decide_paraphrase_and_flaws(project, verdict, f1, unalleged, locale):
    path = project.write("book.json", BOOK | UNPLACED | FLAWS | {"locale": locale})
    case, judge = read_book_case(next(read_records(path))), Judge(verdict)
    config = load_config({"run": {"llm": True, "cache": False}, "judge": {"provider": "fake"}})
    answer = SILENT | {
        "causalLinks": [link(0, 3, "Carelessness", "A wreck")],
        "flaws": [{"kind": "pacing", "label": "Dull", "at": at(0)}],
    }
    found = evaluated(case, answer, Session(config, {"providers": {"fake": judge}}).context())
    assert (found.scores["judgedF1"][0], found.scores["noAbsentFlaws"][0]) == (f1, unalleged)
    assert found.scores["analysis"] == (2 * f1, 2)
    assert "lexicalF1" not in found.scores
    assert all(("小说编辑" in prompt) == (locale == "zh") for prompt in judge.prompts)
    assert sum(note.kind == "judge" for note in found.notes) == len(judge.prompts) == 3


def test_the_oracle_gets_everything_and_no_guess_gets_far(repository):
    context = open_session().context()
    cases = list(map(read_book_case, read_records(repository / "fixtures/analysis")))
    for control in StoryAnalysis().controls(context):
        if isinstance(control, Oracle | NonReader):
            perfect = isinstance(control, Oracle)
            answers = (
                control.answer(c) if perfect else control.answer(c, Random(0)) for c in cases
            )
            scores = [
                evaluated(c, a, context).scores["analysis"]
                for c, a in zip(cases, answers, strict=True)
            ]
            share = sum(got for got, _ in scores) / sum(room for _, room in scores)
            assert share == 1 if perfect else share < 0.25, control.name


def test_the_reference_fixtures_can_be_won_but_have_no_headline_without_a_judge(shared):
    context = open_session().context()
    oracle = StoryAnalysis().controls(context)[0]
    for record in read_records(shared / "data/reference-fixtures/fixtures/analysis"):
        case = read_book_case(record)
        scores = evaluated(case, oracle.answer(case), context).scores
        assert not scores["analysis"].denominator
        for name in ("arcTypeRecall", "lexicalF1"):
            assert scores[name].numerator == scores[name].denominator > 0, (case.id, name)


def test_validate_names_alternatives_and_wrong_links_that_could_never_match(cli, project):
    arcs = [ARCS["expectedArcs"][0] | {"alsoTypes": ["cirular"]}]
    project.write("book.json", BOOK | {"expectedArcs": arcs, "wrongLinks": [CAUSE]})
    ran = cli("validate", "book.json")
    assert "alsoTypes[0]: 'cirular' is unknown" in ran.out + ran.err
    assert "wrongLinks[0]: give" in ran.out + ran.err
