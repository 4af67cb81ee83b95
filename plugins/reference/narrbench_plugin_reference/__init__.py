"""A blind reader's answers to the built-in books, as a column beside your system."""

from narrbench_plugin_reference.generator import OneChapterReference, Reference

__all__ = ["OneChapterReference", "Reference"]
