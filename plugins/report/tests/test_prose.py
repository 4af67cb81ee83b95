from hypothesis import given, strategies as st

from narrbench_core import Note
from narrbench_plugin_report.prose import Paragraph, Passage, Remark, annotate


def place(text, *notes, excerpt=False):
    return annotate([Passage("c", "", text)], map(Remark, notes), excerpt)


def blocks(prose):
    return [p for s in prose.sections for p in s.paragraphs if isinstance(p, Paragraph)]


def under(prose, look):
    return "".join(x.text for p in blocks(prose) for x in p.pieces if look in x.looks)


def test_overlapping_marks_each_keep_their_whole_span():
    prose = place("one two three", Note("hit", "", "", "c", 0, 7), Note("trap", "", "", "c", 4, 13))
    assert (under(prose, "hit"), under(prose, "trap")) == ("one two", "two three")


def test_offsets_count_code_points_past_emoji_and_windows_line_ends():
    text = "👩‍🚀𠮷\r\n\r\n她说 hello\r\nagain"
    start = text.index("hello")
    assert under(place(text, Note("miss", "", "", "c", start, start + 5)), "miss") == "hello"


def test_offsets_choose_among_equal_quotes():
    (paragraph,) = blocks(place("no, no", Note("hit", "", "no", "c", 4, 6)))
    assert [(x.text, x.looks) for x in paragraph.pieces] == [("no, ", []), ("no", ["hit"])]


def test_a_quote_is_found_when_its_offsets_are_wrong_or_missing():
    notes = Note("hit", "", "two", "c", 0, 3), Note("judge", "", "three")
    prose = place("one two three", *notes)
    assert (under(prose, "hit"), under(prose, "judge")) == ("two", "three")


def test_an_excerpt_counts_the_paragraphs_that_it_leaves_out():
    prose = place("a\n\nb\n\nc\n\nd", Note("hit", "", "c", "c"), excerpt=True)
    first, kept, last = prose.sections[0].paragraphs
    assert (first, kept.pieces[0].text, last) == (2, "c", 1)


def test_two_excerpts_of_one_text_line_up():
    passages = [Passage("c", "", "a\n\nb\n\nc"), Passage("d", "", "d")]
    old, new = [Remark(Note("hit", "", "a"))], [Remark(Note("trap", "", q)) for q in "cd"]
    for prose in (annotate(passages, old, True, new), annotate(passages, new, True, old)):
        assert [paragraph.pieces[0].text for paragraph in blocks(prose)] == ["a", "c", "d"]


@given(
    st.text("ab 字😀\r\n", max_size=30),
    st.lists(st.tuples(st.integers(-2, 32), st.integers(-2, 32), st.sampled_from("cx"))),
)
def test_no_character_and_no_note_is_lost_or_repeated(text, spans):
    notes = [Note("hit", str(n), "", part, a, b) for n, (a, b, part) in enumerate(spans)]
    prose = place(text, *notes)
    pieces = [piece for paragraph in blocks(prose) for piece in paragraph.pieces]
    assert "".join("".join(piece.text for piece in pieces).split()) == "".join(text.split())
    beside = [remark for paragraph in blocks(prose) for remark in paragraph.remarks]
    listed = [*prose.loose, *prose.sections[0].general, *beside]
    assert sorted(int(remark.note.message) for remark in listed) == list(range(len(notes)))
    signs = [remark.number for piece in pieces for remark in piece.ending]
    assert sorted(signs) == [remark.number for remark in beside]
    covered = {
        i for a, b, part in spans if part == "c" and 0 <= a < b <= len(text) for i in range(a, b)
    }
    wanted = "".join(text[i] for i in sorted(covered))
    assert "".join(under(prose, "hit").split()) == "".join(wanted.split())
