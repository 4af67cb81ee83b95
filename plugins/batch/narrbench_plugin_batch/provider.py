"""A provider that calls nothing."""

import os
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Any, Literal

from attrs import evolve, field, frozen

from narrbench_core import (
    AnswerPending,
    Completion,
    JsonObject,
    Price,
    Prompt,
    PromptTooLong,
    dump_json,
    ensure_writable,
    fingerprint,
    tell,
)
from narrbench_plugin_batch.folder import (
    REQUESTS,
    Answer,
    read_answers,
    read_requests,
    write_requests,
)
from narrbench_plugin_openai import OpenAIProvider
from narrbench_plugin_service import Faults

#: Batch APIs charge this share of the usual price.
_DISCOUNT = 0.5


@frozen
class _Round:
    """What one command found in the folder, and what it has to add."""

    answers: Mapping[str, Sequence[Answer]]
    earlier_requests: frozenset[str]
    waiting: dict[str, JsonObject] = field(factory=dict)
    answered: set[str] = field(factory=set)
    #: Why, for each waiting prompt whose only answers are errors.
    failures: dict[str, str] = field(factory=dict)


@frozen(slots=False, kw_only=True)
class BatchProvider:
    """Writes prompts to a file for a Batch API or a person, and reads the answers from files."""

    folder: Path = Path("batch")
    default_model: str = "gpt-5.4-mini"
    #: These shape each request, as for `openai`.
    structured_output: Literal["schema", "json", "off"] = "schema"
    length_parameter: Literal["max_completion_tokens", "max_tokens"] = "max_completion_tokens"
    extra_body: Mapping[str, Any] = field(factory=dict)
    #: What the batch costs, in dollars per million tokens. Default: half of OpenAI's price.
    prices: Mapping[str, Price] = field(factory=dict)

    @cached_property
    def endpoint(self) -> str:
        return f"batch {self.folder} {fingerprint(self._chat.reply_options)}"

    def price(self, model: str) -> Price | None:
        if model in self.prices or (usual := self._chat.price(model)) is None:
            return self.prices.get(model)
        return evolve(usual, input=usual.input * _DISCOUNT, output=usual.output * _DISCOUNT)

    def connect(self) -> object:
        """Reads the folder."""
        return self._round

    async def complete(self, prompt: Prompt) -> Completion:
        body = self._chat.request_body(prompt)
        key = fingerprint(dump_json(body).decode(), prompt.variant, prompt.repeat)
        answers = self._round.answers.get(key, ())
        if replies := [reply for answer in answers if (reply := self._read(answer, prompt))]:
            self._round.answered.add(key)
            if len({reply.text for reply in replies}) == 1:
                return replies[0]
            warning = f"some prompts have differing answers in {self._shown}; the first is used"
            return evolve(replies[0], warning=warning)
        for answer in answers:
            said = dump_json(answer.body).decode()
            faults = Faults(answer.place, "", "", ())
            if isinstance(fault := faults.of_status(400, {}, said), PromptTooLong):
                self._round.answered.add(key)
                raise fault
            self._round.failures[key] = f"{answer.place} has no completion: {faults.quote(said)}"
        request = {"custom_id": key, "method": "POST", "url": "/v1/chat/completions", "body": body}
        self._round.waiting[key] = request
        raise AnswerPending(f"the prompt waits in {self._shown / REQUESTS}")

    def close(self) -> None:
        if "_round" not in self.__dict__:
            return
        from filelock import FileLock

        found = self._round
        with FileLock(self.folder / ".lock"):
            # New requests replace older ones, whose prompts may have changed since, but not those
            # that another process has added in the meantime.
            dropped = found.answered | (found.earlier_requests if found.waiting else set())
            others = {k: v for k, v in read_requests(self.folder).items() if k not in dropped}
            write_requests(self.folder, others | found.waiting)
        if found.waiting:
            tell(self._summary(len(found.waiting), list(found.failures.values())))

    def _read(self, answer: Answer, prompt: Prompt) -> Completion | None:
        if answer.status < 300:
            with suppress(LookupError, TypeError, AttributeError):
                return self._chat.read(answer.body, prompt)
        return None

    def _summary(self, waiting: int, failures: Sequence[str]) -> str:
        prompts = "1 prompt waits" if waiting == 1 else f"{waiting} prompts wait"
        again = f" Asked again after an error: {len(failures)} ({failures[0]})." if failures else ""
        return (
            f"{prompts} in {self._shown / REQUESTS}.{again} Put the answers in another .jsonl "
            "file in that folder, and run this command again."
        )

    @cached_property
    def _shown(self) -> Path:
        inside = self.folder.is_relative_to(Path.cwd())
        return Path(os.path.relpath(self.folder)) if inside else self.folder

    @cached_property
    def _round(self) -> _Round:
        ensure_writable(self.folder / REQUESTS)
        return _Round(read_answers(self._shown), frozenset(read_requests(self._shown)))

    @cached_property
    def _chat(self) -> OpenAIProvider:
        """An OpenAI provider that builds the requests and parses the replies. It never connects."""
        return OpenAIProvider(
            structured_output=self.structured_output,
            length_parameter=self.length_parameter,
            extra_body=self.extra_body,
        )
