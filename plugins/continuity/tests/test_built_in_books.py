"""The built-in forked books, as a set."""

import re
from collections import Counter

import pytest

from narrbench_core import HAN, read_records
from narrbench_plugin_book import read_book_case


@pytest.fixture(scope="module")
def books(repository):
    return [read_book_case(record) for record in read_records(repository / "fixtures/forked")]


def test_there_are_eight_long_books_a_language_with_every_level_and_kind(books):
    assert Counter(book.language for book in books) == {"en": 8, "zh": 8}
    for book in books:
        assert (book.tags, book.problems) == (("forked", "long"), ())
        for edition in (book.data, book.siblings[0].data):
            text = "\n".join(chapter.content for chapter in edition.chapters)
            assert len(text.split()) >= 12_000 or len(re.findall(f"[{HAN}]", text)) >= 16_000
            tests, answers = edition.continuity_tests, edition.expected_answers
            assert len(tests) >= 30 and len({test.level for test in tests}) == 4
            assert len(answers) >= 10 and len({answer.kind for answer in answers}) == 5
            assert all(text.count(test.test.substring) == 1 for test in tests)
