import pytest

from narrbench_core import InputError, open_session
from narrbench_plugin_book import Book, Chapter, guess_cast


def guessed(text, language="en", **more):
    context = open_session(config={}).context()
    return guess_cast(Book((Chapter("c1", text),)), language, context, **more)


def test_a_surname_is_its_bearers_and_a_place_is_nobody():
    text = (
        "Mr. Hale said no. Hale nodded. Mrs. Hale laughed in Whitby. Whitby was cold. "
        "They stayed at Whitby. "
    )
    assert guessed(text * 2) == {"Mr. Hale": ["Hale"], "Mrs. Hale": []}


def test_a_rare_word_before_a_chinese_name_is_no_part_of_it():
    text = "禾生笑道：“好。”" * 120 + "指禾生道：“你。”" * 2
    assert guessed(text, "zh") == {"禾生": []}


def test_a_callers_patterns_are_cues_too_and_a_broken_one_is_named():
    assert guessed("Dijo Ana. Dijo Ana.", "es", patterns=[r"Dijo (\w+)"]) == {"Ana": []}
    with pytest.raises(InputError, match="not a regular expression"):
        guessed("Dijo Ana.", "es", patterns=["("])
