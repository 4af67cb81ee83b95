"""Checks that a story honours its case's pronouns, species, siblings and things to avoid."""

from narrbench_plugin_brief.evaluator import Brief

__all__ = ["Brief"]
