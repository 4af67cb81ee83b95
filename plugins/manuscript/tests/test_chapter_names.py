import pytest

from narrbench_core import InputError, open_session
from narrbench_plugin_book import Chapter
from narrbench_plugin_manuscript import name_chapters


def named(titles, language="en"):
    chapters = [Chapter(f"ch{n}", "Text.", title) for n, title in enumerate(titles, 1)]
    return name_chapters(chapters, language, open_session(config={}).context())


@pytest.mark.parametrize(
    ("titles", "short"),
    [
        (["", "1", "2"], ["Opening pages", "Chapter 1", "Chapter 2"]),
        (["Dedication", "I. Salt", "II. Tar"], ["“Dedication”", "Chapter I", "Chapter II"]),
        (["", "1 in which we sail", "2 “Sink!”"], ["Opening pages", "Chapter 1", "Chapter 2"]),
        (["Prologue", "CHAPTER I.", "CHAPTER II. Tar"], ["“Prologue”", "CHAPTER I", "CHAPTER II"]),
        (["", "Part One, 1", "Part One, 2 Tar"], ["Opening pages", "Part One, 1", "Part One, 2"]),
        (["", "Salt", "Tar"], ["Opening pages", "“Salt”", "“Tar”"]),
        (["Epigraph", "Ann", "Ann"], ["“Epigraph”", "“Ann” (1)", "“Ann” (2)"]),
        (["楔子", "第一回 上船", "【第二回】下船"], ["“楔子”", "第一回", "第二回"]),
    ],
)
def test_what_stands_before_the_first_chapter_shifts_no_name_or_number(titles, short):
    names = named(titles)
    assert list(names.short.values()) == short
    assert [names.resolve(number, "") for number in (1, 2)] == ["ch2", "ch3"]
    for shown in (names.short, names.full):
        assert [names.resolve(name, "") for name in shown.values()] == ["ch1", "ch2", "ch3"]


def test_chapters_with_no_title_or_a_bare_number_are_named_in_the_books_language():
    assert list(named(["", "一", "二"], "zh").full.values()) == ["卷首", "第一章", "第二章"]
    assert list(named(["", ""]).full.values()) == ["Chapter 1", "Chapter 2"]


def test_a_title_that_is_a_number_does_not_number_a_collection():
    names = named(["Salt", "1984", "Tar"])
    assert (names.short["ch2"], names.resolve(2, ""), names.resolve(1984, "")) == (
        "“1984”",
        "ch2",
        "ch2",
    )


def test_a_number_that_two_parts_use_must_name_its_part():
    names = named(["Part One, Chapter 1 Salt", "Part Two, Chapter 1 Tar"])
    with pytest.raises(InputError, match=r"several chapters.*Part Two, Chapter 1 Tar"):
        names.resolve(1, "dies_in")
    assert names.resolve("part two, chapter 1", "") == "ch2"


def test_every_command_calls_a_chapter_the_same(cli, project):
    walk = "Osric opened the door and looked out at the rain. " * 3
    texts = ["It had rained all week.", "1", walk, "2", "Osric drowned.", "3", "“Go,” said Osric."]
    project.write("b.txt", "\n\n".join(texts))
    project.write("b.toml", '[[characters]]\nname = "Osric"\ndies_in = 2')
    assert "14 characters  Chapter 2\n" in cli("import", "b.txt", "-o", "b.json").out
    checked = cli("check", "b.txt", "--bible", "b.toml", "--html", "b.html").out
    assert checked.count("l1.dead-character") == checked.count("dead-character (Chapter 3)") == 1
    assert "dies in chapter 2," in checked
    assert "Opening pages" in (project.folder / "b.html").read_text("utf-8")
    assert "chapter 4" not in cli("why", "b.txt").out.lower()
