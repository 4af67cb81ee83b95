import shutil
import subprocess

import pytest
from attrs import evolve

from narrbench_core import Note, decide, diff_scorecards, run
from narrbench_plugin_report.html import HtmlReport

pytestmark = pytest.mark.browser
PHONE = {"width": 360, "height": 740}
OPEN_ALL = "document.querySelectorAll('details').forEach((d) => (d.open = true))"


def html(after, before=None):
    return HtmlReport().render(after, decide(after, before and diff_scorecards(before, after)))


def listed(page):
    return page.locator("#list > .entry > summary > b").all_text_contents()


def book(text, notes, language="en"):
    chapters = [{"id": "c", "title": "One", "content": text}]
    return HtmlReport().render_book("Book", language, chapters, notes)


def test_the_regression_demo_reads_without_javascript(browse):
    options = {"evaluators": ["readability"], "tags": ["en"], "save": False}
    report = html(run("overwriter", **options), run("local", **options))
    page = browse(report, java_script_enabled=False)
    assert page.inner_text("h1") == "FAIL"
    assert "grade" in page.inner_text("#regressions table")
    assert page.locator("#regressions .after mark").first.is_visible()
    assert page.locator("#scores .interval").first.bounding_box()["width"] > 10
    assert not page.is_visible("#filters")


def test_markup_stays_text_in_cases_that_are_there_from_the_start_or_added(
    browse, slogans, hostile
):
    cases = [{"id": f"{n}{hostile}", "now": hostile, "tags": [hostile]} for n in range(101)]
    cases.append({"id": "plain", "tags": ["other"]})
    report = html(slogans(cases, name=hostile), slogans(cases, "then"))
    assert not set(report) & set("\x00\x07\x1b\u202e\u200f")
    page = browse(report)
    page.select_option("[name=tag]", index=1)
    page.click("#more")
    page.evaluate(OPEN_ALL)
    assert len(listed(page)) == 101
    assert (page.title(), page.locator("img").count()) == ("FAIL · narrbench", 0)
    text = page.locator("#list .after .row > p").last.inner_text()
    assert text == "# rude"
    assert "</script><img" in page.locator("#list .after").last.inner_text()


def test_the_policy_stops_any_script_but_the_pages_own(chromium, project):
    report = book("Text.", []).replace("</main>", "<script>document.title = 1</script></main>")
    page = chromium.new_page(offline=True)
    page.goto(project.write("page.html", report).as_uri())
    assert page.title() == "Book · narrbench"
    assert page.locator("#filters").get_attribute("hidden") is None
    page.close()


def test_filters_narrow_the_cases_together(browse, slogans):
    cases = [
        {"id": "a", "now": "rude"},
        {"id": "b", "now": "rude 石头", "language": "zh"},
        {"id": "c", "language": "zh"},
        {"id": "d", "now": "crash"},
    ]
    page = browse(html(slogans(cases)))
    page.select_option("[name=language]", "zh")
    assert listed(page) == ["b", "c"]
    page.select_option("[name=outcome]", "error")
    assert page.inner_text("#shown") == "No case matches."
    page.click("#failures a[data-outcome]")
    assert listed(page) == ["a", "b"]
    page.fill("[name=words]", "石头")
    assert listed(page) == ["b"]


def test_ten_thousand_results_make_a_small_page_and_the_last_can_be_found(browse, slogans):
    card = slogans([{"id": "a"}])
    ids = [f"case-{n}" for n in range(10_000)]
    card = evolve(
        card,
        cases=tuple(evolve(card.cases[0], id=name) for name in ids),
        results=tuple(evolve(card.results[0], case_id=name) for name in ids),
        outputs=tuple(evolve(card.outputs[0], case_id=name) for name in ids),
    )
    page = browse(html(card))
    assert page.locator(".entry").count() == 100
    page.fill("[name=words]", "case-9999")
    page.click("#list summary")
    assert "a kind word" in page.inner_text("#list")


def test_marks_lie_on_their_words_and_differ_without_colour(browse):
    text = "👩‍🚀𠮷\r\n\r\nred green\r\nblue gold"
    kinds = {"hit": "red", "miss": "green", "false-alarm": "blue", "trap": "gold"}
    notes = [Note(k, "", "", "c", text.index(w), text.index(w) + len(w)) for k, w in kinds.items()]
    marks = browse(book(text, notes)).locator(".row mark")
    assert marks.all_text_contents() == list(kinds.values())
    styles = marks.evaluate_all("all => all.map((m) => getComputedStyle(m).textDecorationStyle)")
    assert len(set(styles)) == 4


def test_a_manuscript_narrows_to_one_detector(browse):
    notes = [Note("issue", "", word, "c", label=word) for word in ("one", "two")]
    page = browse(book("one\n\ntwo\n\nthree", notes))
    page.select_option("[name=label]", "two")
    page.check("[name=only]")
    assert page.locator(".row:visible > p").all_text_contents() == ["two"]


@pytest.mark.parametrize("width", [360, 800, 1400])
def test_every_generators_interval_is_drawn_on_the_screen(browse, width):
    generators = ["local", "local.story", "overwriter"]
    card = run(generators, evaluators=["length"], tags=["en"], save=False)
    page = browse(html(card), viewport={"width": width, "height": 800})
    bars = page.locator("#scores tbody tr").first.locator(".interval").all()
    assert len(bars) == len(generators)
    for box in (bar.bounding_box() for bar in bars):
        assert box["width"] > 15
        assert box["x"] + box["width"] < width


def test_nothing_is_wider_than_a_phone(browse, slogans):
    cases = [{"id": "x" * 200, "now": "rude" + "长" * 300, "language": "zh", "tags": ["t" * 99]}]
    reports = html(slogans(cases, name="n" * 99), slogans(cases, "then")), book("w" * 999, [])
    for report in reports:
        page = browse(report, viewport=PHONE)
        page.evaluate(OPEN_ALL)
        assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_every_colour_can_be_read_in_both_schemes(browse, scheme):
    page = browse(book("Text.", []), color_scheme=scheme)

    def luminance(name):
        colour = page.evaluate(f"getComputedStyle(document.body).getPropertyValue('--{name}')")
        shares = [value / 255 for value in bytes.fromhex(colour[1:])]
        linear = [s / 12.92 if s <= 0.04045 else ((s + 0.055) / 1.055) ** 2.4 for s in shares]
        return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2]

    assert (luminance("page") < 0.5) == (scheme == "dark")
    for ink in ("ink", "quiet", "red", "green", "amber", "blue", "violet"):
        for ground in ("page", "card"):
            low, high = sorted((luminance(ink), luminance(ground)))
            assert (high + 0.05) / (low + 0.05) >= 4.5, (ink, ground)


def test_the_workflow_that_init_writes_is_clean_under_actionlint(cli):
    program = shutil.which("actionlint")
    assert program, "Install actionlint, and put it on PATH."
    assert cli("init", "--github").code == 0
    ran = subprocess.run([program, ".github/workflows/narrbench.yml"], capture_output=True)
    assert (ran.returncode, ran.stdout) == (0, b"")


def test_a_failed_row_opens_its_story_and_passed_means_passed(browse):
    options = {"evaluators": ["readability", "length"], "tags": ["en"], "save": False}
    page = browse(html(run(["local", "overwriter"], **options)))
    page.select_option("[name=outcome]", "passed")
    assert len(listed(page)) == 12 and not any("Extraordinary" in title for title in listed(page))
    link = page.locator("#failures li a").last
    link.click()
    opened = page.locator("#list > .entry[open]")
    assert opened.locator("summary b").first.inner_text() == link.inner_text()
    assert 0 <= opened.bounding_box()["y"] < 200 and "Page 2" in opened.inner_text()


def test_misses_can_be_filtered_for(browse):
    page = browse(html(run(evaluators=["guardian"], tags=["en"], save=False)))
    everything = len(listed(page))
    page.select_option("[name=outcome]", "misses")
    assert 0 < len(listed(page)) < everything
    assert page.locator("#list > .entry > summary .miss").count() == len(listed(page))
