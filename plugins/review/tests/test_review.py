import json
import re

import pytest

from narrbench_core import run, save_scorecard
from narrbench_core.testing import ScriptedProvider
from narrbench_plugin_calibrate import calibrate_pairs, read_pairs

HOSTILE = "</script><img src=x onerror=alert(1)>"
COMPARE = "compare", "good.json", "dull.json", "--prefer", "--labels"


@pytest.fixture(autouse=True)
def runs(project):
    def writer(words):
        scenes = [{"sceneNumber": n, "text": words, "sceneDescription": "x"} for n in range(1, 7)]
        return lambda r: {"title": r.input["adventureTemplate"], "scenes": scenes, "wordCount": 6}

    case = {"childName": "Mia", "childAge": 6, "language": "en"}
    cases = [{"caseId": f"c{n}", "adventureTemplate": f"kite {n}", **case} for n in range(12)]
    for name, words in ("good", f"Mia sang. {HOSTILE}"), ("dull", "Somebody sat."):
        card = run({name: writer(words)}, fixtures=cases, evaluators="schema-validity", save=False)
        save_scorecard(card, f"{name}.json")


@pytest.fixture
def page_of(cli, project):
    def write(*words):
        assert cli("review", *words, "-o", "page.html").code == 0
        return (project.folder / "page.html").read_text("utf-8")

    return write


def items(page):
    return json.loads(re.search(r'id="data">(.*?)</script>', page)[1])["items"]


def choose(pairs, words):
    return [pair | {"winner": "A" if words in str(pair["a"]) else "B"} for pair in pairs]


def test_the_page_holds_nothing_that_tells_the_sides_apart(page_of):
    page = page_of("good.json", "dull.json")
    assert page == page_of("dull.json", "good.json")
    assert not re.search(r"\b(good|dull)\b", page) and HOSTILE not in page
    assert {pair["winner"] for pair in choose(items(page), "sang")} == {"A", "B"}


def test_labels_decide_with_no_llm(page_of, cli, project):
    pairs = items(page_of("good.json", "dull.json"))
    project.write("one.jsonl", choose(pairs, "sang"))
    ran = cli(*COMPARE, "one.jsonl")
    assert ran.code == 1 and "won 0, lost 12" in ran.out
    assert cli("compare", "dull.json", "good.json", "--labels", "one.jsonl").code == 0


def test_several_files_are_pooled_and_their_agreement_is_given(page_of, cli, project):
    pairs = items(page_of("good.json", "dull.json"))
    project.write("one.jsonl", choose(pairs, "sang"))
    project.write("two.jsonl", choose(pairs[:9], "sang") + choose(pairs[9:], "sat"))
    ran = cli(*COMPARE, "one.jsonl", "two.jsonl", "one.jsonl")
    assert "lost 9, tied 3" in ran.out and "agreement between raters 75.0" in ran.out


def test_a_pair_without_a_label_is_no_answer(page_of, cli, project):
    project.write("one.jsonl", choose(items(page_of("good.json", "dull.json")), "sat")[1:])
    ran = cli(*COMPARE, "one.jsonl")
    assert ran.code == 3 and "no verdict on 1 of 12 pairs" in ran.out


@pytest.mark.parametrize(
    ("lines", "advice"),
    [
        ([{"id": "x", "winner": "A"}], "other runs"),
        ([{"id": "x", "winner": "left"}], "line 1"),
        ([{"id": "x", "label": "pass"}], "narrbench calibrate"),
        ([{"id": "x", "winner": "A"}, {"id": "x", "winner": "B"}], "chose otherwise"),
    ],
)
def test_wrong_labels_are_refused(cli, project, lines, advice):
    ran = cli(*COMPARE, project.write("one.jsonl", lines))
    assert ran.code == 2 and advice in ran.err


@pytest.mark.parametrize(("reads", "agreement", "code"), [(True, 100, 0), (False, 50, 1)])
def test_the_labels_measure_the_preference_judge(page_of, project, reads, agreement, code):
    pairs = items(page_of("good.json", "dull.json"))
    labels = choose(pairs[:6], "sang") + choose(pairs[6:], "sat")
    liked = {p["a" if p["winner"] == "A" else "b"]["title"]: p for p in labels}

    def reply(prompt):
        a = prompt.user.split("Story B:")[0].split("Story A:")[1]
        label = liked[re.search(r"kite \d+", a)[0]]
        is_liked = label[label["winner"].lower()]["scenes"][0]["text"] in a
        return json.dumps({"reason": "", "winner": "A" if is_liked or not reads else "B"})

    options = {"model": "fake:m", "providers": {"fake": ScriptedProvider(reply)}}
    found = calibrate_pairs(read_pairs(project.write("one.jsonl", labels)), **options)
    assert (found.figures["agreement"].value, found.exit_code) == (agreement, code)
    assert found.figures["longerWins"].value == 50


def test_calibrate_asks_what_compare_asked(page_of, cli, project):
    requests = project.folder / "batch/requests.jsonl"
    cli("compare", "good.json", "dull.json", "--prefer", "--model", "batch:m")
    asked = requests.read_text()
    labels = project.write("one.jsonl", choose(items(page_of("good.json", "dull.json")), "sang"))
    assert (
        cli("calibrate", labels, "--model", "batch:m").code == 3 and requests.read_text() == asked
    )


def test_passes_and_failures_measure_an_offline_check(page_of, cli, project):
    labels = [item | {"label": "pass"} for item in items(page_of("good.json"))]
    labels += [item | {"label": "fail"} for item in items(page_of("dull.json"))]
    path = project.write("one.jsonl", labels)
    ran = cli("calibrate", path, "--check", "personalization")
    assert ran.code == 0 and re.search(r"agreement +100\.0%", ran.out)
    assert cli("calibrate", path, "--check", "banned-content").code == 1
    assert cli("calibrate", path, "--model", "batch:m").code == 3


@pytest.fixture
def browser(chromium):
    page, noise = chromium.new_page(offline=True, viewport={"width": 360, "height": 740}), []
    page.on("console", lambda message: noise.append(message.text))
    page.on("pageerror", noise.append)
    yield page
    page.close()
    assert not noise


def download(page, project):
    with page.expect_download() as saving:
        page.click("#download")
    saving.value.save_as(project.folder / "saved.jsonl")
    return [json.loads(line) for line in (project.folder / "saved.jsonl").read_text().splitlines()]


@pytest.mark.browser
def test_an_editor_chooses_by_keyboard_across_a_reload(browser, page_of, project, cli):
    page_of("good.json", "dull.json")
    browser.goto((project.folder / "page.html").as_uri())
    for number in range(12):
        if number == 5:
            browser.keyboard.type("na bat")
            browser.reload()
            assert browser.input_value("#note") == "a bat"
        assert browser.inner_text("#place").startswith(f"{number + 1} of 12")
        assert HOSTILE in browser.inner_text("#stories")
        assert browser.evaluate("document.documentElement.scrollWidth") <= 360
        browser.keyboard.press("a" if "sang" in browser.inner_text("article >> nth=0") else "b")
    browser.fill("#rater", "编辑")
    browser.select_option("#language", "zh")
    assert "全部答完了" in browser.inner_text("#end h1")
    assert download(browser, project)[5]["note"] == "a bat"
    ran = cli(*COMPARE, "saved.jsonl")
    assert ran.code == 1 and "by 编辑" in ran.out


@pytest.mark.browser
def test_a_failure_waits_for_its_note(browser, page_of, project):
    page_of("dull.json")
    browser.goto((project.folder / "page.html").as_uri())
    browser.click("[data-choice=pass]")
    browser.keyboard.type("fflat\n")
    assert browser.inner_text("#place") == "3 of 12 · 2 answered"
    saved = [(line["label"], line["note"]) for line in download(browser, project)]
    assert saved == [("pass", ""), ("fail", "flat")]
