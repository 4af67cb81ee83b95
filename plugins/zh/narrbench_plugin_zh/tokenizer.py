"""A private jieba, loaded on first use, that prints nothing and caches in the user's own folder."""

import warnings
from typing import Any

from narrbench_plugin_zh.disk_cache import DiskCache, load_once


@load_once
def tokenizer() -> Any:
    with warnings.catch_warnings():
        # jieba imports pkg_resources, and has escapes that newer Pythons warn of.
        warnings.simplefilter("ignore")
        import jieba

    private = jieba.Tokenizer()
    # Its own `initialize` logs, through a logger that the user's code may share.
    private.FREQ, private.total = DiskCache("jieba", "jieba").get(
        lambda: private.gen_pfdict(private.get_dict_file())
    )
    private.initialized = True
    return private
