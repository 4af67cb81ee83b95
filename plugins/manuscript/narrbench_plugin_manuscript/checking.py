"""Asking a system for a book's faults, and making each finding fit to show."""

import asyncio
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from fnmatch import fnmatchcase

from attrs import evolve

from narrbench_core import (
    Case,
    CaseError,
    Context,
    Estimate,
    InputError,
    InvalidOutput,
    Segmented,
    Session,
    Skip,
    StopRun,
    ask,
    estimate_asking,
    fingerprint,
    one_line,
    seldom_collecting,
    span_at,
)
from narrbench_plugin_book import Against, Book, Finding, Findings, Fixture, locate_in
from narrbench_plugin_manuscript.headings import letters
from narrbench_plugin_manuscript.language import UNDETERMINED
from narrbench_plugin_manuscript.loading import Manuscript
from narrbench_plugin_manuscript.parallel import ask_in_shares, is_chapterwise, shares_of
from narrbench_plugin_manuscript.remarks import ISSUE, SUGGESTION, Checked, Remark, find_passage

#: The tasks of a check, with the lane of a finding that names none.
_LANES = {"guardian": ISSUE, "style-prose": SUGGESTION}
#: A quote of more words than this is about its sentence, and not about an ignored word in it.
_WORDS_OF_A_SLIP = 3
_ID_LENGTH = 8
_CHAPTER_ID = re.compile(r"\bch-?\d+\b", re.ASCII | re.IGNORECASE)
#: In text with no full stops, an id depends on only this many characters around its quote.
_LONGEST_SENTENCE, _AROUND = 4000, 200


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


def estimate_check(manuscript: Manuscript, session: Session, generator: str) -> Estimate:
    """What `check_manuscript` would ask of LLMs. Nothing is sent."""
    tasks = [session.task(name) for name in _tasks(session, generator)]
    return estimate_asking(session, generator, tasks, manuscript.case)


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
        against = None
        if finding.against and _cites_the_text(finding.against, book):
            other = finding.against
            against = find_passage(book, other.chapter_id, other.quote, (chapter.id, span))
            if against:
                against = evolve(
                    against, position=manuscript.position(against.chapter_id, against.start)
                )
            elif not find_passage(book, other.chapter_id, other.quote):
                quote = one_line(other.quote, 60)
                context.warn(
                    f"dropped a contradiction whose other half is not in the book: {quote}"
                )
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
            _message(finding, manuscript),
            manuscript.position(chapter.id, span[0]),
            against,
            fingerprint(detector, letters(sentence))[:_ID_LENGTH],
        )


def _cites_the_text(against: Against, book: Book) -> bool:
    """Whether `against` quotes the book. A model may leave it blank, or cite the bible."""
    if book.chapter(against.chapter_id) and against.quote.strip():
        return True
    cites_the_bible = bool(book.knowledge_base or book.world_constraints)
    return bool(against.quote.strip()) and not cites_the_bible


def _message(finding: Finding, manuscript: Manuscript) -> str:
    """The finding's message, with the book's own chapter names in place of chapter ids."""
    message = (finding.message or "").strip()
    named = _CHAPTER_ID.sub(lambda id: manuscript.names.short.get(id[0].lower(), id[0]), message)
    return named or f"Flagged as {finding.detector_id}, with no reason given."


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
