"""A folder of chapters, in the order in which a person would count its files."""

import re
from collections.abc import Iterator
from pathlib import Path

from narrbench_core import InputError, read_bytes
from narrbench_plugin_manuscript.account import Account, Omission
from narrbench_plugin_manuscript.formats import ARCHIVES, MAX_TEXT_BYTES, SUFFIXES, UNREADABLE
from narrbench_plugin_manuscript.headings import CLOSING, OPENING, Headings

#: The longest web serials have a few thousand chapters.
MAX_FILES = 10_000
_ASIDE = (".", "~$", "__MACOSX", "node_modules")
_NOT_CHAPTERS = {"readme", "summary", "license", "licence", "changelog", "requirements"}
_DIGITS = re.compile(r"(\d{1,18})")

_Key = tuple[int, list[tuple[int, str]]]


def chapter_files(folder: Path, headings: Headings, account: Account) -> list[Path]:
    files = []
    for file in _walk(folder):
        if file.stem.lower() not in _NOT_CHAPTERS:
            files.append(file)
        elif file.suffix.lower() not in (*ARCHIVES, *UNREADABLE):
            text = read_bytes(file, MAX_TEXT_BYTES).decode(errors="replace")
            account.omit(Omission.BESIDE, text)
        if len(files) > MAX_FILES:
            raise InputError(
                f"{folder}: holds more than the limit of {MAX_FILES:,} files. Split it."
            )
    if not files:
        raise InputError(f"{folder}: holds no chapters. Add {', '.join(SUFFIXES)} files.")
    plain = (file for file in files if file.suffix.lower() not in ARCHIVES)
    if sum(file.stat().st_size for file in plain) > MAX_TEXT_BYTES:
        raise InputError(
            f"{folder}: its text is over the limit of {MAX_TEXT_BYTES // 2**20} MB. Split the book."
        )

    def order(file: Path) -> list[_Key]:
        return [_key(name, headings) for name in file.relative_to(folder).with_suffix("").parts]

    return sorted(sorted(files), key=order)


def _walk(folder: Path) -> Iterator[Path]:
    try:
        paths = [path for path in folder.iterdir() if not path.name.startswith(_ASIDE)]
    except OSError as error:
        raise InputError(f"{folder}: cannot be read ({error.strerror}). Check the path.") from None
    for path in paths:
        if path.is_dir():
            # A link to a folder above would never end.
            yield from () if path.is_symlink() else _walk(path)
        elif path.suffix.lower() in (*SUFFIXES, *UNREADABLE):
            yield from [path] if path.is_file() else ()


def _key(name: str, headings: Headings) -> _Key:
    """The prologue, then 2 before 10 and Nine before Eleven, then the epilogue."""
    spaced = re.sub(r"[_-]+", " ", name)
    heading = headings.parse(spaced) or headings.parse(spaced.title())
    kind = heading.kind if heading else None
    rank = -1 if kind == OPENING else int(kind == CLOSING)
    if heading and heading.number is not None and not name[:1].isdigit():
        name = f"{heading.number} {name}"
    pieces = _DIGITS.split(name.casefold())
    return rank, [(int(p), "") if i % 2 else (0, p.strip(" _-.")) for i, p in enumerate(pieces)]
