import textwrap
from pathlib import Path

import pytest
from hypothesis import given, strategies as st

from narrbench_core import InputError, Request, Skip, open_session, read_toml
from narrbench_plugin_style_prose import DETECTORS
from narrbench_plugin_style_prose.analyser import StyleAnalyser

PASSAGES = [
    pytest.param(language, kind, text, id=f"{language}-{kind}-{n}")
    for language, kinds in read_toml(Path(__file__).with_name("passages.toml")).items()
    for kind, texts in kinds.items()
    for n, text in enumerate(texts)
]
CHORES = (
    "The van came at nine and the driver would not carry anything upstairs. Somebody had lost the "
    "key to the meter cupboard, so we borrowed a knife from next door, where they were having a "
    "row about a parrot. My aunt rang about the curtains. "
)


def reader(config=None):
    analyser, context = StyleAnalyser(), open_session(config=config or {}).context()

    def find(text, language="en"):
        book = {"chapters": [{"id": "c1", "content": text}]}
        request = Request("", "style-prose", language, "", book, {})
        return analyser.generate(request, context).findings

    return find


@pytest.fixture(scope="module")
def find():
    return reader()


def kinds(findings):
    return [finding.detector_id.removeprefix("l2.") for finding in findings]


@pytest.mark.parametrize(("language", "kind", "text"), PASSAGES)
def test_a_flaw_is_reported_once_and_a_look_alike_never(find, language, kind, text):
    assert kinds(find(text, language)) == ([] if kind == "clean" else [kind])


def test_it_claims_only_detectors_of_the_task_and_none_that_takes_an_editor():
    assert set(StyleAnalyser.detectors) < set(DETECTORS)
    assert "l2.purple-prose" not in StyleAnalyser.detectors


def test_a_finding_spans_the_flawed_sentences_and_names_the_words(find):
    [finding] = find(
        "Rain fell.  The dog\r\n  barked, and her blood\r\n  ran cold.\r\n\r\nWe went in."
    )
    assert finding.quote == "The dog\r\n  barked, and her blood\r\n  ran cold."
    assert "“blood ran cold”" in finding.message
    assert finding.lane == "suggestion"


def test_a_wall_is_found_wrapped_or_not_but_a_monologue_is_left(find):
    wall = CHORES * 6
    assert kinds(find(wall)) == ["paragraph-wall"]
    assert kinds(find(textwrap.fill(wall, 70) + "\n\nWe slept.")) == ["paragraph-wall"]
    assert not find(f'"{wall.strip()}"')


def test_paragraphs_on_single_lines_are_no_wall(find):
    assert "paragraph-wall" not in kinds(find("\n".join([CHORES] * 6) + "\n\nWe slept."))


def test_a_books_own_punctuation_is_reported_once(find):
    [finding] = find("\n\n".join(["Stop ! We did."] * 30))
    assert "29 more" in finding.message


def test_a_user_can_add_and_remove_phrases_and_rules(project):
    project.write("data/style-prose/en/cliches.txt", "(sea|ocean) of faces\n!crack of dawn\n")
    project.write(
        "data/style-prose/en/rules.toml",
        '[punctuation]\n"There is a space before a punctuation mark." = ""\n',
    )
    find = reader({"run": {"data": "data"}})
    assert kinds(find("She faced an ocean of faces.")) == ["cliche"]
    assert not find("We left at the crack of dawn !")


@pytest.mark.parametrize(
    ("rules", "named"),
    [("[patterns]\ndated = '('", "dated"), ("[lengths]\nwal = 3", "wal"), ("joiner = 3", "joiner")],
)
def test_broken_rules_are_named(project, rules, named):
    project.write("data/style-prose/en/rules.toml", rules)
    with pytest.raises(InputError, match=rf"rules\.toml.*{named}"):
        reader({"run": {"data": "data"}})("It rained.")


def test_a_language_without_rules_is_skipped(find):
    with pytest.raises(Skip, match="no style rules"):
        find("Llovía.", "es")


PIECES = [
    "very sad",
    " ",
    "\n",
    "\n\n",
    "\r\n",
    '"',
    "“",
    "”",
    ".",
    "!!",
    "。",
    ",",
    "很难过",
    "then ",
    "(",
    "\u3000",
    "…",
    "big, old, red, wet",
    "İ",
]


@given(st.lists(st.sampled_from(PIECES), max_size=30).map("".join), st.sampled_from(["en", "zh"]))
def test_offsets_always_give_the_quote(find, text, language):
    for finding in find(text, language):
        assert finding.quote.strip()
        assert text[finding.start : finding.end] == finding.quote


@pytest.mark.parametrize("gap", ["\n", "\n\n", "\r\n\r\n"])
@pytest.mark.parametrize(
    "line", ["......", "-" * 12, "—" * 10, "…………", "。。。。。。", " !!! ", "* * *"]
)
def test_a_line_between_scenes_is_no_punctuation(find, line, gap):
    assert not find(gap.join(["She shut the door.", line, "The snow had gone."]))
    assert not find(gap.join(["她关上了门。", line, "雪已经化了。"]), "zh")
    assert kinds(find(gap.join(["She shut the door......", line]))) == ["punctuation"]


def test_a_passive_verb_is_no_speech_tag(find):
    assert not find('"The miller, a widower, was said to be rich.\n\n"He was not."')
