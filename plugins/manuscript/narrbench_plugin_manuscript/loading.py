"""From a path to a case that any reading task can take."""

from collections.abc import Iterator, Mapping
from pathlib import Path

from attrs import evolve, field, frozen

from narrbench_core import (
    Case,
    Context,
    InputError,
    JsonObject,
    Record,
    Session,
    read_json,
)
from narrbench_plugin_book import Fixture, read_book_case
from narrbench_plugin_manuscript import gutenberg
from narrbench_plugin_manuscript.account import Account, Omission, size
from narrbench_plugin_manuscript.bible import read_bible
from narrbench_plugin_manuscript.blocks import Position
from narrbench_plugin_manuscript.chapter_names import ChapterNames, name_chapters
from narrbench_plugin_manuscript.conventions import Conventions, read_conventions
from narrbench_plugin_manuscript.folder import chapter_files
from narrbench_plugin_manuscript.formats import MAX_TEXT_BYTES, is_unpacked_epub, read_document
from narrbench_plugin_manuscript.headings import Headings, letters
from narrbench_plugin_manuscript.language import detect_language
from narrbench_plugin_manuscript.sections import Section, sections_of


@frozen
class Manuscript:
    """A book, with what is known of it beyond its fixture."""

    path: Path
    case: Case[Fixture]
    #: The words, findings and detectors that its bible says to leave alone.
    ignore: tuple[str, ...] = ()
    #: By chapter id. A fixture has none.
    sections: Mapping[str, Section] = field(factory=dict)
    #: What to call each chapter.
    names: ChapterNames = field(eq=False, repr=False)
    #: What was left out of the source.
    account: Account = field(factory=Account, eq=False, repr=False)

    @names.default
    def _names_by_title(self) -> ChapterNames:
        return ChapterNames(self.case.data.chapters, Headings(Conventions()))

    def position(self, chapter_id: str, offset: int) -> Position | None:
        """Where a character of a chapter stands in the source, if the source has lines."""
        section = self.sections.get(chapter_id)
        return section.position(offset) if section else None


def load_book(
    path: str | Path,
    context: Context | Session,
    bible: str | Path | None = None,
    locale: str | None = None,
) -> Case[Fixture]:
    """A manuscript, a folder of chapters or a fixture, with its bible. Raises InputError."""
    return load_manuscript(path, context, bible, locale).case


def load_manuscript(
    path: str | Path,
    context: Context | Session,
    bible: str | Path | None = None,
    locale: str | None = None,
) -> Manuscript:
    """As `load_book`, with the way back from a chapter's offsets to the source's lines."""
    path = Path(path)
    context = context.context() if isinstance(context, Session) else context
    headings = Headings(read_conventions(context))
    sections: dict[str, Section] = {}
    account = Account()
    if path.suffix.lower() == ".json" and not path.is_dir():
        data = _fixture_data(path)
    else:
        title, found = _read(path, headings, account)
        for warning in account.warnings():
            context.warn(f"{path}: {warning}")
        sections = {f"ch{number}": section for number, section in enumerate(found, 1)}
        data = _manuscript_data(path, title, sections)
    if locale:
        data["locale"] = locale
    elif "locale" not in data:
        chapters = _case(data | {"locale": ""}, path).data.chapters
        data["locale"] = detect_language([chapter.content for chapter in chapters], context)
    case = _case(data, path)
    names = name_chapters(case.data.chapters, case.language, context)
    if bible is None:
        return Manuscript(path, case, (), sections, names, account)
    facts = read_bible(Path(bible), names)
    given = {"knowledgeBase": facts.knowledge_base, "worldConstraints": facts.world_constraints}
    for key, entries in given.items():
        titles = {entry.get("title") for entry in entries} - {None, ""}
        data[key] = [e for e in data.get(key, ()) if e.get("title") not in titles] + entries
    return Manuscript(path, _case(data, Path(bible)), facts.ignore, sections, names, account)


def _case(data: JsonObject, path: Path) -> Case[Fixture]:
    try:
        case = read_book_case(Record(data, str(path)))
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    assert case is not None, "it has chapters"
    return case


def _name(path: Path) -> str:
    return (
        path.resolve().name.removesuffix(".epub") if path.is_dir() else path.stem
    ).strip() or "book"


def _fixture_data(path: Path) -> JsonObject:
    data = read_json(path, 2 * MAX_TEXT_BYTES)
    if isinstance(data, list) and len(data) == 1:
        data = data[0]
    if not isinstance(data, dict) or "chapters" not in data:
        raise InputError(f"{path}: not a book fixture. Give one object, with `chapters`.")
    return {"id": _name(path)} | data


def _manuscript_data(path: Path, title: str, sections: Mapping[str, Section]) -> JsonObject:
    chapters = [
        {"id": name, "title": section.title, "content": section.content, "orderIndex": index}
        for index, (name, section) in enumerate(sections.items())
    ]
    return {
        "id": _name(path),
        "name": title or _name(path),
        "description": "",
        "contentType": "novel",
        "tags": [],
        "chapters": chapters,
    }


def _read(path: Path, headings: Headings, account: Account) -> tuple[str, list[Section]]:
    if path.is_dir() and not is_unpacked_epub(path):
        title, sections = "", list(_read_folder(path, headings, account))
    else:
        title, sections = _read_file(path, headings, account, one_of_many=False)
    if not sections:
        but = " and ".join(why.value for why, _ in account.left_out.most_common(2))
        but = f" but {but}" if but else ""
        raise InputError(f"{path}: holds no text{but}. Check that it is the right file.")
    account.kept = sum(size(section.title) + size(section.content) for section in sections)
    return title, sections


def _read_file(
    path: Path, headings: Headings, account: Account, one_of_many: bool
) -> tuple[str, list[Section]]:
    document = read_document(path, headings, account)
    body = gutenberg.body_of([block.text for block in document.blocks])
    blocks = document.blocks[body.start : body.stop]
    for block in (*document.blocks[: body.start], *document.blocks[body.stop :]):
        account.omit(Omission.GUTENBERG, block.text)
    sections = sections_of(blocks, headings, one_of_many, account)
    top = blocks[0] if blocks else None
    unused = top and top.level and not any(letters(top.text) in letters(s.title) for s in sections)
    return document.title or (top.text if top and unused else ""), sections


def _read_folder(folder: Path, headings: Headings, account: Account) -> Iterator[Section]:
    files = chapter_files(folder, headings, account)
    length = 0
    for file in files:
        title, sections = _read_file(file, headings, account, one_of_many=len(files) > 1)
        for section in sections:
            length += len(section.content)
            if length > MAX_TEXT_BYTES:
                limit = MAX_TEXT_BYTES // 2**20
                raise InputError(f"{folder}: its text is over the limit of {limit} MB. Split it.")
            yield section if section.title else evolve(section, title=title or file.stem)
