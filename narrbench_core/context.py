"""How a plugin reaches the rest of the installation."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from attrs import frozen

from narrbench_core.concurrency.deadline import Deadline
from narrbench_core.errors import CaseError, Skip
from narrbench_core.formats.data_files import merge_settings
from narrbench_core.formats.json_text import Json, JsonObject
from narrbench_core.formats.messages import Messages
from narrbench_core.records.llm import (
    Completion,
    Prompt,
    Question,
    Usage,
    Verdict,
    one_call,
    prompt_tokens,
)
from narrbench_core.records.output_mapping import MappedOutput, OutputMapping, plain_answer
from narrbench_core.records.results import ALL_CLAIMED, Claims
from narrbench_core.records.spans import Segmented
from narrbench_core.records.task import Request, Task
from narrbench_core.redaction import redact

if TYPE_CHECKING:
    from narrbench_core.config import Config
    from narrbench_core.loading.session import Session
    from narrbench_core.protocols import LanguageModule

T = TypeVar("T")
NO_USAGE = Usage()


class Context:
    """Given to every generator, evaluator and judge, for one step of one case."""

    __slots__ = (
        "_deadline",
        "_session",
        "claims",
        "mapping",
        "repeat",
        "task",
        "under_test",
        "usage",
    )

    def __init__(
        self,
        session: Session,
        task: Task[Any, Any] | None = None,
        repeat: int = 0,
        claims: Claims = ALL_CLAIMED,
        deadline: Deadline | None = None,
        mapping: OutputMapping | None = None,
    ) -> None:
        self._session = session
        self._deadline = deadline
        #: The task at hand, if there is one.
        self.task = task
        self.repeat = repeat
        self.claims = claims
        #: For a generator whose table has `output_map` or `output_format`. The harness applies it.
        self.mapping = mapping
        #: What the LLM calls made through this context have taken so far.
        self.usage = NO_USAGE
        #: True for a run's generator. Its LLM replies come with keys unmasked, to be scored so.
        self.under_test = False

    @property
    def config(self) -> Config:
        return self._session.config

    @property
    def task_options(self) -> Any:
        """The table of the task at hand under [tasks], as the task's `options_type`."""
        return self.task and self._session.task_options(self.task)

    @property
    def llm(self) -> bool:
        """Whether the user switched the judges on."""
        return self._session.config.run.llm

    @property
    def timeout(self) -> float:
        """The seconds that this step may take."""
        return self.config.run.timeout if self._deadline is None else self._deadline.seconds

    def language(self, code: str) -> LanguageModule:
        """The pack for a code such as "zh" or "en-GB". Raises Skip if none is installed."""
        return self._session.texts.language(code)

    def languages(self) -> list[str]:
        """The codes of the installed packs."""
        return self._session.registry.names("languages")

    def segment(self, text: str, language: str, names: Sequence[str] = ()) -> Segmented:
        """The text with its spans, shared with every plugin that asks for the same."""
        return self._session.texts.segment(text, language, tuple(names))

    def data_files(self, package: str, language: str, name: str) -> Sequence[Path]:
        """Those that exist of a plugin's `data/<language>/<name>`, the pack's and the user's.

        They come in that order: merge lists, and take the last of a prompt.
        """
        return self._session.texts.data_files(package, language, name)

    def word_list(self, package: str, language: str, name: str) -> tuple[str, ...]:
        """The lines of all `data_files`, without blanks and # comments. `!entry` removes one."""
        return self._session.texts.word_list(package, language, name)

    def settings(self, record: type[T], package: str, language: str, name: str) -> T:
        """All `data_files` of a TOML file as one record. Tables and lists add up."""
        return merge_settings(record, self.data_files(package, language, name))

    def messages(self, package: str, language: str) -> Messages:
        """A translator for a plugin's messages, from all `data_files` named `messages.toml`."""
        return Messages.read(self.data_files(package, language, "messages.toml"))

    def provider(self, name: str | None = None, model: str | None = None) -> BoundProvider:
        """An LLM. What is left out comes from the environment, then from the provider's default."""
        name, model = self._session.choose_model(name, model)
        self._session.calls.price(name, model)  # Refuses a cost cap before anything is spent.
        return BoundProvider(self, name, model)

    def judge(self, name: str) -> BoundJudge:
        """A judge. Raises Skip unless the user switched the judges on."""
        if not self.llm:
            raise Skip(f"needs the {name} judge: add --llm")
        return BoundJudge(self, self._session.plugin("judges", name))

    def generator(self, name: str) -> BoundGenerator:
        """Another generator, for one that wraps it. An evaluator must never call one."""
        return BoundGenerator(self, name)

    def merge_windows(
        self, request: Request, windows: Sequence[JsonObject], outputs: Sequence[Json]
    ) -> Json:
        """What a generator returns after it has answered a request in the task's windows."""
        assert self.task is not None
        if self.mapping is None:
            return self.task.merge(request.input, windows, outputs)
        mapped = [self.mapping.apply(output, request.language, self) for output in outputs]
        return MappedOutput(self.task.merge(request.input, windows, mapped), outputs)

    def keep_alive(self, waiting: float = 0) -> None:
        """Restart the case's time-out, after a wait of this many seconds."""
        if self._deadline is not None:
            self._deadline.restart(waiting)

    def report_progress(self, step: str, done: int, total: int) -> None:
        """Say how far a long answer has come, for a command that waits on just that answer."""
        if (listener := self._session.on_progress) is not None:
            listener(f"{self.task.name}, {step}" if self.task else step, done, total)

    def warn(self, message: str) -> None:
        """Show a warning with the scorecard, once."""
        self._session.warnings.setdefault(redact(message))


@frozen
class BoundProvider:
    """A provider behind the run's cache, retries and limits."""

    _context: Context
    name: str
    model: str

    def __str__(self) -> str:
        return f"{self.name}:{self.model}"

    def estimate(self, prompt: Prompt, output_tokens: int) -> Usage:
        """What the prompt would take, with a reply of this length. Nothing is sent."""
        price = self._context._session.calls.price(self.name, self.model)
        return one_call(prompt_tokens(prompt), output_tokens, price)

    async def complete(
        self, prompt: Prompt, accept: Callable[[Completion], bool] | None = None
    ) -> Completion:
        """The reply, whatever it holds. It is cached only if it is whole and `accept` takes it."""
        calls = self._context._session.calls
        return await calls.complete(self.name, prompt, self._context, accept)


@frozen
class BoundJudge:
    _context: Context
    _judge: Any

    async def ask(self, question: Question) -> Verdict:
        """A verdict that passes or fails. An abstention raises CaseError."""
        threads = self._context._session.threads
        verdict: Verdict = await threads.call(self._judge.judge, question, self._context)
        if verdict.passed is None:
            raise CaseError(f"the judge gave no verdict: {verdict.reason}")
        return verdict


@frozen
class BoundGenerator:
    _context: Context
    name: str

    async def generate(self, request: Request) -> Json:
        outer, session = self._context, self._context._session
        system = session.system(self.name, request.task)
        context = Context(
            session, outer.task, outer.repeat, outer.claims, outer._deadline, system.mapping
        )
        context.under_test = outer.under_test
        try:
            answer = await session.threads.call(system.generate, request, context)
        finally:
            if context.usage is not NO_USAGE:
                outer.usage += context.usage
        if isinstance(answer, MappedOutput):
            return answer.output
        if system.mapping is None:
            return answer
        return system.mapping.apply(plain_answer(answer), request.language, context)
