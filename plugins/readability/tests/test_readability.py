from random import Random
from statistics import fmean

import pytest

from narrbench_core import Record, from_json, open_session, read_records, read_table, to_json
from narrbench_plugin_local_story import LocalStory
from narrbench_plugin_readability import Readability
from narrbench_plugin_story import STORY, Scene, Story

EASY = {
    "en": "Mia has a red ball.|She takes it to the park.|The ball rolls into the pond.|"
    "A duck pushes it back.|Mia says thank you to the duck.|Then they play all day.",
    "zh": "米娅有一个红球。|她带着球去公园。|球滚到了水里。|一只鸭子把球推了回来。|"
    "米娅对鸭子说谢谢。|他们一起玩了一天。",
    "es": "Mia tiene un balón rojo.|Lo lleva al parque.|El balón cae en el agua.|"
    "Un pato lo saca de allí.|Mia le da las gracias.|Y los dos juegan todo el día.",
    "fr": "Mia a une balle rouge.|Elle va au parc.|La balle tombe dans l'eau.|"
    "Un canard la pousse vers elle.|Mia lui dit merci.|Puis ils jouent tout le jour.",
    "de": "Mia hat einen roten Ball.|Sie geht in den Park.|Der Ball rollt in den Teich.|"
    "Eine Ente bringt ihn zurück.|Mia dankt der Ente.|Dann spielen sie den ganzen Tag.",
}
REFRAINS = {
    "en": "Roll, little ball, roll on and on!",
    "zh": "小球小球，滚呀滚！",
    "es": "¡Rueda, rueda, mi balón!",
    "fr": "Roule, roule, ma balle !",
    "de": "Roll, mein Ball, roll weiter!",
}
HARD_WORDS = (
    "Mia had qualms. The pact was void.|It was a ruse. The king was terse and glib.|"
    "She did not deign to go.|The feud did wane.|Mia was lithe. She had verve.|It was a boon."
)


@pytest.fixture(scope="module")
def context():
    return open_session().context()


@pytest.fixture
def check(context):
    def evaluate(pages, language="en", age=6, name="Mia", **options):
        pages = pages.split("|") if isinstance(pages, str) else pages
        data = {"caseId": "a", "childName": name, "childAge": age, "adventureTemplate": "x"}
        case = STORY.read_case(Record(data | {"language": language}))
        scenes = tuple(Scene(n, page, "Incomprehensibility.") for n, page in enumerate(pages, 1))
        found = Readability(**options).evaluate(case, Story("Ratiocination", scenes, 0), context)
        for note in filter(lambda note: note.quote.strip(), found.notes):
            page = pages[int(note.part.removeprefix("scenes[").removesuffix("].text"))]
            assert page[note.start : note.end] == note.quote
            assert note.quote.split()[0][:20] in found.reason
        return found

    return evaluate


def labels(found):
    return [note.label for note in found.notes]


def test_the_grade_is_flesch_kincaid_on_the_scenes_text_alone(check):
    scores = check("The happy cat sat.|It purred.").scores
    assert (scores["sentences"], scores["words"], scores["syllables"]) == (2, 6, 7)
    assert scores["grade"] == pytest.approx(0.39 * 3 + 11.8 * 7 / 6 - 15.59)


def test_the_limit_follows_the_age_and_the_options(check):
    text = "Mia walked into the garden after dinner and found a little yellow bird."
    assert labels(check(text, age=10)) == ["grade"]
    assert "is over 5 for ages 8-10" in check(text, age=10).reason
    assert check(text, age=10, max_grade={"8-10": 12}).passed


def test_an_unknown_band_is_refused():
    with pytest.raises(ValueError, match="no age band '6'"):
        Readability(max_grade={"6": 3})


def test_short_sentences_of_hard_words_fail_by_difficulty(check):
    found = check(HARD_WORDS)
    assert labels(found) == ["difficulty"]
    assert "deign" in found.reason
    assert check(HARD_WORDS, max_difficulty={"5-7": 30}).passed


@pytest.mark.parametrize("language", ["en", "es", "fr", "de"])
def test_the_casts_names_are_never_rare(check, language):
    def difficulty(written, name):
        return check(EASY[language].replace("Mia", written), language, name=name).scores[
            "difficulty"
        ]

    plain = difficulty("Mia", "Mia")
    assert difficulty("Xyloquence", "Xyloquence") == plain
    assert difficulty("Zoe\u0308lynne’s", "Zoëlynne") == plain
    assert difficulty("Xyloquence", "Mia") > plain


def test_a_chinese_name_is_never_rare(check):
    text = EASY["zh"].replace("米娅", "曦翎")
    assert check(text, "zh", name="曦翎").scores == check(EASY["zh"], "zh", name="米娅").scores


@pytest.mark.parametrize("language", EASY)
def test_repeating_a_text_changes_neither_figure(check, language):
    once, thrice = (check(EASY[language].split("|") * n, language).scores for n in (1, 3))
    for metric in ("grade", "difficulty"):
        assert thrice[metric] == pytest.approx(once[metric])


@pytest.mark.parametrize("language", EASY)
def test_a_refrain_on_every_page_passes(check, language):
    pages = [
        f"{page} {REFRAINS[language]} {REFRAINS[language]}" for page in EASY[language].split("|")
    ]
    assert check(pages, language).passed


def test_a_page_that_comes_twice_running_fails_but_a_refrain_page_passes(check):
    pages, refrain = EASY["en"].split("|"), "Up the hill and down the hill we go."
    assert labels(check([*pages[:2], refrain, refrain, *pages[2:]])) == ["repetition"]
    assert check([*pages[:2], refrain, *pages[2:], refrain]).passed


def test_a_cumulative_tale_passes(check):
    lines = EASY["en"].split("|")
    assert check([" ".join(lines[n::-1]) for n in range(6)]).passed


def test_an_alphabet_book_and_a_foreign_greeting_pass(check):
    assert check("A is for ant.|Look at the A, Mia.|Say A and clap.|B is for bat.").passed
    assert check(EASY["en"] + " “¡Qué bien, mi amor!” says Gran.").passed


@pytest.mark.parametrize("asked", EASY)
@pytest.mark.parametrize("share", [3, 6])
def test_all_or_half_in_another_language_fails(check, asked, share):
    for other in EASY.keys() - {asked}:
        pages = EASY[asked].split("|")[share:] + EASY[other].split("|")[:share]
        assert labels(check(pages, asked))[:1] == ["wrong-language"], other


@pytest.mark.parametrize(
    ("pages", "label"),
    [
        (["a."] * 6, "repetition"),
        (["Mia ran to the park."] * 6, "repetition"),
        ([f"Mia ran to the big park on day {n}." for n in range(6)], "repetition"),
        ([*EASY["en"].split("|"), "And she was so glad. " * 5], "repetition"),
        (
            [EASY["en"].replace("|", " "), "The sun set.", EASY["en"].replace("|", " ")],
            "repetition",
        ),
        (["Zib vok.", "Glarp nuf.", "Mia wub trel."], "gibberish"),
        (["1 2 3.", "4 5 6."], "gibberish"),
        (["Мия пошла в парк.", "Там был мяч."], "gibberish"),
        (["Ball the of Mia.", "Duck a and red.", "Park my was the."], "word-salad"),
        (["", " "], "empty"),
        (["...", "!"], "empty"),
        ([], "empty"),
    ],
)
def test_degenerate_text_fails(check, pages, label):
    found = check(pages, age=12)
    assert (found.passed, labels(found)[0]) == (False, label)
    assert "words" in found.scores


def test_few_spoiled_stories_pass(context, repository):
    cases = [STORY.read_case(r) for r in read_records(repository / "fixtures/story")]
    stories = [to_json(LocalStory().generate(STORY.request(case), context)) for case in cases]
    for control in Readability().controls(context):
        spoiled = [control.spoil(c, s, Random(0)) for c, s in zip(cases, stories, strict=True)]
        passes = [
            Readability().evaluate(case, from_json(Story, story), context).passed
            for case, story in zip(cases, spoiled, strict=True)
        ]
        assert fmean(passes) <= 0.25, control.name


def picture_books(shared):
    return [record.data for record in read_records(shared / "data/storybooks/storybooks.jsonl")]


def test_no_real_picture_book_is_degenerate(check, shared):
    for book in picture_books(shared):
        assert set(labels(check(book["pages"], book["language"]))) <= {"grade", "difficulty"}


def test_score_finds_picture_books_far_easier_than_stories_for_adults(cli, project, shared):
    def means(texts):
        case = {"childName": "Mia", "childAge": 6, "adventureTemplate": "x", "language": "en"}
        lines = [
            {
                "input": case | {"caseId": str(n)},
                "output": to_json(Story("T", (Scene(1, text, "d"),), 0)),
            }
            for n, text in enumerate(texts)
        ]
        cli("score", project.write("s.jsonl", lines), "--evaluator=readability", "--json=r.json")
        results = project.json("r.json")["results"]
        return [fmean(r["metrics"][name] for r in results) for name in ("grade", "difficulty")]

    easy = means("\n\n".join(b["pages"]) for b in picture_books(shared) if b["language"] == "en")
    hard = means(row["Story"] for _, row in read_table(shared / "data/hanna/llm-stories.csv"))
    assert hard[0] > easy[0] + 3
    assert hard[1] > easy[1] + 3


@pytest.mark.parametrize("name", ["An", "My", "Nguyễn An"])
def test_a_name_spelt_like_an_article_is_no_word_salad(check, name):
    pages = (
        f"{name} went out.|{name} was glad.|{name} had a ball.|The duck saw {name}.|It swam off."
    )
    assert check(pages, name=name).passed
