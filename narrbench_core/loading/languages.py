"""A session's language packs, segmented texts and data files, each made once."""

import re
from collections.abc import Callable
from functools import lru_cache
from importlib import resources
from pathlib import Path
from weakref import WeakValueDictionary

from narrbench_core.errors import Skip, choices
from narrbench_core.formats.files import read_text
from narrbench_core.loading.registry import Registry
from narrbench_core.names import canonical, is_language_code
from narrbench_core.protocols import LanguageModule
from narrbench_core.records.spans import Segmented

#: Enough for every chapter of a long novel to be segmented once for all of its tasks. Beyond
#: these, a text is shared for as long as anyone holds it.
_TEXTS_KEPT = 512


@lru_cache(256)
def language_code(locale: str) -> str:
    """ "zh" from "zh-CN", "zh_Hant" or "ZH"."""
    return re.split("[-_]", locale.strip().lower(), maxsplit=1)[0]


class LanguageResources:
    """The cache behind `Context.language`, `segment`, `data_files` and `word_list`."""

    def __init__(
        self, registry: Registry, pack: Callable[[str], LanguageModule], user_data: Path | None
    ) -> None:
        self._registry, self._pack, self._user_data = registry, pack, user_data
        self._in_use: WeakValueDictionary[object, Segmented] = WeakValueDictionary()
        self.language = lru_cache(None)(self._language)
        self.segment = lru_cache(_TEXTS_KEPT)(self._segment)
        self.data_files = lru_cache(None)(self._data_files)
        self.word_list = lru_cache(None)(self._word_list)

    def _language(self, locale: str) -> LanguageModule:
        code = language_code(locale)
        for name in (locale, code):
            if self._registry.has("languages", name):
                return self._pack(name)
        if not is_language_code(locale):
            installed = choices(code[:2], self._registry.names("languages"))
            raise Skip(f"no language pack for {locale!r}, which is no language code. {installed}")
        raise Skip(
            f"no language pack for {locale!r}: install narrbench-plugin-{code}, or write one with "
            f"`narrbench new-plugin language {code}`"
        )

    def _segment(self, text: str, locale: str, names: tuple[str, ...]) -> Segmented:
        found = self._in_use.get((text, locale, names))
        if found is None:
            found = self._in_use[text, locale, names] = Segmented(
                text, self.language(locale), names
            )
        return found

    def _data_files(self, package: str, locale: str, name: str) -> tuple[Path, ...]:
        package, code = package.split(".")[0], language_code(locale)
        plugin = canonical(package.removeprefix("narrbench_plugin_"))
        places = [Path(str(resources.files(package)), "data", code, name)]
        if self._registry.has("languages", code):
            folder = getattr(self.language(code), "data", None)
            places += [Path(folder, plugin, name)] if folder else []
        if self._user_data is not None:
            places.append(self._user_data / plugin / code / name)
        return tuple(place for place in places if place.is_file())

    def _word_list(self, package: str, locale: str, name: str) -> tuple[str, ...]:
        entries: dict[str, None] = {}
        for path in self.data_files(package, locale, name):
            for line in map(str.strip, read_text(path).splitlines()):
                if line.startswith("!"):
                    entries.pop(line[1:].strip(), None)
                elif line and not line.startswith("#"):
                    entries[line] = None
        return tuple(entries)
