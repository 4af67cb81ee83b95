"""One book, saved in each format with the things that real files have in them."""

import io
import zipfile

import pytest
from hypothesis import given, seed, settings, strategies as st

from narrbench_core import InputError, open_session
from narrbench_plugin_manuscript import load_manuscript

PROSE = (
    "The ferry was late again, and the people on the quay had begun to talk to one another. "
    "A boy sold pears from a barrow, and an old woman counted {} gulls on the roof of the shed."
)
WORD = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
SESSION = open_session(config={})


def zipped(members):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def run(text, properties=""):
    return f"<w:r><w:rPr>{properties}</w:rPr><w:t>{text}</w:t></w:r>"


def paragraph(runs, properties=""):
    return f"<w:p><w:pPr>{properties}</w:pPr>{runs}</w:p>"


def docx(body, **parts):
    parts = {f"word/{name}.xml": f"<w:root {WORD}>{xml}</w:root>" for name, xml in parts.items()}
    return zipped({"word/document.xml": f"<w:document {WORD}>{body}</w:document>", **parts})


def epub_files(pages):
    items = "".join(
        f'<item id="{n}" href="页{n}"/><itemref idref="{n}"/>' for n in range(len(pages))
    )
    head = "<html><head><title/></head><body>"
    return {
        "META-INF/container.xml": '<container><rootfile full-path="p.opf"/></container>',
        "p.opf": f"<package>{items}</package>",
        **{f"页{n}": f"{head}{page}</body></html>" for n, page in enumerate(pages)},
    }


#: How each format writes a heading, and the ways in which it writes a paragraph.
#: `{0}` is the paragraph, `{1}` its first letter and `{2}` the rest. ASIDE is not the story's.
HTML = (
    "<h{level}>{text}</h{level}>",
    [
        "<p>{0}</p>",
        "<p>{0}",
        "<div><i>{0}",
        '<p class="pagenum">12<p>{0}</p>',
        '<p><span class="pagenum">12</span><a id="x"/>{0}<sup><a href="#n">1</a></sup></p>',
        '<p><img alt="{1}" src="t.png"/>{2}</p>',
        '<div class="dropcap">{1}</div>\n<p>{2}</p>',
        "<p><ruby>{1}<rt>ASIDE</ruby>{2}</p>",
        '<p>{0}</p><aside epub:type="footnote"><p>ASIDE</p></aside><hr/>',
        '<p>{0}<span style="display: none">ASIDE</span><del>ASIDE</del></p>',
        "<table><tr><td>{0}</table>",
    ],
)
FORMATS = {
    "txt": (
        "\n{text}\n\n",
        [
            "{0}\n\n",
            "\x1b[32m{0}\x1b[0m\n\n",
            "    {0}\n\n",
            "{0}\r\n\r\n[Illustration: ASIDE]\n\n",
        ],
    ),
    "md": (
        "{hashes} {text}\n\n",
        [
            "{0}\n\n",
            "> *{0}*\n\n",
            "{0}<!-- ASIDE -->\n\n[//]: # (ASIDE)\n\n",
            "{0}[^1]\n\n[^1]: ASIDE\n\n",
            "![ASIDE][image1]\n\n{0}\n\n[image1]: <data:image/png;base64,iVBO>\n\n",
        ],
    ),
    "html": HTML,
    "epub": HTML,
    "docx": (
        paragraph(run("{text}"), '<w:pStyle w:val="Heading{level}"/>'),
        [
            paragraph(run("{0}")),
            paragraph(run("{0}", '<w:b w:val="0"/><w:vanish w:val="0"/>')),
            paragraph(run("{1}"), '<w:framePr w:dropCap="drop"/>') + paragraph(run("{2}")),
            paragraph(run("{0}") + run("ASIDE", "<w:vanish/>") + f"<w:del>{run('ASIDE')}</w:del>"),
            f"<w:sdt><w:sdtContent>{paragraph(run('{0}'))}</w:sdtContent></w:sdt>",
            paragraph(
                f"<w:AlternateContent><w:Choice/><w:Fallback>{run('{0}')}</w:Fallback>"
                "</w:AlternateContent>"
            ),
        ],
    ),
}
#: Lines, with the level of those that are headings.
TITLE_PAGES = [
    [],
    [("THE QUAY", 0), ("by Ann Roe", 0)],
    [("The Quay", 1), ("By Ann Roe", 0)],
    [("The Quay", 1), ("Ann Roe", 0)],
    [("The Quay", 1), ("by Ann Roe", 2)],
    [("The Quay", 1), ("A Novel", 0), ("For my mother, who kept the lamp.", 0)],
    [("The Quay", 1)],
]
TITLES = [
    ["Chapter 1", "Chapter 2", "Chapter 3"],
    ["1", "2", "3"],
    ["Salt Water", "The Shed", "Low Tide"],
    ["第一章 盐", "第二章 油", "最终章 潮"],
]


def save(kind, title_page, chapters, level):
    """`chapters` has each title with its paragraphs, and the way in which each is written."""
    heading, ways = FORMATS[kind]

    def line(text, level, way=0):
        if level:
            return heading.format(text=text, level=level, hashes="#" * level)
        return ways[way % len(ways)].format(text, text[0], text[1:])

    pages = ["".join(line(*each) for each in title_page)]
    pages += [line(t, level) + "".join(line(p, 0, way) for p, way in ps) for t, ps in chapters]
    if kind == "epub":
        return zipped(epub_files(pages))
    return docx("".join(pages)) if kind == "docx" else "".join(pages).encode()


@pytest.mark.parametrize("kind", FORMATS)
@seed(1)
@settings(max_examples=60, deadline=None, database=None)
@given(
    title_page=st.sampled_from(TITLE_PAGES),
    titles=st.sampled_from(TITLES),
    level=st.integers(1, 2),
    ways=st.lists(st.lists(st.integers(0, 10), min_size=1, max_size=3), min_size=3, max_size=3),
)
def test_every_paragraph_is_in_its_chapter_and_all_else_is_accounted_for(
    tmp_path_factory, kind, title_page, titles, level, ways
):
    chapters = [
        (title, [(PROSE.format(f"{c}{p}"), way) for p, way in enumerate(own)])
        for c, (title, own) in enumerate(zip(titles, ways, strict=True), 1)
    ]
    path = tmp_path_factory.mktemp("book") / f"b.{kind}"
    path.write_bytes(saved := save(kind, title_page, chapters, level))
    book = load_manuscript(path, SESSION)
    assert [(c.title, c.content) for c in book.case.data.chapters] == [
        (title, "\n\n".join(text for text, _ in paragraphs)) for title, paragraphs in chapters
    ]
    left_out = {why.name: count for why, count in book.account.left_out.items()}
    left_out.pop("PAGE_MARKS", None)
    front = "".join(text for text, _ in title_page).replace(" ", "")
    assert left_out.pop("TITLE_PAGE", 0) == len(front)
    assert sum(left_out.values()) == len("ASIDE") * saved.count(b"ASIDE")


@pytest.fixture
def read(project):
    def chapters(name, content):
        book = load_manuscript(project.write(name, content), SESSION).case.data
        return [(chapter.title, chapter.content) for chapter in book.chapters]

    return chapters


@pytest.mark.parametrize(
    "tag",
    [
        *("<nav>", "<del>", "<svg>", "<title>", "<style>", "<script>", "<textarea>", "<!--"),
        *('<div class="toc">', "<div hidden>", '<aside epub:type="footnote">', "<h2>", "<rt>"),
        *('<a epub:type="noteref">', '<span class="pagenum">', "<template>", "<hgroup>"),
    ],
)
def test_an_unclosed_tag_does_not_take_the_rest_of_the_book(read, tag):
    body = "".join(f"<h2>Chapter {n}</h2><p>{PROSE.format(n)}</p>" for n in (1, 2, 3))
    body = body.replace("</p>", f"</p>{tag}", 1)
    assert read("b.html", f"<html><body>{body}</body></html>") == [
        (f"Chapter {n}", PROSE.format(n)) for n in (1, 2, 3)
    ]


@pytest.mark.parametrize("byline", ["by Ann Roe", "BY ANN ROE", "by\n\nAnn Roe", "作者：沈禾"])
def test_a_title_page_neither_takes_the_first_chapter_nor_names_it(read, byline):
    rest = f"{PROSE}\n\n\n\nTar\n\n{PROSE}\n\n\n\nFog\n\n{PROSE}"
    chapters = read("b.txt", f"The Quay\n\n{byline}\n\nSalt\n\n{rest}")
    assert chapters == [(title, PROSE) for title in ("Salt", "Tar", "Fog")]
    chapters = read("b.txt", f"The Quay\n\n{byline}\n\n{rest}")
    assert [title for title, _ in chapters] == ["", "Tar", "Fog"]


def test_tags_nested_past_the_limit_are_refused(read):
    with pytest.raises(InputError, match="limit of 20,000"):
        read("b.html", "<div>" * 100_000)


@pytest.mark.parametrize("kind", ["md", "html", "docx"])
@pytest.mark.parametrize(
    "lines",
    [
        ["ice on the butt", "one heron"],
        ["Ice on the Butt", "One Heron", "No Lamp"],
        ["霜", "鹭", "灯"],
    ],
)
def test_a_first_chapter_of_short_lines_is_a_chapter(read, kind, lines):
    chapters = [("Frost", [(line, 0) for line in lines])]
    chapters += [(title, [(PROSE, 0)]) for title in ("Lamp", "Fog")]
    assert read(f"b.{kind}", save(kind, [], chapters, 1))[0] == ("Frost", "\n\n".join(lines))


@pytest.mark.parametrize(
    ("style", "label", "titles"),
    [
        ("decimal", "Chapter %1", ["Chapter 9", "Chapter 10 Tar"]),
        ("upperRoman", "%1.", ["IX.", "X. Tar"]),
        ("chineseCounting", "第%1章", ["第九章", "第十章 Tar"]),
    ],
)
def test_words_automatic_numbers_are_part_of_the_heading(read, style, label, titles):
    level = f'<w:start w:val="9"/><w:numFmt w:val="{style}"/><w:lvlText w:val="{label}"/>'
    numbering = f'<w:abstractNum w:abstractNumId="0"><w:lvl w:ilvl="0">{level}</w:lvl>'
    numbering += '</w:abstractNum><w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num>'
    styles = '<w:style w:styleId="1"><w:name w:val="heading 1"/>'
    styles += '<w:pPr><w:numPr><w:numId w:val="1"/></w:numPr></w:pPr></w:style>'
    heads = [paragraph(runs, '<w:pStyle w:val="1"/>') for runs in ("", run("Tar"))]
    body = "".join(head + paragraph(run(PROSE)) for head in heads)
    assert read("b.docx", docx(body, numbering=numbering, styles=styles)) == [
        (title, PROSE) for title in titles
    ]


def test_word_keeps_the_text_under_a_phonetic_field_and_a_merged_file(read):
    field = r"<w:instrText>EQ \* jc2 \o\ad(\s\up 9(hú),蝴)</w:instrText><w:fldChar/>"
    body = paragraph(f"<w:r>{field}</w:r>{run('蝶飞了。')}") + '<w:altChunk w:id="c"/>'
    files = {
        "word/document.xml": f"<w:document {WORD}>{body}</w:document>",
        "word/_rels/document.xml.rels": '<r><Relationship Id="c" Target="c.docx"/></r>',
        "word/c.docx": docx(paragraph(run("天黑了。"))),
    }
    assert read("b.docx", zipped(files)) == [("", "蝴蝶飞了。\n\n天黑了。")]


def test_an_epub_may_be_a_folder_and_a_heading_a_group(project):
    pages = [f"<hgroup><h2>{n}</h2><p>“Go”</p></hgroup><p>{PROSE}</p>" for n in ("I", "II")]
    for name, content in epub_files(pages).items():
        project.write(f"b.epub/{name}", content)
    chapters = load_manuscript("b.epub", SESSION).case.data.chapters
    assert [chapter.title for chapter in chapters] == ["I: “Go”", "II: “Go”"]


@pytest.mark.parametrize(
    "titles",
    [
        ["☆、第1章 盐", "☆、第2章 油", "外传 燕子"],
        ["正文 第一章 盐", "VIP章节 第二章 油", "【VIP】第三章 潮"],
        ["Chapter 1", "Side Story 1: Salt", "[Free] Chapter 2", "Bonus Chapter"],
    ],
)
def test_a_serials_headings_divide_it(read, titles):
    text = "".join(f"{title}\n\n{PROSE}\n\n" for title in titles)
    assert read("b.txt", text) == [(title, PROSE) for title in titles]


@pytest.mark.parametrize(
    "line", ["[Ann]: Well...no, not at all.", "For Ann the day was over.", "To my horror, no."]
)
def test_a_line_that_resembles_markup_or_a_dedication_stays(read, line):
    assert read("b.md", f"{line}\n\n# 1\n\n{PROSE}\n\n# 2\n\n{PROSE}")[0] == ("", line)


def test_import_says_what_it_left_out_and_warns_of_more_than_front_matter(cli, project):
    project.write("b.md", f"# Quay\n\n## 1\n\n{PROSE}\n\n## 2\n\n{PROSE}")
    ran = cli("import", "b.md", "-o", "b.json")
    assert "4 title and copyright pages" in ran.out
    assert not ran.err
    project.write("b.md", f"# 1\n\n{PROSE} <!--\n\n# 2\n\n{PROSE * 2} <!-- a note -->")
    for ran in (cli("import", "b.md", "-o", "b.json"), cli("check", "b.md")):
        assert "as comments, such as “# 2 The ferry" in " ".join(ran.err.split())
