import re
from html.parser import HTMLParser

import pytest

from narrbench_core import read_json

HEADS = ["rhythm", "skeleton", "suspense", "arcs", "causes", "lessons"]
CALM = "Ida sat by the quiet fire and mended a net. The morning was warm and still on the river. "
GRIM = "Ida screamed as the flood smashed the burning ferry. Terror seized Bram, and he fled. "
STORY = CALM * 5 + GRIM * 3 + CALM * 2


def book(*texts, **more):
    chapters = [{"id": f"c{n}", "content": text} for n, text in enumerate(texts, 1)]
    return {"id": "ferry", "locale": "en", "chapters": chapters} | more


def claims(report):
    return [claim for section in report["sections"] for claim in section["claims"]]


def under(head, report):
    return [claim["text"] for claim in report["sections"][HEADS.index(head)]["claims"]]


@pytest.fixture
def why(cli, project):
    def explain(data, *flags):
        ran = cli("why", project.write("book.json", data), "--json", "why.json", *flags)
        assert ran.code == 0, ran.err
        return project.json("why.json"), ran

    return explain


def test_with_no_argument_it_explains_both_classics_from_true_quotes(cli, project, repository):
    assert cli("why", "--json", "why.json").code == 0
    reports = project.json("why.json")
    assert [(r["id"], r["locale"]) for r in reports] == [("hamlet", "en"), ("red-chamber", "zh")]
    for report in reports:
        fixture = read_json(repository / f"fixtures/analysis/{report['id']}.json")
        texts = {chapter["id"]: chapter["content"] for chapter in fixture["chapters"]}
        assert [s["head"] for s in report["sections"]] == HEADS
        assert [t["chapterId"] for t in report["tension"]] == list(texts)
        assert len(claims(report)) > 3
        for claim in claims(report):
            assert claim["citations"]
            for c in claim["citations"]:
                assert texts[c["chapterId"]][c["start"] : c["end"]] == c["quote"]


def test_the_locale_changes_the_report_and_not_the_reading(why):
    english, (chinese, ran) = why(book(STORY))[0], why(book(STORY), "--locale", "zh")
    assert (chinese["language"], chinese["locale"]) == ("en", "zh")
    assert [t["value"] for t in chinese["tension"]] == [t["value"] for t in english["tension"]]
    assert "节奏" in ran.out


def test_both_locales_have_every_phrase_with_the_same_places(repository):
    def places(code):
        path = repository / f"plugins/why/narrbench_plugin_why/data/{code}/phrases.toml"
        lines = re.findall(r"(?m)^([\w-]+) = (.*)", path.read_text("utf-8"))
        return {key: set(re.findall(r"{(\w+)", text)) for key, text in lines}

    assert places("en") == places("zh")


def test_one_chapter_is_cut_into_passages_with_the_peak_where_the_danger_is(why):
    tension = why(book(STORY))[0]["tension"]
    peak = max(tension, key=lambda passage: passage["value"])
    assert len(tension) > 3
    assert {passage["chapterId"] for passage in tension} == {"c1"}
    assert len(CALM * 5) <= peak["start"] < len(CALM * 5 + GRIM * 3)


def test_a_head_without_evidence_says_so(why):
    report, ran = why(book("The door was green."), "--html", "a.html", "--markdown", "a.md")
    assert not claims(report)
    assert ran.out.count("--llm writes this head") == len(HEADS)


def test_a_passage_pasted_twice_is_reported(why):
    pasted = " ".join(
        f"The {n}th amber lantern swung over the crooked jetty." for n in range(4, 24)
    )
    report, _ = why(book(pasted, STORY, GRIM, pasted))
    [text] = under("lessons", report)
    assert (
        "20 sentences stand twice, word for word, beginning in Chapter 1 and in Chapter 4" in text
    )


def test_a_books_markup_stays_text(why, project):
    nasty = "<script>alert(1)</script> [x](y) \x1b[31m"
    data = book(STORY.replace("the flood", nasty), name=nasty)
    _, ran = why(data, "--html", "a.html", "--markdown", "a.md")
    page, markdown = ((project.folder / name).read_text("utf-8") for name in ("a.html", "a.md"))
    tags = []
    parser = HTMLParser()
    parser.handle_starttag = lambda tag, attributes: tags.append((tag, dict(attributes)))
    parser.feed(page)
    assert {"svg", "polyline", "blockquote"} <= {tag for tag, _ in tags}
    assert not [t for t, a in tags if t in ("script", "link") or "src" in a]
    assert r"\<script\>alert(1)\</script\> \[x\](y)" in markdown
    assert "\x1b" not in page + markdown + ran.out


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--fixture", "hamlte"], "Did you mean 'hamlet'"),
        (["book.json", "--fixture", "hamlet"], "not both"),
        (["book.json", "--locale", "xx"], "Choose en or zh"),
        (["--bible", "book.json"], "describe a BOOK"),
        (["book.json", "--json", "book.json"], "overwrite"),
        (["book.json"], "no words"),
        (["book.json", "--model", "quill"], "PROVIDER:MODEL"),
        (["book.json", "--dry-run"], "needs --llm"),
        (["book.json", "--llm", "--max-chars", "10"], "4000 or more"),
    ],
)
def test_wrong_usage_is_explained(cli, project, words, message):
    project.write("book.json", book(" "))
    ran = cli("why", *words)
    assert (ran.code, ran.out) == (2, "")
    assert message in ran.err


def cast(*names):
    return [{"id": name, "title": name, "type": "character", "content": ""} for name in names]


def test_offline_it_tells_no_fortunes_causes_or_turning_points(why):
    glad = "Bram laughed with joy because the ferry had come, and so Ida was happy. " * 4
    report, ran = why(book(GRIM * 3, "Then Bram died. " + CALM, glad, glad[::-1]))
    assert not any(report[key] for key in ("turningPoints", "acts", "arcs", "threads"))
    assert not under("causes", report) + under("lessons", report)
    assert report["tensionSource"] == "words"
    assert "tension" not in ran.out.lower()


def test_the_peak_is_the_rate_of_the_listed_words(why):
    calm, grim = "Ida sat by the door and mended one old net. ", "Ida felt terror at the door. "
    report, _ = why(book(calm * 10, calm * 7 + grim * 5, calm * 10))
    [text] = under("rhythm", report)
    assert "densest in Chapter 2: 50.0 in 1,000 words" in text
    assert "In Chapter 3 they drop to 0.0" in text
    assert [t["value"] for t in report["tension"]] == [0, 5, 0]


def test_a_peak_that_chance_could_give_is_not_claimed(why):
    calm, grim = "Ida sat by the door and mended one old net. ", "Ida felt terror at the door. "
    report, _ = why(book(*(calm * 30 + grim * count for count in (4, 8, 4))))
    assert not under("rhythm", report)


@pytest.mark.parametrize(("opening", "claimed"), [("“", True), ('"', False)])
def test_the_quoted_share_is_given_only_if_the_marks_are_of_one_style(why, opening, claimed):
    talk = "“Bring the net down to the river,” said Ida. " * 6
    report, _ = why(book(talk, talk.replace("“", opening), CALM * 3))
    assert any("lowest in Chapter 3 (0%)" in text for text in under("rhythm", report)) == claimed


@pytest.mark.parametrize("lines", [1, 15])
def test_front_matter_is_neither_the_peak_nor_the_shortest_chapter(why, lines):
    data = book(
        "For the murdered dead, in terror, horror, fear and dread. " * lines, STORY, CALM * 7, STORY
    )
    for chapter, title in zip(data["chapters"], ["", "1", "2", "3"], strict=True):
        chapter["title"] = title
    report, _ = why(data)
    assert report["summary"].startswith("3 chapters")
    assert "words in Chapter 2 to" in under("skeleton", report)[0]
    assert all(q["chapterId"] != "c1" for claim in claims(report) for q in claim["citations"])


def test_a_chapter_of_one_line_is_still_a_chapter(why):
    report, _ = why(book(STORY, "Ida waited.", STORY, STORY))
    assert report["summary"].startswith("4 chapters")
    assert "the shortest is Chapter 2" in under("skeleton", report)[0]


def test_a_last_chapter_without_a_number_can_be_the_shortest(why):
    data = book(STORY, STORY, STORY, CALM * 4)
    for chapter, title in zip(data["chapters"], ["1", "2", "3", "Chapter the Last"], strict=True):
        chapter["title"] = title
    assert re.search("shortest is .?Chapter the Last", under("skeleton", why(data)[0])[0])


def test_a_name_is_counted_as_a_search_would_count_it(why):
    lee, miss, nobody = "Lee rowed out. " * 6, "Miss Lee rowed out. " * 3, "Leeks grew here. " * 6
    report, _ = why(book(lee, nobody, nobody, miss, lee, knowledgeBase=cast("Lee", "Miss Lee")))
    assert report["mentions"] == [{"name": "Lee", "counts": [6, 0, 0, 3, 6]}]
    [text] = under("arcs", report)
    assert "5 chapters, the name “Lee” is in 3. It is in 15 sentences" in text
    assert "missing from Chapter 2 to Chapter 3" in text


def test_of_a_full_name_only_the_part_that_the_book_uses_is_counted(why):
    text = "Collins bowed low. " * 5 + "Sir William danced. "
    report, _ = why(book(text, text, text, knowledgeBase=cast("William Collins")))
    assert report["mentions"] == [{"name": "William Collins", "counts": [5, 5, 5]}]


def test_a_change_of_company_gives_both_counts(why):
    old, new = "Ida rowed with Bram. " * 10, "Ida rowed with Cora. " * 10
    report, _ = why(book(old, old, new, new, knowledgeBase=cast("Ida", "Bram", "Cora")))
    assert (
        "“Bram” fall from 20 to 0, and those shared with “Cora” rise from 0 to 20"
        in (under("arcs", report)[-1])
    )


def test_a_phrase_before_a_verb_of_speech_is_no_name(why):
    text = "阿嬷说：“去吧。”阿嬷坐在门口。批里说，一切都好。批里夹着两张钞票。" * 4
    report, _ = why(book(text, text, text, locale="zh"))
    assert [each["name"] for each in report["mentions"]] == ["阿嬷"]


def test_only_a_question_before_a_break_counts_as_an_ending(why):
    asks, tells = CALM + "“Who is there?”", CALM + "“Who?” she said."
    report, _ = why(book(asks, tells, asks, asks))
    assert "a question 2 times out of 3" in under("suspense", report)[0]
