"""Describing a session so that another process can rebuild it, and give the same answers.

`describe_session` runs in the coordinating process and `rebuild_session` in the other. There, an
executor also points `session.calls.admission` and `.replies` at the coordinator's, and sends
`session.warnings` back.
"""

import os
import sys
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from attrs import evolve, field, frozen

from narrbench_core.config import Config, plugin_target
from narrbench_core.errors import NarrbenchError, StopRun, list_faults
from narrbench_core.loading.project_files import digest_files, module_files, named_paths, user_data
from narrbench_core.loading.registry import Registry
from narrbench_core.loading.session import DEFAULT_PROVIDER, Session
from narrbench_core.names import __version__, canonical

_WORKING_KINDS = ("evaluators", "generators", "judges", "providers", "languages")
#: All that is taken from the coordinator's environment. Keys never are.
_CHOICES = ("BENCH_PROVIDER", "BENCH_MODEL")
_CORE = "narrbench_core"

Key = tuple[str, str]


class Mismatch(StopRun):
    """This process would not answer as the coordinator would."""


@frozen
class Blueprint:
    """What another process needs to rebuild a session. It pickles if its `objects` do."""

    config: Config
    objects: Mapping[str, Mapping[str, Any]]
    environment: Mapping[str, str]
    core_version: str
    #: The plugins that the session has built so far, by kind and name. Others may be built later.
    used: tuple[Key, ...]
    #: Of every installed plugin that a job could use.
    versions: Mapping[Key, str]
    #: Where each provider sends its prompts.
    endpoints: Mapping[str, str]
    #: Digests of narrbench's packages. An install from git keeps its version as its code changes.
    packages: Mapping[str, str] = field(factory=dict)
    #: Digests of the files that the config names, by their paths from its folder.
    files: Mapping[str, str] = field(factory=dict)
    #: The same for the project's imported modules, of which a job may need only some.
    modules: Mapping[str, str] = field(factory=dict)
    #: The coordinator's, since a worker may have other keys.
    default_provider: str = DEFAULT_PROVIDER

    def moved_to(self, folder: Path) -> "Blueprint":
        """For a machine that keeps the project in another folder."""
        config, data = self.config, self.config.run.data
        if data is not None and data.is_relative_to(config.folder):
            config = config.override("run", data=folder / data.relative_to(config.folder))
        return evolve(self, config=evolve(config, folder=folder))


def describe_session(session: Session, same_machine: bool = False) -> Blueprint:
    """Call it once the run is planned. With `same_machine`, no file is read to be compared."""
    used = tuple(key for key in session.built() if key[0] in _WORKING_KINDS)
    blueprint = Blueprint(
        session.config,
        session.objects,
        {name: session.environment[name] for name in _CHOICES if name in session.environment},
        __version__,
        used,
        _versions(session.registry),
        dict(_endpoints(session)),
        default_provider=session.default_provider,
    )
    if same_machine:
        return blueprint
    registry, folder = session.registry, session.config.folder
    names = [*sys.modules, *(registry.entry("languages", n).module for n in _packs(registry))]
    packages = {name.split(".")[0] for name in names if name.startswith("narrbench_")}
    return evolve(
        blueprint,
        packages={name: digest for name in packages if (digest := _package_digest(name))},
        files=_digests(_named_files(session.config, used), folder),
        modules=_digests(project_modules(folder).values(), folder),
    )


def rebuild_session(blueprint: Blueprint) -> Session:
    """The same session in this process, or Mismatch with all that differs."""
    session = _RebuiltSession(blueprint)
    if differences := list(dict.fromkeys(session.differences())):
        raise Mismatch(list_faults(differences, most=5))
    for kind, name in blueprint.used:
        session.plugin(kind, name)
    return session


def project_modules(folder: Path) -> dict[str, Path]:
    """The imported modules that are the user's own files in this folder."""
    return {
        name: Path(file)
        for name, file in module_files().items()
        if file.startswith(os.path.join(folder.resolve(), ""))
        and "site-packages" not in file
        and not name.startswith(("narrbench_", "__"))
    }


class _RebuiltSession(Session):
    """A session built from a blueprint, which checks that its plugins and files are the same."""

    def __init__(self, blueprint: Blueprint) -> None:
        super().__init__(blueprint.config, blueprint.objects)
        self.environment = blueprint.environment
        self.default_provider = blueprint.default_provider
        self._blueprint = blueprint
        self._versions = _versions(self.registry)

    def differences(self) -> Iterator[str]:
        blueprint, folder = self._blueprint, self.config.folder
        if blueprint.core_version != __version__:
            yield f"it has narrbench {__version__}, not {blueprint.core_version}"
        # A pack that only one side has would turn a score into a skip, or a skip into a score.
        packs = sorted(k for k in {*blueprint.versions, *self._versions} if k[0] == "languages")
        for kind, name in (*blueprint.used, *packs):
            yield from self._other_version(kind, name, self.config.table(kind, name))
        for package, digest in sorted(blueprint.packages.items()):
            if _package_digest(package) not in (None, digest):
                yield f"its {package} has other code"
        for name, digest in {**blueprint.modules, **blueprint.files}.items():
            path = folder / name
            if not path.is_file():
                if name in blueprint.files:
                    yield f"it lacks the file {path}"
            elif digest_files([path]) != digest:
                yield f"its {path} has other contents"

    def build(self, kind: str, name: str, table: Mapping[str, Any]) -> Any:
        """Checks again, for the plugins that only a running job asks for."""
        for difference in self._other_version(kind, name, table):
            raise Mismatch(f"a worker differs from this machine: {difference}")
        plugin = super().build(kind, name, table)
        wanted = self._blueprint.endpoints.get(canonical(name)) if kind == "providers" else None
        if wanted is not None and plugin.endpoint != wanted:
            raise Mismatch(
                f"the provider {name!r} has another address in the worker's environment: "
                f"set `base_url` under [providers.{name}]"
            )
        return plugin

    def _other_version(self, kind: str, name: str, table: Mapping[str, Any]) -> Iterator[str]:
        key = kind, canonical(str(plugin_target(table, name)))
        wanted, found = self._blueprint.versions.get(key), self._versions.get(key)
        what = f"the {kind.removesuffix('s')} {key[1]!r}"
        if found is None and wanted is not None:
            yield f"it lacks {what} ({wanted})"
        elif found != wanted:
            yield f"it has {what} as {found}, " + (
                f"not {wanted}" if wanted else "and we have none"
            )


def _packs(registry: Registry) -> list[str]:
    return [name for kind, name in _versions(registry) if kind == "languages"]


def _versions(registry: Registry) -> dict[Key, str]:
    """By import package, so that a bundled plugin equals the same one installed by itself."""
    versions = {}
    numbers: dict[int, str] = {}  # Each look at a distribution's version parses its metadata.
    for kind in _WORKING_KINDS:
        for name in registry.names(kind):
            with suppress(NarrbenchError):
                entry = registry.entry(kind, name)
                if id(entry.dist) not in numbers:
                    numbers[id(entry.dist)] = entry.dist.version if entry.dist else "unversioned"
                package = canonical(entry.module.split(".")[0])
                versions[kind, name] = f"{package} {numbers[id(entry.dist)]}"
    return versions


def _endpoints(session: Session) -> Iterator[tuple[str, str]]:
    for name in {*session.registry.names("providers"), *session.config.providers}:
        with suppress(NarrbenchError):
            yield canonical(name), session.plugin("providers", name).endpoint


def _named_files(config: Config, used: Iterable[Key]) -> Iterator[Path]:
    folder = config.folder.resolve()
    yield from (path for path in named_paths(config, used) if path.resolve().is_relative_to(folder))
    yield from user_data(config)


def _digests(paths: Iterable[Path], folder: Path) -> dict[str, str]:
    digests = {}
    for path in filter(Path.is_file, paths):
        base = next((b for b in (folder, folder.resolve()) if path.is_relative_to(b)), None)
        digests[(path.relative_to(base) if base else path).as_posix()] = digest_files([path])
    return digests


@cache  # A process goes on running the code that it first saw, whatever is installed later.
def _package_digest(name: str) -> str | None:
    try:
        spec = find_spec(name)
    except ValueError:
        return None
    if spec is None or not spec.submodule_search_locations:
        return None
    folder = Path(spec.submodule_search_locations[0])
    paths = {p for p in folder.rglob("*.py") if p.relative_to(folder).parts[0] != "_bundled"}
    if name != _CORE:
        paths |= {p for p in folder.glob("data/**/[!.]*") if p.is_file() and p.suffix != ".pyc"}
    return digest_files(sorted(paths, key=Path.as_posix))
