"""Finding and filling the prompts that users can override."""

from collections.abc import Collection, Mapping
from pathlib import Path

from narrbench_core import Context, InputError, choices, read_text
from narrbench_plugin_judging.fence import fill, places

#: The language whose prompts serve every language that has none.
FALLBACK = "en"


def find_prompt(package: str, language: str, name: str, context: Context) -> Path:
    files = context.data_files(package, language, name)
    return (files or context.data_files(package, FALLBACK, name))[-1]


def read_prompt(path: Path) -> str:
    # Line ends are evened out, so that a checkout on Windows has the same fingerprint.
    if text := "\n".join(read_text(path).splitlines()).strip():
        return text
    raise InputError(f"{path}: the prompt is empty. Write the judge's instructions in it.")


def checked_prompt(path: Path, fields: Mapping[str, str], required: Collection[str] = ()) -> str:
    template = read_prompt(path)
    used = places(template)
    for name in used:
        if name not in fields:
            raise InputError(
                f"{path}: {{{name}}} is not a field of this judge. {choices(name, fields)} "
                "The text to judge is added for you; write {{ and }} for plain braces."
            )
    for name in required:
        if name not in used:
            raise InputError(f"{path}: the place {{{name}}} is missing. Put it back.")
    return template


def fill_prompt(path: Path, values: Mapping[str, str], required: Collection[str] = ()) -> str:
    return fill(checked_prompt(path, values, required), values)
