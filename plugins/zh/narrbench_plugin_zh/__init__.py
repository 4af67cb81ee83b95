"""The Chinese language pack."""

from narrbench_plugin_zh.disk_cache import DiskCache, load_once
from narrbench_plugin_zh.language import Chinese

__all__ = ["Chinese", "DiskCache", "load_once"]
