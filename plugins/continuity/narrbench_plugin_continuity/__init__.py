"""Scores whether a system flags a sentence only where the book contradicts it."""

from narrbench_plugin_continuity.evaluator import ContinuityEvaluator

__all__ = ["ContinuityEvaluator"]
