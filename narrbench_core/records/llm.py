"""What passes between judges, generators and providers."""

from collections.abc import Mapping
from typing import Literal

from attrs import field, frozen, validators

from narrbench_core.formats.json_text import JsonObject, dump_json

#: English takes about four bytes a token and Chinese about three, so this errs on the high side.
_BYTES_PER_TOKEN = 3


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


@frozen
class Completion:
    text: str
    #: Only "stop" is an answer.
    finish: Literal["stop", "length", "refusal"] = "stop"
    input_tokens: int = 0
    output_tokens: int = 0


@frozen
class Price:
    """US dollars per million tokens."""

    input: float = field(validator=validators.ge(0))
    output: float = field(validator=validators.ge(0))
    #: A call whose prompt has more tokens than this costs `long_factor` times as much.
    long_after: int | None = None
    long_factor: float = field(default=1, validator=validators.ge(0))

    def cost(self, input_tokens: int, output_tokens: int) -> float:
        long = self.long_after is not None and input_tokens > self.long_after
        dollars = (input_tokens * self.input + output_tokens * self.output) / 1e6
        return dollars * self.long_factor if long else dollars


@frozen
class Usage:
    """What LLM calls took. Tokens and cost count only the calls that were really made."""

    calls: int = 0
    cached: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    #: US dollars. None when a price is unknown.
    cost: float | None = 0.0

    def __add__(self, other: "Usage") -> "Usage":
        return Usage(
            self.calls + other.calls,
            self.cached + other.cached,
            self.input_tokens + other.input_tokens,
            self.output_tokens + other.output_tokens,
            None if self.cost is None or other.cost is None else self.cost + other.cost,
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
    return -(-len(text.encode("utf-8", "replace")) // _BYTES_PER_TOKEN)


def prompt_tokens(prompt: Prompt) -> int:
    schema = dump_json(prompt.schema).decode() if prompt.schema else ""
    return tokens_in(prompt.system + prompt.user + schema)


def one_call(input_tokens: int, output_tokens: int, price: Price | None) -> Usage:
    cost = None if price is None else price.cost(input_tokens, output_tokens)
    return Usage(1, 0, input_tokens, output_tokens, cost)
