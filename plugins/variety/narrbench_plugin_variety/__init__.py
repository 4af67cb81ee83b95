"""Checks that each child gets a story of their own."""

from narrbench_plugin_variety.evaluator import Variety

__all__ = ["Variety"]
