"""The kinds of plugin. These docstrings are the reference.

An entry point names an attrs class whose fields are its options in `bench.toml`. A method that
returns `Eventually[...]` may be plain or `async`; a plain one runs in a thread. Any plugin may have
a `close()`, plain or `async`, which is called when the run ends.
"""

from __future__ import annotations

from collections.abc import Awaitable, Callable, Iterable, Sequence
from typing import TYPE_CHECKING, Any, Protocol, TypeAlias, TypeVar

if TYPE_CHECKING:
    from argparse import ArgumentParser, Namespace
    from pathlib import Path

    from narrbench_core.context import Context
    from narrbench_core.formats.json_text import Json
    from narrbench_core.loading.session import Session
    from narrbench_core.records.llm import Completion, Price, Prompt, Question, Usage, Verdict
    from narrbench_core.records.preference import Preference
    from narrbench_core.records.results import Finished, Job, Output
    from narrbench_core.records.scores import Evaluation, Metric
    from narrbench_core.records.spans import Reading, Segmented, Span
    from narrbench_core.records.task import Case, Record, Request, Task
    from narrbench_core.running.worker import Worker
    from narrbench_core.scoring.gate import Decision
    from narrbench_core.scoring.scorecard import Scorecard

T = TypeVar("T")
Eventually: TypeAlias = T | Awaitable[T]


class Generator(Protocol):
    """The system under test (`narrbench.generators`).

    Optional members:
    - `tasks`: the names of the tasks that it does. Without it, `story` and whatever is named.
    - `detectors`: the detector ids that it claims; `l1.*` is a pattern. Without it, all.
    - `model_name(context) -> str`: "provider:model", if an LLM is behind it.
    - `fingerprint(context) -> str`: changes with files that it reads, so a resumed run can tell.
    - `check_cases(cases)`: raises InputError if it is set up wrongly for these cases of one task,
      before anything is paid for.
    - `saved_answers(task, case) -> int`: how many stored answers it has for a case. The case is
      repeated at least so often.
    - `planned_calls(request, context)`: the (provider, prompt) pairs that it would send, for
      `--dry-run`.
    - `offline`: true if it calls no service and keeps nothing from case to case that could change
      an answer, so that a large batch may run copies of it in several processes.
    """

    def generate(self, request: Request, context: Context) -> Eventually[Json]:
        """The output, as JSON data or an attrs record. Raise InvalidOutput or CaseError if none."""


class Evaluator(Protocol):
    """Scores an output against a case's gold (`narrbench.evaluators`). It never calls an analyser.

    If its task is not `story`, list it under `narrbench.evaluators.TASK` too, so that a story gate
    need not import it. A group's name takes `_` for `-`.

    Optional members:
    - `takes(case) -> bool`: whether the case has gold for it. Without it, every case of its task.
    - `takes_long`: true if it scores the built-in fixtures that are tagged `long`. A run has them
      only if it names such an evaluator, or one of their tags.
    - `prepare(case, context)`: raises Skip, before the generator is called and paid for.
    - `requirements(case, context) -> Mapping[str, str]`: what its options ask of the system, by
      names that its task's `instruct` knows, so that the instructions follow the config.
    - `evaluate_invalid(case, raw, faults, context) -> Evaluation`: the scores of an output that
      broke the task's types. Without it, each rate gets its worst value over 1.
    - `evaluate_set(answers, context) -> Sequence[Evaluation]`: for a score that depends on the
      other cases. After the last job, it gets one generator's `(case, output)` pairs of one repeat
      that `evaluate` scored, in order of case id. It gives an Evaluation for each, which replaces
      `evaluate`'s. An output is parsed each time that it is read, so keep only what you need of it.
    - `judges`: the names of the judges that it asks under `--llm`.
    - `corrects`: earlier versions that measured the same thing, with faults. A private baseline of
      one cannot be scored again, so its figures are compared as they stand, with a note.
    - `blocking`: true if a failure blocks a release whatever `[gate]` says.
    - `offline`: as for a generator. Ignored under `--llm`: judged runs stay in one process.
    - `controls(context) -> Sequence[Control]`: for `narrbench audit`.
    """

    @property
    def task(self) -> Task[Any, Any]: ...

    @property
    def version(self) -> str:
        """Changes whenever the same output could score differently."""

    @property
    def metrics(self) -> Sequence[Metric]:
        """Every metric that it reports.

        One that only measures marks a headline. One that passes or fails each case marks none, and
        gets `passRate` as its headline without declaring it.
        """

    def evaluate(self, case: Case[Any], output: Any, context: Context) -> Eventually[Evaluation]:
        """Score one output of the task's type. Raise Skip if something needed is missing."""


class Judge(Protocol):
    """Answers one question about a text (`narrbench.judges`).

    Optional members: `model_name(context) -> str`, and `fingerprint(context) -> str`, which changes
    with its prompts.
    """

    def judge(self, question: Question, context: Context) -> Eventually[Verdict]:
        """A verdict, or an abstention. A broken reply is a CaseError, never a verdict."""


class PairJudge(Judge, Protocol):
    """The judge named `preference`, which `--prefer` asks.

    With no `before`, the generators of `after` are compared with one another.
    """

    async def prefer(
        self, before: Scorecard | None, after: Scorecard, session: Session, labels: Sequence[Path]
    ) -> Preference:
        """Which side is better. With files of `labels`, people decide and no LLM is called."""

    def estimate(
        self, before: Scorecard | None, after: Scorecard, session: Session
    ) -> tuple[str, Usage, Usage]:
        """Its model, and what its calls would likely and at most take.

        `after` may be a run that is only planned. Raises InputError if they cannot be compared.
        """


class Provider(Protocol):
    """Sends one prompt to one LLM service (`narrbench.providers`).

    The harness adds the cache, retries, rate limit and caps. Optional members:
    - `connect()`: called once before the first call that the cache cannot answer, to load an SDK
      and find its key.
    - `has_key` and `has_address`, together: whether its key is set, and whether it is pointed at a
      server other than the official one. They choose the provider when the user names none.
    """

    @property
    def endpoint(self) -> str:
        """Where prompts go, and any option that can change a reply. It never holds a key."""

    @property
    def default_model(self) -> str: ...

    def price(self, model: str) -> Price | None:
        """None when it is unknown."""

    def complete(self, prompt: Prompt) -> Eventually[Completion]:
        """Try once. Raise TransientError, PromptTooLong, CaseError or StopRun on failure.

        Set the error's `billed` if the try cost something. Raise AnswerPending if the answer will
        come in a later run.
        """


class LanguageModule(Protocol):
    """One language (`narrbench.languages`), registered under its code.

    Spans index the original text, in order, and do not overlap. Optional member: `data`, a folder
    with word lists for other plugins, as `<plugin>/<file>`.
    """

    @property
    def code(self) -> str: ...

    def sentences(self, text: str) -> Sequence[Span]:
        """Speech and its dialogue tag are one sentence. Blank text has none."""

    def words(self, text: str, names: Sequence[str] = ()) -> Sequence[Span]:
        """Words and numbers, without punctuation. No segmenter may cut one of `names`."""

    def dialogue(self, text: str) -> Sequence[Span]:
        """Quoted speech, with its quotation marks."""

    def fold(self, text: str) -> str:
        """The form that word lists use (lower case, one script, one width), of equal length."""

    def lemma(self, word: str) -> str:
        """The dictionary form, folded."""

    def frequency(self, word: str) -> float:
        """The Zipf frequency: about 7 for the commonest words, 3 for rare ones, 0 if unknown."""

    def length(self, text: Segmented) -> int:
        """The length as this language's publishers count it: words, or characters."""

    def reading(self, text: Segmented) -> Reading:
        """The reading grade. Repeating a text leaves it unchanged."""


class FixtureSource(Protocol):
    """Cases from a plugin (`narrbench.fixtures`), named as `NAME`, or `NAME:PATH` to set `path`.

    One with no required option is part of `builtin`.
    """

    def records(self) -> Iterable[Record]: ...


class Executor(Protocol):
    """Runs jobs somewhere else (`narrbench.executors`). The journal stays with the caller."""

    async def start(self, worker: Worker) -> None:
        """Get ready to do what this in-process worker would do."""

    async def perform(self, job: Job, answered: Callable[[Output], None] | None = None) -> Finished:
        """As `Worker.perform`. CaseError spoils this job, and StopRun ends the run."""


class Report(Protocol):
    """A file format for results (`narrbench.reports`)."""

    def render(self, scorecard: Scorecard, decision: Decision) -> str: ...


class Command(Protocol):
    """A subcommand (`narrbench.commands`), imported only when called. Its docstring is its help."""

    def add_arguments(self, parser: ArgumentParser) -> None: ...

    def run(self, arguments: Namespace) -> int:
        """Do the work and return the exit code. Raise InputError for wrong usage."""
