"""Writes a forked book's editions as ordinary fixtures: the editions command."""

from narrbench_plugin_editions.api import editions

__all__ = ["editions"]
