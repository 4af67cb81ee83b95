import subprocess
import sys
from pathlib import Path

import pytest

from narrbench_core import InputError, Record, open_session
from narrbench_plugin_leftovers import Leftovers
from narrbench_plugin_story import STORY, Scene, Story

PLACES = ("title", "first", "middle", "last")
FILLER = {"zh": "太阳慢慢地升起来了，朵朵和妈妈一起出门。", "en": "The sun came up over the hill."}


def case(language="en", **details):
    data = {"caseId": "a", "childName": "朵朵" if language == "zh" else "Mia", "childAge": 6}
    return STORY.read_case(
        Record(data | {"adventureTemplate": "a walk", "language": language} | details)
    )


def story(text, place="middle", language="en"):
    title, *texts = (text if p == place else FILLER.get(language, "Mia.") for p in PLACES)
    return Story(title, tuple(Scene(n, each, "") for n, each in enumerate(texts, 1)), 0)


@pytest.fixture(scope="module")
def context():
    return open_session(config={}).context()


def test_each_example_is_reported_as_its_kind_or_passes(context):
    wrong = []
    for line in (Path(__file__).parent / "data/examples.txt").read_text("utf-8").splitlines()[2:]:
        if line[:4] in ("[en ", "[zh ", "[es ", "[fr ", "[de "):
            language, expected, place = line.strip("[]").split()
            continue
        told = story(line.replace("¶", "\n"), place, language)
        found = Leftovers().evaluate(case(language), told, context)
        if expected not in ({note.label for note in found.notes} or {"pass"}):
            wrong.append(f"{expected}: {line}: {found.reason}")
        for note in found.notes:
            assert note.quote == dict(told.parts())[note.part][note.start : note.end] != ""
    assert not wrong, "\n".join(wrong)


def test_the_reason_quotes_the_first_of_each_kind(context):
    found = Leftovers().evaluate(case(), story("**Mia** and **Dad** ran to", "last"), context)
    assert found.reason == (
        "Markdown in scenes[2].text: “**Mia**”; "
        "the text is cut off in scenes[2].text: “**Mia** and **Dad** ran to”"
    )
    assert found.scores == {"faults": 3}


def test_verse_without_full_stops_is_not_cut_off(context):
    lines = ["Mia has a hat", "Mia has a cat", "And that is that"]
    told = Story("Hat", tuple(Scene(n, line, "") for n, line in enumerate(lines, 1)), 0)
    assert Leftovers().evaluate(case(), told, context).passed


def test_a_kind_can_be_ignored_and_a_word_allowed(context):
    told = story("Mia was **very** 开心 today.")
    assert not Leftovers(ignore=("markdown",)).evaluate(case(), told, context).passed
    assert Leftovers(("markdown",), ("开心",)).evaluate(case(), told, context).passed
    assert Leftovers(("markdown",)).evaluate(case(nickname="开心"), told, context).passed
    with pytest.raises(ValueError, match="Did you mean 'markdown'"):
        Leftovers(ignore=("markdwn",))


def test_a_project_adds_patterns_and_a_wrong_one_is_named(project):
    def checked(line):
        project.write("data/leftovers/en/patterns.txt", line)
        context = open_session(config={"run": {"data": "data"}}).context()
        return Leftovers().evaluate(case(), story("Made with StoryBot Pro."), context)

    assert "assistant chat" in checked("Chat：made\xa0with … pro").reason
    with pytest.raises(InputError, match="Did you mean 'chat'"):
        checked("chats: made with")
    with pytest.raises(InputError, match=r"made \(with"):
        checked("chat: made (with")


def test_an_english_story_loads_nothing_for_chinese():
    code = (
        "import sys; from narrbench_core import run; run(tags='en', evaluators=['leftovers', "
        "'brief', 'variety'], config={}, save=False); "
        "sys.exit(any(name in sys.modules for name in ('jieba', 'rjieba', 'opencc', 'pypinyin')))"
    )
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
