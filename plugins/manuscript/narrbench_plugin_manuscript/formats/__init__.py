"""One reader for each file format. A file's first bytes choose it, and then its suffix."""

import re
from email import message_from_bytes
from pathlib import Path

from attrs import evolve

from narrbench_core import InputError, decode, read_bytes
from narrbench_plugin_manuscript.account import Account
from narrbench_plugin_manuscript.blocks import Document
from narrbench_plugin_manuscript.formats.archive import Archive
from narrbench_plugin_manuscript.formats.text import read_plain
from narrbench_plugin_manuscript.headings import Headings

#: Several times the longest novels: a million words are about 6 MB.
MAX_TEXT_BYTES = 32 * 2**20
#: Pictures make a DOCX or an EPUB large, and they are never unpacked.
MAX_ARCHIVE_BYTES = 200 * 2**20

MARKDOWN = (".md", ".markdown", ".mdown", ".mkd")
HTML = (".html", ".htm", ".xhtml")
ARCHIVES = (".docx", ".docm", ".epub")
SUFFIXES = (".txt", ".text", *MARKDOWN, *HTML, *ARCHIVES)
#: Manuscripts that cannot be read. In a folder, passing over one would lose a chapter.
UNREADABLE = (".doc", ".odt", ".rtf", ".pdf", ".pages", ".wps", ".mobi", ".azw3")

_WEB_ARCHIVES = (".mht", ".mhtml")
_SAVE_AS = "Save it as DOCX, EPUB, Markdown or plain text."
_OTHERS = {
    b"%PDF-": "a PDF, which has pages and no paragraphs",
    b"\xd0\xcf\x11\xe0": "an old Word file (.doc), or one with a password",
    b"{\\rtf": "an RTF file",
    b"\x1f\x8b": "a compressed file",
    b"Rar!\x1a": "a compressed file",
    b"7z\xbc\xaf": "a compressed file",
    b"\x89PNG": "a picture",
    b"\xff\xd8\xff": "a picture",
}
#: Text has hardly any control characters, and random bytes are about a tenth.
_MOST_CONTROLS = 0.02
_CONTROL = re.compile("[\x00-\x08\x0b\x0e-\x19\x1b-\x1f]")


def is_unpacked_epub(path: Path) -> bool:
    return (path / "META-INF" / "container.xml").is_file()


def read_document(path: Path, headings: Headings, account: Account) -> Document:
    """What is left out is entered in `account`."""
    if is_unpacked_epub(path):
        return _read_archive(Archive.of_folder(path), headings, account, merged=False)
    suffix = path.suffix.lower()
    data = read_bytes(path, MAX_ARCHIVE_BYTES if suffix in ARCHIVES else MAX_TEXT_BYTES)
    return _read(data, str(path), suffix, headings, account)


def _read(
    data: bytes, name: str, suffix: str, headings: Headings, account: Account, merged: bool = False
) -> Document:
    head = data[:1024].removeprefix(b"\xef\xbb\xbf").lstrip()
    for mark, what in _OTHERS.items():
        if head.startswith(mark):
            raise InputError(f"{name}: this is {what}. {_SAVE_AS}")
    if data[60:68] == b"BOOKMOBI":
        raise InputError(f"{name}: this is a Kindle book. {_SAVE_AS}")
    if data.startswith((b"PK\x03\x04", b"PK\x05\x06")) or (data and suffix in ARCHIVES):
        return _read_archive(Archive(data, name), headings, account, merged)
    if suffix in _WEB_ARCHIVES:
        pages = (p for p in message_from_bytes(data).walk() if p.get_content_type() == "text/html")
        page = next((part.get_payload(decode=True) for part in pages), None)
        data, suffix = (page, HTML[0]) if isinstance(page, bytes) else (data, suffix)
    text = decode(data, name)
    sample = text[:4096]
    if len(_CONTROL.findall(sample)) > _MOST_CONTROLS * len(sample) + 4:
        raise InputError(f"{name}: this is not a text file. {_SAVE_AS}")
    if suffix in HTML or sample.lstrip().lower().startswith(("<!doctype html", "<html")):
        from narrbench_plugin_manuscript.formats.html import read_html

        return read_html(text, name, account)
    return read_plain(text, name, headings, account, markdown=suffix in MARKDOWN)


def _read_archive(archive: Archive, headings: Headings, account: Account, merged: bool) -> Document:
    from narrbench_plugin_manuscript.formats import docx, epub

    def read_member(member: str) -> Document:
        name = f"{archive.name}: {member}"
        if merged:
            raise InputError(f"{name}: a file merged into a merged file. Save it again in Word.")
        data = archive.read(member)
        if data.startswith(b"PK"):
            return _read_archive(archive.inner(data, name), headings, account, merged=True)
        found = _read(data, name, Path(member).suffix.lower(), headings, account, merged=True)
        # Its line numbers are not those of any file that the author can open.
        return Document([evolve(block, file="", lines=()) for block in found.blocks])

    if archive.has(epub.CONTAINER):
        return epub.read_epub(archive, account)
    if part := docx.main_part(archive):
        return docx.read_docx(archive, part, headings, account, read_member)
    raise InputError(
        f"{archive.name}: an archive, but neither a DOCX nor an EPUB. Unpack it, or: {_SAVE_AS}"
    )
