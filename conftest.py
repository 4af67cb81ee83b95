"""Fixtures for the tests of the core and of every plugin."""

import json
import os
import shutil
from dataclasses import dataclass
from pathlib import Path

import pytest
from hypothesis import settings

from narrbench_core.cli import main

settings.register_profile("quick", derandomize=True, max_examples=50, deadline=None, database=None)
settings.load_profile("quick")


@dataclass
class Ran:
    code: int
    out: str
    err: str


class Project:
    """An empty working folder."""

    def __init__(self, folder):
        self.folder = folder

    def write(self, name, content):
        """Text and bytes are written as they are, and data as JSON or JSON Lines."""
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if not isinstance(content, str | bytes):
            items = content if name.endswith(".jsonl") else [content]
            content = "".join(json.dumps(item, ensure_ascii=False) + "\n" for item in items)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def json(self, name):
        return json.loads((self.folder / name).read_text("utf-8"))


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    """Every test runs in a folder of its own, with no keys and no model chosen."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("NARRBENCH_DEBUG", "1")
    for name in ("BENCH_PROVIDER", "BENCH_MODEL", "FORCE_COLOR", "NO_COLOR", "COLUMNS"):
        monkeypatch.delenv(name, raising=False)
    for service in ("OPENAI", "ANTHROPIC"):
        for name in ("API_KEY", "AUTH_TOKEN", "BASE_URL"):
            monkeypatch.delenv(f"{service}_{name}", raising=False)
    return Project(tmp_path)


@pytest.fixture
def cli(capsys):
    """Runs `narrbench` in this process."""

    def call(*words):
        capsys.readouterr()
        code = main([str(word) for word in words])
        return Ran(code, *capsys.readouterr())

    return call


@pytest.fixture(scope="session")
def chromium():
    from playwright.sync_api import sync_playwright

    program = shutil.which("chromium") or shutil.which("chromium-browser")
    assert program, "Install Chromium, and put it on PATH."
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=["--disable-quic"])


@pytest.fixture
def browse(chromium, project):
    """Opens a page from a file. The test fails if it logs an error or asks for anything more."""
    pages, noise = [], []

    def visit(html, **options):
        address = project.write(f"page{len(pages)}.html", html).as_uri()
        page = chromium.new_page(offline=True, **options)
        pages.append(page)
        page.on("console", lambda message: noise.append(message.text))
        page.on("pageerror", noise.append)
        page.on("request", lambda request: request.url == address or noise.append(request.url))
        page.goto(address)
        return page

    yield visit
    for page in pages:
        page.close()
    assert noise == []


@pytest.fixture(scope="session")
def repository():
    return Path(__file__).parent


@pytest.fixture(scope="session")
def shared(repository):
    """The outside data and cases beside the checkout."""
    folder = repository.with_name("shared")
    if not folder.is_dir():
        pytest.skip("there is no ../shared")
    return folder


@pytest.fixture
def forked(repository):
    """A small forked book, with four contradiction forks and two questions."""
    return json.loads((repository / "examples/forked-book/mill.json").read_text("utf-8"))


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("NARRBENCH_NO_SKIPS"):
        report.outcome = "failed"
    return report
