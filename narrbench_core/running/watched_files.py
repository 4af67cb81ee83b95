"""The files behind a run's answers, so that `--resume` can tell when they have changed.

What a program reads cannot be known from outside. So all source code near it is watched, and any
text file that this code or the config names.
"""

import os
import sysconfig
from collections import deque
from collections.abc import Iterator, Mapping
from glob import iglob
from itertools import filterfalse, islice
from pathlib import Path

from narrbench_core.config import plugin_target
from narrbench_core.errors import InputError
from narrbench_core.formats.overwrite_guard import is_output, note_input
from narrbench_core.loading.project_files import digest_files, module_files, named_paths, user_data
from narrbench_core.loading.session import Session
from narrbench_core.scoring.scorecard import Scorecard

_CODE = frozenset(
    f".{suffix}"
    for suffixes in (
        "py js mjs cjs jsx ts mts tsx sh ps1 rb php pl lua r ex exs",
        "go rs java kt scala jar cs swift dart c cc cpp h wasm",
        "j2 jinja jinja2 hbs prompt",
    )
    for suffix in suffixes.split()
)
_TEXT = frozenset([".txt", ".md", ".json", ".yaml", ".yml", ".toml", ".ini", ".xml"])
_NOT_SOURCE = frozenset(["node_modules", "site-packages", "__pycache__", "reports", "baselines"])
#: Bounds the time that starting takes in a huge folder. The nearest files come first.
_MOST_ENTRIES = 20_000
#: A larger file, such as a model or a compiled program, is known by its size and time.
_LARGEST_READ = 2**20
#: A program can outlive a run that was killed, and go on writing its own files for a while.
_ORPHAN_SECONDS = 5

Digests = Mapping[str, str]


class WatchedFiles:
    def __init__(self, session: Session, blank: Scorecard) -> None:
        config = self._config = session.config
        self._root = os.path.join(config.folder.resolve(), "")
        code = {path.resolve() for path in user_data(config)}
        text: set[Path] = set()
        named: list[Path] = []
        if keys := list(_users_own(session, blank)):
            named = [path.resolve() for path in named_paths(config, keys)]
            folders = [config.folder, *(p for p in named if p.is_dir() and p != p.parent)]
            folders += [path.parent for path in named if path.suffix in _CODE]
            for path in islice(_files_below(folders), _MOST_ENTRIES):
                suffix = os.path.splitext(path)[1].lower()
                if suffix in _CODE or suffix in _TEXT:
                    (code if suffix in _CODE else text).add(Path(path))
            for file in filter(Path.is_file, named):
                is_program = file.suffix in _CODE or (not file.suffix and os.access(file, os.X_OK))
                (code if is_program else text).add(file)
                note_input(file)
            code.update(_own_modules())
        self._named = set(named)
        self._code = code | {p for glob in config.run.watch for p in self._matches(glob)}
        self._text = text - self._code

    def at_start(self) -> Digests:
        return {self._name(path): _digest(path) for path in self._code}

    def at_end(self) -> Digests:
        """Text files are taken last, because the system may write some of them as it works."""
        return {self._name(path): _digest(path) for path in self._text if not is_output(path)}

    def changed(self, code: Digests, text: Digests | None, last_write: float) -> list[str]:
        """What differs from an earlier run's digests. A run that was killed left no `text`."""
        folder = self._config.folder
        edited = [name for name, was in code.items() if _digest(folder / name) != was]
        if text is None:
            later = [p for p in self._text if p.stat().st_mtime > last_write + _ORPHAN_SECONDS]
        else:
            later = [p for p in self._text if text.get(self._name(p)) not in (None, _digest(p))]
        return sorted(edited + [self._name(path) for path in self._in_use(later)])

    def _in_use(self, texts: list[Path]) -> list[Path]:
        """Those that the config names, or that the code names, by themselves or by their folder."""
        config, folder = self._config, self._config.folder.resolve()
        texts = [path for path in texts if path != folder / Path(config.source).name]
        near = (p for p in self._code if texts and p.is_relative_to(folder) and _is_small(p))
        source = b"\n".join(path.read_bytes() for path in near)
        return [
            path
            for path in texts
            if path in self._named
            or os.fsencode(path.name) in source
            or (path.parent != folder and os.fsencode(path.parent.name) in source)
        ]

    def _matches(self, pattern: str) -> list[Path]:
        paths = [Path(self._root, p) for p in iglob(pattern, root_dir=self._root, recursive=True)]
        if not paths:
            place = self._config.place("run.watch")
            raise InputError(f"{place}no file matches {pattern!r}. Mend the pattern, or remove it.")
        return [*filter(Path.is_file, paths), *map(Path, _files_below(paths))]

    def _name(self, path: Path) -> str:
        return str(path).removeprefix(self._root)


def _users_own(session: Session, blank: Scorecard) -> Iterator[tuple[str, str]]:
    """The plugins of a run that may stand for code of the user's."""

    def is_local_code(kind: str, name: str) -> bool:
        target = plugin_target(session.config.table(kind, name), name)
        return name in session.objects.get(kind, ()) or ":" in str(target)

    for info in blank.generators:
        generators = (session.system(info.name, task).generator for task in info.claims)
        known = session.is_local(info.name) or all(hasattr(g, "fingerprint") for g in generators)
        if is_local_code("generators", info.name) or not known:
            yield "generators", info.name
    for evaluator in blank.evaluators:
        if is_local_code("evaluators", evaluator.name):
            yield "evaluators", evaluator.name


def _files_below(folders: list[Path]) -> Iterator[str]:
    waiting, seen = deque(str(folder.resolve()) for folder in folders), set()
    while waiting:
        if (folder := waiting.popleft()) in seen:
            continue
        seen.add(folder)
        _, inner, files = next(os.walk(folder), ("", [], []))
        if "pyvenv.cfg" not in files:
            paths = (os.path.join(folder, name) for name in sorted(files) if name[0] != ".")
            yield from filter(os.path.isfile, paths)
            below = (name for name in sorted(inner) if name[0] != "." and name not in _NOT_SOURCE)
            paths = (os.path.join(folder, name) for name in below)
            waiting += filterfalse(os.path.islink, paths)


def _own_modules() -> Iterator[Path]:
    """Imported code that was not installed, wherever it lies."""
    installed = (sysconfig.get_path("stdlib"), str(Path(__file__).parent.parent))
    for file in module_files().values():
        if not file.startswith(installed) and "-packages" not in file:
            yield Path(file)


def _is_small(path: Path) -> bool:
    return path.is_file() and path.stat().st_size <= _LARGEST_READ


def _digest(path: Path) -> str:
    try:
        if _is_small(path):
            return digest_files([path])
        return f"{path.stat().st_size} {path.stat().st_mtime_ns}"
    except OSError:
        return "unreadable"
