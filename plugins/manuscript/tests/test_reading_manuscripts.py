import io
import json
import zipfile

import pytest
from hypothesis import given, strategies as st

from narrbench_core import InputError, open_session
from narrbench_plugin_manuscript import load_book, load_manuscript

PROSE = (
    "The ferry was late again, and the people on the quay had begun to talk to one another. "
    "A boy sold pears from a barrow, and an old woman counted the gulls on the roof of the shed."
)
HAN = "渡船又晚了，码头上的人渐渐说起话来。一个孩子推着车卖梨，老太太在数屋顶上的鸟。" * 5
WORD = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'


@pytest.fixture(scope="module")
def session():
    return open_session(config={})


@pytest.fixture
def read(project, session):
    return lambda content, name="b.txt": load_book(project.write(name, content), session).data


def zipped(members):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def epub(pages, **others):
    items = "".join(f'<item id="{n}" href="{n}"/>' for n in sorted(pages))
    items += '<item id="toc" href="toc" media-type="application/x-dtbncx+xml"/>'
    spine = "".join(f'<itemref idref="{n}"/>' for n in pages)
    container = '<container><rootfile full-path="p.opf"/></container>'
    package = f"<package>{items}{spine}</package>"
    return zipped({"META-INF/container.xml": container, "p.opf": package, **pages, **others})


def docx(body, doctype=""):
    return zipped({"word/document.xml": f"{doctype}<w:document {WORD}>{body}</w:document>"})


def run(text):
    return f"<w:r><w:t>{text}</w:t></w:r>"


SERIES = [
    ["Chapter 1", "Chapter 2", "Chapter 3"],
    ["CHAPTER I.", "CHAPTER II.", "CHAPTER THE LAST"],
    ["Prologue", "Chapter Ninety-Nine: Salt", "Chapter One Hundred and One — Tar", "Epilogue"],
    ["Chapter 1 in which we sail", "Chapter 2 in which we sink"],
    ["STAVE ONE", "STAVE TWO"],
    ["I", "II", "III", "IV"],
    ["1", "2", "3"],
    ["One", "Two", "Three"],
    ["- 1 -", "- 2 -"],
    ["1. Salt", "2. Tar"],
    ["I. THE QUAY", "II. THE SHED"],
    ["Day 1", "Day 2"],
    ["Part One", "Part Two"],
    ["THE QUAY", "THE SHED"],
    ["The Long Quay", "A Shed in Winter"],
    ["Chapitre premier", "Chapitre II"],
    ["楔子", "第一章 盐", "第2章：你是谁？", "尾声"],
    ["第九十九回　上船", "第一零零回　下船"],
    ["第一章出发", "第二章他走了，我哭了"],
    ["【第1章】盐", "【第2章】油"],
    ["一", "二", "三"],
    ["（一）", "（二）"],
    ["一、出发", "二、归来"],
]


@pytest.mark.parametrize("gap", ["\n\n", "\r\n"])
@pytest.mark.parametrize("titles", SERIES, ids=lambda titles: titles[0])
def test_the_usual_headings_divide_a_book(read, titles, gap):
    text = PROSE if titles[0].isascii() else HAN
    chapters = read(gap.join(f"{title}{gap}{text}" for title in titles)).chapters
    assert [(c.title, c.content) for c in chapters] == [(" ".join(t.split()), text) for t in titles]


@pytest.mark.parametrize(
    "line",
    [
        "Chapter two was the hardest to write.",
        "Part of her wanted to stay.",
        "Book one for me, he said.",
        "Introduction followed introduction.",
        "1. Buy pears\n2. Count gulls",
        "第三章里夹着一张票，已经黄了。",
        "I",
        "Contents\n\ntwo pears\n\na knife",
    ],
)
def test_a_line_that_only_begins_like_a_heading_is_prose(read, line):
    book = read(f"Chapter 1\n\n{PROSE}\n\n{line}\n\n{PROSE}\n\nChapter 2\n\n{PROSE}")
    assert len(book.chapters) == 2
    assert line in book.chapters[0].content


def test_short_lines_in_a_story_without_chapters_stay_in_it(read):
    text = "\n\n".join([PROSE, "Dear Tom", PROSE, "Yours truly", "Ann", PROSE])
    assert [chapter.content for chapter in read(text).chapters] == [text]


def test_parts_and_subtitles_join_the_titles_of_their_chapters(read):
    book = read(
        f"Part One\n\nChapter 1\n\nSalt\n\n{PROSE}\n\nPart Two\n\nChapter 1\n\nTar\n\n{PROSE}"
    )
    titles = [chapter.title for chapter in book.chapters]
    assert titles == ["Part One, Chapter 1 Salt", "Part Two, Chapter 1 Tar"]


@pytest.mark.parametrize("table", ["Contents\n\n", ""])
def test_contents_go_and_prose_above_the_first_heading_stays(read, table):
    table += "Chapter 1: Salt .... 3\nChapter 2: Tar .... 9\n\n"
    body = f"Chapter 1: Salt\n\n{PROSE}\n\nChapter 2: Tar\n\n{PROSE}"
    assert [c.content for c in read(f"THE QUAY\n\nby Ann Roe\n\n{table}{body}").chapters] == [
        PROSE
    ] * 2
    book = read(f"{table}It had rained all week.\n\n{body}")
    assert [c.content for c in book.chapters] == ["It had rained all week.", PROSE, PROSE]


def test_gutenberg_boilerplate_is_dropped(read):
    mark = "*** {} OF THE PROJECT GUTENBERG EBOOK QUAY ***"
    book = read(f"Free for all.\n{mark.format('START')}\n\n{PROSE}\n\n{mark.format('END')}\nTerms.")
    assert [chapter.content for chapter in book.chapters] == [PROSE]


@pytest.mark.parametrize("end", ["\n", "\n\n"])
def test_wrapped_chinese_is_joined_without_spaces(read, end):
    lines = end.join(HAN[start : start + 32] for start in range(0, len(HAN), 32))
    assert read(f"{lines}{end}\n{lines}").chapters[0].content == f"{HAN}\n\n{HAN}"


def test_wrapped_prose_is_joined_and_verse_is_not(read):
    import textwrap

    verse = "The tide goes out beyond the bar,\nAnd leaves the boats to lean\nUpon the mud."
    wrapped = textwrap.fill(PROSE, 60)
    content = read(f"{wrapped}\n\n{verse}\n\n{wrapped}").chapters[0].content
    assert content == f"{PROSE}\n\n{verse}\n\n{PROSE}"


def test_markdown_loses_its_markup_and_keeps_its_columns(project, session):
    line = "<p>A *very* [old](http://x.y) barge &amp; a <!-- cut --> tug.</p>"
    source = f"---\ntitle: Quay\n---\n# Quay\n\n## Salt\n\n{line}\n\n## Tar\n\n{PROSE}\n"
    book = load_manuscript(project.write("b.md", source), session)
    content = book.case.data.chapters[0].content
    assert content.split() == ["A", "very", "old", "barge", "&", "a", "tug."]
    at = book.position("ch1", content.index("tug"))
    assert (book.case.data.name, at.line, at.column) == ("Quay", 8, line.index("tug") + 1)


PIECES = [
    "Chapter 1",
    "Contents",
    "# Salt",
    "II",
    "---",
    "*a*",
    "<br>",
    "<p>",
    "&lt;",
    "",
    "第一章",
]


@given(lines=st.lists(st.sampled_from([*PIECES, PROSE, HAN[:30], "and so on", "\u200b x"])))
def test_every_character_is_found_in_the_source_and_no_prose_is_lost(
    tmp_path_factory, session, lines
):
    path = tmp_path_factory.mktemp("book") / "b.md"
    lines = [*lines, "", PROSE]
    path.write_text("\n".join(lines), "utf-8")
    book = load_manuscript(path, session)
    for chapter in book.case.data.chapters:
        for offset in range(0, len(chapter.content), 11):
            if chapter.content[offset].isalnum():
                at = book.position(chapter.id, offset)
                assert lines[at.line - 1][at.column - 1] == chapter.content[offset]
    kept = sum((c.title + c.content).count(PROSE) for c in book.case.data.chapters)
    assert kept == lines.count(PROSE)


@pytest.mark.parametrize(
    "names",
    [
        ["prologue", "ch2", "ch10", "epilogue"],
        ["Chapter Nine", "Chapter Eleven"],
        ["第二章", "第十章", "第十一章"],
        ["part 2/9", "part 2/10", "part 10/1"],
    ],
)
def test_a_folder_is_read_in_natural_order(project, session, names):
    for index, name in enumerate([*names, "README", ".hidden"]):
        project.write(f"book/{name}.md", f"{index} gulls sat on the roof of the shed.")
    chapters = load_book("book", session).data.chapters
    assert [int(chapter.content[0]) for chapter in chapters] == list(range(len(names)))


def test_word_changes_are_accepted_and_styles_give_chapters(read):
    heading = '<w:p><w:pPr><w:pStyle w:val="Heading1"/></w:pPr>{}</w:p>'
    edits = f"<w:moveFrom>{run('lost ')}</w:moveFrom><w:ins>{run('red ')}</w:ins>"
    body = f"<w:p>{run('A ')}{edits}<w:hyperlink>{run('barge.')}</w:hyperlink></w:p>"
    book = read(docx("".join(heading.format(run(t)) + body for t in ("Salt", "Tar"))), "b.docx")
    assert [(c.title, c.content) for c in book.chapters] == [
        ("Salt", "A red barge."),
        ("Tar", "A red barge."),
    ]


def test_an_epub_chapter_may_run_over_files_and_a_file_may_hold_several(read):
    pages = {"z": "<h2>Salt</h2><p>One.</p>", "a": "<p>Two.</p><h2>Tar</h2><p>Three.</p>"}
    assert [c.content for c in read(epub(pages), "b.epub").chapters] == ["One.\n\nTwo.", "Three."]


def test_an_epub_without_headings_follows_its_own_contents(read):
    point = '<navPoint><navLabel>{}</navLabel><content src="{}"/></navPoint>'
    toc = f"<ncx>{point.format('Salt', 'a')}{point.format('Tar', 'a#t')}</ncx>"
    book = read(epub({"a": f'<p>{PROSE}</p><p id="t">Tar</p><p>{PROSE}</p>'}, toc=toc), "b.epub")
    assert [(c.title, c.content) for c in book.chapters] == [("Salt", PROSE), ("Tar", PROSE)]


LOCK = {"META-INF/encryption.xml": '<e><CipherReference URI="a"/></e>'}
REFUSED = {
    "holds no text": ("b.txt", b" \n"),
    "a PDF": ("b.txt", b"%PDF-1.4\n"),
    "old Word": ("b.doc", b"\xd0\xcf\x11\xe0" + bytes(99)),
    "not a text file": ("b.txt", bytes(range(1, 99)) * 9),
    "zip bomb": ("b.docx", docx(" " * 2**23)),
    "XML entities": ("b.docx", docx("&a;", '<!DOCTYPE d [<!ENTITY a "b">]>')),
    "DRM": ("b.epub", epub({"a": "x"}, **LOCK)),
    "damaged": ("b.epub", epub({"a": "x"})[:200]),
    "z is empty": ("b.epub", epub({"a": PROSE, "z": ""})),
    "not a book fixture": ("b.json", b"{}"),
}


@pytest.mark.parametrize("why", REFUSED)
def test_what_is_no_manuscript_is_refused_with_the_reason(read, why):
    name, content = REFUSED[why]
    with pytest.raises(InputError, match=f"{name}.*{why}"):
        read(content, name)


def test_an_oversized_file_is_refused_unread(project, session):
    with project.write("b.txt", "").open("wb") as file:
        file.truncate(2**26)
    with pytest.raises(InputError, match="limit of 32 MB"):
        load_book("b.txt", session)


@pytest.mark.parametrize(
    ("text", "encoding", "language"),
    [
        (PROSE, "utf-16", "en"),
        (HAN, "gb18030", "zh"),
        ("Le café était fermé et il ne savait pas où aller.", "cp1252", "fr"),
        ("Он не знал, что она была в городе.", "utf-8", "ru"),
        ("Vene oli taas myöhässä.", "utf-8", "und"),
    ],
)
def test_the_language_is_detected(read, text, encoding, language):
    book = read(text.encode(encoding))
    assert (book.locale, book.chapters[0].content) == (language, text)


@pytest.mark.parametrize("cases", ["cases/books", "faults/books"])
def test_the_shared_cases_hold(shared, session, cases):
    folder = shared / cases
    for case in map(json.loads, (folder / "books.jsonl").read_text("utf-8").splitlines()):
        if case.get("refuse"):
            with pytest.raises(InputError):
                load_book(folder / case["file"], session)
            continue
        chapters = load_book(folder / case["file"], session).data.chapters
        text = " ".join(" ".join(f"{c.title} {c.content}" for c in chapters).split())
        assert all(t in c.title for t, c in zip(case["titles"], chapters, strict=True)), case["id"]
        assert all(quote in text for quote in case["mustContain"]), case["id"]
        assert not any(quote in text for quote in case["mustNotContain"]), case["id"]


@pytest.mark.parametrize(
    ("name", "count"),
    [("nahan", 15), ("hamlet", 21), ("huckleberry-finn", 44), ("grimms-fairy-tales", 63)],
)
def test_real_books_have_their_chapters_and_a_preface(shared, session, name, count):
    assert len(load_book(shared / f"data/books/{name}.txt", session).data.chapters) == count


FULL = "The ferry was late again, and the people on the quay had begun to talk to"
ENDED = "one another. A boy sold pears from a barrow, and a woman counted the gulls."


@pytest.mark.parametrize("space", ["\xa0", "\xa0\xa0"])
def test_a_no_break_space_left_by_wrapping_starts_no_paragraph(read, space):
    paragraph = f"{FULL}\n{ENDED}\n{space}{FULL}\none another."
    (chapter,) = read("\r\n\r\n".join([paragraph] * 3)).chapters
    assert chapter.content.split("\n\n") == [f"{FULL} {ENDED} {FULL} one another."] * 3


def test_no_break_spaces_that_indent_paragraphs_still_part_them(read):
    short, full = f"\xa0{FULL}\none another.\n", f"\xa0{FULL}\n{ENDED}\n"
    (chapter,) = read(short + full + short + short).chapters
    assert chapter.content.count("\n\n") == 3


@pytest.mark.parametrize("heading", ["Chapter {}", "{}", "# Chapter {}", "# {}. Salt"])
@pytest.mark.parametrize("label", ["Letter 1", "Act One", "Letter 2"])
@pytest.mark.parametrize("holder", [1, 2, 3])
def test_a_lone_label_inside_a_numbered_chapter_is_text(read, heading, label, holder):
    bodies = [f"{PROSE}\n\n{label}\n\n{PROSE}" if n == holder else PROSE for n in (1, 2, 3)]
    book = read("\n\n".join(f"{heading.format(n)}\n\n{b}" for n, b in enumerate(bodies, 1)))
    assert [chapter.content for chapter in book.chapters] == bodies


@pytest.mark.parametrize(
    "titles",
    [
        ["Letter 1", "Letter 2", "Chapter 1", "Chapter 2", "Chapter 3"],
        ["Letter 1", "Letter 2", "Letter 3", "Chapter 1", "Chapter 2"],
        ["Chapter 1", "Letter 2", "Chapter 3", "Chap. 4"],
        ["Part One", "Chapter 1", "Part Two", "Chapter 2"],
    ],
)
def test_labels_that_belong_to_the_books_own_plan_still_start_chapters(read, titles):
    book = read("\n\n".join(f"{title}\n\n{PROSE}" for title in titles))
    assert [chapter.content for chapter in book.chapters] == [PROSE] * len(titles)
