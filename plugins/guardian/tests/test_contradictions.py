from narrbench_plugin_book import Against, Book, Chapter, Finding
from narrbench_plugin_guardian.contradictions import distinct

TEXTS = "The wreck held teak.", "The benches came from the wreck.", "Tall Ann wiped the oak bench."
BOOK = Book(tuple(Chapter(f"c{n}", text) for n, text in enumerate(TEXTS, 1)))


def finding(chapter, quote, *against):
    return Finding(chapter, "l1.entity-contradiction", quote, against=Against(*against))


def test_an_error_that_is_reported_from_each_of_its_steps_counts_once():
    latest = finding("c3", "the oak bench", "c2", "benches came from the wreck")
    assert distinct([finding("c1", "held teak", "c3", "oak"), latest], BOOK) == [latest]


def test_two_errors_in_one_sentence_both_count():
    both = [finding("c3", "oak", "c1", "teak"), finding("c3", "Tall Ann", "c2", "The benches")]
    assert distinct(both, BOOK) == both
