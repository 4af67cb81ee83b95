"""Build hooks that let one source install bring every plugin with it.

The plugins are separate distributions, which the root cannot require by name until they are on an
index. So a source install carries a private copy of them, with their entry points and their
dependencies. NARRBENCH_CORE_ONLY=1 builds the minimal core instead.
"""

import os
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface
from hatchling.metadata.plugin.interface import MetadataHookInterface

if sys.version_info >= (3, 11):
    import tomllib
else:
    import tomli as tomllib

BUNDLE = "narrbench_core/_bundled"
# Heavy, and of no use on one machine: their dependencies come with the extra of the same name.
OPT_IN = {"narrbench-plugin-dask": "dask"}


def _core_only() -> bool:
    return os.environ.get("NARRBENCH_CORE_ONLY") == "1"


def _projects(root: str) -> dict[Path, dict[str, Any]]:
    """Each plugin's import package, with its [project] table."""
    found = {}
    for path in sorted(Path(root).glob("plugins/*/pyproject.toml")):
        project = tomllib.loads(path.read_text("utf-8"))["project"]
        found[path.parent / project["name"].replace("-", "_")] = project
    return found


class Metadata(MetadataHookInterface):
    def update(self, metadata: dict[str, Any]) -> None:
        requires = set(self.config["core-dependencies"])
        groups: dict[str, dict[str, str]] = {}
        extras: dict[str, list[str]] = {"all": []}
        for project in _projects(self.root).values():
            if _core_only():
                needs = [f"{project['name']}=={project['version']}"]
            else:
                needs = [r for r in project["dependencies"] if not r.startswith("narrbench")]
                for group, entries in project.get("entry-points", {}).items():
                    groups.setdefault(group, {}).update(entries)
            if project["name"] in OPT_IN:
                extras[OPT_IN[project["name"]]] = needs
            if _core_only() or project["name"] in OPT_IN:
                extras["all"] += needs
            else:
                requires.update(needs)
        metadata["dependencies"] = sorted(requires)
        metadata["optional-dependencies"] = extras
        metadata["entry-points"] = groups


class Build(BuildHookInterface):  # type: ignore[type-arg]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        include = build_data["force_include"]
        packages = [] if _core_only() else list(_projects(self.root))
        if self.target_name == "sdist":
            for path in packages + [package.with_name("pyproject.toml") for package in packages]:
                include[str(path)] = path.relative_to(self.root).as_posix()
            return
        if version == "editable":
            paths = [str(package.parent) for package in packages]
        else:
            paths = [BUNDLE]
            include.update({str(package): f"{BUNDLE}/{package.name}" for package in packages})
            include.update({d: f"narrbench_core/data/{d}" for d in ("fixtures", "baselines")})
        if packages:
            self._scratch = TemporaryDirectory()
            pth = Path(self._scratch.name, "narrbench_bundled.pth")
            pth.write_text("\n".join(paths) + "\n", "utf-8")
            include[str(pth)] = pth.name
