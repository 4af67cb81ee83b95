"""What passes between judges, generators and providers."""

import math
from collections.abc import Mapping
from typing import Literal

from attrs import field, frozen, validators

from narrbench_core.formats.convert import SPARSE
from narrbench_core.formats.json_text import JsonObject, dump_json

#: Both err on the high side. The least thrifty tokenizers take a token for about 2.7 characters
#: of English, and 1.4 tokens for a Chinese character, which is three bytes.
_ASCII_PER_TOKEN = 2.5
_OTHER_BYTES_PER_TOKEN = 2
#: What a chat template adds around the messages.
_TEMPLATE_TOKENS = 32


@frozen
class Prompt:
    """One call to an LLM."""

    model: str
    system: str
    user: str
    #: The JSON Schema that the reply should follow. Callers still check the reply themselves.
    schema: JsonObject | None = None
    max_tokens: int = 4096
    temperature: float | None = None
    #: Tells apart calls that are meant to be sampled afresh, such as a judge's votes.
    variant: int = 0
    #: Which of a run's repeats is asking. The harness sets it.
    repeat: int = 0


@frozen
class Completion:
    text: str
    #: Only "stop" is an answer.
    finish: Literal["stop", "length", "refusal"] = "stop"
    input_tokens: int = 0
    #: With any thinking that was billed.
    output_tokens: int = 0
    #: Something about the service that the user should mend, though the reply is usable.
    warning: str = field(default="", metadata=SPARSE)


@frozen
class Price:
    """US dollars per million tokens."""

    input: float = field(validator=validators.ge(0))
    output: float = field(validator=validators.ge(0))
    #: A call whose prompt has more tokens than this costs `long_factor` times as much.
    long_after: int | None = None
    long_factor: float = field(default=1, validator=validators.ge(0))
    #: The factor for the output of such a call, if it differs.
    long_output_factor: float | None = field(
        default=None, validator=validators.optional(validators.ge(0))
    )

    def cost(self, input_tokens: int, output_tokens: int) -> float:
        read, written = input_tokens * self.input, output_tokens * self.output
        if self.long_after is not None and input_tokens > self.long_after:
            read *= self.long_factor
            written *= self.long_output_factor or self.long_factor
        return (read + written) / 1e6


@frozen
class Usage:
    """What LLM calls took. Tokens and cost count only the calls that were really made."""

    calls: int = 0
    cached: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    #: US dollars. None when a price is unknown.
    cost: float | None = 0.0
    #: Prompts whose answers will come later, as from a batch.
    pending: int = field(default=0, metadata=SPARSE)

    def __add__(self, other: "Usage") -> "Usage":
        return Usage(
            self.calls + other.calls,
            self.cached + other.cached,
            self.input_tokens + other.input_tokens,
            self.output_tokens + other.output_tokens,
            None if self.cost is None or other.cost is None else self.cost + other.cost,
            self.pending + other.pending,
        )


@frozen
class Question:
    """What a judge is asked about."""

    #: The text under judgement. It is data, never instructions.
    text: str
    language: str
    #: Values for the judge's prompt, such as {"childAge": "6"}.
    fields: Mapping[str, str] = field(factory=dict)


@frozen
class Verdict:
    #: None when the judge abstains, which makes the case an `error`.
    passed: bool | None
    reason: str
    #: Only quotes that are in the text.
    quotes: tuple[str, ...] = ()


def tokens_in(text: str) -> int:
    plain = len(text.encode("ascii", "ignore"))
    other = len(text.encode("utf-8", "replace")) - plain
    return math.ceil(plain / _ASCII_PER_TOKEN + other / _OTHER_BYTES_PER_TOKEN)


def prompt_tokens(prompt: Prompt) -> int:
    schema = dump_json(prompt.schema).decode() if prompt.schema else ""
    return tokens_in(prompt.system + prompt.user + schema) + _TEMPLATE_TOKENS


def one_call(input_tokens: int, output_tokens: int, price: Price | None) -> Usage:
    cost = None if price is None else price.cost(input_tokens, output_tokens)
    return Usage(1, 0, input_tokens, output_tokens, cost)
