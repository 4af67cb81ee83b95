"""Finding plugins through entry points, and loading each only when it is needed."""

import importlib
import inspect
import re
from collections.abc import Iterable, Iterator
from importlib.metadata import EntryPoint, distributions
from typing import Any

import attrs
from attrs import frozen

from narrbench_core.errors import InputError, PluginError, choices
from narrbench_core.names import __version__, canonical

KINDS = (
    "evaluators",
    "generators",
    "judges",
    "providers",
    "languages",
    "fixtures",
    "commands",
    "executors",
    "reports",
)
INSTALL_HINT = (
    "Install a plugin, such as narrbench-plugin-guardian, or all of them with the extra "
    "narrbench[all] (add --find-links DIR for a folder of release wheels)."
)
_CORE = "narrbench"
_REQUIRES_CORE = re.compile(r"narrbench\s*(?:\[.*?\])?\s*[(<>=~!]", re.IGNORECASE)


def origin(entry: EntryPoint) -> str:
    """The distribution that an entry point comes from, with its version."""
    if entry.dist is None:
        return "an unknown distribution"
    if entry.dist.name == _CORE and entry.module.startswith("narrbench_plugin_"):
        return f"{canonical(entry.module.split('.')[0])} (bundled in {_CORE} {entry.dist.version})"
    return f"{entry.dist.name} {entry.dist.version}"


class Registry:
    """The plugins that are installed at the moment when it is made."""

    def __init__(self) -> None:
        importlib.invalidate_caches()
        self._entries: dict[str, dict[str, list[EntryPoint]]] = {kind: {} for kind in KINDS}
        #: The task of each evaluator that also lists itself under `narrbench.evaluators.TASK`.
        self.evaluator_tasks: dict[str, str] = {}
        self._fitting: set[int] = set()
        for distribution in distributions():
            for entry in distribution.entry_points:
                prefix, _, kind = entry.group.partition(".")
                if prefix == _CORE and kind in self._entries:
                    self._entries[kind].setdefault(canonical(entry.name), []).append(entry)
                elif prefix == _CORE and kind.startswith("evaluators."):
                    self.evaluator_tasks[canonical(entry.name)] = canonical(kind.partition(".")[2])

    def names(self, kind: str) -> list[str]:
        return sorted(self._entries[kind])

    def has(self, kind: str, name: str) -> bool:
        return canonical(name) in self._entries[kind]

    def unknown(self, kind: str, name: str, also: Iterable[str] = ()) -> str:
        """The message for a name that no plugin has."""
        valid = {*self.names(kind), *also}
        advice = choices(name, valid) if valid else f"No {kind} are installed. {INSTALL_HINT}"
        return f"unknown {kind.removesuffix('s')} {name!r}. {advice}"

    def entry(self, kind: str, name: str) -> EntryPoint:
        if not self.has(kind, name):
            raise InputError(self.unknown(kind, name))
        entries = self._entries[kind][canonical(name)]
        if len(entries) > 1:
            entries = _unshadowed(entries)
        if len({entry.value for entry in entries}) > 1:
            rivals = " and ".join(f"{entry.value} from {origin(entry)}" for entry in entries)
            raise PluginError(f"two {kind} are named {name!r}: {rivals}. Uninstall one.")
        return entries[0]

    def load(self, kind: str, name: str) -> Any:
        """The class that an entry point names."""
        entry = self.entry(kind, name)
        if id(entry.dist) not in self._fitting:  # Reading a distribution's metadata is slow.
            _check_core_version(entry)
            self._fitting.add(id(entry.dist))
        try:
            return _import(entry)
        except (Exception, SystemExit) as error:
            raise PluginError(
                f"the {kind.removesuffix('s')} {name!r} from {origin(entry)} failed to load: "
                f"{type(error).__name__}: {error}. Reinstall it, or uninstall it."
            ) from error


def _unshadowed(entries: list[EntryPoint]) -> list[EntryPoint]:
    """A plugin that is installed by itself hides its bundled copy."""
    alone = [entry for entry in entries if entry.dist is None or entry.dist.name != _CORE]
    packages = {entry.module.split(".")[0] for entry in alone}
    return alone + [entry for entry in entries if entry.module.split(".")[0] not in packages]


def _check_core_version(entry: EntryPoint) -> None:
    for line in (entry.dist.requires or []) if entry.dist else []:
        if _REQUIRES_CORE.match(line):
            from packaging.requirements import Requirement

            wanted = Requirement(line)
            if wanted.marker is None and not wanted.specifier.contains(__version__, True):
                raise PluginError(
                    f"{origin(entry)} was built for narrbench {wanted.specifier}, and this is "
                    f"{__version__}. Install a version of either that fits the other."
                )


def _import(entry: EntryPoint) -> Any:
    from stevedore.named import NamedExtensionManager

    class OneEntry(NamedExtensionManager):  # type: ignore[type-arg]
        def list_entry_points(self) -> list[EntryPoint]:
            return [entry]  # stevedore's own list comes from a disk cache that can go stale.

    def fail(_manager: object, _entry: object, error: BaseException) -> None:
        raise error

    return OneEntry(entry.group, [entry.name], on_load_failure_callback=fail)[entry.name].plugin


@frozen
class Installed:
    kind: str
    name: str
    distribution: str
    summary: str = ""
    #: Each as "name = default", or with its type when it has no default.
    options: tuple[str, ...] = ()
    failure: str | None = None


def installed_plugins() -> list[Installed]:
    """This imports every plugin, to see whether it loads."""
    registry = Registry()
    return [_inspect(registry, kind, name) for kind in KINDS for name in registry.names(kind)]


def _inspect(registry: Registry, kind: str, name: str) -> Installed:
    distribution = ""
    try:
        distribution = origin(registry.entry(kind, name))
        cls = registry.load(kind, name)
        summary = (inspect.getdoc(cls) or "").split("\n")[0]
        return Installed(kind, name, distribution, summary, tuple(_options(cls)))
    except (PluginError, NameError) as error:
        return Installed(kind, name, distribution, failure=str(error))


def _options(cls: type) -> Iterator[str]:
    # Imported here, so that --help does not wait for cattrs.
    from narrbench_core.formats.convert import describe_type, fields_of
    from narrbench_core.formats.json_text import dump_json

    for name, field in fields_of(cls).items() if attrs.has(cls) else ():
        default = field.default
        if default is attrs.NOTHING:
            yield f"{name} ({describe_type(field.type)}, required)"
        elif default is None or hasattr(default, "factory"):
            yield f"{name} ({describe_type(field.type)})"
        else:
            try:
                yield f"{name} = {dump_json(default).decode()}"
            except TypeError:
                yield name
