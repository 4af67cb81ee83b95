"""Books, their gold labels, and the matching of findings."""

from narrbench_plugin_book.cases import read_book_case
from narrbench_plugin_book.evaluator import FindingsEvaluator
from narrbench_plugin_book.findings import Against, Finding, Findings
from narrbench_plugin_book.findings_task import FindingsTask
from narrbench_plugin_book.gold import (
    ExpectedArc,
    ExpectedIssue,
    ExpectedLink,
    ExpectedQuality,
    Fixture,
    KindAt,
    Place,
    Trap,
)
from narrbench_plugin_book.matching import pair_off, touched
from narrbench_plugin_book.placing import place_findings
from narrbench_plugin_book.quotes import locate, locate_in, occurrences
from narrbench_plugin_book.spoiling import (
    CHAPTERS_SHUFFLED,
    EMPTY,
    SENTENCES_SHUFFLED,
    WORDS_SHUFFLED,
)
from narrbench_plugin_book.task import ReadingTask
from narrbench_plugin_book.types import Book, Chapter, Constraint, Entry
from narrbench_plugin_book.windows import chapter_windows

__all__ = [
    "CHAPTERS_SHUFFLED",
    "EMPTY",
    "SENTENCES_SHUFFLED",
    "WORDS_SHUFFLED",
    "Against",
    "Book",
    "Chapter",
    "Constraint",
    "Entry",
    "ExpectedArc",
    "ExpectedIssue",
    "ExpectedLink",
    "ExpectedQuality",
    "Finding",
    "Findings",
    "FindingsEvaluator",
    "FindingsTask",
    "Fixture",
    "KindAt",
    "Place",
    "ReadingTask",
    "Trap",
    "chapter_windows",
    "locate",
    "locate_in",
    "occurrences",
    "pair_off",
    "place_findings",
    "read_book_case",
    "touched",
]
