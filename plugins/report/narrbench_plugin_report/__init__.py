"""Reports as HTML, JUnit XML and Markdown, and the commands on saved results."""

from narrbench_plugin_report.page import render_page

__all__ = ["render_page"]
