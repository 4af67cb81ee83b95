import unicodedata
from pathlib import Path
from random import Random

import pytest
from hypothesis import given, strategies as st

from narrbench_core import InputError, Record, open_session, to_json
from narrbench_plugin_personalization import Personalization
from narrbench_plugin_story import STORY, Scene, Story

CHECK = Personalization()


def case(child, pet="", language="en"):
    data = {"caseId": "a", "childName": child, "childAge": 6, "adventureTemplate": "a walk"}
    return STORY.read_case(Record(data | {"petName": pet, "language": language}))


def story(*texts, title="", description=""):
    return Story(title, tuple(Scene(n, text, description) for n, text in enumerate(texts, 1)), 0)


@pytest.fixture(scope="module")
def context():
    return open_session(config={}).context()


@pytest.mark.parametrize("form", ["NFC", "NFD"])
def test_each_example_has_its_fault_or_passes(context, form):
    wrong = []
    for line in (Path(__file__).parent / "data/examples.txt").read_text("utf-8").splitlines():
        if not line.startswith("#"):
            expected, language, child, pet, scenes = map(str.strip, line.split("|"))
            told = story(*unicodedata.normalize(form, scenes).split(" / "))
            found = CHECK.evaluate(case(child, pet, language), told, context)
            if ({note.label for note in found.notes} or {"pass"}) != {expected}:
                wrong.append(f"{line}: {found.reason}")
            for note in found.notes:
                assert note.quote == dict(told.parts())[note.part][note.start : note.end] != ""
    assert not wrong, "\n".join(wrong)


def test_the_reason_quotes_the_wrong_name(context):
    found = CHECK.evaluate(case("Sophia"), story("Sophia ran.", "Sofia hid."), context)
    assert found.reason == (
        'the child\'s name "Sophia" is spelled another way: "Sofia" in scenes[1].text'
    )


def test_a_name_in_the_title_alone_is_absent(context):
    told = story("A girl ran.", title="Mia's day", description="Mia runs")
    assert [note.label for note in CHECK.evaluate(case("Mia"), told, context).notes] == ["absent"]


def test_the_title_and_descriptions_are_checked_too(context):
    told = story("Sophia ran.", title="Sofia's Day", description="{name} runs")
    notes = CHECK.evaluate(case("Sophia"), told, context).notes
    assert {(note.label, note.part) for note in notes} == {
        ("drift", "title"),
        ("placeholder", "scenes[0].sceneDescription"),
    }


@pytest.mark.parametrize(
    ("name", "title"), [("Max", "The Mad Map"), ("Ben", "Bed Time"), ("Luna", "A Lunar Trip")]
)
def test_a_titles_capitals_make_no_names(context, name, title):
    assert CHECK.evaluate(case(name), story(f"{name} ran.", title=title), context).passed


def test_a_users_file_adds_cues_and_a_wrong_section_is_named(project):
    told = story("Mia ran.", "Her sensei Mya bowed.")
    path = project.write("lists/personalization/en/names.txt", "[roles]\nsensei\n")
    context = open_session(config={"run": {"data": "lists"}}).context()
    assert Personalization().evaluate(case("Mia"), told, context).passed
    path.write_text("[role]\n")
    with pytest.raises(InputError, match=r"line 1.*Did you mean 'roles'"):
        Personalization().prepare(case("Mia"), context)


@pytest.mark.parametrize(
    ("name", "language", "text"), [("Mia", "en", " ran."), ("朵朵", "zh", "跑了。")]
)
def test_every_spoiled_story_fails(context, name, language, text):
    asked, good = case(name, language=language), story(*[name + text] * 6)
    assert CHECK.evaluate(asked, good, context).passed
    for control in CHECK.controls(context):
        spoiled = STORY.parse(control.spoil(asked, to_json(good), Random(0)), asked)
        assert not CHECK.evaluate(asked, spoiled, context).passed, control.name


ODD_TEXT = st.text("Mia 小明-'.\n{(\u200b\u0301Ａ*", max_size=12)


@given(
    ODD_TEXT.map(lambda name: name.replace("\n", "")).filter(str.strip),
    st.lists(ODD_TEXT, max_size=3),
    st.sampled_from(["en", "zh"]),
)
def test_any_name_and_story_get_a_verdict_with_true_quotes(context, name, texts, language):
    told = story(*texts)
    for note in CHECK.evaluate(case(name, language=language), told, context).notes:
        assert dict(told.parts())[note.part][note.start : note.end] == note.quote


@pytest.mark.parametrize(
    ("child", "details", "texts", "labels"),
    [
        ("Alexander", {"nickname": "Alex"}, ["Alex ran.", "Alex hid."], []),
        ("Margaret", {"nickname": "Peggy"}, ["Margaret ran.", "Peggy hid.", "Peggy won."], []),
        ("Margaret", {"nickname": "Peggy"}, ["Peggy ran.", "Peggie hid."], ["drift"]),
        ("Alexander", {}, ["Alex ran.", "Alex hid."], ["absent"]),
        ("李浩然", {"nickname": "豆豆", "language": "zh"}, ["豆豆起床了。", "豆豆出门了。"], []),
        ("Ella", {"siblings": ["Bella"]}, ["Ella ran.", "Bella hid.", "Bella won."], []),
    ],
)
def test_a_nickname_is_the_childs_name_and_a_sibling_no_stranger(
    context, child, details, texts, labels
):
    asked = STORY.read_case(Record(case(child).record | details))
    assert [n.label for n in CHECK.evaluate(asked, story(*texts), context).notes] == labels


def test_the_name_that_replaces_the_childs_does_not_also_replace_the_pets(context):
    told = story("朵朵抱着团团。", "团团叫了一声。小美跳了起来。", "小美吃月饼。", "小美睡着了。")
    notes = CHECK.evaluate(case("朵朵", "团团", "zh"), told, context).notes
    assert [note.message for note in notes] == ['the child\'s name "朵朵" is replaced']
