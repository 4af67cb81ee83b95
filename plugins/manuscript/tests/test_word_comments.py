"""`check --docx`."""

import random
import unicodedata
import zipfile

import docx
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls, qn

SLIP = "The café was cold, so Osric opened the the door and went in."


def save(project, *paragraphs):
    """Each paragraph is given as the XML inside it."""
    document = docx.Document()
    document.add_heading("Chapter 1", 1)
    for inner in paragraphs:
        document.element.body.sectPr.addprevious(parse_xml(f"<w:p {nsdecls('w')}>{inner}</w:p>"))
    document.save(project.folder / "book.docx")


def run(text, style="", tag="t"):
    return f'<w:r><w:rPr>{style}</w:rPr><w:{tag} xml:space="preserve">{text}</w:{tag}></w:r>'


def anchors(path):
    """The paragraph and the words of each comment."""
    found, inside = [], False
    for number, paragraph in enumerate(docx.Document(path).element.body.iter(qn("w:p"))):
        for element in paragraph.iter():
            if element.tag == qn("w:commentRangeStart"):
                found.append([number, ""])
            if element.tag in (qn("w:commentRangeStart"), qn("w:commentRangeEnd")):
                inside = not inside
            elif inside and element.tag == qn("w:t"):
                found[-1][1] += element.text
    return found


def styled_letters(path):
    runs = docx.Document(path).element.body.iter(qn("w:r"))
    return [
        (letter, each.getparent().tag, bool(each.xpath("w:rPr/w:i")))
        for each in runs
        for child in each.xpath("w:t | w:delText | w:tab")
        for letter in child.text or "\t" * (child.tag == qn("w:tab"))
    ]


def commented(cli, project):
    assert cli("check", "book.docx", "--docx", "out.docx").code == 1
    before, after = project.folder / "book.docx", project.folder / "out.docx"
    assert styled_letters(after) == styled_letters(before)
    return anchors(after)


def test_a_comment_lies_on_its_words_however_word_cut_the_runs(cli, project):
    rng, paragraphs = random.Random(0), []
    for number in range(30):
        text = unicodedata.normalize(rng.choice(["NFC", "NFD"]), SLIP)
        cuts = [0, *sorted(rng.sample(range(len(text)), number)), len(text)]
        pieces = (text[cuts[n] : cuts[n + 1]] for n in range(number + 1))
        paragraphs.append("".join(run(piece, rng.choice(["", "<w:i/>"])) for piece in pieces))
    save(project, *paragraphs)
    assert cli("check", "book.docx", "--docx", "out.docx", "--issues-only").code == 1
    assert anchors(project.folder / "out.docx") == [[n, "the the"] for n in range(1, 31)]
    assert styled_letters(project.folder / "out.docx") == styled_letters(
        project.folder / "book.docx"
    )


def test_a_comment_passes_over_the_hidden_text_that_import_leaves_out(cli, project):
    save(project, run("Not the the end. ", "<w:vanish/>") + run(SLIP))
    assert commented(cli, project) == [[1, "the the"]]
    (mark,) = docx.Document(project.folder / "out.docx").element.xpath("//w:commentRangeStart")
    assert mark.getprevious().text.endswith("opened ")


def test_tracked_changes_links_and_tabs_are_kept(cli, project):
    change = 'w:id="1" w:author="Ed"'
    save(
        project,
        f"<w:del {change}>{run('It was was gone. ', tag='delText')}</w:del>"
        + run("Marta said that it ")
        + f"<w:ins {change}>{run('really was ')}</w:ins>"
        + f'<w:hyperlink w:anchor="a">{run("was late.")}</w:hyperlink>',
        "<w:r><w:t>She took</w:t><w:tab/><w:t>up the the rope</w:t><w:tab/><w:t>again.</w:t></w:r>",
    )
    assert commented(cli, project) == [[1, "was was"], [2, "the the"]]


def test_other_parts_and_comments_stay_and_ours_are_not_repeated(cli, project):
    save(project, run(SLIP))
    book, out = project.folder / "book.docx", project.folder / "out.docx"
    document = docx.Document(book)
    document.add_comment(document.paragraphs[0].runs, "Mine", "Ed")
    document.save(book)
    commented(cli, project)
    with zipfile.ZipFile(book) as before, zipfile.ZipFile(out) as after:
        assert set(before.namelist()) == set(after.namelist())
        changed = {name for name in before.namelist() if before.read(name) != after.read(name)}
    assert changed == {"word/document.xml", "word/comments.xml"}
    cli("check", "out.docx", "--docx", "again.docx")
    mine, ours = docx.Document(project.folder / "again.docx").comments
    assert (mine.text, ours.author) == ("Mine", "narrbench") and "is doubled" in ours.text


def test_a_chinese_comment_is_chinese(cli, project):
    save(project, run("天黑了，他站再门口，一直望着河边的渡口。"))
    assert commented(cli, project) == [[1, "再门口"]]
    [comment] = docx.Document(project.folder / "out.docx").comments
    assert "应作“在”" in comment.text and "问题 · l2.proofread" in comment.text


@pytest.mark.parametrize(
    ("book", "words", "said"),
    [
        ("book.txt", ["out.docx"], "is not one"),
        ("book.docx", ["book.docx"], "overwrite"),
        ("book.docx", ["out.docx", "--json", "out.docx"], "two outputs"),
    ],
)
def test_what_cannot_be_copied_is_refused_before_the_work(cli, project, book, words, said):
    save(project, run(SLIP))
    project.write("book.txt", SLIP)
    ran = cli("check", book, "--docx", *words)
    assert ran.code == 2 and said in ran.err and not (project.folder / "out.docx").exists()
