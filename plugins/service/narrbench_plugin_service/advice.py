"""Refusals that a line of config mends, in the words that services document."""

import re

from narrbench_core import Prompt

_REFUSED = (
    r"(?:not supported|unsupported|unavailable|not available|unrecogni[sz]ed|unknown|invalid"
    r"|not permitted|not allowed|extra_forbidden|does not support|must be|supported only)"
)


def _refusing(parameter: str) -> str:
    return rf"(?:{parameter}).{{0,120}}{_REFUSED}|{_REFUSED}.{{0,120}}(?:{parameter})"


_LOWER_MAX_TOKENS = "Set `max_tokens = {tokens}` in the generator's table, or under [judge]"
#: The first that matches counts. {table} is the provider's table in bench.toml.
_ADVICE = {
    re.compile(pattern, re.IGNORECASE | re.DOTALL): advice
    for pattern, advice in {
        r"must contain the word .{0,3}json": (
            'Put {{outputSchema}} in the prompt, or set `structured_output = "off"` in {table}'
        ),
        r"enable_thinking": "Set `extra_body = {{ enable_thinking = false }}` in {table}",
        r"use .{0,3}max_completion_tokens.{0,3} instead": (
            'Set `length_parameter = "max_completion_tokens"` in {table}'
        ),
        r"max_(?:completion_|output_)?tokens.{0,80}(?:too large|range|should be|maximum allowed"
        r"|less than or equal|at most)|range of max_tokens": _LOWER_MAX_TOKENS,
        _refusing("max_completion_tokens"): 'Set `length_parameter = "max_tokens"` in {table}',
        _refusing("response_format|json_schema|json_object|output_config|output format"): (
            'Set `structured_output = "{simpler}"` in {table}'
        ),
        _refusing("temperature") + "|temperature.{0,20}deprecated": (
            "Remove `temperature` from the generator's table, or from [judge]"
        ),
        r"model not exist|not a valid model|model_not_found|invalid model": (
            "Check the model's name"
        ),
    }.items()
}
_CONTEXT = re.compile(r"(?:context length|max_model_len|model length)\D{0,20}(\d+)")
_RESERVED = re.compile(r"(\d+) in the completion|too large: (\d+)|(\d+) output tokens")
_LARGEST = re.compile(r"\[1, (\d+)\]|(?:at most|equal to|>) `?(\d+)")
#: Every chat model can write this much.
_SAFE_MAX_TOKENS = 4096


def advice_for(body: str, prompt: Prompt, table: str, simpler: str) -> str | None:
    """The change that would get this prompt accepted, if the refusal in `body` shows one.

    `simpler` is the value of `structured_output` to try next.
    """
    context, reserved = _CONTEXT.search(body), _RESERVED.search(body)
    if context and reserved:
        # With room left for a prompt, it is the prompt that is too long.
        crowded = prompt.max_tokens > int(context[1]) / 2
        return _LOWER_MAX_TOKENS.format(tokens=int(context[1]) // 4) if crowded else None
    largest = _LARGEST.search(body)
    tokens = int(largest[1] or largest[2]) if largest else _SAFE_MAX_TOKENS
    for pattern, advice in _ADVICE.items():
        if pattern.search(body):
            return advice.format(table=table, simpler=simpler, tokens=tokens)
    return None
