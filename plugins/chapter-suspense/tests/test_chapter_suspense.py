import json
from random import Random

import pytest

from narrbench_core import (
    NonReader,
    Oracle,
    Record,
    Session,
    load_config,
    open_session,
    run,
    run_to_end,
)
from narrbench_core.testing import ScriptedProvider, verdict_reply
from narrbench_plugin_book import Book, Chapter
from narrbench_plugin_chapter_suspense import CHAPTER_SUSPENSE, ChapterSuspense, find_suspense
from narrbench_plugin_signals import read_narrative

TEXTS = [
    "Ida owed the mill. She sat. She ate. She swept. She slept. A shadow rose.",
    "It was the cat. Ida paid nothing. She sat on. She read. The roof caught fire.",
    "The mill burned. Ida ran. She paid at last.",
]
CHAPTERS = [
    {"chapterId": "ch1", "type": "transition", "tension": 1},
    {"chapterId": "ch2", "type": "plot_advancing", "tension": 5},
    {"chapterId": "ch3", "type": "plot_advancing", "tension": 3},
]
BARE = {
    "id": "mill",
    "locale": "en",
    "chapters": [{"id": f"ch{n}", "content": text} for n, text in enumerate(TEXTS, 1)],
}
OWED = {"chapterId": "ch1", "substring": "owed the mill"}
FIXTURE = BARE | {
    "expectedChapters": CHAPTERS,
    "expectedThreads": [{"kind": "main", "label": "Debt", "opensAt": OWED, "closesIn": "ch3"}],
    "expectedCliffhangerWarnings": [
        {"kind": "false_cliffhanger", "chapterId": "ch1", "substring": "A shadow rose"}
    ],
    "expectedOpeningErrors": [],
    "traps": [{"chapterId": "ch2", "detectorId": "l4.cliffhanger", "substring": "caught fire"}],
}


def warning(chapter, quote, kind="false_cliffhanger"):
    return {"kind": kind, "chapterId": chapter, "quote": quote}


def thread(chapter, quote, closes="ch3"):
    place = {"chapterId": chapter, "quote": quote}
    return {"kind": "main", "label": "Will she pay?", "opensAt": place, "closesIn": closes}


RIGHT = {
    "chapters": CHAPTERS,
    "threads": [thread("ch1", "Ida owed")],
    "cliffhangerWarnings": [warning("ch1", "shadow")],
}


def scored(answer, fixture=FIXTURE):
    options = {"evaluators": "chapter-suspense", "fixtures": [fixture], "save": False}
    return run(lambda request: answer, **options).results[0]


def test_a_right_answer_gets_100_and_what_has_no_gold_is_unscored():
    metrics = scored(RIGHT).metrics
    assert (
        metrics["suspense"] == metrics["threadSpanOverlap"] == metrics["cliffhangerRecall"] == 100
    )
    assert "openingRecall" not in metrics


def test_silence_avoids_false_alarms_and_earns_nothing():
    result = scored({"chapters": []})
    assert (result.metrics["noFalseCliffhangers"], result.metrics["cliffhangerRecall"]) == (100, 0)
    assert result.metrics["suspense"] <= 0
    assert ("miss", "ch1", 59) in [(note.kind, note.part, note.start) for note in result.notes]


def test_a_warning_on_an_honoured_cliffhanger_trips_its_trap():
    metrics = scored(RIGHT | {"cliffhangerWarnings": [warning("ch2", "The roof")]}).metrics
    assert (metrics["fpr"], metrics["noFalseCliffhangers"]) == (100, 50)


@pytest.mark.parametrize(
    "wrong",
    [
        warning("ch1", "A wolf rose"),
        warning("ch1", TEXTS[0]),
        warning("ch1", "rose", "deus_ex_machina"),
    ],
)
def test_an_invented_or_sweeping_quote_or_another_kind_matches_nothing(wrong):
    assert scored(RIGHT | {"cliffhangerWarnings": [wrong]}).metrics["cliffhangerRecall"] == 0


def test_leaving_out_a_chapter_costs_correlation():
    assert scored({"chapters": CHAPTERS[:2]}).metrics["tensionCorrelation"] == pytest.approx(
        200 / 3
    )


def test_gold_of_tension_alone_scores_tension_alone():
    labels = [{"chapterId": c["chapterId"], "tension": c["tension"]} for c in CHAPTERS]
    metrics = scored(RIGHT, BARE | {"expectedChapters": labels}).metrics
    assert set(metrics) == {"suspense", "tensionCorrelation", "positionCorrelation"}


@pytest.mark.parametrize("answer", [{"scenes": []}, {"chapters": [CHAPTERS[0] | {"tension": 9}]}])
def test_an_invalid_output_misses_its_gold_and_trips_its_traps(answer):
    result = scored(answer)
    figures = [result.metrics[name] for name in ("threadCoverage", "noFalseCliffhangers", "fpr")]
    assert (result.outcome, figures) == ("invalid", [0, 0, 100])


def test_validate_warns_of_an_unknown_value(cli, project):
    path = project.write("f.json", BARE | {"expectedChapters": [CHAPTERS[0] | {"type": "transit"}]})
    ran = cli("validate", "--fixtures", path)
    assert ran.code == 0
    assert "Did you mean 'transition'" in " ".join((ran.out + ran.err).split())


def test_windows_merge_into_one_answer():
    whole = {"chapters": BARE["chapters"]}
    tail = {"id": "ch1", "content": TEXTS[0][48:], "offset": 48}
    windows = [{"chapters": whole["chapters"][:1]}, {"chapters": [tail, *whole["chapters"][1:]]}]
    first = RIGHT | {"chapters": CHAPTERS[:1], "threads": [thread("ch1", "Ida owed", None)]}
    second = {
        "chapters": [CHAPTERS[0] | {"tension": 4}, *CHAPTERS[1:]],
        "threads": [thread("ch2", "paid nothing")],
        "cliffhangerWarnings": [warning("ch1", "A shadow rose.")],
        "openingErrors": [warning("ch1", "She slept.", "daily_routine")],
    }
    assert CHAPTER_SUSPENSE.merge(whole, windows, [first, second]) == RIGHT | {"openingErrors": []}


@pytest.mark.parametrize("language", ["en", "zh"])
@pytest.mark.parametrize(("verdict", "accepted"), [("pass", 1), ("fail", 0)])
def test_the_judge_decides_paraphrase_and_unlabelled_faults(language, verdict, accepted):
    editor = ScriptedProvider(verdict_reply(verdict == "pass"))
    config = load_config({"run": {"llm": True, "cache": False}, "judge": {"provider": "editor"}})
    context = Session(config, {"providers": {"editor": editor}}).context()
    texts = [text.replace(". ", "。") if language == "zh" else text for text in TEXTS]
    chapters = [{"id": f"ch{n}", "content": text} for n, text in enumerate(texts, 1)]
    case = CHAPTER_SUSPENSE.read_case(Record(FIXTURE | {"locale": language, "chapters": chapters}))
    answer = RIGHT | {
        "threads": [thread("ch2", "paid nothing")],
        "cliffhangerWarnings": [warning("ch2", "The roof"), warning("ch3", "at last")],
    }
    output = CHAPTER_SUSPENSE.parse(answer, case)
    scores = run_to_end(ChapterSuspense().evaluate(case, output, context)).scores
    assert (scores["threadCoverage"], scores["cliffhangerPrecision"]) == (
        (accepted, 1),
        (accepted, 2),
    )
    assert scores["fpr"] == (1, 1)
    assert len(editor.prompts) == 2
    assert ("小说编辑" in editor.prompts[0].user) == (language == "zh")


@pytest.mark.parametrize("language", ["en", "zh"])
def test_only_reading_earns_the_headline(repository, language):
    context, evaluator = open_session().context(), ChapterSuspense()
    records = (
        json.loads(f.read_bytes()) for f in (repository / "fixtures/analysis").glob("*.json")
    )
    cases = [evaluator.task.read_case(Record(record)) for record in records]

    def headline(answer):
        chosen = [case for case in cases if case.language == language]
        outputs = ((case, evaluator.task.parse(answer(case), case)) for case in chosen)
        pairs = [run_to_end(evaluator.evaluate(*o, context)).scores["suspense"] for o in outputs]
        return 100 * sum(gain for gain, _ in pairs) / sum(room for _, room in pairs)

    for control in evaluator.controls(context):
        if isinstance(control, Oracle):
            assert headline(control.answer) == pytest.approx(100)
        elif isinstance(control, NonReader):
            assert headline(lambda case, c=control: c.answer(case, Random(0))) <= 25, control.name


def analysed(language, *texts):
    context = open_session().context()
    book = Book(tuple(Chapter(f"ch{n}", text) for n, text in enumerate(texts, 1)))
    return find_suspense(read_narrative(book, language, context), context)


def test_empty_text_gives_nothing():
    found = analysed("en", "", " … ")
    assert not (
        found.chapters or found.threads or found.opening_errors or found.cliffhanger_warnings
    )


@pytest.mark.parametrize(
    ("language", "easy", "tense"),
    [
        ("en", "They had tea in the garden and laughed.", "She screamed as he drew the knife!"),
        ("zh", "他們在園裡喝茶說笑。", "她尖叫起來，他舉刀便砍！"),
    ],
)
def test_tension_follows_the_text_and_not_the_position(language, easy, tense):
    low, high, after = analysed(language, easy, tense, easy * 3).chapters
    assert low.tension < high.tension > after.tension


@pytest.mark.parametrize(
    ("following", "kinds"),
    [("It was only the wind.", ["false_cliffhanger"]), ("The blow broke her arm.", [])],
)
def test_a_hook_is_false_only_if_it_is_let_down(following, kinds):
    found = analysed("en", "She lay awake. Suddenly someone screamed.", following)
    assert [fault.kind for fault in found.cliffhanger_warnings] == kinds


def test_a_rescue_from_nowhere_is_found():
    text = "The wolves attacked. She screamed. Out of nowhere a balloonist came and rescued her."
    assert [fault.kind for fault in analysed("en", text).cliffhanger_warnings] == [
        "deus_ex_machina"
    ]


@pytest.mark.parametrize(
    ("text", "kinds"),
    [
        ("The sky was overcast. A mild breeze blew. Rain came later.", ["weather"]),
        ("The sky was overcast. A mild breeze rocked the corpse. Rain came later.", []),
        ("He woke at six. He brushed his teeth. He made toast.", ["daily_routine"]),
    ],
)
def test_an_opening_is_weak_only_without_a_hook(text, kinds):
    assert [error.kind for error in analysed("en", text).opening_errors] == kinds


def test_a_deadline_opens_a_temporal_thread():
    found = analysed("en", "The yard was wide. We must pay the whole debt by midnight, he wrote.")
    assert [(t.kind, t.opens_at.start) for t in found.threads] == [("temporal", 19)]


def test_a_defensible_type_is_right_and_raises_what_a_guess_gets():
    chapters = [CHAPTERS[0] | {"alsoTypes": ["plot_advancing"]}, *CHAPTERS[1:]]
    answer = RIGHT | {"chapters": [chapter | {"type": "plot_advancing"} for chapter in CHAPTERS]}
    metrics = scored(answer, FIXTURE | {"expectedChapters": chapters}).metrics
    assert metrics["typeAccuracy"] == metrics["majorityTypeAccuracy"] == 100


def test_an_optional_thread_is_right_but_never_missed():
    fire = {"chapterId": "ch2", "substring": "caught fire"}
    optional = {"kind": "temporal", "alsoKinds": ["main"], "opensAt": fire, "optional": True}
    fixture = FIXTURE | {"expectedThreads": [optional, *FIXTURE["expectedThreads"]]}
    both = RIGHT | {"threads": [*RIGHT["threads"], thread("ch2", "The roof", None)]}
    for answer in (RIGHT, both):
        metrics = scored(answer, fixture).metrics
        assert metrics["suspense"] == metrics["threadKindAccuracy"] == 100
        assert metrics["threadSpanOverlap"] == 100
