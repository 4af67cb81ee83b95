"""Reads manuscripts and story bibles: the import and check commands."""

from narrbench_plugin_manuscript.arguments import (
    add_book_arguments,
    book_from_arguments,
    ensure_fixture_output,
    ensure_output,
)
from narrbench_plugin_manuscript.cast import infer_cast
from narrbench_plugin_manuscript.chapter_names import ChapterNames, name_chapters
from narrbench_plugin_manuscript.checking import check_manuscript
from narrbench_plugin_manuscript.loading import Manuscript, load_book, load_manuscript
from narrbench_plugin_manuscript.progress import showing_progress
from narrbench_plugin_manuscript.remarks import Checked, Remark

__all__ = [
    "ChapterNames",
    "Checked",
    "Manuscript",
    "Remark",
    "add_book_arguments",
    "book_from_arguments",
    "check_manuscript",
    "ensure_fixture_output",
    "ensure_output",
    "infer_cast",
    "load_book",
    "load_manuscript",
    "name_chapters",
    "showing_progress",
]
