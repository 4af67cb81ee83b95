"""The page of `check --html`, on a book as long as a novel."""

import pytest

from narrbench_core import Note
from narrbench_plugin_report.html import HtmlReport

pytestmark = pytest.mark.browser
FILLER = "The tide went out over the flats, and the boats lay down on their sides to wait. " * 6


@pytest.fixture(scope="module")
def novel():
    """Forty chapters, 90,000 words: a slip in every tenth, and a cliché in every fifth."""
    chapters, notes = [], []
    for n in range(1, 41):
        text = "\n\n".join([FILLER] * (n % 7 * 4) + [f"Slip {n}. Stale {n}."] + [FILLER] * 10)
        chapters.append({"id": f"c{n}", "title": f"Chapter {n}", "content": text})
        if n % 10 == 0:
            notes.append(Note("issue", "wrong", f"Slip {n}.", f"c{n}", label="l1.slip"))
        if n == 30:
            notes.append(Note("context", "", "Slip 2.", "c2"))
        if n % 5 == 0:
            notes.append(Note("suggestion", "stale", f"Stale {n}.", f"c{n}", label="l2.cliche"))
    return HtmlReport().render_book("Flats", "en", chapters, notes)


def chosen(page):
    mark = page.locator("mark.current")
    assert 50 < mark.bounding_box()["y"] < page.viewport_size["height"]
    return mark.inner_text()


def test_a_chapter_link_lands_under_the_toolbar_which_stays(browse, novel):
    page = browse(novel)
    page.click("summary")
    page.click("text=Chapter 33")
    bar = page.locator("#filters").bounding_box()
    assert bar["y"] == 0
    assert page.locator("#chapter-33").bounding_box()["y"] == pytest.approx(bar["height"], abs=2)
    page.select_option("[name=chapter]", "12")
    assert page.locator("#chapter-12").bounding_box()["y"] == pytest.approx(bar["height"], abs=2)


def test_stepping_starts_where_the_reader_is_and_follows_the_filter(browse, novel):
    page = browse(novel)
    page.select_option("[name=chapter]", "12")
    page.click("[name=next]")
    assert (chosen(page), page.inner_text("output")) == ("Stale 15.", "4 / 12")
    page.select_option("[name=kind]", "issue")
    seen = []
    for key in "nnnnp":
        page.keyboard.press(key)
        seen.append(chosen(page))
    assert seen == ["Slip 20.", "Slip 30.", "Slip 40.", "Slip 10.", "Slip 40."]


def test_hiding_suggestions_hides_their_marks_and_keeps_the_book(browse, novel):
    page = browse(novel)
    rows = page.locator(".row:visible").count()
    page.select_option("[name=kind]", "issue")
    assert page.locator(".row:visible").count() == rows
    lines = "all => all.map((m) => getComputedStyle(m).textDecorationLine)"
    assert set(page.locator("mark.suggestion").evaluate_all(lines)) == {"none"}
    assert set(page.locator("mark.issue").evaluate_all(lines)) == {"underline"}
    assert page.locator("option[value='l2.cliche']").evaluate("option => option.disabled")
    page.check("[name=only]")
    assert page.locator(".row:visible").count() == 5
    assert page.locator("[name=chapter] option:not([disabled])").count() == 5


def test_after_back_the_choices_that_show_are_applied(browse, novel):
    page = browse(novel)
    page.select_option("[name=kind]", "suggestion")
    page.goto("about:blank")
    page.go_back()
    assert page.input_value("[name=kind]") == "suggestion"
    assert page.locator(".notes li:visible").count() == 8


def test_the_halves_of_a_contradiction_lead_to_each_other(browse, novel):
    page = browse(novel)
    assert page.inner_text(".lede") == "4 issues, 8 suggestions in 40 chapters."
    assert page.inner_text("#chapter-30 .other q") == "Slip 2."
    for _ in range(2):
        page.click("text=Against Chapter 2")
        page.wait_for_selector("#chapter-2 mark.current")
        assert chosen(page) == "Slip 2."
        page.click("text=Against Chapter 30")
        page.wait_for_selector("#chapter-30 mark.current")
        assert chosen(page) == "Slip 30."
    page.click("text=Against Chapter 2")
    page.wait_for_selector("#chapter-2 mark.current")
    page.keyboard.press("n")
    assert chosen(page) == "Stale 30."


def test_a_chinese_book_gets_a_chinese_page(cli, project, browse):
    text = "第一章 渡口\n\n他站再门口，一直望着河边,天已经黑了。\n\n第二章 夜船\n\n船来了。\n"
    cli("check", project.write("渡口.txt", text), "--html", "page.html")
    page = browse((project.folder / "page.html").read_text("utf-8"))
    assert page.inner_text(".lede") == "全书 2 章，1 个问题、1 条建议。"
    assert not any(letter.isascii() and letter.isalpha() for letter in page.inner_text("body"))


def test_markup_in_a_finding_stays_text(browse, hostile):
    chapters = [{"id": "c", "title": hostile, "content": f"a b {hostile}"}]
    notes = [Note(hostile, hostile, "a", "c", label=hostile), Note("context", "", hostile, "c")]
    page = browse(HtmlReport().render_book(hostile, "en", chapters, notes))
    assert page.locator("img").count() == 0 and "<img" in page.inner_text(".lede")
    page.select_option("[name=label]", index=1)
    assert page.inner_text("output") == "– / 1"
