"""Scores how a system reads each chapter's type, tension, threads, ending and opening."""

from narrbench_plugin_chapter_suspense.analyser import SuspenseAnalyser, find_suspense
from narrbench_plugin_chapter_suspense.analyser.detectors.tension import (
    tensest_sentence,
    tension_curve,
)
from narrbench_plugin_chapter_suspense.evaluator import ChapterSuspense
from narrbench_plugin_chapter_suspense.judge import SuspenseJudge
from narrbench_plugin_chapter_suspense.task import CHAPTER_SUSPENSE
from narrbench_plugin_chapter_suspense.types import (
    TOP_TENSION,
    ChapterReading,
    CliffhangerWarning,
    OpeningError,
    Suspense,
    Thread,
)

__all__ = [
    "CHAPTER_SUSPENSE",
    "TOP_TENSION",
    "ChapterReading",
    "ChapterSuspense",
    "CliffhangerWarning",
    "OpeningError",
    "Suspense",
    "SuspenseAnalyser",
    "SuspenseJudge",
    "Thread",
    "find_suspense",
    "tensest_sentence",
    "tension_curve",
]
