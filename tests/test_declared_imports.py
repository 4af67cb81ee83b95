"""Lazy imports hide from a smoke test, so every import is checked against its pyproject.toml."""

import ast
import sys
from importlib.metadata import distributions
from pathlib import Path

import pytest
import tomli
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).parents[1]
# By their files: on Python 3.10, `packages_distributions` misses any without a top_level.txt.
PROVIDERS = {}
for distribution in distributions():
    for top in {file.parts[0].split(".")[0] for file in distribution.files or ()}:
        PROVIDERS.setdefault(top, []).append(distribution.name)


def project(folder):
    return tomli.loads((folder / "pyproject.toml").read_text("utf-8"))


def imported(package):
    for path in package.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.Import):
                yield from (alias.name.split(".")[0] for alias in node.names)
            elif isinstance(node, ast.ImportFrom) and node.module:
                yield node.module.split(".")[0]


def undeclared(package, requirements):
    declared = {canonicalize_name(Requirement(line).name) for line in requirements}
    return {
        module
        for module in imported(package)
        if module not in sys.stdlib_module_names and not module.startswith("narrbench")
        if declared.isdisjoint(map(canonicalize_name, PROVIDERS.get(module, [module])))
    }


@pytest.mark.parametrize("plugin", sorted(p.parent.name for p in ROOT.glob("plugins/*/*.toml")))
def test_a_plugin_declares_what_it_imports(plugin):
    folder = ROOT / "plugins" / plugin
    package = folder / f"narrbench_plugin_{plugin.replace('-', '_')}"
    assert not undeclared(package, project(folder)["project"]["dependencies"])


def test_the_core_declares_what_it_imports():
    requirements = project(ROOT)["tool"]["hatch"]["metadata"]["hooks"]["custom"]
    assert not undeclared(ROOT / "narrbench_core", requirements["core-dependencies"])
