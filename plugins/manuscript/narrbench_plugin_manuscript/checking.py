"""Asking a system for a book's faults, and making each finding fit to show."""

import asyncio
from collections.abc import Collection, Iterator, Mapping, Sequence
from fnmatch import fnmatchcase

from attrs import evolve, frozen

from narrbench_core import (
    Case,
    CaseError,
    Context,
    InputError,
    InvalidOutput,
    Segmented,
    Session,
    Skip,
    StopRun,
    ask,
    fingerprint,
    one_line,
    seldom_collecting,
    span_at,
)
from narrbench_plugin_book import Book, Finding, Findings, Fixture, locate_in
from narrbench_plugin_manuscript.blocks import Position
from narrbench_plugin_manuscript.headings import letters
from narrbench_plugin_manuscript.language import UNDETERMINED
from narrbench_plugin_manuscript.loading import Manuscript
from narrbench_plugin_manuscript.parallel import ask_in_shares, is_chapterwise, shares_of

ISSUE, SUGGESTION = "issue", "suggestion"
#: The tasks of a check, with the lane of a finding that names none.
_LANES = {"guardian": ISSUE, "style-prose": SUGGESTION}
#: A quote of more words than this is about its sentence, and not about an ignored word in it.
_WORDS_OF_A_SLIP = 3
_ID_LENGTH = 8
#: In text with no full stops, an id depends on only this many characters around its quote.
_LONGEST_SENTENCE, _AROUND = 4000, 200


@frozen
class Remark:
    """A finding with every field filled."""

    #: It lasts until the sentence itself is edited.
    id: str
    chapter_id: str
    detector_id: str
    lane: str
    start: int
    end: int
    quote: str
    message: str
    position: Position | None = None


@frozen
class Checked:
    findings: tuple[Remark, ...]
    words: int
    ignored: int = 0
    #: Why a task has no answer. With any, the lack of findings proves nothing.
    errors: tuple[str, ...] = ()

    def count(self, lane: str) -> int:
        return sum(finding.lane == lane for finding in self.findings)


async def check_manuscript(
    manuscript: Manuscript,
    session: Session,
    generator: str = "local",
    ignore: Sequence[str] = (),
    processes: int | None = None,
) -> Checked:
    """Raises Skip if the language has no pack. Warnings go to `session.warnings`.

    A large book takes up to `processes` processes, by default one for each core.
    """
    with seldom_collecting():
        return await _check(manuscript, session, generator, ignore, processes)


async def _check(
    manuscript: Manuscript,
    session: Session,
    generator: str,
    ignore: Sequence[str],
    processes: int | None,
) -> Checked:
    case, context = manuscript.case, session.context()
    if case.language == UNDETERMINED:
        raise Skip(f"{manuscript.path}: cannot tell its language. Name it with --language.")
    book, language = case.data, context.language(case.language)
    # While they are held here, every task shares them, however many chapters there are.
    texts = {c.id: context.segment(c.content, case.language, book.names) for c in book.chapters}
    remarks: dict[tuple[str, int, int, str], Remark] = {}
    errors = []
    for name, answer in (await _answers(session, generator, case, processes)).items():
        if not isinstance(answer, Findings):
            errors.append(f"{name}: {answer}")
            continue
        rename = session.system(generator, name).claims.rename
        found = [evolve(f, detector_id=rename(f.detector_id)) for f in answer.findings]
        placed = list(_placed(found, _LANES[name], manuscript, texts, context))
        if found and not placed:
            errors.append(f"{name}: none of its {len(found)} findings quotes the text")
        for remark in placed:
            key = remark.chapter_id, remark.start, remark.end, remark.detector_id
            remarks.setdefault(key, remark)
    ignored = {*manuscript.ignore, *ignore}
    kept = [r for r in remarks.values() if not _is_ignored(r, ignored, case.language, context)]
    kept.sort(key=lambda remark: (book.order[remark.chapter_id], remark.start, remark.end))
    words = sum(map(language.length, texts.values()))
    return Checked(tuple(kept), words, len(remarks) - len(kept), tuple(errors))


async def _answers(
    session: Session, generator: str, case: Case[Fixture], processes: int | None
) -> dict[str, Findings | Exception]:
    """By task. This process takes one task at a time, while others take shares of the rest."""
    tasks = _tasks(session, generator)
    away = {
        name: asyncio.ensure_future(ask_in_shares(session, generator, name, shares))
        for name in tasks
        if is_chapterwise(session, generator, name) and (shares := shares_of(case, processes))
    }
    await asyncio.sleep(0)  # The other processes start before this one gets busy.
    answers: dict[str, Findings | Exception] = {}
    try:
        for name in tasks:
            try:
                asked = away.get(name) or ask(session, generator, session.task(name), case)
                answers[name] = await asked
            except (CaseError, InvalidOutput, Skip, StopRun) as error:
                answers[name] = error
    finally:
        for future in away.values():
            future.cancel()
    return answers


def _tasks(session: Session, generator: str) -> list[str]:
    declared = session.tasks_of(generator)
    tasks = [name for name in _LANES if declared is None or name in declared]
    if not tasks and session.is_local(generator):
        raise Skip("no analyser is installed: install narrbench-plugin-guardian")
    if not tasks:
        raise InputError(f"{generator} does neither {' nor '.join(_LANES)}. Name one that does.")
    for name in _LANES:
        if name not in tasks:
            session.warnings.setdefault(f"{generator} does not do {name}, so that was not checked")
    return tasks


def _placed(
    findings: Sequence[Finding],
    lane: str,
    manuscript: Manuscript,
    texts: Mapping[str, Segmented],
    context: Context,
) -> Iterator[Remark]:
    book: Book = manuscript.case.data
    for finding in findings:
        chapter = book.chapter(finding.chapter_id)
        span = locate_in(book, finding.chapter_id, finding.quote, finding.start)
        if chapter is None or span is None:
            unknown = f"chapter {one_line(finding.chapter_id, 40)}"
            where = manuscript.names.short.get(finding.chapter_id, unknown)
            quote = one_line(finding.quote, 60)
            context.warn(f"dropped a finding whose quote is not in {where}: {quote}")
            continue
        text, detector = chapter.content, finding.detector_id
        sentences = texts[chapter.id].sentences
        start, end = span_at(sentences, span[0]) or span
        if end - start > _LONGEST_SENTENCE:
            start, end = max(start, span[0] - _AROUND), min(end, span[0] + _AROUND)
        quote, sentence = text[slice(*span)], text[start:end]
        yield Remark(
            fingerprint(detector, letters(quote), letters(sentence))[:_ID_LENGTH],
            chapter.id,
            detector,
            finding.lane or lane,
            *span,
            quote,
            (finding.message or "").strip() or f"Flagged as {detector}, with no reason given.",
            manuscript.position(chapter.id, span[0]),
        )


def _is_ignored(remark: Remark, ignored: Collection[str], code: str, context: Context) -> bool:
    if not ignored:
        return False
    language = context.language(code)
    words = [remark.quote[start:end] for start, end in language.words(remark.quote)]
    parts = [remark.quote]
    if len(words) <= _WORDS_OF_A_SLIP and remark.detector_id != "l1.dead-character":
        parts += words
    spelt = {letters(language.fold(part)) for part in parts} - {""}
    return any(
        entry == remark.id
        or fnmatchcase(remark.detector_id, entry)
        or letters(language.fold(entry)) in spelt
        for entry in ignored
    )
