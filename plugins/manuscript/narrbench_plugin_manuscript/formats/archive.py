"""Reading the text parts of a zip archive, within limits, and with no XML entities."""

import io
import mimetypes
import posixpath
import unicodedata
import zipfile
import zlib
from contextlib import suppress
from itertools import islice
from pathlib import Path
from urllib.parse import unquote
from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import fromstring

from narrbench_core import InputError, read_bytes

#: Word wraps a novel in up to twenty times its size of XML.
MAX_UNPACKED_BYTES = 64 * 2**20
#: A serial with a file for each chapter has a few thousand.
MAX_MEMBERS = 20_000
#: The XML of a book packs about twenty to one, and a bomb a thousand to one.
MAX_RATIO = 200
#: Below this size no ratio can do harm.
_HARMLESS_BYTES = 4 * 2**20

_FAULTS = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, ValueError, OSError)


class Archive:
    def __init__(self, data: bytes, name: str) -> None:
        self.name = name
        self._outermost, self._left = self, MAX_UNPACKED_BYTES
        if data.count(b"PK\x01\x02") > MAX_MEMBERS:
            raise _too_many(name)
        try:
            self._zip = zipfile.ZipFile(io.BytesIO(data))
        except _FAULTS:
            raise self.damaged("it is not a whole zip archive") from None
        self._members = {_key(_name_of(info)): info for info in self._zip.infolist()}

    @classmethod
    def of_folder(cls, folder: Path) -> "Archive":
        """Apple Books keeps an EPUB unpacked. Only its text is taken, and no link is followed."""
        paths = list(islice(folder.rglob("*"), MAX_MEMBERS + 1))
        if len(paths) > MAX_MEMBERS:
            raise _too_many(str(folder))
        files = [p for p in paths if p.is_file() and not p.is_symlink() and not _is_media(p)]
        if sum(file.stat().st_size for file in files) > MAX_UNPACKED_BYTES:
            raise _too_long(str(folder))
        packed = io.BytesIO()
        with zipfile.ZipFile(packed, "w") as archive:
            for file in files:
                name = file.relative_to(folder).as_posix()
                archive.writestr(name, read_bytes(file, MAX_UNPACKED_BYTES))
        return cls(packed.getvalue(), str(folder))

    def inner(self, data: bytes, name: str) -> "Archive":
        """An archive inside this one, which shares its limit."""
        archive = Archive(data, name)
        archive._outermost = self._outermost
        return archive

    def members(self, start: str) -> list[str]:
        return [member for member in self._members if member.startswith(start)]

    def has(self, member: str) -> bool:
        return _key(member) in self._members

    def read(self, member: str) -> bytes:
        if not self.has(member):
            raise self.damaged(f"{member} is missing")
        info = self._members[_key(member)]
        if info.flag_bits & 1:
            raise InputError(f"{self.name}: locked with a password. Save a copy without one.")
        self._outermost._left -= info.file_size
        if self._outermost._left < 0:
            raise _too_long(self.name)
        if info.file_size > max(_HARMLESS_BYTES, MAX_RATIO * info.compress_size):
            raise InputError(
                f"{self.name}: {member} unpacks to more than the limit of {MAX_RATIO} times its "
                "size, as a zip bomb does. Export the book again."
            )
        # Other methods unpack without bound, whatever size the archive declares.
        if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise self.damaged(f"{member} is packed in a way that the format does not allow")
        try:
            with self._zip.open(info) as file:
                return file.read(info.file_size + 1)
        except _FAULTS:
            raise self.damaged(f"{member} cannot be unpacked") from None

    def xml(self, member: str) -> Element:
        try:
            root: Element = fromstring(self.read(member))
        except DefusedXmlException:
            raise entities_refused(f"{self.name}: {member}") from None
        except (ParseError, LookupError, ValueError) as error:
            raise self.damaged(f"{member} is not valid XML: {error}") from None
        return root

    def damaged(self, why: str) -> InputError:
        return InputError(
            f"{self.name}: damaged or incomplete ({why}). Download or export it again."
        )


def _name_of(info: zipfile.ZipInfo) -> str:
    """Names are UTF-8 in these formats, but macOS's zip does not set the flag that says so."""
    with suppress(UnicodeError):
        return info.filename.encode("cp437").decode()
    return info.filename


def _key(member: str) -> str:
    """Windows spells one file's name in two cases, and macOS with its accents apart."""
    return unicodedata.normalize("NFC", member).replace("\\", "/").lower()


def _is_media(path: Path) -> bool:
    kind = mimetypes.guess_type(path)[0] or ""
    return kind.startswith(("image/", "audio/", "video/", "font/")) and "xml" not in kind


def _too_many(name: str) -> InputError:
    return InputError(f"{name}: holds more than the limit of {MAX_MEMBERS:,} files. Split it.")


def _too_long(name: str) -> InputError:
    return InputError(
        f"{name}: its text unpacks to more than the limit of "
        f"{MAX_UNPACKED_BYTES // 2**20} MB. Split the book."
    )


def entities_refused(place: str) -> InputError:
    return InputError(
        f"{place} declares XML entities, which can expand without limit or read other files. "
        "Export the book again."
    )


def resolve(source: str, link: str) -> str:
    """The member that a link in another member points to, without its #fragment."""
    path = unquote(link.partition("#")[0])
    if not path:
        return source
    return posixpath.normpath(posixpath.join(posixpath.dirname(source), path)).lstrip("/")


def tag(element: Element) -> str:
    """Without its namespace, which differs between versions of each format."""
    # lxml keeps XML comments, whose tag is a function.
    return str(element.tag).rpartition("}")[2]


def attribute(element: Element | None, name: str) -> str | None:
    items = () if element is None else element.items()
    return next((value for key, value in items if key.rpartition("}")[2] == name), None)
