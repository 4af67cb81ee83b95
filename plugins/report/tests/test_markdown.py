from attrs import evolve
from hypothesis import given, strategies as st
from markdown_it import MarkdownIt

from narrbench_core import Scorecard, decide, diff_scorecards
from narrbench_plugin_report.markdown import MarkdownReport
from narrbench_plugin_report.wording import line

PARSER = MarkdownIt("commonmark").enable(["table", "strikethrough"])


def markdown(after, before=None):
    return MarkdownReport().render(after, decide(after, before and diff_scorecards(before, after)))


def inlines(text):
    return [token.children for token in PARSER.parse(text) if token.type == "inline"]


def test_the_verdict_comes_first_and_then_what_regressed(slogans):
    cases = [{"id": "a", "now": "so rude"}, {"id": "b"}]
    text = markdown(slogans(cases), slogans(cases, "then"))
    assert text.startswith(
        "## ❌ narrbench: FAIL\n\nwriter failed 1 of 2 cases (1 on polite); 1 case and 2 figures"
    )
    assert "| polite passRate | 100.0 | 50.0 | -50.0 " in text
    assert "- **PASS → FAIL** polite, a: said so rude" in text


def test_an_incomplete_run_says_why(slogans):
    text = markdown(slogans([{"id": "a", "now": "crash"}]))
    assert "NO ANSWER" in text
    assert "boom" in text


def test_names_and_reasons_make_no_markup_mention_or_column(slogans, hostile):
    text = markdown(slogans([{"id": hostile, "now": hostile}], name="a|b\\|`@c`"))
    tokens = [token for children in inlines(text) for token in children]
    assert {t.type for t in tokens} <= {"text", "code_inline", "strong_open", "strong_close"}
    assert not any(sign in t.content for t in tokens if t.type == "text" for sign in ("@", "#12"))
    assert "a|b\\|`@c`" in ["".join(t.content for t in children) for children in inlines(text)]
    assert text.replace("\n", "").isprintable()


@given(st.text("ab1 \\`*_[]()<>&|@#$:/.~!+-=;\n\x1b", min_size=1).filter(str.strip))
def test_any_text_reads_back_as_it_was(text):
    (item,) = inlines(markdown(Scorecard(problems=(text,))))[3:]
    assert {token.type for token in item} <= {"text", "code_inline"}
    assert "".join(token.content for token in item) == line(text)


def test_a_huge_run_fits_a_comment_and_shows_the_blocking_failure(slogans):
    card = slogans([{"id": f"{n}" + "<" * 200, "now": "rude" + "字|" * 500} for n in range(200)])
    info = evolve(card.evaluators[0], name="safety", blocking=True)
    card = evolve(
        card,
        evaluators=(*card.evaluators, info),
        results=(*card.results, evolve(card.results[0], evaluator="safety", reason="unsafe")),
        problems=("<" * 999,) * 99,
    )
    text = markdown(card)
    assert len(text.encode()) < 65_536
    assert "1 blocked by safety)" in text
    assert "### Failed checks\n\n- safety" in text
    assert " more, in the HTML report" in text
