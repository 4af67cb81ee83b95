"""From files, folders and fixture plugins to records, and from records to cases."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import chain, islice
from pathlib import Path
from typing import Any

from attrs import evolve, frozen

from narrbench_core.config import BUILTIN
from narrbench_core.errors import InputError, PluginError
from narrbench_core.formats.csv_tables import read_table
from narrbench_core.formats.files import packaged, read_json, read_json_lines
from narrbench_core.formats.json_text import Json
from narrbench_core.loading.session import Session
from narrbench_core.names import canonical
from narrbench_core.records.task import Case, Record, Task

#: A path, "builtin", a fixture plugin's "NAME" or "NAME:PATH", or one case as data.
FixtureRef = str | Path | Record | Mapping[str, Any]
Reader = Callable[[Record], Case[Any] | None]

_LINES, _TABLES = (".jsonl", ".ndjson"), (".csv", ".tsv")
_SUFFIXES = (".json", *_LINES, *_TABLES)
#: narrbench's own output, which lies beside the cases when a whole project is named.
_OUTPUT_FOLDERS = ("reports", "baselines")
#: The tag of built-in fixtures that would make the default run slow or dear.
_LONG = "long"


@frozen
class Loaded:
    case: Case[Any]
    place: str
    reader: Reader
    #: The user's, and not a built-in one.
    own: bool = True
    #: The id of the first case that its record stands for.
    first: str = ""

    @property
    def is_long(self) -> bool:
        return not self.own and _LONG in self.case.tags


def read_records(path: Path) -> Iterator[Record]:
    """The objects in a JSON, JSON Lines or CSV file, or in all such files below a folder."""
    if path.is_dir():
        if not (files := fixture_files(path)):
            raise InputError(f"{path}: holds no fixtures. Add {', '.join(_SUFFIXES)} files.")
        for file in files:
            yield from read_records(file)
        return
    suffix = path.suffix.lower()
    if suffix not in _SUFFIXES and path.exists():
        raise InputError(f"{path}: not a fixture file. Give one of {', '.join(_SUFFIXES)}.")
    values: Iterable[tuple[str, Json]]
    if suffix in _TABLES:
        values = _by_line(path, read_table(path))
    else:
        values = _json_values(path, as_lines=suffix in _LINES)
    place = None
    for place, value in values:
        if not isinstance(value, dict):
            raise InputError(f"{place}: expected an object in {{braces}}, one for each case.")
        yield Record(value, place, from_table=suffix in _TABLES)
    if place is None:
        raise InputError(f"{path}: holds no cases. Add some, or remove the file.")


def _json_values(path: Path, as_lines: bool) -> Iterable[tuple[str, Json]]:
    """A file that is not what its suffix says is read as the other of JSON and JSON Lines."""
    try:
        return _lines(path) if as_lines else _document(path)
    except InputError:
        with suppress(InputError):
            if values := _document(path) if as_lines else _lines(path):
                return values
        raise


def _lines(path: Path) -> Iterable[tuple[str, Json]]:
    """Two lines settle that it is JSON Lines. The rest are parsed as they are wanted."""
    rest = read_json_lines(path)
    rows = list(islice(rest, 2))
    if len(rows) == 1 and isinstance(rows[0][1], list):
        return _document(path)
    later = ((f"{path}, line {line}", value) for line, value in rest)
    return chain(_by_line(path, rows), later) if rows else []


def _by_line(path: Path, rows: Iterable[tuple[int, Json]]) -> list[tuple[str, Json]]:
    return [(f"{path}, line {line}", value) for line, value in rows]


def _document(path: Path) -> list[tuple[str, Json]]:
    if isinstance(data := read_json(path), list):
        return [(f"{path}, item {index + 1}", value) for index, value in enumerate(data)]
    return [(str(path), data)]


def fixture_files(folder: Path) -> list[Path]:
    return [file for file in sorted(folder.rglob("*")) if _is_fixture(file, folder)]


def _is_fixture(file: Path, root: Path) -> bool:
    parts = file.relative_to(root).parts
    aside = parts[0] in _OUTPUT_FOLDERS or any(p.startswith((".", "~$", "__MACOSX")) for p in parts)
    return file.suffix.lower() in _SUFFIXES and not aside and not file.is_dir()


def project_folders(session: Session, folder: Path) -> list[Path]:
    """The project's `fixtures/<evaluator>/` folders, unless the config names its fixtures.

    They are relative to `folder`, which is the project's.
    """
    config, root = session.config, folder / "fixtures"
    if config.names_fixtures or config.run.fixtures != (BUILTIN,) or not root.is_dir():
        return []
    if root.resolve() == packaged("fixtures").resolve():
        return []
    names = (*session.registry.names("evaluators"), *config.evaluators)
    known = set(map(canonical, (*names, *session.objects.get("evaluators", ()))))
    found = (path for path in sorted(root.iterdir()) if canonical(path.name) in known)
    return [path.relative_to(folder) for path in found if fixture_files(path)]


def find_records(session: Session, reference: FixtureRef, folder: Path) -> Iterable[Record]:
    """The records that one reference stands for. Relative paths start in `folder`."""
    if isinstance(reference, Record):
        return [reference]
    if isinstance(reference, Mapping):
        return [Record(dict(reference))]
    if reference == BUILTIN:
        return _builtin(session)
    name, _, rest = str(reference).partition(":")
    path = folder / Path(reference).expanduser()
    if not path.exists() and session.registry.has("fixtures", name):
        options = {"path": str((folder / rest).absolute())} if rest else {}
        if not rest and session.needs_options("fixtures", name):
            raise InputError(f"{name} reads your own copy of the data: write {name}:PATH.")
        records: Iterable[Record] = session.build("fixtures", name, options).records()
        return records
    return read_records(path)


def _builtin(session: Session) -> Iterator[Record]:
    yield from read_records(packaged("fixtures"))
    for name in session.registry.names("fixtures"):
        if not session.needs_options("fixtures", name):
            yield from session.plugin("fixtures", name).records()


def read_case(reader: Reader, record: Record) -> Case[Any] | None:
    try:
        return reader(record)
    except InputError as error:
        raise InputError(f"{record.place}: {error}") from None


def load_cases(
    session: Session,
    references: Sequence[FixtureRef],
    tasks: Iterable[Task[Any, Any]],
    folder: Path,
    long_tags: Sequence[str] | None = None,
) -> list[Loaded]:
    """The cases of these tasks. A user's record that no installed task can read is an error.

    Given `long_tags`, a long built-in fixture is left out unless it has one of them.
    """
    readers = list(dict.fromkeys(task.read_case for task in tasks))
    others: list[Reader] | None = None
    loaded: dict[str, Loaded] = {}
    for reference in references:
        for record in find_records(session, reference, folder):
            if reference == BUILTIN and long_tags is not None and _unwanted(record, long_tags):
                continue
            for reader in readers:
                if (case := read_case(reader, record)) is not None:
                    own = reference != BUILTIN
                    for each in with_siblings(case):
                        _add(loaded, Loaded(each, record.place, reader, own, case.id))
                    break
            else:
                if reference != BUILTIN:
                    others = _installed_readers(session) if others is None else others
                    if all(read_case(reader, record) is None for reader in others):
                        raise unrecognised(record)
    return list(loaded.values())


def with_siblings(case: Case[Any]) -> Sequence[Case[Any]]:
    return (evolve(case, siblings=()), *case.siblings) if case.siblings else (case,)


def _unwanted(record: Record, wanted: Sequence[str]) -> bool:
    tags = record.data.get("tags")
    return isinstance(tags, list) and _LONG in tags and not any(t.lower() in tags for t in wanted)


def _add(loaded: dict[str, Loaded], new: Loaded) -> None:
    old = loaded.setdefault(new.case.id, new)
    named_twice = old.place == new.place and old.case.record == new.case.record
    if old is not new and not named_twice:
        raise InputError(
            f"{new.place}: the id {new.case.id!r} is already used in {old.place}. "
            "Give each case its own id."
        )


def _installed_readers(session: Session) -> list[Reader]:
    readers = []
    for name in session.registry.names("evaluators"):
        try:
            if not session.needs_options("evaluators", name):
                readers.append(session.plugin("evaluators", name).task.read_case)
        except PluginError as error:
            session.warnings.setdefault(str(error))
    return list(dict.fromkeys(readers))


def unrecognised(record: Record) -> InputError:
    keys = ", ".join(list(record.data)[:12]) or "none"
    return InputError(
        f"{record.place}: no installed task reads a case with these keys: {keys}. "
        "See docs/fixtures.md for the formats, or install the plugin that this case is for."
    )
