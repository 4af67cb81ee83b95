"""Loading `module:object` or `file.py:object`, for code that is not packaged."""

import importlib
import importlib.util
import sys
from functools import reduce
from pathlib import Path
from types import ModuleType
from typing import Any

from narrbench_core.errors import InputError, choices
from narrbench_core.formats.json_text import fingerprint
from narrbench_core.formats.overwrite_guard import note_input


def load_object(reference: str, folder: Path) -> Any:
    """The object that a reference names. Modules and files are looked for in `folder` first."""
    where, _, name = reference.rpartition(":")
    if not where or not name:
        raise InputError(f"{reference!r} is not of the form module:object or file.py:object.")
    path = folder / where
    if where.endswith(".py") and not path.is_file():
        raise InputError(f"{reference!r}: there is no file {path}. Check the path.")
    search = str((path.parent if where.endswith(".py") else folder).resolve())
    if search not in sys.path:
        sys.path.insert(0, search)
    importlib.invalidate_caches()
    try:
        module = _load_file(path) if where.endswith(".py") else importlib.import_module(where)
    except (Exception, SystemExit) as error:
        raise InputError(
            f"{reference!r} failed to load: {type(error).__name__}: {error}. Mend that module."
        ) from error
    if file := getattr(module, "__file__", None):
        note_input(Path(file))
    try:
        return reduce(getattr, name.split("."), module)
    except AttributeError:
        public = [n for n in vars(module) if not n.startswith("_")]
        raise InputError(f"{where} has no {name!r}. {choices(name, public)}") from None


def _load_file(path: Path) -> ModuleType:
    name = f"{path.stem}_{fingerprint(path.resolve(), path.stat().st_mtime_ns)}"
    if name not in sys.modules:
        spec = importlib.util.spec_from_file_location(name, path)
        assert spec is not None and spec.loader is not None
        sys.modules[name] = importlib.util.module_from_spec(spec)
        try:
            spec.loader.exec_module(sys.modules[name])
        except BaseException:
            del sys.modules[name]
            raise
    return sys.modules[name]
