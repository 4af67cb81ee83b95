"""Checks that a story holds nothing but the story."""

from narrbench_plugin_leftovers.evaluator import Leftovers

__all__ = ["Leftovers"]
