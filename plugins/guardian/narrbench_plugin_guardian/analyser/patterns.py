"""One language's patterns and tables, merged from the plugin's, the pack's and the user's files."""

from __future__ import annotations

import pickle
import re
from collections.abc import Mapping
from contextlib import suppress
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from narrbench_core import Context, InputError, Skip, read_toml
from narrbench_plugin_zh import DiskCache, load_once

PACKAGE = "narrbench_plugin_guardian"
_FILES = ("language.toml", "cast.toml", "facts.toml", "proofread.toml")
_REFERENCE = re.compile(r"\{([a-z][a-z_]*)\}")
#: Twice what the built-in languages use: the patterns of rules since edited drop out.
_MOST_KEPT = 2000


class Patterns:
    """In a pattern, each line is an alternative, `{name}` is another pattern, and a space is any
    white space, so that hard-wrapped text matches too. They are matched against folded text.
    """

    def __init__(self, paths: tuple[Path, ...]) -> None:
        self._paths = paths
        self.tables: dict[str, Any] = {}
        for path in paths:
            self._merge(path)
        self._sources: Mapping[str, str] = self.tables["patterns"]
        #: Whether words are spelt with letters and parted by spaces, or written in characters.
        self.spaced: bool = self.tables["script"]["spaced"]
        self.ahead = cache(self._ahead)
        self.behind = cache(self._behind)
        self.cue = cache(self._cue)
        self.whole = cache(self._whole)
        self.topic = cache(self._topic)

    def _merge(self, path: Path) -> None:
        for name, table in read_toml(path).items():
            known = self.tables.setdefault(name, type(table)())
            if isinstance(known, list) and isinstance(table, list):
                known += table
            elif isinstance(known, dict) and isinstance(table, dict):
                for key, value in table.items():
                    known[key] = _added(known.get(key), value)
            else:
                raise InputError(f"{path}: `{name}` is not the kind of table that the plugin has.")

    def _expand(self, source: str) -> str:
        lines = "|".join(filter(None, source.split("\n"))).replace(" ", r"\s+")
        return "(?:" + _REFERENCE.sub(lambda m: self._expand(self._sources[m[1]]), lines) + ")"

    def _compiled(self, source: str, flags: str = "") -> re.Pattern[str]:
        try:
            return compiled().get(flags + self._expand(source))
        except Exception as error:
            files = ", ".join(str(path) for path in self._paths[len(_FILES) :] or self._paths)
            raise InputError(
                f"{files}: the pattern {source[:60]!r} cannot be used ({error}). Mend it."
            ) from None

    def _ahead(self, source: str) -> re.Pattern[str]:
        """`match(text, position)` tests what follows the position."""
        return self._compiled(source)

    def _behind(self, source: str) -> re.Pattern[str]:
        """`match(text, start, position)` tests what ends at the position."""
        return self._compiled(source, "(?r)")

    def _topic(self, fact: str) -> re.Pattern[str]:
        """The words that bring up a fact. It scans whole books, for which `re` is far quicker."""
        source = self.tables["facts"][fact]["topic"]
        self.ahead(source)  # Reports a faulty pattern.
        edge = r"\b" if self.spaced else ""
        with suppress(re.error):
            return re.compile(edge + self._expand(source) + edge)
        return self._whole(source)

    def _cue(self, name: str) -> re.Pattern[str]:
        """The named pattern as whole words."""
        return self._whole(f"{{{name}}}")

    def _whole(self, source: str) -> re.Pattern[str]:
        return self._ahead("{edge}(?:" + source.strip("\n") + "){edge}")


class Compiled:
    """Compiling takes longer than checking a novel does, so it is done once for all runs."""

    def __init__(self) -> None:
        self._store = DiskCache("guardian-patterns", "regex")
        self._pickles: dict[str, bytes] = self._store.read() or {}
        self._saved = len(self._pickles)

    def get(self, source: str) -> re.Pattern[str]:
        # Unlike `re`, it can look behind by a varying length, and it pickles its compiled code.
        import regex  # type: ignore[import-untyped]

        if source not in self._pickles:
            self._pickles[source] = pickle.dumps(regex.compile(source))
        pattern: re.Pattern[str] = pickle.loads(self._pickles[source])
        return pattern

    def save(self) -> None:
        if len(self._pickles) > self._saved:
            self._saved = len(self._pickles)
            # A copy, since another thread may add to it meanwhile.
            self._store.write(dict(list(self._pickles.copy().items())[-_MOST_KEPT:]))


compiled = load_once(Compiled)


def _added(known: Any, value: Any) -> Any:
    if isinstance(known, str) and isinstance(value, str):
        return f"{known}\n{value}"
    if isinstance(known, dict) and isinstance(value, dict):
        return known | {key: _added(known.get(key), item) for key, item in value.items()}
    return value


def load_patterns(context: Context, language: str) -> Patterns:
    found = [context.data_files(PACKAGE, language, name) for name in _FILES]
    if not all(found):
        raise Skip(
            f"local.guardian has no patterns for {language!r}: add {', '.join(_FILES)} "
            "as its README describes"
        )
    paths = (*(files[0] for files in found), *(path for files in found for path in files[1:]))
    return _load(paths, tuple(path.stat().st_mtime_ns for path in paths))


@lru_cache(16)
def _load(paths: tuple[Path, ...], _changed: tuple[int, ...]) -> Patterns:
    return Patterns(paths)
