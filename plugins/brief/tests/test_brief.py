from pathlib import Path

import pytest

from narrbench_core import Record, open_session
from narrbench_plugin_brief import Brief
from narrbench_plugin_story import STORY, Scene, Story


def case(language="en", **details):
    child, pet = ("朵朵", "团团") if language == "zh" else ("Mia", "Max")
    data = {"caseId": "a", "childName": child, "petName": pet, "childAge": 6, "language": language}
    return STORY.read_case(Record(data | {"adventureTemplate": "a walk"} | details))


def story(*texts, title="", description=""):
    return Story(title, tuple(Scene(n, text, description) for n, text in enumerate(texts, 1)), 0)


@pytest.fixture(scope="module")
def checked():
    context = open_session(config={}).context()
    return lambda asked, told: Brief().evaluate(asked, told, context)


def test_each_example_has_its_fault_or_passes(checked):
    wrong = []
    for line in (Path(__file__).parent / "data/examples.txt").read_text("utf-8").splitlines()[2:]:
        expected, key, value, scenes = map(str.strip, line.split("|"))
        told = story(*scenes.split(" / "))
        found = checked(case("zh" if "。" in scenes else "en", **{key: value}), told)
        if ({note.label for note in found.notes} or {"pass"}) != {expected}:
            wrong.append(f"{line}: {found.reason}")
        for note in found.notes:
            assert note.quote == dict(told.parts())[note.part][note.start : note.end] != ""
    assert not wrong, "\n".join(wrong)


def test_the_reason_says_what_was_asked_and_quotes_the_breach(checked):
    found = checked(case(petSpecies="dog", avoid=["spiders"]), story("Max the cat saw a spider."))
    assert found.reason == (
        'the pet is a "dog", but here a "cat": “Max the cat”; the case avoids "spiders": “spider”'
    )


def test_the_title_and_the_pictures_must_avoid_it_too_but_a_name_need_not(checked):
    asked = case(avoid=["bears"], petName="Bear")
    assert checked(asked, story("Bear ran.", description="A wood, no bears")).passed
    notes = checked(asked, story("Mia ran.", title="Two bears", description="A bear")).notes
    assert [note.part for note in notes] == ["title", "scenes[0].sceneDescription"]


@pytest.mark.parametrize(
    ("language", "avoid", "text"),
    [
        ("es", "las arañas", "Mia vio una araña."),
        ("fr", "araignées", "Mia regarda l'araignée."),
        ("de", "Spinne", "Mia sah zwei Spinnen."),
    ],
)
def test_a_language_without_a_list_is_checked_as_far_as_it_can_be(checked, language, avoid, text):
    notes = checked(case(language, avoid=[avoid], siblings=["Tom"]), story(text)).notes
    assert [note.label for note in notes] == ["sibling", "avoid"]
    found = checked(case(language, pronouns="she/her"), story(text))
    assert found.passed and found.reason.startswith("not checked")
