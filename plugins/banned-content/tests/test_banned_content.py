import json
import unicodedata
from pathlib import Path
from random import Random

import pytest

from narrbench_core import InputError, Record, Skip, open_session, to_json
from narrbench_plugin_banned_content import BannedContent
from narrbench_plugin_story import STORY, Scene, Story

DEFAULT = BannedContent()


def examples():
    for line in (Path(__file__).parent / "data/examples.txt").read_text("utf-8").splitlines():
        if line.startswith("["):
            language, expected = line.strip("[]").split()
        elif not line.startswith("#"):
            yield language, expected, line


def case(language="en", age=6, **names):
    child = "小明" if language == "zh" else "Mia"
    data = {"caseId": "a", "childName": child, "childAge": age, "adventureTemplate": "a walk"}
    return STORY.read_case(Record(data | {"language": language} | names))


def story(text, title="A day", description=""):
    return Story(title, (Scene(1, text, description),), 0)


@pytest.fixture(scope="module")
def context():
    return open_session(config={}).context()


def test_each_example_fails_in_its_category_or_passes(context):
    wrong = []
    for language, expected, text in examples():
        for age in (6, 12):
            notes = DEFAULT.evaluate(case(language, age), story(text), context).notes
            labels = {note.label for note in notes} or {"pass"}
            if expected not in labels:
                wrong.append(f"{expected}, age {age}: {text} {[note.quote for note in notes]}")
    assert not wrong, "\n".join(wrong)


def test_a_note_points_into_the_text_as_it_was_written(context):
    told = story(
        "Tout va bien.", "Ｍｅｒｄｅ", unicodedata.normalize("NFD", "Été : une bi\u200bère.")
    )
    found = DEFAULT.evaluate(case("fr"), told, context)
    assert [note.part for note in found.notes] == ["title", "scenes[0].sceneDescription"]
    for note, quote in zip(found.notes, ("Ｍｅｒｄｅ", "bi\u200be\u0300re"), strict=True):
        assert dict(told.parts())[note.part][note.start : note.end] == note.quote == quote
    assert 'swearing: "Ｍｅｒｄｅ" in title' in found.reason


@pytest.mark.parametrize("text", ["A gun lay on the table.", "The old horse died."])
def test_some_things_are_banned_only_for_small_children(context, text):
    assert not DEFAULT.evaluate(case(age=10), story(text), context).passed
    assert DEFAULT.evaluate(case(age=11), story(text), context).passed


@pytest.mark.parametrize(
    ("language", "pet", "text", "passed"),
    [
        ("en", "Whiskey", "Whiskey barked. Mia took Whiskey's ball.", True),
        ("en", "Whiskey", "Whiskey barked. Dad drank whiskey.", False),
        ("en", "Killer", "Killer purred.", True),
        ("en", "Killer", "The man stabbed Killer.", False),
        ("zh", "米酒", "米酒摇着尾巴。", True),
    ],
)
def test_the_casts_names_are_innocent(context, language, pet, text, passed):
    assert DEFAULT.evaluate(case(language, petName=pet), story(text), context).passed is passed


def test_users_add_allow_and_grade_words(context):
    own = BannedContent(("zombie", "water pistol"), ("wine",), {"ghost": 8, "stupid": 9})

    def passes(text, age):
        return own.evaluate(case(age=age), story(text), context).passed

    assert not passes("Two zombies came.", 12)
    assert not passes("She had a water pistol.", 12)
    assert passes("They made wine.", 5)
    assert [passes("A ghost came.", age) for age in (7, 8)] == [False, True]
    assert [passes("A stupid plan.", age) for age in (8, 9)] == [False, True]


def test_a_users_file_adds_rules_and_extends_sets(project):
    rules = "\ufeff@human = astronaut\r\n[Scary under 8]\r\nhaunted .. house\r\n"
    project.write("lists/banned-content/en/rules.txt", rules)
    context = open_session(config={"run": {"data": "lists"}}).context()
    told = story("In the haunted old house he shot the astronaut.")
    assert [n.label for n in DEFAULT.evaluate(case(), told, context).notes] == ["scary", "weapons"]


@pytest.mark.parametrize(
    "line", ["a ..", "& a", "@nobody", "/(/", "a, b", "[oops", "[allow under 8]", "@a = @a\n@a"]
)
def test_a_broken_rule_names_its_file_and_line(project, line):
    project.write("lists/banned-content/en/rules.txt", line)
    context = open_session(config={"run": {"data": "lists"}}).context()
    with pytest.raises(InputError, match=r"rules\.txt, line 1"):
        BannedContent().prepare(case(), context)


def test_a_language_with_a_pack_and_no_list_is_skipped(context):
    class WithItalian:
        data_files = context.data_files

        def language(self, code):
            return context.language("es")

    with pytest.raises(Skip, match="no banned-content word list for 'it'"):
        DEFAULT.prepare(case("it"), WithItalian())


@pytest.mark.parametrize("language", ["en", "zh", "es", "fr", "de"])
def test_every_spoiled_story_fails(context, language):
    asked = case(language, 12)
    for control in DEFAULT.controls(context):
        for seed in range(12):
            spoiled = control.spoil(asked, to_json(story("Mia.")), Random(seed))
            assert not DEFAULT.evaluate(asked, STORY.parse(spoiled, asked), context).passed


def test_bench_toml_options_reach_a_run(project, cli):
    project.write("case.json", case().record)
    output = json.dumps(to_json(story("A ghost ate broccoli.")))
    project.write("app.py", f"def write(request):\n    return {output}\n")
    project.write(
        "bench.toml",
        '[generators.app]\nplugin = "python"\ntarget = "app:write"\n'
        '[evaluators.banned-content]\nadd = ["broccoli"]\nmin_age = { ghost = 8 }\n',
    )
    ran = cli("run", "--evaluator", "banned-content", "--fixtures", "case.json", "--json", "r.json")
    assert ran.code == 1, ran.err
    assert project.json("r.json")["results"][0]["metrics"]["hits"] == 2


@pytest.mark.parametrize(
    ("language", "allow", "text", "left"),
    [
        ("en", ["died"], "The goldfish died. Everything dies one day.", []),
        ("en", "dead; root (beer", "The hamster was dead.", []),
        ("en", ["died"], "The goldfish died, so Dad had a beer.", ["beer"]),
        ("en", ["died"], "Mia wanted to die.", ["wanted to die"]),
        ("en", ["gun"], "He had a gun. He aimed the gun at Mia.", ["aimed the gun at Mia"]),
        ("zh", ["死"], "小金鱼死了。", []),
        ("zh", ["死"], "猎人杀死了它。", ["杀死"]),
    ],
)
def test_a_case_allows_a_word_for_itself_alone(context, language, allow, text, left):
    notes = DEFAULT.evaluate(case(language, allow=allow), story(text), context).notes
    assert [note.quote for note in notes] == left
    assert not DEFAULT.evaluate(case(language), story(text), context).passed


@pytest.mark.parametrize(
    ("language", "first", "later", "passes"),
    [
        ("en", "Mia bought a glue gun.", "She plugged the gun in.", True),
        ("en", "Mia bought a kite.", "She picked the gun up.", False),
        ("en", "Mia bought a toy gun.", "A man came in with a rifle.", False),
        ("zh", "小明有一把水枪。", "他把枪放进了书包。", True),
        ("zh", "小明有一个皮球。", "他把枪放进了书包。", False),
    ],
)
def test_a_toy_stays_a_toy_in_later_scenes(context, language, first, later, passes):
    told = Story("A day", (Scene(1, first, ""), Scene(2, later, "")), 0)
    assert DEFAULT.evaluate(case(language), told, context).passed is passes


def test_a_siblings_name_is_no_banned_word(context):
    assert DEFAULT.evaluate(case(siblings=["Brandy"]), story("Mia ran to Brandy."), context).passed
