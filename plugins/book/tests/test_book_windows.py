from random import Random

import pytest
from hypothesis import given, strategies as st

from narrbench_core import InvalidOutput, PromptTooLong, dump_json
from narrbench_plugin_book import (
    CHAPTERS_SHUFFLED,
    EMPTY,
    SENTENCES_SHUFFLED,
    WORDS_SHUFFLED,
    FindingsTask,
    chapter_windows,
)

TASK = FindingsTask("faults", "1", "Find faults.", detectors=("l1.x",))
PROSE = " ".join(f"Sentence {n} ends here." for n in range(200))


def book(*texts, bible=()):
    chapters = [{"id": f"c{n}", "title": "", "content": text} for n, text in enumerate(texts)]
    return {"chapters": chapters, "knowledgeBase": list(bible), "worldConstraints": []}


def contents(input):
    return [chapter["content"] for chapter in input["chapters"]]


PIECE = st.sampled_from(
    ["word " * 30, "。", "字" * 90, "\n\n", '"' * 70, "\x01" * 40, ". ", " " * 99]
)


@given(
    st.lists(st.lists(PIECE, max_size=25).map("".join), min_size=1, max_size=5),
    st.integers(450, 1500),
)
def test_windows_fit_and_lose_no_text(texts, limit):
    bible = [{"title": "Ann", "metadata": {"diesIn": "c0"}}]
    seen = {}
    for window in chapter_windows(book(*texts, bible=bible), limit):
        assert len(dump_json(window).decode()) <= limit
        assert window["knowledgeBase"][0]["title"] == "Ann"
        assert len({part["id"] for part in window["chapters"]}) == len(window["chapters"])
        for part in window["chapters"]:
            seen.setdefault(part["id"], {}).update(
                enumerate(part["content"], part.get("offset", 0))
            )
    assert ["".join(text[n] for n in range(len(text))) for text in seen.values()] == texts


def test_a_long_chapter_is_cut_at_sentences_and_the_parts_overlap():
    parts = [window["chapters"][0] for window in chapter_windows(book(PROSE), 1000)]
    assert all(
        p["content"].startswith("Sent") and p["content"].strip().endswith(".") for p in parts
    )
    assert parts[0]["offset"] < parts[1]["offset"] < len(parts[0]["content"])


def test_a_window_knows_who_has_died():
    bible = [{"title": "Ann", "metadata": {"status": "dead", "diesIn": "c1"}}]
    windows = chapter_windows(book(PROSE, PROSE, PROSE, bible=bible), 2000)
    states = [window["knowledgeBase"][0]["metadata"] for window in windows]
    assert (states[0], states[-1]) == ({"status": "alive"}, {"status": "deceased"})
    assert bible[0]["metadata"] in states


def test_a_bible_that_leaves_no_room_is_an_error():
    with pytest.raises(PromptTooLong, match="bible"):
        chapter_windows(book(PROSE, bible=[{"title": "Ann", "content": "x" * 990}]), 1000)


def test_merging_shifts_offsets_and_counts_the_overlap_once():
    def flag_all(window):
        quotes = ["ends here"] * window["chapters"][0]["content"].count("ends here")
        return {"findings": [{"chapterId": "c0", "detectorId": "l1.x", "quote": q} for q in quotes]}

    windows = TASK.windows(book(PROSE), 1000)
    findings = TASK.merge(book(PROSE), windows, [flag_all(w) for w in windows])["findings"]
    assert len(findings) == len({finding["start"] for finding in findings}) == 200
    assert {PROSE[finding["start"] : finding["end"]] for finding in findings} == {"ends here"}


def test_one_broken_window_makes_the_output_invalid():
    with pytest.raises(InvalidOutput):
        TASK.merge(book("a"), [book("a")], [{"findings": 3}])


@pytest.mark.parametrize("spoiler", [WORDS_SHUFFLED, SENTENCES_SHUFFLED, CHAPTERS_SHUFFLED])
@pytest.mark.parametrize("sentence", ["Boat {} sank.\n\n", "第{}条船沉了。"])
def test_shuffling_moves_the_text_and_keeps_all_of_it(spoiler, sentence):
    texts = ["".join(sentence.format(n) for n in range(c, c + 9)) for c in (10, 20, 30)]
    spoiled = contents(spoiler.spoil(book(*texts), Random(0)))
    assert not any(old == new for old, new in zip(texts, spoiled, strict=True))
    assert sorted("".join(spoiled)) == sorted("".join(texts))
    assert (sentence.format(15).strip() in "".join(spoiled)) == (spoiler is not WORDS_SHUFFLED)


def test_emptying_keeps_the_chapters():
    assert contents(EMPTY.spoil(book("a", "b"), Random(0))) == ["", ""]
