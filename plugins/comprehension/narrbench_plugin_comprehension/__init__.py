"""Scores answers to questions on a book that is told in two ways."""

from narrbench_plugin_comprehension.evaluator import ComprehensionEvaluator
from narrbench_plugin_comprehension.task import COMPREHENSION
from narrbench_plugin_comprehension.types import Answer, Answers

__all__ = ["COMPREHENSION", "Answer", "Answers", "ComprehensionEvaluator"]
