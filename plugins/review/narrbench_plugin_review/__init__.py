"""A page on which an editor labels stories, or chooses blind between two runs."""

from narrbench_plugin_review.page import render_review

__all__ = ["render_review"]
