import pytest
from hypothesis import given, strategies as st

from narrbench_core import InputError, Record, read_json
from narrbench_plugin_book import Entry, Findings, ReadingTask, locate, occurrences, read_book_case
from narrbench_plugin_book.quote_index import index_quotes

TASK = ReadingTask("read", "1", "Read.", Findings)
CHAPTERS = [{"id": "the-trap", "content": "It’s late."}, {"id": "the-error", "content": "Go."}]


def case(**more):
    return read_book_case(Record({"id": "b", "locale": "en-GB", "chapters": CHAPTERS} | more))


def test_another_kind_of_record_is_passed_over():
    assert read_book_case(Record({"caseId": "x"})) is None


def test_chapters_follow_their_order_index():
    chapters = [chapter | {"orderIndex": -n} for n, chapter in enumerate(CHAPTERS)]
    assert list(case(chapters=chapters).data.order) == ["the-error", "the-trap"]


@pytest.mark.parametrize(
    ("change", "place"),
    [
        ({"chapters": []}, "chapters"),
        ({"chapters": CHAPTERS * 2}, "used twice"),
        ({"knowledgeBase": [{"title": "A", "metadata": {"diesIn": "c9"}}]}, "diesIn"),
        ({"knowledgeBase": [{"title": "A", "metadata": {"aliases": [3]}}]}, "aliases"),
        ({"expectedIssues": [{}]}, "expectedIssues"),
        ({"expectedIssues": [{"descriptionPattern": "("}]}, "descriptionPattern"),
    ],
)
def test_a_broken_fixture_is_refused_with_its_place(change, place):
    with pytest.raises(InputError, match=place):
        case(**change)


def test_only_text_and_gold_change_the_fingerprint():
    assert case(description="x", tags=["y"]).fingerprint == case().fingerprint
    assert case(expectedIssues=[]).fingerprint != case().fingerprint


def test_a_request_hides_gold_and_telling_ids_and_the_output_gets_them_back():
    bible = [{"id": "error-man", "title": "A", "metadata": {"diesIn": "the-error"}}]
    book = case(knowledgeBase=bible, traps=[{"chapterId": "the-trap", "substring": "late"}])
    shown = TASK.request(book).input
    assert "trap" not in str(shown)
    assert "error" not in str(shown)
    assert TASK.restore([{"chapterId": shown["chapters"][1]["id"]}], book) == [
        {"chapterId": "the-error"}
    ]


def test_validation_names_quotes_that_are_not_in_their_chapter():
    traps = [
        {"chapterId": "the-trap", "substring": quote} for quote in ("It's late", "early", "late")
    ]
    near, lost = TASK.problems(case(traps=traps))
    assert (near.warning, lost.warning) == (True, False)
    assert "$.traps[1]" in lost.message


def test_a_later_death_is_not_a_death_from_the_start():
    assert Entry("A", metadata={"status": "Deceased"}).dead_from_start
    assert not Entry("A", metadata={"status": "dead", "diesIn": "c2"}).dead_from_start


def test_a_quote_is_found_despite_wrapping_and_nearest_to_its_start():
    assert locate("“It’s\n  late”", '"It\'s late"') == (0, 13)
    assert locate("no, no, no", "no", 5) == (4, 6)
    assert locate("no", " ") is None


@given(
    st.lists(st.sampled_from(["ab", "c", " ", "\n ", "’", "'", "字", "😀"]), max_size=30).map(
        "".join
    )
)
def test_the_index_agrees_with_a_search_for_each_quote(text):
    plain = " ".join(text.split()).replace("’", "'")
    quotes = {each[n : n + 4] for each in (text, plain) for n in range(len(text))}
    index = index_quotes(text, quotes | {str(n) for n in range(60)})
    for quote in quotes:
        assert index[quote][:1] == list(occurrences(text, quote))[:1]


def test_every_reference_fixture_loads(shared):
    files = list(shared.glob("data/reference-fixtures/**/*.json"))
    assert files
    assert all(read_book_case(Record(read_json(path))).data.chapters for path in files)


def test_nulls_and_numbers_for_ids_load_as_a_database_exports_them():
    found = case(
        id=7,
        chapters=[{"id": 1, "title": None, "content": "Go."}],
        knowledgeBase=None,
        traps=None,
        expectedIssues=[{"chapterId": 1, "substring": "Go", "note": None}],
    )
    assert (found.id, list(found.data.order), found.data.traps) == ("7", ["1"], ())
    assert found.data.expected_issues[0].chapter_id == "1"
    assert not TASK.problems(found)


@pytest.fixture
def book_file(project):
    def write(name, key="expectedIssues", **change):
        issue = {"chapterId": "the-error", "detectorId": "l1.name-typo", "substring": "Go"}
        book = {"id": name, "locale": "en", "chapters": CHAPTERS, key: [issue | change]}
        return project.write(f"books/{name}.json", book)

    return write


def test_validate_warns_of_an_unknown_detector(cli, book_file):
    ran = cli("validate", "--fixtures", book_file("a", detectorId="l1.name-tipo"))
    assert ran.code == 0
    assert "Did you mean 'l1.name-typo'" in ran.out


def test_a_run_names_gold_and_cases_that_it_cannot_score(cli, project, book_file):
    project.write("silent.py", "def find(request):\n    return {'findings': []}\n")
    words = "run", "--evaluator", "guardian", "--generator", "silent.py:find", "--fixtures", "books"
    book_file("sound")
    assert "warning" not in cli(*words).err
    book_file("misquoted", substring="Stop")
    book_file("misspelt", key="expectedIsues")
    warnings = cli(*words).err
    assert "misquoted.json: $.expectedIssues[0]: the quote 'Stop' is not in chapter" in warnings
    assert "misspelt.json: left out" in warnings
