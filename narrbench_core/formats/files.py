"""Reading files as people really save them, and writing files so that none is left half done."""

import os
import re
import uuid
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from narrbench_core.errors import InputError
from narrbench_core.formats.json_text import MAX_DEPTH, Json, JsonError, parse_json
from narrbench_core.formats.overwrite_guard import note_input, note_output

#: A million-word novel is about 6 MB.
MAX_FILE_BYTES = 256 * 2**20

#: Those that the docs promise. Among all that it knows, chardet misreads short texts.
_ENCODINGS = (
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("cp1252", "gb18030", "big5hkscs"),
)
#: How a line begins that people and chat models often leave in a JSON file.
_NOT_JSON: dict[str | tuple[str, ...], str] = {
    "```": "Remove the lines of the code fence.",
    ("//", "#"): "JSON has no comments: remove the line.",
}


def read_bytes(path: Path, limit: int = MAX_FILE_BYTES) -> bytes:
    note_input(path)
    try:
        if path.stat().st_size <= limit:
            with path.open("rb") as file:
                data = file.read(limit + 1)
            if len(data) <= limit:
                return data
    except FileNotFoundError:
        raise InputError(f"{path}: no such file. Check the path.") from None
    except OSError as error:
        raise InputError(f"{path}: cannot be read ({error.strerror}). Check the path.") from None
    raise InputError(f"{path}: larger than the limit of {limit // 2**20} MB. Split the file.")


def read_text(path: Path, limit: int = MAX_FILE_BYTES) -> str:
    """A text file in UTF-8, UTF-16, Windows-1252, GB18030 or Big5, with its line ends as saved."""
    return decode(read_bytes(path, limit), str(path))


def decode(data: bytes, name: str) -> str:
    """Text from bytes in any encoding that `read_text` accepts. `name` is for messages."""
    import chardet  # Keeps --help fast.

    found = chardet.detect(
        data, include_encodings=_ENCODINGS, max_bytes=len(data) + 1, no_match_encoding=None
    )
    if found["encoding"] is None and b"\0" in data:
        raise InputError(f"{name}: this is not a text file. Save it as UTF-8 text.")
    try:
        return data.decode(found["encoding"] or "utf-8")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise InputError(
            f"{name}, line {line}: bytes that are not text in any one encoding. "
            "Save the file as UTF-8 text."
        ) from None


def read_json(path: Path, limit: int = MAX_FILE_BYTES, max_depth: int = MAX_DEPTH) -> Json:
    return _parse(read_text(path, limit), path, 0, max_depth)


def read_json_lines(path: Path) -> Iterator[tuple[int, Json]]:
    """Each value of a JSON Lines file with its line number. Blank lines are passed over."""
    text = read_text(path)
    # One line at a time: splitting would hold a large file twice.
    for index, found in enumerate(re.finditer(".*\n?" if "\n" in text else "[^\r]*\r?", text)):
        if line := found[0].lstrip("\ufeff").strip():
            yield index + 1, _parse(line, path, index, MAX_DEPTH)


def _parse(text: str, path: Path, lines_before: int, max_depth: int) -> Json:
    try:
        return parse_json(text, max_depth)
    except JsonError as error:
        line = text.split("\n", error.line)[error.line - 1].strip()
        fix = next((fix for start, fix in _NOT_JSON.items() if line.startswith(start)), None)
        raise InputError(
            f"{path}, line {lines_before + error.line}, column {error.column}: "
            f"not valid JSON ({error}). {fix or 'Mend the file there.'}"
        ) from None


def read_toml(path: Path) -> dict[str, Any]:
    import tomli

    text = read_text(path).replace("\r\n", "\n").replace("\r", "\n")
    try:
        return tomli.loads(text)
    except (tomli.TOMLDecodeError, RecursionError) as error:
        hint = "Mend the file there."
        if any(mark in text for mark in "“”‘’＝"):
            hint += " TOML needs straight quotes and a plain = sign, not typographic ones."
        elif "\xa0" in text or "\u3000" in text:
            hint += " TOML needs plain spaces, not no-break or full-width ones."
        elif "\\" in text:
            hint += " Put a Windows path in 'single quotes'."
        raise InputError(f"{path}: not valid TOML: {error}. {hint}") from None


def ensure_writable(path: Path) -> None:
    """Fail now, rather than after the work, if this file cannot be written."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise _unwritable(path, error.strerror) from None
    if path.is_dir():
        raise _unwritable(path, "it is a folder")
    if not os.access(path if path.exists() else path.parent, os.W_OK):
        raise _unwritable(path, "permission denied")


def reserve_output(path: Path) -> None:
    """`ensure_writable` for a command's output flag. It also refuses any file that is an input."""
    note_output(path)
    ensure_writable(path)


def write_atomically(path: Path, content: str | bytes | Iterable[bytes]) -> None:
    """Readers see the old file or the new one, never a part."""
    if isinstance(content, str):
        content = content.encode("utf-8", "replace")
    chunks = [content] if isinstance(content, bytes) else content
    ensure_writable(path)
    # A device or pipe, such as /dev/stdout, must be written to and not replaced.
    in_place = path.exists() and not path.is_file()
    target = path if in_place else path.resolve()
    draft = path if in_place else target.with_name(f".{uuid.uuid4().hex}.tmp")
    try:
        with draft.open("wb") as file:
            file.writelines(chunks)
        if not in_place:
            draft.replace(target)
    except OSError as error:
        raise _unwritable(path, error.strerror) from None
    finally:
        if not in_place:
            with suppress(OSError):
                draft.unlink(missing_ok=True)


def _unwritable(path: Path, why: str | None) -> InputError:
    return InputError(f"{path}: cannot be written ({why}). Choose another place.")


def packaged(folder: str) -> Path:
    """The `fixtures` or `baselines` that ship with narrbench, in a wheel or in a checkout."""
    core = Path(__file__).parent.parent
    installed = core / "data" / folder
    return installed if installed.is_dir() else core.with_name(folder)
