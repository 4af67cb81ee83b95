"""The records of a result file, format 1."""

from collections.abc import Mapping
from fnmatch import fnmatchcase
from typing import Any, Literal

import orjson
from attrs import field, frozen

from narrbench_core.formats.convert import SPARSE
from narrbench_core.formats.json_text import Json
from narrbench_core.records.llm import (
    Usage,
)
from narrbench_core.records.scores import Metric, Note
from narrbench_core.records.task import Case

Outcome = Literal["scored", "invalid", "skipped", "error"]
Counts = Mapping[str, tuple[float, float]]


@frozen
class Claims:
    """Which of a task's detectors the system under test says that it has."""

    #: None claims them all.
    detectors: tuple[str, ...] | None = None
    #: From the system's own ids to the task's.
    detector_map: Mapping[str, str] = field(factory=dict)

    def rename(self, detector: str) -> str:
        return self.detector_map.get(detector, detector)

    def cover(self, detector: str) -> bool:
        return self.detectors is None or any(
            fnmatchcase(detector, self.rename(claimed)) for claimed in self.detectors
        )


ALL_CLAIMED = Claims()


@frozen(weakref_slot=False)  # Saves memory: a large run has a million results.
class Result:
    """One evaluator's view of one answer."""

    generator: str
    evaluator: str
    case_id: str
    repeat: int
    outcome: Outcome
    #: None from an evaluator that only measures, and for `skipped` and `error`.
    passed: bool | None = None
    reason: str = ""
    metrics: Mapping[str, float] = field(factory=dict)
    #: Each metric's numerator and denominator, for pooling.
    counts: Counts = field(factory=dict, metadata=SPARSE)
    slices: Mapping[str, Counts] = field(factory=dict, metadata=SPARSE)
    notes: tuple[Note, ...] = field(default=(), metadata=SPARSE)
    #: Skipped because a pack, list or judge is missing.
    lacking: bool = field(default=False, metadata=SPARSE)
    #: What its judges took.
    usage: Usage | None = field(default=None, metadata=SPARSE)
    advice: str = field(default="", metadata=SPARSE)

    @property
    def answered(self) -> bool:
        return self.outcome in ("scored", "invalid")


@frozen
class Output:
    """One answer of a generator, and what it took."""

    generator: str
    task: str
    case_id: str
    repeat: int
    #: Kept encoded, and on disk in a large run. Read it as `output`.
    encoded: Any = field(default=b"null", repr=False)
    seconds: float = 0
    usage: Usage | None = None
    #: Why the generator itself called its answer invalid.
    faults: tuple[str, ...] = ()
    #: Why there is no answer.
    error: str | None = None
    #: Read it as `original`.
    encoded_original: Any = field(default=None, repr=False)

    @property
    def output(self) -> Json:
        return orjson.loads(bytes(self.encoded))

    @property
    def original(self) -> Json:
        """The app's own output, if `output_map` or `output_format` made `output` from it."""
        return self.encoded_original and orjson.loads(bytes(self.encoded_original))


@frozen
class SummaryRow:
    """A pooled figure with its 95% interval. `n` counts cases or their units, not repeats."""

    generator: str
    evaluator: str
    metric: str
    value: float
    #: None when one case cannot bound a mean.
    low: float | None
    high: float | None
    n: int
    #: "dimension=value", such as "language=zh". Absent on the row for all cases.
    slice: str | None = field(default=None, metadata=SPARSE)


@frozen
class CaseInfo:
    id: str
    fingerprint: str
    language: str
    tags: tuple[str, ...] = field(default=(), metadata=SPARSE)
    facets: Mapping[str, str] = field(factory=dict, metadata=SPARSE)
    #: The fixture itself. A private result has none.
    record: Any = field(default=None, metadata=SPARSE)
    #: Cases with the same unit count as one in intervals and tests.
    unit: str = field(default="", metadata=SPARSE)

    def has_any(self, tags: tuple[str, ...]) -> bool:
        """Whether `--tags` selects it. A language code counts as a tag."""
        mine = {tag.lower() for tag in self.tags} | {self.language}
        return not tags or any(tag.lower() in mine for tag in tags)


@frozen
class JudgeInfo:
    name: str
    model: str | None
    fingerprint: str


@frozen
class EvaluatorInfo:
    name: str
    task: str
    task_version: str
    version: str
    metrics: tuple[Metric, ...]
    options: Mapping[str, Any] = field(factory=dict)
    blocking: bool = False
    judges: tuple[JudgeInfo, ...] = ()
    #: The table of its task, under [tasks].
    task_options: Mapping[str, Any] = field(factory=dict, metadata=SPARSE)

    @property
    def headline(self) -> Metric:
        """The metric that it marks so; failing that, its pass rate or its first metric."""
        return next((metric for metric in self.metrics if metric.headline), self.metrics[0])


@frozen
class GeneratorInfo:
    name: str
    #: The tasks that it was asked to do. None for `local`, which does whatever is installed.
    tasks: tuple[str, ...] | None = None
    model: str | None = None
    #: By task.
    claims: Mapping[str, Claims] = field(factory=dict)


@frozen
class Selection:
    """What the user named. It narrows both sides of a comparison."""

    evaluators: tuple[str, ...] = ()
    tags: tuple[str, ...] = ()
    #: Evaluators that were not named, and yet may skip no case for lack of a pack, list or judge.
    required: tuple[str, ...] = field(default=(), metadata=SPARSE)
    #: Which of "evaluators", "generators", "fixtures" and "tags" a flag or an argument chose, in
    #: place of the config. Files of narrbench 0.1.0 do not say.
    overridden: tuple[str, ...] | None = field(default=None, metadata=SPARSE)

    @property
    def is_whole(self) -> bool:
        """Whether it is known to be all that the config asks for."""
        return self.overridden == ()


@frozen
class Job:
    generator: str
    evaluators: tuple[str, ...]
    case: Case[Any]
    repeat: int = 0
    #: An answer that is already there, from a journal or a baseline.
    output: Output | None = None
    #: The claims that came with that answer, when its generator is not at hand.
    claims: Claims | None = None


@frozen
class Finished:
    #: None when every evaluator skipped the case, so that the generator was not asked.
    output: Output | None
    results: tuple[Result, ...]
    #: Why no further job should start.
    stop: str | None = None


def unfinished(job: Job, reason: str) -> Finished:
    results = (
        Result(job.generator, name, job.case.id, job.repeat, "error", reason=reason)
        for name in job.evaluators
    )
    return Finished(job.output, tuple(results))
