"""Filling the templates: one file, in which users' text is escaped and only our script runs."""

import base64
import hashlib
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from markupsafe import Markup

from narrbench_core import (
    dump_json,
    format_difference,
    format_interval,
    format_preference,
    format_usage,
)
from narrbench_plugin_report.prose import KINDS
from narrbench_plugin_report.spending import duration
from narrbench_plugin_report.wording import count, failure, in_pages, line, repeats, visible

if TYPE_CHECKING:
    from jinja2 import Environment

_TEMPLATES = Path(__file__).with_name("templates")


@cache
def environment(folder: Path = _TEMPLATES) -> "Environment":
    # jinja2 is slow to import, and `narrbench plugins` loads this module.
    from jinja2 import Environment, FileSystemLoader, StrictUndefined

    templates = Environment(
        loader=FileSystemLoader([folder, _TEMPLATES]),
        autoescape=True,
        finalize=lambda value: visible(value) if type(value) is str else value,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    templates.globals.update(count=count, kinds=KINDS)
    templates.filters.update(
        difference=format_difference,
        duration=duration,
        findings=format_preference,
        figure=lambda value: f"{value:,.1f}",
        tally=lambda value: f"{value:,.1f}".removesuffix(".0"),
        interval=format_interval,
        failure=failure,
        in_pages=in_pages,
        line=line,
        repeats=repeats,
        script_json=_script_json,
        usage=format_usage,
    )
    return templates


def render_page(template: str, script: str | None, folder: Path = _TEMPLATES, **values: Any) -> str:
    """Another plugin's `folder` may extend `page.html`, and its `page.css` adds to ours."""
    folders = dict.fromkeys([_TEMPLATES, folder])
    style = "".join((each / "page.css").read_text("utf-8") for each in folders)
    code = (folder / script).read_text("utf-8") if script else ""
    policy = (
        f"default-src 'none'; style-src {_hash(style)}; script-src {_hash(code)}; "
        "base-uri 'none'; form-action 'none'"
    )
    own = {"style": Markup(style), "script": Markup(code), "policy": Markup(policy)}
    return environment(folder).get_template(template).render(values | own)


def _hash(source: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()}'"


def _script_json(data: Any) -> Markup:
    """JSON that no text can break out of. Jinja's own would double the size of Chinese."""
    text = dump_json(data).decode().replace("<", "\\u003c")
    if not text.isprintable():
        unseen = {char for char in set(text) if visible(char) != char}
        text = text.translate({ord(char): f"\\u{ord(char):04x}" for char in unseen})
    return Markup(text)
