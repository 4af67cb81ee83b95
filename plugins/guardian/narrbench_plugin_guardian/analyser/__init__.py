"""`local.guardian`: the offline detectors, as a system under test."""

from __future__ import annotations

from collections.abc import Iterable
from typing import ClassVar

from attrs import field, frozen

from narrbench_core import Context, InputError, Request, choices, from_json
from narrbench_plugin_book import Book, Finding, Findings
from narrbench_plugin_guardian.analyser.cast import Cast
from narrbench_plugin_guardian.analyser.detectors import (
    dead_character,
    entity_contradiction,
    name_typo,
    proofread,
)
from narrbench_plugin_guardian.analyser.manuscript import Manuscript
from narrbench_plugin_guardian.analyser.patterns import compiled

#: Where two flag the same words the earlier wins: a mistyped name is not also a misspelling.
_DETECTORS = {
    module.ID: module.detect
    for module in (name_typo, dead_character, entity_contradiction, proofread)
}


@frozen
class LocalGuardian:
    """Finds dead characters who act, mistyped names, contradicted facts and proofreading slips."""

    tasks: ClassVar[tuple[str, ...]] = ("guardian",)
    offline: ClassVar[bool] = True

    #: Words and phrases that are never flagged.
    ignore: tuple[str, ...] = ()
    #: Detector ids to switch off.
    disable: tuple[str, ...] = field(default=())

    @disable.validator
    def _known(self, _field: object, names: tuple[str, ...]) -> None:
        for name in names:
            if name not in _DETECTORS:
                raise InputError(f"disable: no detector {name!r}. {choices(name, _DETECTORS)}")

    @property
    def detectors(self) -> tuple[str, ...]:
        return tuple(name for name in _DETECTORS if name not in self.disable)

    def generate(self, request: Request, context: Context) -> Findings:
        book = from_json(Book, request.input)
        manuscript = Manuscript(book, request.language, context, self.ignore)
        cast = Cast(manuscript)
        found = (f for name in self.detectors for f in _DETECTORS[name](manuscript, cast))
        kept = [f for f in _without_overlaps(found) if not _is_ignored(manuscript, f)]
        compiled().save()
        return Findings(tuple(sorted(kept, key=lambda f: (book.order[f.chapter_id], f.start))))


def _without_overlaps(findings: Iterable[Finding]) -> Iterable[Finding]:
    """The first finding of each kind at a place. Name typos and proofreading are one kind."""
    taken: set[tuple[str, str, int]] = set()
    for finding in findings:
        kind = proofread.ID if finding.detector_id == name_typo.ID else finding.detector_id
        span = range(finding.start or 0, finding.end or 0)
        places = {(finding.chapter_id, kind, position) for position in span}
        if taken.isdisjoint(places):
            taken |= places
            yield finding


def _is_ignored(manuscript: Manuscript, finding: Finding) -> bool:
    if not manuscript.ignored:
        return False
    quote = manuscript.segment(" ".join(finding.quote.split()))
    parts = {quote.folded}
    if finding.detector_id == proofread.ID:
        parts |= {quote.folded[start:end] for start, end in quote.words}
    return not manuscript.ignored.isdisjoint(parts)
