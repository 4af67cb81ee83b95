import re

from attrs import evolve

from narrbench_core import Note, Usage, decide, diff_scorecards, run
from narrbench_plugin_report.html import HtmlReport


def page(after, before=None):
    return HtmlReport().render(after, decide(after, before and diff_scorecards(before, after)))


def section(html, name):
    return re.search(f'<section id="{name}">(.*?)(<section id=|</main>)', html, re.S)[1]


def test_a_third_partys_task_is_shown_before_and_after_with_its_fault_in_place(slogans):
    cases = [{"id": "a", "then": "a gentle word", "now": "a rude word"}]
    before, after = section(page(slogans(cases), slogans(cases, "then")), "regressions").split(
        'class="after"'
    )
    assert "a gentle word" in before.partition('class="before"')[2]
    assert 'a <mark class="fault">rude</mark>' in after


def test_a_drop_in_a_measure_shows_the_marks_that_changed():
    book = {
        "id": "b",
        "locale": "en",
        "chapters": [{"id": "c", "content": "He ran ran off.\n\nShe sat sat down."}],
        "expectedIssues": [
            {"chapterId": "c", "detectorId": "l2.proofread", "substring": quote}
            for quote in ("ran ran", "sat sat")
        ],
    }

    def finding(*quotes):
        found = [{"chapterId": "c", "detectorId": "l2.proofread", "quote": q} for q in quotes]
        return run(
            lambda request, context: {"findings": found},
            evaluators=["guardian"],
            fixtures=[book],
            save=False,
        )

    html = page(finding("ran ran"), finding("ran ran", "sat sat"))
    marks = re.findall('<mark class="(.*?)">(.*?)</mark>', section(html, "regressions"))
    assert marks == [("hit", "sat sat"), ("miss", "sat sat")]


def test_a_private_result_shows_no_text_even_beside_an_open_baseline(slogans):
    cases = [{"id": "a", "then": "secret", "now": "rude secret"}]
    html = page(slogans(cases).without_text(), slogans(cases, "then"))
    assert "secret" not in html
    assert "This result is private" in html


def test_an_unknown_cost_is_not_zero(slogans):
    card = slogans([{"id": "a"}])
    assert "not measured" in section(page(card), "spending")
    card = evolve(
        card,
        outputs=(evolve(card.outputs[0], usage=Usage(1, 0, 1200, 30, None), seconds=2.5),),
        results=(evolve(card.results[0], usage=Usage(1, 0, 50, 5, 0.25)),),
    )
    cells = re.findall("<td.*?>(.*?)</td>", section(page(card), "spending"))
    assert cells[:8] == ["1", "2.5 s", "2.5 s", "1", "0", "1,200", "30", "unknown"]
    assert cells[-1] == "$0.2500"


def test_slices_are_in_the_order_of_their_numbers(slogans):
    html = page(slogans([{"id": tag, "tags": [tag]} for tag in ("11-12", "5-7", "8-10")]))
    assert re.findall(r"<b>(\d+-\d+)</b>", section(html, "slices")) == ["5-7", "8-10", "11-12"]


def test_a_flaky_case_shows_each_repeat(slogans):
    html = page(slogans([{"id": "a", "now": ["fine", "rude", "fine"]}, {"id": "b"}], repeat=3))
    assert "1 of 2 repeated checks" in section(html, "repeats")
    assert "<td>2 of 3</td>" in section(html, "repeats")
    assert 'Repeat 2 <span class="state failed">' in section(html, "cases")


def test_errors_invalid_outputs_and_skips_show_their_reasons(slogans):
    cases = [{"id": "a", "now": "crash"}, {"id": "b", "now": "rubbish"}, {"id": "c", "do": "skip"}]
    shown = section(page(slogans(cases)), "cases")
    assert all(words in shown for words in ("boom", "<pre>Sure!</pre>", "nothing to go by"))


def test_a_judges_reason_is_shown_for_a_pass(slogans):
    card = slogans([{"id": "a"}])
    judged = evolve(card.results[0], notes=(Note("judge", "It is warm.", "kind"),))
    shown = section(page(evolve(card, results=(judged,))), "cases")
    assert '<mark class="judge">kind</mark>' in shown
    assert "It is warm." in shown


def test_a_manuscript_is_shown_whole_and_a_note_without_a_place_is_kept():
    chapters = [{"id": "1", "title": "雨", "content": "他走了了。"}, {"id": "2", "content": "完。"}]
    notes = [Note("issue", "重复", "了了", "1", 2, 4), Note("fault", "Not checked: boom")]
    html = HtmlReport().render_book("书", "zh", chapters, notes)
    assert '他走<mark class="issue" data-note="0">了了</mark>' in html
    assert all(words in html for words in ("完。", "Not checked: boom", 'lang="zh"'))
