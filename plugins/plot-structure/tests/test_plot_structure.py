import json
from random import Random

import pytest

from narrbench_core import (
    NonReader,
    Oracle,
    Record,
    Session,
    Verdict,
    load_config,
    open_session,
    run,
    run_to_end,
)
from narrbench_plugin_book import Book, Chapter
from narrbench_plugin_plot_structure import (
    PLOT_STRUCTURE,
    POINT_KINDS,
    PlotStructure,
    find_structure,
)
from narrbench_plugin_signals import read_narrative


def at(number, key="quote"):
    return {"chapterId": f"ch{number // 25 + 1}", key: f"Step {number} came."}


def points(*numbers, key="quote"):
    return [{"kind": kind, **at(n, key)} for kind, n in zip(POINT_KINDS, numbers, strict=False)]


def pair(plant, payoff, key="quote"):
    return {"plant": at(plant, key), "payoff": at(payoff, key)}


ACTS = [{"act": act, "chapterId": f"ch{n}"} for act, n in ((1, 1), (2, 3), (3, 4))]
BARE = {
    "id": "steps",
    "locale": "en",
    "chapters": [
        {"id": f"ch{c + 1}", "content": " ".join(at(25 * c + n)["quote"] for n in range(25))}
        for c in range(4)
    ],
    "expectedTurningPoints": points(40, 50, 70, 85, 99, key="substring"),
}
FIXTURE = BARE | {"expectedActs": ACTS, "expectedForeshadowing": [pair(3, 90, "substring")]}
RIGHT = {"turningPoints": points(40, 50, 70, 85, 99), "acts": ACTS, "foreshadowing": [pair(4, 90)]}


def scored(answer, fixture=FIXTURE):
    options = {"evaluators": "plot-structure", "fixtures": [fixture], "save": False}
    return run(lambda request: answer, **options).results[0]


def test_a_right_answer_stands_beside_the_guess_from_position():
    metrics = scored(RIGHT).metrics
    assert (metrics["structure"], metrics["turningPointDistance"]) == (100, 0)
    assert (metrics["actAccuracy"], metrics["positionActAccuracy"]) == (100, 50)
    assert metrics["positionDistance"] == pytest.approx(17)


def test_the_guess_from_position_scores_0_and_unlabelled_parts_are_unscored():
    metrics = scored(RIGHT | {"turningPoints": points(12, 30, 53, 75, 89)}, BARE).metrics
    assert metrics["structure"] == 0
    assert not {"actAccuracy", "foreshadowingRecall", "foreshadowingPrecision"} & set(metrics)


def test_leaving_a_point_out_is_worse_than_any_guess():
    omitted, worst = (
        scored({"turningPoints": points(40, 50, 70, 85, *last)}).metrics["turningPointDistance"]
        for last in ((), (0,))
    )
    assert omitted > worst > 0


def test_a_second_guess_at_a_point_is_a_false_alarm():
    result = scored({"turningPoints": points(0) + points(40)})
    assert result.metrics["turningPointRecall"] == result.metrics["turningPointPrecision"] == 0
    assert [note.part for note in result.notes if note.kind == "false-alarm"] == ["ch1", "ch2"]


def test_foreshadowing_needs_both_places_in_order_and_counts_once():
    given = [pair(90, 3), pair(3, 60), pair(3, 90), pair(3, 90)]
    metrics = scored(RIGHT | {"foreshadowing": given}).metrics
    assert (metrics["foreshadowingRecall"], metrics["foreshadowingPrecision"]) == (100, 25)


def test_an_invalid_output_misses_its_gold_and_has_no_distance():
    result = scored({"turningPoints": [{"kind": "twist"}]})
    assert (result.outcome, result.metrics["turningPointRecall"]) == ("invalid", 0)
    assert "turningPointDistance" not in result.metrics


def test_unknown_gold_is_warned_of_and_left_unscored():
    odd = BARE | {"expectedTurningPoints": [{"kind": "pinch", **at(1, "substring")}]}
    (problem,) = PLOT_STRUCTURE.problems(PLOT_STRUCTURE.read_case(Record(odd)))
    assert problem.warning and "'pinch' is unknown" in problem.message
    assert scored(RIGHT, odd).outcome == "skipped"


@pytest.mark.parametrize("passed", [True, False])
def test_the_judge_may_accept_another_place_but_no_invented_one(passed):
    class Judge:
        def judge(self, question, context):
            return Verdict(passed, "So I find.")

    session = Session(load_config({"run": {"llm": True}}), {"judges": {"plot": Judge()}})
    case = PLOT_STRUCTURE.read_case(Record(FIXTURE))
    invented = {"kind": "first-turn", "chapterId": "ch1", "quote": "Nowhere."}
    answer = {"turningPoints": [*points(20), invented], "foreshadowing": [pair(9, 90)]}
    output = PLOT_STRUCTURE.parse(answer, case)
    scores = run_to_end(PlotStructure().evaluate(case, output, session.context())).scores
    assert scores["turningPointRecall"] == (passed, 5)
    assert scores["foreshadowingRecall"] == (passed, 1)


@pytest.mark.parametrize("language", ["en", "zh"])
def test_the_judge_has_a_prompt_for_each_check(language):
    session = open_session()
    prompt = session.plugin("judges", "plot").prompt_path(language, session.context())
    assert prompt.parent.name == language
    assert all(word in prompt.read_text("utf-8") for word in ("{check}", "same_event", "same_fore"))


def test_no_control_that_does_not_read_gets_over_25(repository):
    session, evaluator = open_session(), PlotStructure()
    files = sorted((repository / "fixtures/analysis").glob("*.json"))
    cases = [PLOT_STRUCTURE.read_case(Record(json.loads(file.read_bytes()))) for file in files]
    figures = {}
    for control in evaluator.controls(session.context()):
        if isinstance(control, Oracle | NonReader):
            chance = [Random(0)] if isinstance(control, NonReader) else []
            gain = room = 0
            for case in cases:
                output = PLOT_STRUCTURE.parse(control.answer(case, *chance), case)
                marked = run_to_end(evaluator.evaluate(case, output, session.context()))
                gain += marked.scores["structure"].numerator
                room += marked.scores["structure"].denominator
            figures[control.name] = 100 * gain / room
    assert figures.pop("oracle") == pytest.approx(100)
    assert max(figures.values()) <= 25


def analysed(text, language="en"):
    context = open_session().context()
    return find_structure(read_narrative(Book((Chapter("ch1", text),)), language, context), context)


@pytest.mark.parametrize("text", ["", "One. Two."])
def test_empty_or_tiny_text_gives_nothing(text):
    found = analysed(text)
    assert not (found.turning_points or found.acts or found.foreshadowing)


@pytest.mark.parametrize("count", [5, 30, 81, 400])
@pytest.mark.parametrize(("language", "sentence"), [("en", "She went on. "), ("zh", "她繼續走。")])
def test_five_whole_sentences_come_in_order_at_any_length(count, language, sentence):
    found = analysed(sentence * count, language).turning_points
    starts = [point.start for point in found]
    assert [(p.kind, p.quote) for p in found] == [(kind, sentence.strip()) for kind in POINT_KINDS]
    assert starts == sorted(set(starts))


@pytest.mark.parametrize("where", [330, 380])
def test_the_climax_of_prose_moves_with_the_fight(where):
    lines = ["She went on along the road as before."] * 400
    lines[where : where + 8] = ["At last she fought and stabbed the screaming beast."] * 8
    assert "stabbed" in analysed(" ".join(lines)).turning_points[-1].quote


def test_a_prop_that_returns_is_foreshadowing():
    plant, payoff = (
        "He hung the rusty pistol by the door.",
        "She seized the rusty pistol and shot him.",
    )
    (found,) = analysed(f"{plant} {'Days went by. ' * 20}{payoff}").foreshadowing
    assert (found.plant.quote, found.payoff.quote, found.label) == (plant, payoff, "rusty, pistol")


def test_a_turning_point_is_found_anywhere_in_its_passage_or_at_an_optional_place():
    told = {"passages": [at(30, "substring") | {"through": "Step 45 came."}]}
    inciting = points(40, key="substring")[0] | told
    other = points(3, key="substring")[0] | {"optional": True}
    fixture = BARE | {"expectedTurningPoints": [other, inciting]}
    distances = [
        scored({"turningPoints": points(n)}, fixture).metrics["turningPointDistance"]
        for n in (30, 45, 3, 48)
    ]
    assert distances == pytest.approx([0, 0, 0, 3])
    # The guess from position, at 12, gains from the other reading too.
    assert scored(RIGHT, fixture).metrics["positionDistance"] == pytest.approx(9)


def test_an_optional_beginning_of_an_act_is_right():
    other = {"act": 2, "chapterId": "ch2"}
    fixture = FIXTURE | {"expectedActs": [other | {"optional": True}, *ACTS]}
    assert scored(RIGHT | {"acts": [other, ACTS[2]]}, fixture).metrics["actAccuracy"] == 100
    assert scored(RIGHT, fixture).metrics["actAccuracy"] == 100


def test_unlabelled_foreshadowing_costs_less_than_a_false_plant_or_a_reversed_pair():
    fixture = FIXTURE | {"wrongForeshadowing": [pair(20, 60, "substring")]}
    unlabelled, false, reversed_pair = (
        scored(RIGHT | {"foreshadowing": [pair(3, 90), more]}, fixture).metrics["structure"]
        for more in (pair(10, 70), pair(20, 60), pair(90, 3))
    )
    assert 100 > unlabelled > false == reversed_pair
