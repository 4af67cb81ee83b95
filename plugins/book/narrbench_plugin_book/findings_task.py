"""A task whose answer is a list of findings."""

from collections.abc import Sequence
from fnmatch import fnmatchcase
from functools import cached_property
from typing import Literal

from attrs import evolve, field, frozen

from narrbench_core import (
    Case,
    InvalidOutput,
    Json,
    JsonObject,
    Problem,
    ShapeError,
    Span,
    choices,
    from_json,
    to_json,
)
from narrbench_plugin_book.findings import Finding, Findings
from narrbench_plugin_book.gold import Fixture
from narrbench_plugin_book.matching import overlapping
from narrbench_plugin_book.placing import place_findings
from narrbench_plugin_book.task import ReadingTask
from narrbench_plugin_book.windows import chapter_windows

_Placed = list[tuple[Finding, Span]]


@frozen(slots=False, eq=False)
class FindingsTask(ReadingTask[Findings]):
    output_type: type[Findings] = field(default=Findings, kw_only=True)
    #: The detector ids that it owns. `l1.*` adds a family, and `!l2.proofread` leaves one out.
    detectors: tuple[str, ...] = field(converter=tuple[str, ...], kw_only=True)
    #: The longest quote that can match: so many of these units.
    quote_limit: tuple[int, Literal["sentences", "paragraphs"]] = field(
        default=(3, "sentences"), kw_only=True
    )
    #: Whether gold that names no detector is this task's.
    owns_unnamed: bool = field(default=True, kw_only=True)

    @cached_property
    def detector_ids(self) -> tuple[str, ...]:
        """`detectors` without the patterns."""
        return tuple(name for name in self.detectors if not set(name) & set("*?!"))

    def owns(self, detector: str | None) -> bool:
        if not detector:
            return self.owns_unnamed
        return f"!{detector}" not in self.detectors and any(
            fnmatchcase(detector, pattern) for pattern in self.detectors
        )

    def problems(self, case: Case[Fixture]) -> Sequence[Problem]:
        found = list(super().problems(case))
        issues, traps = case.data.expected_issues or (), case.data.traps
        for key, labels in (("expectedIssues", issues), ("traps", traps)):
            for index, name in enumerate(label.detector_id for label in labels):
                if name and self.owns(name) and name not in self.detector_ids:
                    advice = choices(name, self.detector_ids)
                    message = f"$.{key}[{index}].detectorId: unknown detector {name!r}. {advice}"
                    found.append(Problem(message, warning=True))
        return found

    def windows(self, input: JsonObject, max_chars: int) -> Sequence[JsonObject]:
        return chapter_windows(input, max_chars)

    def merge(
        self, input: JsonObject, windows: Sequence[JsonObject], outputs: Sequence[Json]
    ) -> Json:
        """Offsets come to count from the chapter's start, and what two windows saw counts once."""
        merged: list[Finding] = []
        before: dict[str, _Placed] = {}
        for window, output in zip(windows, outputs, strict=True):
            try:
                findings = from_json(Findings, output).findings
            except ShapeError as error:
                raise InvalidOutput(error.faults, output) from None
            parts = {part["id"]: part for part in window["chapters"]}
            for chapter_id, own in by_chapter(findings).items():
                placed, lost = _shifted(parts.get(chapter_id), [findings[n] for n in own])
                seen = before.setdefault(chapter_id, [])
                merged += _new(placed, seen) + lost
                seen += placed
        return to_json(Findings(tuple(merged)))


def by_chapter(findings: Sequence[Finding]) -> dict[str, list[int]]:
    indexes: dict[str, list[int]] = {}
    for n, finding in enumerate(findings):
        indexes.setdefault(finding.chapter_id, []).append(n)
    return indexes


def _shifted(part: JsonObject | None, findings: list[Finding]) -> tuple[_Placed, list[Finding]]:
    if part is None:
        return [], findings
    placed: _Placed = []
    lost = []
    offset = part.get("offset", 0)
    for finding, span in zip(findings, place_findings(part["content"], findings), strict=True):
        if span is None:
            lost.append(evolve(finding, start=None, end=None))
        else:
            start, end = span[0] + offset, span[1] + offset
            moved = evolve(finding, start=start, end=end) if "offset" in part else finding
            placed.append((moved, (start, end)))
    return placed, lost


def _new(placed: _Placed, earlier: _Placed) -> list[Finding]:
    pairs = overlapping([span for _, span in placed], [span for _, span in earlier])
    seen = {n for n, m in pairs if placed[n][0].detector_id == earlier[m][0].detector_id}
    return [finding for n, (finding, _) in enumerate(placed) if n not in seen]
