"""Run import-linter with contracts that are derived from the plugins' own pyproject.toml files."""

import sys
from collections.abc import Iterable
from pathlib import Path
from tempfile import TemporaryDirectory

import tomli
from importlinter.cli import lint_imports
from packaging.requirements import Requirement

ROOT = Path(__file__).parent.parent
CORE = "narrbench_core"
NOT_IN_CORE = ("openai", "anthropic", "textstat", "jieba", "rjieba", "wordfreq", "distributed")
#: The core from the top down. A module imports only from the layers below its own.
LAYERS = (
    "public",
    "cli | testing",
    "terminal",
    "api | new_project",
    "running",
    "loading",
    "calls | storage",
    "scoring",
    "protocols | context",
    "records",
    "config",
    "formats",
    "concurrency",
    "errors | redaction | names",
)


def declared_plugins() -> dict[str, set[str]]:
    """Each plugin's package, with the packages that it requires."""
    plugins = {}
    for path in sorted(ROOT.glob("plugins/*/pyproject.toml")):
        project = tomli.loads(path.read_text("utf-8"))["project"]
        needs = {Requirement(line).name.replace("-", "_") for line in project["dependencies"]}
        plugins[project["name"].replace("-", "_")] = needs
    return plugins


def forbid(name: str, sources: Iterable[str], forbidden: Iterable[str]) -> str:
    return (
        f"[importlinter:contract:{name}]\nname = {name}\ntype = forbidden\n"
        f"allow_indirect_imports = true\n"
        f"source_modules = {_lines(sources)}\nforbidden_modules = {_lines(forbidden)}\n"
    )


def _lines(names: Iterable[str]) -> str:
    return "".join(f"\n    {name}" for name in names)


def _submodules(folder: Path) -> list[str]:
    inside = [*folder.glob("[!_]*.py"), *(p.parent for p in folder.glob("*/__init__.py"))]
    return [f"{folder.name}.{path.stem}" for path in sorted(inside)]


def plugin_contracts() -> list[str]:
    plugins = declared_plugins()
    folders = {package: next(ROOT.glob(f"plugins/*/{package}")) for package in plugins}
    inner = {package: _submodules(folder) for package, folder in folders.items()}
    private = [name for name in _submodules(ROOT / CORE) if name != f"{CORE}.testing"]
    config = [
        f"[importlinter]\ninclude_external_packages = true\n"
        f"root_packages = {_lines([CORE, *plugins])}\n",
        forbid("the core imports no plugin, SDK or segmenter", [CORE], [*plugins, *NOT_IN_CORE]),
        forbid("plugins use only the public API", plugins, private),
    ]
    for package, needs in plugins.items():
        others = [other for other in plugins if other != package]
        closed = [
            name for other in others for name in (inner[other] if other in needs else [other])
        ]
        config.append(forbid(f"{package} uses only what it declares", [package], closed))
        if (analyser := f"{package}.analyser") in inner[package]:
            scorers = [name for name in inner[package] if name != analyser]
            config.append(forbid(f"{package} scores without its analyser", scorers, [analyser]))
    return config


def layer_contract() -> list[str]:
    """Apart from the rest, because it alone may overlook imports that only name a type."""
    return [
        f"[importlinter]\nroot_package = {CORE}\nexclude_type_checking_imports = true\n",
        f"[importlinter:contract:layers]\nname = the core's layers\ntype = layers\n"
        f"containers = {CORE}\nexhaustive = true\nexhaustive_ignores = __main__\n"
        f"layers = {_lines(LAYERS)}\n",
    ]


def lint(sections: list[str]) -> int:
    with TemporaryDirectory() as folder:
        path = Path(folder, "contracts.ini")
        path.write_text("\n".join(sections), "utf-8")
        return int(lint_imports(config_filename=str(path), no_cache=True))


if __name__ == "__main__":
    sys.exit(max(lint(layer_contract()), lint(plugin_contracts())))
