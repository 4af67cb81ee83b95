"""Books, their gold labels, and the matching of findings."""

from narrbench_plugin_book.cases import read_book_case, read_forked_book
from narrbench_plugin_book.cast import guess_cast
from narrbench_plugin_book.editions import distance_band, make_editions
from narrbench_plugin_book.evaluator import FindingsEvaluator
from narrbench_plugin_book.findings import Against, Finding, Findings
from narrbench_plugin_book.findings_task import FindingsTask
from narrbench_plugin_book.forks import MARKER, Fork, ForkedBook, fork_problems
from narrbench_plugin_book.gold import (
    ContinuityTest,
    ExpectedAnswer,
    ExpectedArc,
    ExpectedForeshadowing,
    ExpectedIssue,
    ExpectedLink,
    ExpectedQuality,
    ExpectedThread,
    Fixture,
    KindAt,
    Level,
    Passage,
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
from narrbench_plugin_book.task import ReadingTask, rename_chapters
from narrbench_plugin_book.types import Book, Chapter, Constraint, Entry
from narrbench_plugin_book.windows import chapter_windows

__all__ = [
    "CHAPTERS_SHUFFLED",
    "EMPTY",
    "MARKER",
    "SENTENCES_SHUFFLED",
    "WORDS_SHUFFLED",
    "Against",
    "Book",
    "Chapter",
    "Constraint",
    "ContinuityTest",
    "Entry",
    "ExpectedAnswer",
    "ExpectedArc",
    "ExpectedForeshadowing",
    "ExpectedIssue",
    "ExpectedLink",
    "ExpectedQuality",
    "ExpectedThread",
    "Finding",
    "Findings",
    "FindingsEvaluator",
    "FindingsTask",
    "Fixture",
    "Fork",
    "ForkedBook",
    "KindAt",
    "Level",
    "Passage",
    "Place",
    "ReadingTask",
    "Trap",
    "chapter_windows",
    "distance_band",
    "fork_problems",
    "guess_cast",
    "locate",
    "locate_in",
    "make_editions",
    "occurrences",
    "pair_off",
    "place_findings",
    "read_book_case",
    "read_forked_book",
    "rename_chapters",
    "touched",
]
