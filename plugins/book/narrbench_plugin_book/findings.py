"""The output of the tasks that point at faults: `guardian` and `style-prose`."""

from typing import Literal

from attrs import field, frozen

from narrbench_core import SPARSE


@frozen
class Against:
    """The other half of a contradiction: the passage that a finding's quote cannot agree with."""

    chapter_id: str
    #: Copied from that chapter.
    quote: str


@frozen
class Finding:
    chapter_id: str
    detector_id: str
    #: Copied from the chapter.
    quote: str
    #: `issue` is wrong and `suggestion` is taste. It is for people, and never changes a score.
    lane: Literal["issue", "suggestion"] | None = field(default=None, metadata=SPARSE)
    start: int | None = field(default=None, metadata=SPARSE)
    end: int | None = field(default=None, metadata=SPARSE)
    message: str | None = field(default=None, metadata=SPARSE)
    against: Against | None = field(default=None, metadata=SPARSE)


@frozen
class Findings:
    findings: tuple[Finding, ...]
